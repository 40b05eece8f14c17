"""Lookup and similarity by label: the part of a space that derives no new space."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from distmem.corpus.words import split_word
from distmem.errors import QueryError, UnknownWordError
from distmem.numeric.cosine import CosineMatrix, Matrix
from distmem.numeric.neighbours import Neighbours, find_vector_neighbours, iter_row_neighbours
from distmem.runtime.validation import check_positive_integer
from distmem.spaces.axes import Axis, Label

# A space has parts of speech if more than this share of a sample of its rows has one.
_MIN_TAGGED_SHARE = 0.1
_TAG_SAMPLE_SIZE = 1000

_NO_ROW = -1
_NOT_LOOKED_UP = -2


class LabelledMatrix(CosineMatrix):
    """A matrix with labelled rows and columns, whose rows are compared by cosine.

    A row of zeros has no direction, so its label has no vector.

    Args:
        matrix: A dense array or a CSR array of shape (len(rows), len(columns)).
        rows: The row labels.
        columns: The column labels.
        name: The name in notes and error messages.
        inverse_norms: The value of `inverse_norms`, if it is already known.
        by_column: The value of `by_column`, if it is already known.
    """

    def __init__(
        self,
        matrix: Matrix,
        rows: Axis,
        columns: Axis,
        name: str,
        *,
        inverse_norms: np.ndarray | None = None,
        by_column: csr_array | None = None,
    ) -> None:
        super().__init__(matrix, inverse_norms=inverse_norms, by_column=by_column)
        self._rows = rows
        self._columns = columns
        self.name = name
        # The word list of the last `get_row_mapper` call, and the rows of its words.
        self._row_table: tuple[Sequence[Label], np.ndarray] | None = None

    @property
    def rows(self) -> Axis:
        """The row labels, as a sequence."""
        return self._rows

    @property
    def columns(self) -> Axis:
        """The column labels, as a sequence."""
        return self._columns

    @cached_property
    def has_parts_of_speech(self) -> bool:
        """Whether the row labels have part-of-speech suffixes, as `dog-n` does."""
        sample = self._rows[:: 1 + len(self._rows) // _TAG_SAMPLE_SIZE]
        tagged_count = sum(isinstance(label, str) and bool(split_word(label)[1]) for label in sample)
        return tagged_count > _MIN_TAGGED_SHARE * len(sample)

    def vector(self, label: Hashable) -> np.ndarray:
        """Return the vector of a label.

        Args:
            label: An exact row label, such as `"dog-n"`.

        Returns:
            A dense copy of its row, of shape (len(columns),).

        Raises:
            UnknownWordError: The label has no vector.
        """
        row = self.matrix[[self.require_row(label)]]
        return row.toarray()[0] if self.is_sparse else row[0]

    def similarity(self, first: Hashable, second: Hashable) -> float:
        """Compute the cosine of two rows.

        Args:
            first: An exact row label.
            second: An exact row label.

        Returns:
            The cosine, from -1 to 1.

        Raises:
            UnknownWordError: A label has no vector.
        """
        first_rows = np.array([self.require_row(first)])
        second_rows = np.array([self.require_row(second)])
        return self.compute_paired_cosines(first_rows, second_rows).item()

    def neighbours(self, label: Hashable, top: int = 10) -> list[tuple[Label, float]]:
        """Find the nearest other rows. In a sparse space, a neighbour shares at least one context.

        Args:
            label: An exact row label.
            top: The maximum number of neighbours.

        Returns:
            (label, cosine) pairs, nearest first.

        Raises:
            UnknownWordError: The label has no vector.
            QueryError: `top` is not a positive integer.
        """
        check_positive_integer("top", top, optional=False, error_type=QueryError)
        return self.find_row_neighbours([self.require_row(label)], top)[0]

    def nearest(self, vector: ArrayLike, top: int = 10) -> list[tuple[Label, float]]:
        """Find the rows nearest to any vector, such as one from `Factorization.fold_in`.

        Args:
            vector: A dense vector of shape (len(columns),).
            top: The maximum number of rows.

        Returns:
            (label, cosine) pairs, nearest first.

        Raises:
            QueryError: `vector` has the wrong shape or is all 0, or `top` is not a positive integer.
        """
        check_positive_integer("top", top, optional=False, error_type=QueryError)
        values = np.asarray(vector, float)
        if values.shape != (len(self._columns),) or not values.any():
            raise QueryError(f"A vector in {self.name} needs {len(self._columns):,} values, not all of them 0.")
        return self._label_neighbours(find_vector_neighbours(self, values, top))

    def find_row_neighbours(
        self, rows: Sequence[int], top: int, is_allowed: np.ndarray | None = None
    ) -> list[list[tuple[Label, float]]]:
        """Find the nearest other rows of many rows.

        Args:
            rows: The indices of rows that have vectors.
            top: The maximum number of neighbours of each.
            is_allowed: A boolean mask over all rows that selects the possible neighbours. None allows all.

        Returns:
            For each of `rows`, (label, cosine) pairs, nearest first.
        """
        return list(map(self._label_neighbours, iter_row_neighbours(self, rows, top, is_allowed)))

    def _label_neighbours(self, neighbours: Neighbours) -> list[tuple[Label, float]]:
        """Replace each neighbour's row index with its label."""
        return [(self._rows[row], cosine) for row, cosine in neighbours]

    def find_row(self, label: Hashable) -> int | None:
        """Look up the row of a label.

        Args:
            label: An exact row label.

        Returns:
            The row's index, or None if the label has no vector.
        """
        row = self._rows.find_index(label)
        return row if row is not None and self.inverse_norms[row] else None

    def require_row(self, label: Hashable) -> int:
        """Look up the row of a label that must have a vector.

        Args:
            label: An exact row label.

        Returns:
            The row's index.

        Raises:
            UnknownWordError: The label has no vector.
        """
        row = self.find_row(label)
        if row is None:
            raise self.make_no_vector_error(label)
        return row

    def match_word(self, word: Label) -> int | None:
        """Look up a word like `find_row`, but let `dog-n` match `dog` if the rows have no parts of speech.

        Args:
            word: A row label, or a word with a part-of-speech suffix.

        Returns:
            The row's index, or None if the word has no vector.
        """
        row = self.find_row(word)
        if row is None and isinstance(word, str) and not self.has_parts_of_speech:
            return self.find_row(split_word(word)[0])
        return row

    def get_row_mapper(self, words: Sequence[Label]) -> Callable[[np.ndarray], np.ndarray]:
        """Return a vectorised `match_word`, which looks up each word at most once.

        The results are kept for the next call with the same `words` object. Threads may share the function.

        Args:
            words: A word list that does not change, such as the vocabulary.

        Returns:
            A function from an array of indices into `words` to their rows, with -1 for a word without a vector.
        """
        table = self._row_table  # read once, since another thread may replace it
        if table is None or table[0] is not words:
            table = (words, np.full(len(words), _NOT_LOOKED_UP))
            self._row_table = table
        row_by_id = table[1]

        def map_ids(ids: np.ndarray) -> np.ndarray:
            rows = row_by_id[ids]
            if rows.min(initial=0) != _NOT_LOOKED_UP:
                return rows
            new_ids = np.unique(ids[rows == _NOT_LOOKED_UP]).tolist()
            row_by_id[new_ids] = self.match_words([words[word_id] for word_id in new_ids])
            return row_by_id[ids]

        return map_ids

    def match_words(self, words: Sequence[Label]) -> list[int]:
        """Apply `match_word` to each word.

        Args:
            words: Row labels, or words with part-of-speech suffixes.

        Returns:
            The row of each word, or -1 for a word without a vector.
        """
        return [_NO_ROW if row is None else row for row in map(self.match_word, words)]

    def make_no_vector_error(self, label: Hashable) -> UnknownWordError:
        """Build the error for a label that has no vector.

        Args:
            label: The label.

        Returns:
            An error that says whether the row is absent or all 0.
        """
        reason = "it has no context of any weight there" if label in self._rows else "it is not one of its rows"
        return UnknownWordError(f"{label!r} has no vector in {self.name}: {reason}.")

    def require_dense(self, operation: str, alternative: str | None = None) -> None:
        """Check that the vectors are dense.

        Args:
            operation: The operation that needs them, as the subject of the error message.
            alternative: A remedy other than an SVD, for the error message.

        Raises:
            QueryError: The space is sparse.
        """
        if not self.is_sparse:
            return
        remedy = f"svd({self.name})"
        if alternative:
            remedy += f", or {alternative}"
        raise QueryError(f"{operation} needs dense vectors, but {self.name} is sparse. Use {remedy}.")
