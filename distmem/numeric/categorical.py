"""Dictionary-encoded columns of strings.

pandas has such a type, but importing it would take longer than a whole query.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike

Key = TypeVar("Key", bound=Hashable)


class LabelEncoder(dict[Key, int]):
    """A dictionary that assigns the codes 0, 1, 2, ... to its keys, in the order of their first lookup."""

    def __missing__(self, key: Key) -> int:
        code = len(self)
        self[key] = code
        return code

    def encode_all(self, keys: Iterable[Key]) -> np.ndarray:
        """Look up many keys, assigning a code to each new one.

        Args:
            keys: The keys.

        Returns:
            Their codes, as int64.
        """
        return np.fromiter(map(self.__getitem__, keys), np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Categorical:
    """A column of strings, where row `i` holds `labels[codes[i]]`.

    The class methods return the canonical form, whose labels are sorted, distinct and all in use. Equal columns
    are therefore stored as equal bytes, whichever process made them.

    Attributes:
        codes: Integer indices into `labels`, of shape (row_count,).
        labels: The strings.
    """

    codes: np.ndarray
    labels: Sequence[str]

    @classmethod
    def from_codes(cls, codes: np.ndarray, table: Sequence[str]) -> Self:
        """Build a column from indices into any table of strings.

        Args:
            codes: Indices into `table`, of shape (row_count,).
            table: Strings, which may be repeated or unused.

        Returns:
            The column, in canonical form.
        """
        used_codes = np.flatnonzero(np.bincount(codes, minlength=len(table)))
        strings = [table[code] for code in used_codes.tolist()]
        labels = sorted(set(strings))
        code_by_label = dict(zip(labels, range(len(labels)), strict=True))
        new_codes = np.zeros(len(table), np.min_scalar_type(len(labels)))
        new_codes[used_codes] = list(map(code_by_label.__getitem__, strings))
        return cls(new_codes[codes], labels)

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> Self:
        """Build a column from its values.

        Args:
            strings: The value of each row.

        Returns:
            The column, in canonical form.
        """
        encoder = LabelEncoder[str]()
        codes = encoder.encode_all(strings)
        return cls.from_codes(codes, list(encoder))

    @classmethod
    def concatenate(cls, columns: Sequence["Categorical"]) -> Self:
        """Concatenate columns.

        Args:
            columns: One or more columns, whose labels may differ.

        Returns:
            The rows of all columns, in canonical form.
        """
        encoder = LabelEncoder[str]()
        codes = [encoder.encode_all(column.labels)[column.codes] for column in columns]
        return cls.from_codes(np.concatenate(codes), list(encoder))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.labels[self.codes[row]]

    def __repr__(self) -> str:
        return f"<Categorical: {len(self):,} rows, {len(self.labels):,} labels>"

    def map_labels(self, function: Callable[[str], object], dtype: DTypeLike) -> np.ndarray:
        """Apply a function to every row, calling it once per label.

        Args:
            function: A function of one string.
            dtype: The type of its results.

        Returns:
            The results, of shape (row_count,).
        """
        return np.fromiter(map(function, self.labels), dtype, len(self.labels))[self.codes]

    def take(self, rows: np.ndarray) -> "Categorical":
        """Select rows.

        Args:
            rows: Row indices, or a boolean mask.

        Returns:
            The selected rows, in canonical form.
        """
        return Categorical.from_codes(self.codes[rows], self.labels)

    def isin(self, values: Collection[str]) -> np.ndarray:
        """Test each row for membership.

        Args:
            values: The strings to look for.

        Returns:
            A boolean mask of shape (row_count,).
        """
        return self.map_labels(values.__contains__, bool)

    def tolist(self) -> list[str]:
        """Decode the column.

        Returns:
            The value of each row.
        """
        return self.map_labels(str, object).tolist()
