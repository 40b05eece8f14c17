"""Find a table's columns by name."""

from collections.abc import Collection, Hashable, Iterable

from distmem.errors import InputError, format_truncated_list
from distmem.formats.numbers import is_missing
from distmem.formats.tables.frames import get_column_text
from distmem.formats.tables.layouts import COLUMN_ALIASES
from distmem.formats.tables.options import format_option
from distmem.formats.tables.reader import Table
from distmem.readers.delimited import normalize_header

_MAX_LISTED_COLUMNS = 12
_SCORE_OUTPUT_HEADING = "word1word"


def find_named_column(table: Table, name: Hashable, option: str) -> int:
    """Find the column that an option names, by its exact name or else ignoring case and punctuation.

    Args:
        table: The user's table.
        name: The column's name, or its number if the table has no header.
        option: The option's name in Python, for the error message.

    Returns:
        The column's index.

    Raises:
        InputError: No column has that name, or several have.
    """
    indices = [index for index, label in enumerate(table.labels) if str(label) == str(name)]
    if not indices and (normalized_name := normalize_header(name)):
        indices = [index for index, heading in enumerate(table.headings) if heading == normalized_name]
    if len(indices) > 1:
        raise InputError(f"{table.source}: {len(indices)} columns are called {name!r}. Rename one.")
    if not indices:
        raise InputError(f"{table.source}: `{option}` names {name!r}, which is not among {describe_columns(table)}.")
    return indices[0]


def find_column_by_alias(table: Table, meaning: str, used_indices: Collection[int]) -> int | None:
    """Find the column whose name is `meaning` or one of its aliases.

    Args:
        table: The user's table.
        meaning: A key of `COLUMN_ALIASES`.
        used_indices: The columns that already have a meaning.

    Returns:
        The column's index, or None if there is none.

    Raises:
        InputError: Several columns have such a name.
    """
    headings = {index: heading for index, heading in enumerate(table.headings) if index not in used_indices}
    aliases = {meaning} if meaning in headings.values() else set(COLUMN_ALIASES[meaning])
    if _SCORE_OUTPUT_HEADING in headings.values():  # in the output of `score`, `similarity` is not a human rating
        aliases.discard("similarity")
    indices = [index for index, heading in headings.items() if heading in aliases]
    if len(indices) > 1:
        raise InputError(
            f"{table.source}: the columns {join_labels(table, indices)} could each be the {meaning}. "
            f"Rename one, or choose with {format_option('columns', {meaning: 'NAME'})}."
        )
    return indices[0] if indices else None


def has_words(table: Table, index: int) -> bool:
    """Test whether a column has any word, unlike reaction times, dates or participant codes such as P01.

    Args:
        table: The user's table.
        index: The column.

    Returns:
        True if a cell that is not missing has no digit.
    """
    texts = set(get_column_text(table.frame, index))
    return any(not is_missing(text) and not any(map(str.isdigit, text)) for text in texts)


def join_labels(table: Table, indices: Iterable[int]) -> str:
    """Join the names of some columns for an error message.

    Args:
        table: The user's table.
        indices: The columns.

    Returns:
        The quoted names, joined by "and".
    """
    return " and ".join(repr(table.labels[index]) for index in indices)


def describe_columns(table: Table) -> str:
    """Describe all of a table's columns for an error message.

    Args:
        table: The user's table.

    Returns:
        A noun phrase that lists their names, or their numbers if there is no header.
    """
    names = format_truncated_list(list(map(str, table.labels)), _MAX_LISTED_COLUMNS)
    return f"the columns {names}" if table.has_header else f"the column numbers {names} (there is no header)"
