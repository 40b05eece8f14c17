"""Products of a sparse matrix with thin dense ones: the inner loops of every decomposition.

SciPy's products use one core, and cannot fuse two steps to avoid a large intermediate array.
"""

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import allocate_aligned
from distmem.runtime.jit import compile_kernel
from distmem.runtime.resources import map_in_threads, map_row_ranges

_PANEL_WIDTH = 32  # `multiply_gram` takes this many columns at a time, so that they stay in the CPU cache
_MIN_PREDICTION = 1e-200  # keeps logarithms and ratios finite


def multiply_sparse(matrix: csr_array, dense: np.ndarray) -> np.ndarray:
    """Compute `matrix @ dense` on every core.

    Args:
        matrix: A CSR array of shape (m, n).
        dense: Floats, of shape (n, k).

    Returns:
        The product, of shape (m, k), in the type of `dense`.
    """
    dense = np.ascontiguousarray(dense)
    output = np.zeros((matrix.shape[0], dense.shape[1]), dense.dtype)
    csr_arrays = (matrix.indptr, matrix.indices, matrix.data.astype(dense.dtype, copy=False))
    map_row_ranges(lambda start, end: _add_product(start, end, *csr_arrays, dense, output), matrix.indptr)
    return output


def multiply_gram(matrix: csr_array, dense: np.ndarray) -> np.ndarray:
    """Compute `matrix.T @ (matrix @ dense)` without storing the inner product, which may not fit in memory.

    Args:
        matrix: A CSR array of shape (m, n).
        dense: Floats, of shape (n, k).

    Returns:
        The product, of shape (n, k), in the type of `dense`.
    """
    output = np.empty_like(dense)
    csr_arrays = (matrix.indptr, matrix.indices, matrix.data.astype(dense.dtype, copy=False))

    def multiply_panel(start: int) -> None:
        columns = slice(start, start + _PANEL_WIDTH)
        panel = allocate_aligned(dense[:, columns].shape, dense.dtype)
        panel[...] = dense[:, columns]
        product = allocate_aligned(panel.shape, dense.dtype)
        _add_gram_product(*csr_arrays, panel, product)
        output[:, columns] = product

    map_in_threads(multiply_panel, range(0, dense.shape[1], _PANEL_WIDTH))
    return output


def multiply_ratios(matrix: csr_array, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, float]:
    """Compute the numerator of a multiplicative update, evaluating P = `left @ right.T` only at stored entries.

    Args:
        matrix: A CSR array of shape (m, n).
        left: float64, of shape (m, k).
        right: float64, of shape (n, k).

    Returns:
        `(matrix / P) @ right`, of shape (m, k), and the sum of `matrix` × ln P.
    """
    output = np.zeros_like(left)
    arguments = (matrix.indptr, matrix.indices, matrix.data, left, right, output)
    partial_sums = map_row_ranges(lambda start, end: _add_ratio_product(start, end, *arguments), matrix.indptr)
    return output, sum(partial_sums)


def update_nonnegative_factor(factor: np.ndarray, target: np.ndarray, gram: np.ndarray, sweeps: int = 3) -> None:
    """Move `factor` towards the non-negative solution of `factor @ gram = target`, by coordinate descent (HALS).

    Args:
        factor: Floats, of shape (m, k). Updated in place.
        target: Floats, of shape (m, k).
        gram: The Gram matrix of the fixed factor, of shape (k, k).
        sweeps: The number of passes over each row's coordinates.
    """

    def update_range(start: int, end: int) -> None:
        _run_coordinate_descent(factor[start:end], target[start:end], gram, sweeps)

    work_offsets = np.arange(len(factor) + 1) * len(gram)
    map_row_ranges(update_range, work_offsets)


@compile_kernel(nogil=True, fastmath=True)
def _add_product(
    start: int,
    end: int,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    dense: np.ndarray,
    output: np.ndarray,
) -> None:
    """Add rows `start:end` of the product of `multiply_sparse` to `output`."""
    for row in range(start, end):
        for entry in range(indptr[row], indptr[row + 1]):
            column = indices[entry]
            value = data[entry]
            for k in range(dense.shape[1]):
                output[row, k] += value * dense[column, k]


@compile_kernel(nogil=True, fastmath=True)
def _add_gram_product(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, dense: np.ndarray, output: np.ndarray
) -> None:
    """Add the product of `multiply_gram` to `output`."""
    inner = np.empty(dense.shape[1], dense.dtype)
    for row in range(len(indptr) - 1):
        for k in range(len(inner)):
            inner[k] = 0
        for entry in range(indptr[row], indptr[row + 1]):
            column = indices[entry]
            value = data[entry]
            for k in range(len(inner)):
                inner[k] += value * dense[column, k]
        for entry in range(indptr[row], indptr[row + 1]):
            column = indices[entry]
            value = data[entry]
            for k in range(len(inner)):
                output[column, k] += value * inner[k]


@compile_kernel(nogil=True, fastmath=True)
def _add_ratio_product(
    start: int,
    end: int,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    output: np.ndarray,
) -> float:
    """Add rows `start:end` of the product of `multiply_ratios` to `output`, and return their part of its sum."""
    total = 0.0
    for row in range(start, end):
        for entry in range(indptr[row], indptr[row + 1]):
            column = indices[entry]
            prediction = 0.0
            for k in range(left.shape[1]):
                prediction += left[row, k] * right[column, k]
            prediction = max(prediction, _MIN_PREDICTION)
            total += data[entry] * np.log(prediction)
            ratio = data[entry] / prediction
            for k in range(left.shape[1]):
                output[row, k] += ratio * right[column, k]
    return total


@compile_kernel(nogil=True, fastmath=True)
def _run_coordinate_descent(factor: np.ndarray, target: np.ndarray, gram: np.ndarray, sweeps: int) -> None:
    """Run the coordinate descent of `update_nonnegative_factor` on every row of `factor`."""
    for row in range(len(factor)):
        for _ in range(sweeps):
            for component in range(len(gram)):
                gradient = -target[row, component]
                for k in range(len(gram)):
                    gradient += factor[row, k] * gram[component, k]
                curvature = gram[component, component]
                if curvature > 0:
                    factor[row, component] = max(0.0, factor[row, component] - gradient / curvature)
