"""The labels along one axis of a matrix or tensor."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

# Any hashable value: a word, a pair such as (link, word), or the index of a dimension. Callers know which.
Label = Any

_REPR_LABEL_COUNT = 3


class Axis(Sequence[Label]):
    """A sequence of distinct labels, with constant-time lookup by label.

    Args:
        labels: The labels, which are not copied.
    """

    def __init__(self, labels: Sequence[Hashable]) -> None:
        self.labels = labels

    @cached_property
    def _index_by_label(self) -> dict[Hashable, int]:
        """The index of each label."""
        return dict(zip(self.labels, range(len(self.labels)), strict=True))

    def find_index(self, label: Label) -> int | None:
        """Look up a label.

        Args:
            label: The exact label.

        Returns:
            Its index, or None if it is absent.
        """
        return self._index_by_label.get(label)

    def index(self, label: Label, *_: object) -> int:
        """Look up a label that must be present, like `list.index`.

        Args:
            label: The exact label.
            *_: The bounds of `Sequence.index`, which are ignored.

        Returns:
            Its index.

        Raises:
            ValueError: The label is absent.
        """
        index = self.find_index(label)
        if index is None:
            raise ValueError(f"{label!r} is not a label of this axis")
        return index

    def take(self, indices: np.ndarray) -> "Axis":
        """Select labels.

        Args:
            indices: Distinct indices, in ascending order.

        Returns:
            An axis of the selected labels.
        """
        return Axis([self.labels[index] for index in indices.tolist()])

    def has_different_labels(self, other: "Axis") -> bool:
        """Compare two axes.

        Args:
            other: Another axis.

        Returns:
            Whether the labels, or their order, differ.
        """
        return len(self) != len(other) or list(self) != list(other)

    def __contains__(self, label: object) -> bool:
        return self.find_index(label) is not None

    def __getitem__(self, index: int | slice) -> Label:
        return self.labels[index]

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        preview = [repr(label) for label in self[:_REPR_LABEL_COUNT]]
        if len(self) > _REPR_LABEL_COUNT:
            preview.append("...")
        return f"<{len(self):,} labels: {', '.join(preview)}>"


class PairAxis(Axis):
    """The pairs that occur, out of the product of two axes. Its labels are tuples, which are built on demand.

    Args:
        first: The axis of each pair's first member.
        second: The axis of each pair's second member.
        keys: For each pair, its index in `first` × `len(second)` + its index in `second`, in ascending order.
    """

    def __init__(self, first: Axis, second: Axis, keys: np.ndarray) -> None:
        self.first = first
        self.second = second
        self.keys = keys

    def find_index(self, label: Label) -> int | None:
        """Look up a pair by binary search.

        Args:
            label: A tuple of two labels.

        Returns:
            Its index, or None if it is absent or is not a pair.
        """
        if not isinstance(label, tuple) or len(label) != 2:
            return None
        first_index = self.first.find_index(label[0])
        second_index = self.second.find_index(label[1])
        if first_index is None or second_index is None:
            return None
        key = first_index * len(self.second) + second_index
        index = int(np.searchsorted(self.keys, key))
        return index if index < len(self) and self.keys[index] == key else None

    def take(self, indices: np.ndarray) -> "PairAxis":
        """Select pairs.

        Args:
            indices: Distinct indices, in ascending order.

        Returns:
            An axis of the selected pairs.
        """
        return PairAxis(self.first, self.second, self.keys[indices])

    def __getitem__(self, index: int | slice) -> Label:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        first_index, second_index = divmod(int(self.keys[index]), len(self.second))
        return self.first[first_index], self.second[second_index]

    def __iter__(self) -> Iterator[Label]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return len(self.keys)
