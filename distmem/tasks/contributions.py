"""Build the table of an explanation, in which contributions sum to a score."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result

SourceDescription = tuple[Any, ...]  # a source's label, followed by up to two counts


class Contribution(NamedTuple):
    """One additive part of a score.

    Attributes:
        part: The term of the formula.
        source: The context, filler or link within that term, or None for the whole term.
        contribution: The amount that it adds to the score.
        count1: The corpus count of the source with the first word or pair, if there is one.
        count2: The same for the second word or pair.
    """

    part: str
    source: str | None
    contribution: float
    count1: float | None = None
    count2: float | None = None


_MISSING_CONTRIBUTION = (None,) * len(Contribution._fields)


def select_largest_contributions(
    part: str, contributions: np.ndarray, top: int | None, describe: Callable[[int], SourceDescription]
) -> list[Contribution]:
    """List the nonzero contributions of largest magnitude, and sum the rest in one more row.

    Args:
        part: The term of the formula that they belong to.
        contributions: The amounts, of shape (source_count,).
        top: The number of sources to list, or None for all.
        describe: A function from an index of `contributions` to that source's label and counts.

    Returns:
        Rows whose amounts sum to `contributions.sum()`.
    """
    largest = argsort_top_k(abs(contributions), top)
    largest = largest[contributions[largest] != 0]
    rows = []
    for index in largest.tolist():
        source, *counts = describe(index)
        rows.append(Contribution(part, source, contributions[index].item(), *counts))
    remaining_count = np.count_nonzero(contributions) - len(largest)
    if remaining_count:
        remainder = contributions.sum() - contributions[largest].sum()
        rows.append(Contribution(part, f"{remaining_count:,} more", remainder.item()))
    return rows


def scale_to_total(total: float, sizes: np.ndarray) -> np.ndarray:
    """Distribute a total in proportion to sizes.

    Args:
        total: The amount to distribute.
        sizes: The proportions, of shape (source_count,), with a nonzero sum.

    Returns:
        A float64 array of the same shape that sums to `total`.
    """
    return total * sizes.astype(float) / sizes.sum(dtype=float)


def build_explanation(items: Iterable[tuple[Any, ...]], extra_columns: Sequence[str], notes: Iterable[str]) -> Result:
    """Build the result of `explain`.

    Args:
        items: For each scored item: its label, its contributions, its score, and a value for each extra column.
        extra_columns: The names of the columns that follow `score`.
        notes: The notes of the result.

    Returns:
        A row for each contribution. An item without any has one row of missing values.
    """
    rows = []
    for label, contributions, *values in items:
        for contribution in contributions or [_MISSING_CONTRIBUTION]:
            rows.append((label, *contribution, *values))
    return Result(["item", *Contribution._fields, "score", *extra_columns], rows, notes)
