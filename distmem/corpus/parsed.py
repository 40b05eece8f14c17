"""Define the parsed corpus, from which every link scheme and space is computed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypedDict

import numpy as np

from distmem.errors import InputError
from distmem.numeric.arrays import compute_offsets
from distmem.numeric.categorical import Categorical

MAX_SENTENCE_TOKENS = 100_000  # in input that is already parsed

_EMPTY_COLUMN = Categorical.from_strings([])
_ROW_INDEX_FIELDS = {"sentence_starts", "document_starts", "role_predicate", "role_argument"}


def make_long_sentence_error(location: str) -> InputError:
    """Create the error for a sentence of more than `MAX_SENTENCE_TOKENS`.

    Args:
        location: The file and line of the sentence.

    Returns:
        The error to raise.
    """
    return InputError(
        f"{location}: the sentence has more than {MAX_SENTENCE_TOKENS:,} tokens. Are its sentence breaks missing?"
    )


def _make_empty_rows() -> np.ndarray:
    """Return an empty array of row indices."""
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class ParsedCorpus:
    """One shard of a parsed corpus, as yielded by `Memory.shards` and passed to a user's link scheme.

    The columns from `form` to `head` have a row for each token, and `len(corpus)` is the number of tokens. A column of
    strings is a `Categorical`: `column[row]` is a string, `column.isin(strings)` a boolean mask, and `column.tolist()`
    a list.

    A long document continues from one shard into the next: any tokens before `document_starts[0]` belong to the last
    document of the previous shard.

    Attributes:
        form: The token as written.
        space: Whether white space follows the token, boolean.
        lemma: The lemma, as the parser gave it.
        pos: The universal part-of-speech tag.
        tag: The fine-grained tag.
        morphology: The morphological features, such as `Number=Plur|Person=3`.
        relation: The dependency label.
        head: The signed distance in rows to the token's head, or 0 for a root.
        sentence_starts: The row of each sentence's first token, shape (sentences,).
        document_starts: The row of each document's first token, shape (documents,).
        document_source: The file of each document.
        document_name: The title or id of each document, else its line in the file.
        role_predicate: The row of the predicate of each semantic role that the input annotates, shape (roles,).
        role_argument: The row of each role's argument, shape (roles,).
        role_label: The PropBank label of each role.
    """

    form: Categorical
    space: np.ndarray
    lemma: Categorical
    pos: Categorical
    tag: Categorical
    morphology: Categorical
    relation: Categorical
    head: np.ndarray
    sentence_starts: np.ndarray
    document_starts: np.ndarray = field(default_factory=_make_empty_rows)
    document_source: Categorical = _EMPTY_COLUMN
    document_name: Categorical = _EMPTY_COLUMN
    role_predicate: np.ndarray = field(default_factory=_make_empty_rows)
    role_argument: np.ndarray = field(default_factory=_make_empty_rows)
    role_label: Categorical = _EMPTY_COLUMN

    def __len__(self) -> int:
        return len(self.head)

    def __repr__(self) -> str:
        return f"<ParsedCorpus: {len(self):,} tokens, {len(self.sentence_starts):,} sentences>"

    def head_rows(self) -> np.ndarray:
        """Compute the row of each token's head. A root is its own head.

        Returns:
            An int64 array of shape (tokens,).
        """
        return np.arange(len(self)) + self.head

    def find_first_cycle(self) -> int | None:
        """Find the first sentence in which some token has no path to a root.

        Returns:
            The sentence's index, or None if every sentence is acyclic.
        """
        max_sentence_length = int(np.diff(self.sentence_starts, append=len(self)).max())
        ancestors = self.head_rows()
        for _ in range(max_sentence_length.bit_length()):  # each pass doubles the distance climbed
            ancestors = ancestors[ancestors]
        rootless_rows = np.flatnonzero(self.head[ancestors])
        if not len(rootless_rows):
            return None
        return int(np.searchsorted(self.sentence_starts, rootless_rows[0], "right")) - 1

    def with_documents(self, starts: Sequence[int], sources: Sequence[str], names: Sequence[str]) -> Self:
        """Replace the document columns.

        Args:
            starts: The row of each document's first token.
            sources: The file of each document.
            names: The name of each document.

        Returns:
            A corpus that shares the other columns.
        """
        return replace(
            self,
            document_starts=np.array(starts, np.int64),
            document_source=Categorical.from_strings(sources),
            document_name=Categorical.from_strings(names),
        )

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Join corpora end to end.

        Args:
            parts: One or more corpora.

        Returns:
            One corpus, with the row indices of each part shifted.
        """
        if len(parts) == 1:
            return parts[0]
        offsets = compute_offsets([len(part) for part in parts])[:-1]
        joined: dict[str, Any] = {}
        for column_field in fields(cls):
            name = column_field.name
            columns = [getattr(part, name) for part in parts]
            if name in _ROW_INDEX_FIELDS:
                columns = [rows + offset for rows, offset in zip(columns, offsets, strict=True)]
            if isinstance(columns[0], Categorical):
                joined[name] = Categorical.concatenate(columns)
            else:
                joined[name] = np.concatenate(columns)
        return cls(**joined)


class ShardText(TypedDict):
    """The columns of a `ParsedCorpus` that give a shard's text, sentences and documents."""

    form: Categorical
    space: np.ndarray
    sentence_starts: np.ndarray
    document_starts: np.ndarray
    document_source: Categorical
    document_name: Categorical
