"""Convert spaces and factors to and from the columns of a part. The column names are part of the stored format."""

import numpy as np
from scipy.sparse import csr_array

from distmem.spaces.axes import Axis, PairAxis
from distmem.spaces.factors import Factors
from distmem.spaces.space import Space
from distmem.storage.parts import Columns

# A tensor decomposition or an index is stored as its arrays alone, since its labels are its tensor's.
Storable = Space | Factors | dict[str, np.ndarray]

_CSR_ARRAYS = ("data", "indices", "indptr")


def to_columns(value: Storable) -> Columns:
    """Convert a value to columns for `write_part`.

    Args:
        value: A space, the factors of a matrix, or named arrays.

    Returns:
        The columns. Those of a space include its norms and its transpose, so that a query need not compute them.
    """
    if isinstance(value, dict):
        return value
    columns = _encode_axis("rows", value.rows) | _encode_axis("columns", value.columns)
    if isinstance(value, Factors):
        return columns | _encode_factors(value)
    columns["inverse_norms"] = value.inverse_norms
    if isinstance(value.matrix, np.ndarray):
        return columns | {"matrix": value.matrix}
    return columns | _encode_csr("matrix", value.matrix) | _encode_csr("by_column", value.by_column)


def from_columns(columns: Columns, name: str) -> Storable:
    """Restore whichever value `to_columns` converted.

    Args:
        columns: A result of `to_columns`.
        name: The name to give a space.

    Returns:
        The value.

    Raises:
        KeyError: A column is missing.
    """
    if "rows" not in columns:
        return columns
    if "method" in columns:
        return _decode_factors(columns)
    return restore_space(columns, name)


def restore_space(columns: Columns, name: str) -> Space:
    """Restore a space that `to_columns` converted.

    Args:
        columns: A result of `to_columns`.
        name: The name to give the space.

    Returns:
        The space, whose arrays are those of `columns`.

    Raises:
        KeyError: A column is missing.
    """
    row_axis = _decode_axis("rows", columns)
    column_axis = _decode_axis("columns", columns)
    inverse_norms = columns["inverse_norms"]
    if "matrix" in columns:
        return Space(columns["matrix"], row_axis, column_axis, name, inverse_norms=inverse_norms)
    matrix = _decode_csr("matrix", columns, (len(row_axis), len(column_axis)))
    by_column = _decode_csr("by_column", columns, (len(column_axis), len(row_axis)))
    return Space(matrix, row_axis, column_axis, name, inverse_norms=inverse_norms, by_column=by_column)


def _encode_factors(factors: Factors) -> Columns:
    """Return the columns of `factors` other than its axes."""
    arrays = {"left": factors.left, "strengths": factors.strengths, "right": factors.right, "losses": factors.losses}
    columns: Columns = {name: array for name, array in arrays.items() if array is not None}
    columns["method"] = [factors.method]
    return columns


def _decode_factors(columns: Columns) -> Factors:
    """Restore factors, whose right factor is None if it had not been computed."""
    return Factors(
        method=columns["method"][0],
        rows=_decode_axis("rows", columns),
        columns=_decode_axis("columns", columns),
        left=columns["left"],
        strengths=columns["strengths"],
        right=columns.get("right"),
        losses=columns["losses"],
    )


def _encode_csr(prefix: str, matrix: csr_array) -> Columns:
    """Return the three arrays of `matrix`, with names that start with `prefix`."""
    return {f"{prefix}_{array_name}": getattr(matrix, array_name) for array_name in _CSR_ARRAYS}


def _decode_csr(prefix: str, columns: Columns, shape: tuple[int, int]) -> csr_array:
    """Restore the sparse matrix whose arrays' names start with `prefix`."""
    arrays = tuple(columns[f"{prefix}_{array_name}"] for array_name in _CSR_ARRAYS)
    return csr_array(arrays, shape)


def _encode_axis(prefix: str, axis: Axis) -> Columns:
    """Return the columns of an axis of pairs, strings or integers."""
    if isinstance(axis, PairAxis):
        return {prefix: axis.keys, f"{prefix}_first": axis.first.labels, f"{prefix}_second": axis.second.labels}
    if isinstance(axis[0], str):
        return {prefix: axis.labels}
    return {prefix: np.array(axis.labels)}


def _decode_axis(prefix: str, columns: Columns) -> Axis:
    """Restore the axis whose columns' names start with `prefix`."""
    labels = columns[prefix]
    if f"{prefix}_first" in columns:
        return PairAxis(Axis(columns[f"{prefix}_first"]), Axis(columns[f"{prefix}_second"]), labels)
    return Axis(labels.tolist() if isinstance(labels, np.ndarray) else labels)
