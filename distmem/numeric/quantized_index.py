"""An int8 copy of a dense matrix, which makes the scan of a neighbour search read a quarter of the bytes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from distmem.runtime.jit import compile_kernel
from distmem.runtime.resources import map_row_ranges

_MAX_CODE = 127
_FLOAT32_ROUNDING_MARGIN = 1e-5
_MIN_THRESHOLD = -2  # below every cosine, and above the -inf of a row of zeros


@dataclass(frozen=True, eq=False)
class QuantizedIndex:
    """Quantized unit rows, each with a bound on its error, so that a search stays exact.

    Attributes:
        codes: int8, of shape (row_count, column_count). Unit row `i` is approximately `scales[i] * codes[i]`.
        scales: float32, of shape (row_count,), with 0 for a row of zeros.
        error_bounds: float32, of shape (row_count,): at least the norm of each row's quantization error.
    """

    codes: np.ndarray
    scales: np.ndarray
    error_bounds: np.ndarray

    @classmethod
    def from_matrix(cls, matrix: np.ndarray, inverse_norms: np.ndarray) -> Self:
        """Quantize the rows of a matrix.

        Args:
            matrix: A dense array of shape (row_count, column_count).
            inverse_norms: The reciprocal of each row's norm, or 0 for a row of zeros.

        Returns:
            The index.
        """
        row_count = len(matrix)
        index = cls(np.zeros(matrix.shape, np.int8), np.zeros(row_count, np.float32), np.zeros(row_count, np.float32))

        def quantize_range(start: int, end: int) -> None:
            rows = slice(start, end)
            _quantize_rows(
                matrix[rows], inverse_norms[rows], index.codes[rows], index.scales[rows], index.error_bounds[rows]
            )

        map_row_ranges(quantize_range, index._work_offsets)
        return index

    def find_candidates(self, query: np.ndarray, top: int) -> np.ndarray:
        """Find a small set of rows that includes the `top` nearest to `query`.

        Args:
            query: A unit vector of shape (column_count,).
            top: The number of neighbours.

        Returns:
            Row indices in ascending order, without any row of zeros.
        """
        query = query.astype(np.float32)
        cosines = np.empty(len(self.codes), np.float32)

        def scan_range(start: int, end: int) -> None:
            _multiply_codes(self.codes[start:end], query, cosines[start:end])

        map_row_ranges(scan_range, self._work_offsets)
        cosines *= self.scales
        cosines[self.scales == 0] = -np.inf
        rank = min(top, len(cosines))
        threshold = np.partition(cosines - self.error_bounds, -rank)[-rank]
        return np.flatnonzero(cosines + self.error_bounds >= max(threshold, _MIN_THRESHOLD))

    @cached_property
    def _work_offsets(self) -> np.ndarray:
        """A low cost per row for `map_row_ranges`: a scan takes milliseconds, so it needs few, long ranges."""
        return np.arange(len(self.codes) + 1) * 3 // 2


@compile_kernel(nogil=True, fastmath=True)
def _quantize_rows(
    matrix: np.ndarray, inverse_norms: np.ndarray, codes: np.ndarray, scales: np.ndarray, error_bounds: np.ndarray
) -> None:
    """Fill `codes`, `scales` and `error_bounds` for every non-zero row of `matrix`."""
    for row in range(len(matrix)):
        if inverse_norms[row]:
            step = np.abs(matrix[row]).max() / _MAX_CODE
            squared_error = 0.0
            for k in range(matrix.shape[1]):
                code = np.rint(matrix[row, k] / step)
                codes[row, k] = code
                squared_error += (matrix[row, k] - code * step) ** 2
            scales[row] = step * inverse_norms[row]
            error_bounds[row] = np.sqrt(squared_error) * inverse_norms[row] + _FLOAT32_ROUNDING_MARGIN


@compile_kernel(nogil=True, fastmath=True)
def _multiply_codes(codes: np.ndarray, vector: np.ndarray, output: np.ndarray) -> None:
    """Write `codes @ vector` to `output`."""
    for row in range(len(codes)):
        total = np.float32(0)
        for k in range(len(vector)):
            total += np.float32(codes[row, k]) * vector[k]
        output[row] = total
