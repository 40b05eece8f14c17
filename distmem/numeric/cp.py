"""Compute the CP decomposition of a sparse three-way tensor by alternating least squares (Kolda and Bader 2009)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tensorly.cp_tensor import cp_normalize

from distmem.numeric.arrays import compute_offsets, compute_reciprocal
from distmem.numeric.convergence import iterate_until_converged
from distmem.numeric.sparse_kernels import update_nonnegative_factor
from distmem.runtime.jit import compile_kernel
from distmem.runtime.resources import map_row_ranges

_OTHER_MODES = ((1, 2), (0, 2), (0, 1))  # for each mode
_NONNEGATIVE_SWEEPS = 5  # passes of coordinate descent in each update of a factor


class CPResult(NamedTuple):
    """A CP decomposition, with its components in descending order of weight.

    Attributes:
        weights: The weight of each component, shape (rank,).
        factors: For each mode, a matrix of shape (mode size, rank) whose columns have unit norm.
        errors: |tensor - reconstruction| / |tensor| after each iteration.
    """

    weights: np.ndarray
    factors: list[np.ndarray]
    errors: np.ndarray


class _ModeSlices(NamedTuple):
    """The cells grouped by their index in one mode, with their indices in the other two."""

    offsets: np.ndarray
    first_indices: np.ndarray
    second_indices: np.ndarray
    values: np.ndarray


def decompose_cp(
    coordinates: Sequence[np.ndarray],
    values: np.ndarray,
    shape: tuple[int, int, int],
    rank: int,
    *,
    nonnegative: bool,
    iterations: int,
    tolerance: float,
    seed: int,
) -> CPResult:
    """Approximate a sparse tensor by a sum of `rank` outer products.

    Args:
        coordinates: For each of the three modes, the integer index of each cell, shape (cells,). Cells are distinct.
        values: The float64 value of each cell, shape (cells,). At least one is nonzero.
        shape: The size of each mode.
        rank: The number of components.
        nonnegative: Whether to constrain every factor to be >= 0.
        iterations: The maximum number of iterations.
        tolerance: Stop once the error falls by less than this fraction of itself.
        seed: The seed of the random initial factors.

    Returns:
        The weights, the factors and the error after each iteration.
    """
    generator = np.random.default_rng(seed)
    draw_matrix = generator.random if nonnegative else generator.standard_normal
    factors = [draw_matrix((size, rank)) for size in shape]
    steps = iterate_als(coordinates, values, factors, nonnegative=nonnegative)
    errors = iterate_until_converged(steps, "CP", iterations, tolerance)
    weights, factors = cp_normalize((None, factors))
    order = np.argsort(-weights, kind="stable")
    return CPResult(weights[order], [np.take(factor, order, axis=1) for factor in factors], errors)


def iterate_als(
    coordinates: Sequence[np.ndarray], values: np.ndarray, factors: list[np.ndarray], *, nonnegative: bool
) -> Iterator[float]:
    """Update `factors` in place by alternating least squares, indefinitely.

    Args:
        coordinates: For each of the three modes, the integer index of each cell, shape (cells,).
        values: The float64 value of each cell, shape (cells,).
        factors: For each mode, the initial float64 factor, shape (mode size, rank).
        nonnegative: Whether to constrain every factor to be >= 0.

    Yields:
        The relative error after each update of all three factors.
    """
    squared_norm = values @ values
    mode_slices = [_group_by_mode(coordinates, values, mode, len(factor)) for mode, factor in enumerate(factors)]
    if nonnegative:  # an initial reconstruction that is far too large would be clipped to zero, and stay there
        factors[0] *= 0
    grams = [factor.T @ factor for factor in factors]
    while True:
        for mode, (first, second) in enumerate(_OTHER_MODES):
            target = _compute_mttkrp(mode_slices[mode], factors[first], factors[second])
            gram = grams[first] * grams[second]
            if nonnegative:
                update_nonnegative_factor(factors[mode], target, gram, sweeps=_NONNEGATIVE_SWEEPS)
            else:
                np.matmul(target, _invert_gram(gram), out=factors[mode])
            grams[mode] = factors[mode].T @ factors[mode]
        squared_error = squared_norm - 2 * np.vdot(target, factors[2]) + np.vdot(gram, grams[2])
        yield np.sqrt(max(0, squared_error) / squared_norm)


def _invert_gram(gram: np.ndarray) -> np.ndarray:
    """Return the pseudo-inverse of a Gram matrix."""
    # Scaling to a unit diagonal keeps a weak component from falling below the pseudo-inverse's cut-off.
    scale = compute_reciprocal(np.sqrt(gram.diagonal()))
    scales = np.outer(scale, scale)
    return np.linalg.pinv(gram * scales, hermitian=True) * scales


def _group_by_mode(coordinates: Sequence[np.ndarray], values: np.ndarray, mode: int, size: int) -> _ModeSlices:
    """Sort the cells by their index in `mode`, which has `size` indices."""
    first, second = _OTHER_MODES[mode]
    order = np.argsort(coordinates[mode], kind="stable")
    return _ModeSlices(
        offsets=compute_offsets(np.bincount(coordinates[mode], minlength=size)),
        first_indices=coordinates[first][order].astype(np.uint32),
        second_indices=coordinates[second][order].astype(np.uint32),
        values=values[order],
    )


def _compute_mttkrp(slices: _ModeSlices, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Multiply the matricized tensor by the Khatri-Rao product of two factors, without forming that product."""
    out = np.zeros((len(slices.offsets) - 1, first.shape[1]))
    map_row_ranges(lambda start, end: _accumulate_mttkrp(start, end, *slices, first, second, out), slices.offsets)
    return out


@compile_kernel(nogil=True, fastmath=True)
def _accumulate_mttkrp(
    start: int,
    end: int,
    offsets: np.ndarray,
    first_indices: np.ndarray,
    second_indices: np.ndarray,
    values: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add the cells of slices `start` to `end` to their rows of `out`."""
    for row in range(start, end):
        cell = offsets[row]
        stop = offsets[row + 1]
        # Four cells at a time: their rows are fetched from memory together, and `out` is written once.
        while cell + 4 <= stop:
            i0 = first_indices[cell]
            i1 = first_indices[cell + 1]
            i2 = first_indices[cell + 2]
            i3 = first_indices[cell + 3]
            j0 = second_indices[cell]
            j1 = second_indices[cell + 1]
            j2 = second_indices[cell + 2]
            j3 = second_indices[cell + 3]
            v0 = values[cell]
            v1 = values[cell + 1]
            v2 = values[cell + 2]
            v3 = values[cell + 3]
            for k in range(out.shape[1]):
                out[row, k] += (v0 * first[i0, k] * second[j0, k] + v1 * first[i1, k] * second[j1, k]) + (
                    v2 * first[i2, k] * second[j2, k] + v3 * first[i3, k] * second[j3, k]
                )
            cell += 4
        for remaining_cell in range(cell, stop):
            i = first_indices[remaining_cell]
            j = second_indices[remaining_cell]
            value = values[remaining_cell]
            for k in range(out.shape[1]):
                out[row, k] += value * first[i, k] * second[j, k]
