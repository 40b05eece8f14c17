"""Compute the Tucker decomposition of a sparse three-way tensor whose middle mode is small.

The method is higher-order orthogonal iteration (De Lathauwer, De Moor and Vandewalle 2000). An outer factor takes one
step of power iteration, because its exact update needs the SVD of a dense matrix of shape (mode size, rank × rank).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array
from tensorly import unfold
from tensorly.tenalg import mode_dot

from distmem.numeric.convergence import iterate_until_converged
from distmem.numeric.sparse_kernels import multiply_sparse

_OUTER_MODES = (0, 2)


class TuckerResult(NamedTuple):
    """A Tucker decomposition, with the dimensions of each mode in descending order of strength.

    Attributes:
        core: The core tensor, whose shape is the three ranks.
        factors: For each mode, a matrix of shape (mode size, rank) with orthonormal columns.
        errors: |tensor - reconstruction| / |tensor| after each iteration.
    """

    core: np.ndarray
    factors: list[np.ndarray]
    errors: np.ndarray


class _Slice(NamedTuple):
    """The matrix at one index of the middle mode, without its empty rows."""

    row_indices: np.ndarray
    matrix: csr_array


def decompose_tucker(
    coordinates: Sequence[np.ndarray],
    values: np.ndarray,
    shape: tuple[int, int, int],
    ranks: tuple[int, int, int],
    *,
    iterations: int,
    tolerance: float,
    seed: int,
) -> TuckerResult:
    """Approximate a sparse tensor by a dense core multiplied by an orthonormal factor in each mode.

    Args:
        coordinates: For each of the three modes, the integer index of each cell, shape (cells,). Cells are distinct.
        values: The float64 value of each cell, shape (cells,). At least one is nonzero.
        shape: The size of each mode.
        ranks: The shape of the core. No rank exceeds its mode's size or the product of the other two ranks.
        iterations: The maximum number of iterations.
        tolerance: Stop once the error falls by less than this fraction of itself.
        seed: The seed of the random initial factors.

    Returns:
        The core, the factors and the error after each iteration. An outer index without cells has a row of zeros.
    """
    rows, middle, columns = coordinates
    slice_ends = np.cumsum(np.bincount(middle, minlength=shape[1]))
    slice_cells = np.split(np.argsort(middle, kind="stable"), slice_ends[:-1])
    slices = [_build_slice(rows[cells], columns[cells], values[cells], shape[2]) for cells in slice_cells]
    transposed_slices = [_build_slice(columns[cells], rows[cells], values[cells], shape[0]) for cells in slice_cells]

    generator = np.random.default_rng(seed)
    factors = [_orthonormalize(generator.standard_normal(size)) for size in zip(shape, ranks, strict=True)]
    core = np.zeros(ranks)
    steps = _iterate_hooi(slices, transposed_slices, values @ values, core, factors)
    errors = iterate_until_converged(steps, "Tucker", iterations, tolerance)

    for mode in _OUTER_MODES:  # rotate the factor so that its strongest dimension comes first
        rotation = _compute_left_singular_vectors(unfold(core, mode))
        core = mode_dot(core, rotation.T, mode)
        factors[mode] = factors[mode] @ rotation
        is_empty = np.bincount(coordinates[mode], minlength=shape[mode]) == 0
        factors[mode][is_empty] = 0
    return TuckerResult(core, factors, errors)


def _iterate_hooi(
    slices: list[_Slice],
    transposed_slices: list[_Slice],
    squared_norm: float,
    core: np.ndarray,
    factors: list[np.ndarray],
) -> Iterator[float]:
    """Update `core` and `factors` in place indefinitely, and yield the relative error after each iteration."""
    core_slices = _fit_middle_mode(slices, core, factors)
    while True:
        factors[0] = _apply_power_step(slices, core_slices.transpose(0, 2, 1), factors[2], factors[0].shape)
        core_slices = _fit_middle_mode(slices, core, factors)
        factors[2] = _apply_power_step(transposed_slices, core_slices, factors[0], factors[2].shape)
        core_slices = _fit_middle_mode(slices, core, factors)
        yield np.sqrt(max(0, 1 - np.vdot(core, core) / squared_norm))


def _fit_middle_mode(slices: list[_Slice], core: np.ndarray, factors: list[np.ndarray]) -> np.ndarray:
    """Update the middle factor and `core` in place, and return the core's matrix for each middle index."""
    projected = np.array([factors[0][rows].T @ multiply_sparse(matrix, factors[2]) for rows, matrix in slices])
    factors[1] = _compute_left_singular_vectors(unfold(projected, 0))[:, : core.shape[1]]
    core[...] = mode_dot(projected, factors[1].T, 0).transpose(1, 0, 2)
    return np.ascontiguousarray(mode_dot(core, factors[1], 1).transpose(1, 0, 2))


def _apply_power_step(
    slices: list[_Slice], core_slices: np.ndarray, other_factor: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """Return an outer factor of the given shape after one step of power iteration."""
    product = np.zeros(shape)
    for (rows, matrix), core_slice in zip(slices, core_slices, strict=True):
        product[rows] += multiply_sparse(matrix, other_factor) @ core_slice
    return _orthonormalize(product)


def _build_slice(rows: np.ndarray, columns: np.ndarray, values: np.ndarray, column_count: int) -> _Slice:
    """Build a sparse matrix over the distinct `rows`."""
    row_indices, compact_rows = np.unique(rows, return_inverse=True)
    matrix = csr_array((values, (compact_rows.astype(np.int32), columns)), (len(row_indices), column_count))
    return _Slice(row_indices, matrix)


def _compute_left_singular_vectors(matrix: np.ndarray) -> np.ndarray:
    """Return U of the thin SVD of `matrix`."""
    return linalg.svd(matrix, full_matrices=False)[0]


def _orthonormalize(tall: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis of the columns of `tall`, in C order."""
    return np.ascontiguousarray(linalg.qr(tall, mode="economic", check_finite=False)[0])
