"""Define the errors that a user can fix, and helpers for their messages.

A message says what happened, where, and what to do. It names a parameter by its Python name in backticks, as in
`min_count` or `force=True`, which `rewrite_parameters` converts for the command line and the query language.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_MAX_LISTED_CHOICES = 12
_MAX_CLOSE_MATCHES = 5
_MIN_MATCH_RATIO = 0.5
_FALLBACK_CHOICE_COUNT = 8
_BACKTICKED_TEXT = re.compile(r"`([^`\n]*)`")


class DistmemError(Exception):
    """The base class of every error that distmem raises on purpose."""


class InputError(DistmemError):
    """A corpus or another input file that cannot be read."""


class PipelineError(DistmemError):
    """A spaCy pipeline that is missing, or lacks a component that a memory needs."""


class StorageError(DistmemError):
    """A memory or an output file that cannot be opened or written."""


class WorkerError(DistmemError):
    """Worker processes that terminate repeatedly, or a cluster that cannot be used."""


class QueryError(DistmemError):
    """A query that is malformed, or that this memory cannot answer."""


class UnknownWordError(QueryError, LookupError):
    """A word that is not in the memory."""


def rewrite_parameters(message: str, format_parameter: Callable[[str, object], str | None]) -> str:
    """Rewrite each `name` or `name=value` in a message as another interface spells it.

    Args:
        message: An error message or a note.
        format_parameter: Takes a name and a value, and returns their replacement, backticks included if it needs any,
            or None to leave them. The value is None if absent, the parsed object if it is a Python literal, and
            otherwise the text after the equals sign.

    Returns:
        The message with the replacements.
    """

    def rewrite_match(match: re.Match[str]) -> str:
        name, _, value_text = match[1].partition("=")
        return format_parameter(name, _parse_literal(value_text)) or match[0]

    return _BACKTICKED_TEXT.sub(rewrite_match, message)


def _parse_literal(text: str) -> object:
    """Return the value of a Python literal, None for empty text, and any other text unchanged."""
    try:
        return ast.literal_eval(text)
    except (SyntaxError, TypeError, ValueError):
        return text or None


@contextmanager
def convert_write_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError`, such as a full disk or a missing permission, to a `StorageError`.

    Args:
        path: The file or directory that the message names.

    Yields:
        Nothing.

    Raises:
        StorageError: The block raised `OSError`.
    """
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror or error}.") from error


def format_truncated_list(names: Sequence[str], max_count: int = 5) -> str:
    """Join names with commas for a message.

    Args:
        names: The names to list.
        max_count: How many to show. The rest are only counted.

    Returns:
        Text such as "a, b and 3 more".
    """
    listed = ", ".join(names[:max_count])
    if len(names) <= max_count:
        return listed
    return f"{listed} and {len(names) - max_count:,} more"


def make_no_corpus_error(operation: str) -> QueryError:
    """Make the error for an operation that an imported memory cannot run.

    Args:
        operation: The subject of the message, such as "Training".

    Returns:
        The error to raise.
    """
    return QueryError(f"{operation} needs a corpus, and this memory was imported without one. Use `distmem build`.")


def resolve_choice(kind: str, name: object, choices: Collection[str], aliases: Mapping[str, str] | None = None) -> str:
    """Resolve a name or an alias, in any letter case, to a member of a closed set.

    Args:
        kind: What the members are, for the message.
        name: The user's value.
        choices: The members, in lower case.
        aliases: The member that each alternative name stands for.

    Returns:
        The member.

    Raises:
        QueryError: `name` is neither a member nor an alias.
    """
    choice = str(name).lower()
    if aliases:
        choice = aliases.get(choice, choice)
    if choice not in choices:
        raise make_unknown_name_error(kind, str(name), choices)
    return choice


def make_unknown_name_error(kind: str, name: str, choices: Iterable[str]) -> QueryError:
    """Make the error for a name outside a closed set.

    Args:
        kind: What the members are, such as "format".
        name: The unknown name.
        choices: The members.

    Returns:
        An error that lists the set, or its closest members if it is long.
    """
    members = list(choices)
    if len(members) <= _MAX_LISTED_CHOICES:
        return QueryError(f"There is no {kind} {name!r}. Choose from: {', '.join(members)}.")
    close_matches = get_close_matches(name, members, n=_MAX_CLOSE_MATCHES, cutoff=_MIN_MATCH_RATIO)
    suggestions = close_matches or members[:_FALLBACK_CHOICE_COUNT]
    return QueryError(f"There is no {kind} {name!r}. Did you mean: {', '.join(suggestions)}?")
