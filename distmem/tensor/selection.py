"""Define the table of cells that a tensor or a decomposition returns for a lookup."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Selection(NamedTuple):
    """Cells of a tensor, as columns of shape (cells,).

    Attributes:
        w1: The index of the first word in `Tensor.words`.
        link: The index of the link in `Tensor.links_with_inverses`.
        w2: The index of the second word in `Tensor.words`.
        counts: The observed count, or NaN if the tensor has no counts.
        weights: The weight.
    """

    w1: np.ndarray
    link: np.ndarray
    w2: np.ndarray
    counts: np.ndarray
    weights: np.ndarray

    @classmethod
    def concatenate(cls, selections: Sequence["Selection"]) -> "Selection":
        """Join selections end to end.

        Args:
            selections: Any number of selections.

        Returns:
            All their cells, in order.
        """
        if not selections:
            return cls(*np.zeros((len(cls._fields), 0), int))
        return cls(*(np.concatenate(columns) for columns in zip(*selections, strict=True)))

    def take(self, rows: np.ndarray) -> "Selection":
        """Select some of the cells.

        Args:
            rows: Integer indices, or a boolean mask of shape (cells,).

        Returns:
            The selected cells.
        """
        return Selection(*(column[rows] for column in self))
