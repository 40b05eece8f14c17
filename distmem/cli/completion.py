"""Complete a query with whatever the grammar accepts next."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import cast

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from distmem.corpus.words import normalize_spelling
from distmem.expressions.defaults import BUILT_IN_SPACES
from distmem.expressions.registry import FUNCTIONS
from distmem.links.role_definitions import ROLES
from distmem.memory import Memory
from distmem.numeric.arrays import argsort_top_k
from distmem.query.grammar import get_keyword, scan_query
from distmem.tasks.filters import PROPERTIES
from distmem.tasks.registry import EXPLAINABLE_KEYWORDS, HELP_TOPICS, METHODS_BY_KEYWORD
from distmem.tensor.decomposition import FACTORS
from distmem.tensor.tensor import MATRICIZATIONS, Tensor

_MAX_WORD_COMPLETIONS = 30
_MAX_PREFIX_LENGTH = 200  # bounds the search for `_LAST_WORD`, which is quadratic
_LAST_WORD = re.compile(r'[^\s,()="“]*$')
_OPENING_QUOTES = '"“'
_MAX_CODE_POINT = "\U0010ffff"


class QueryCompleter(Completer):
    """A prompt_toolkit completer of keywords, and of a memory's words, links and spaces.

    Args:
        memory: The memory that is being queried.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        """Complete the word before the cursor.

        Args:
            document: The input and the cursor.
            complete_event: What triggered the completion; unused.

        Yields:
            Each completion that the grammar accepts there.
        """
        text = document.text_before_cursor
        partial_word = "".join(_LAST_WORD.findall(text[-_MAX_PREFIX_LENGTH:]))
        context = text.removesuffix(partial_word).rstrip(_OPENING_QUOTES)
        scan = scan_query(context)
        if "NAME" in scan.following or text[len(context) :].startswith("."):  # in an expression, a dot separates
            partial_word = partial_word.rpartition(".")[2]
            context = text.removesuffix(partial_word)
            scan = scan_query(context)
        if context[scan.end :].strip():  # a syntax error or a comment precedes the cursor
            return
        prefix = normalize_spelling(partial_word)
        for candidate in self._list_candidates([token.lower() for token in scan.tokens], scan.following, prefix):
            if candidate.startswith(prefix):
                yield Completion(candidate, -len(partial_word))

    def _list_candidates(self, tokens: list[str], terminals: Iterable[str], prefix: str) -> list[str]:
        """Return the texts that may follow `tokens`, given the terminals that the grammar accepts there."""
        if tokens == ["explain"]:  # the grammar accepts any query here, but only some have an explanation
            return sorted({keyword.split()[0] for keyword in EXPLAINABLE_KEYWORDS})
        query_tokens = tokens[1:] if tokens[:1] == ["explain"] else tokens
        keywords = [" ".join(query_tokens[:2]), *query_tokens]
        query_name = next((keyword for keyword in keywords if keyword in METHODS_BY_KEYWORD), "")
        return [text for terminal in sorted(terminals) for text in self._expand_terminal(terminal, prefix, query_name)]

    def _expand_terminal(self, terminal: str, prefix: str, query_name: str) -> Iterable[str]:
        """Return the texts that a terminal of the grammar can match."""
        match terminal:
            case "WORD":
                return self._list_frequent_words(prefix)
            case "LINK":
                return self._list_links()
            case "ROLE":
                return [*ROLES, *self._list_links()]
            case "NAME":
                return self._list_expression_names()
            case "LAYOUT":
                return [*MATRICIZATIONS, *FACTORS]
            case "METHOD":
                return METHODS_BY_KEYWORD.get(query_name, ())
            case "PROPERTY":
                return PROPERTIES
            case "TOPIC":
                return [*HELP_TOPICS, *FUNCTIONS]
        keyword = get_keyword(terminal)
        return [keyword] if keyword else []

    def _list_expression_names(self) -> list[str]:
        """Return the spaces, tensors and functions, the last with a parenthesis if they need an input."""
        manifest = self._memory.manifest
        functions = [f"{name}(" if function.inputs else name for name, function in FUNCTIONS.items()]
        return [*BUILT_IN_SPACES, *manifest.names, *manifest.tensors, *manifest.trained, *functions]

    def _list_links(self) -> list[str]:
        """Return the default tensor's links by descending frequency, and then their inverses."""
        if not self._memory.manifest.tensors:
            return []
        tensor = cast(Tensor, self._memory.tensor())
        direct_links = [tensor.links[index] for index in argsort_top_k(tensor.cells.link_marginal)]
        return direct_links + [f"{link}-1" for link in direct_links]

    def _list_frequent_words(self, prefix: str) -> list[str]:
        """Return the most frequent words that start with `prefix`."""
        vocabulary = self._memory.vocabulary
        start = bisect_left(vocabulary.words, prefix)
        end = bisect_left(vocabulary.words, prefix + _MAX_CODE_POINT)
        offsets = argsort_top_k(vocabulary.frequency[start:end], _MAX_WORD_COMPLETIONS)
        return [vocabulary.words[start + offset] for offset in offsets]
