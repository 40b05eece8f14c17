"""Spaces that rescale, select or join the rows and columns of others."""

from typing import Literal

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from distmem.errors import QueryError
from distmem.numeric.arrays import compute_reciprocal
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import Count, validate_settings
from distmem.spaces.axes import Axis
from distmem.spaces.space import SPARSE_ENTRY_BYTES, Space

Normalisation = Literal["none", "rows", "columns", "both"]


def transpose_space(space: Space) -> Space:
    """Call the `transposed` method of the space's own class.

    Args:
        space: A space or a factorization.

    Returns:
        The space of the columns. For a factorization, these are its source's columns.
    """
    return space.transposed()


@validate_settings("normalize")
def normalize_space(space: Space, nrm: Normalisation = "rows") -> Space:
    """Scale rows or columns to unit length.

    Args:
        space: The space.
        nrm: What to scale. "both" scales the rows and then the columns.

    Returns:
        A space with the same labels.

    Raises:
        QueryError: `nrm` is invalid.
    """
    normalized = space
    if nrm in ("rows", "both"):
        normalized = _normalize_rows(normalized)
    if nrm in ("columns", "both"):
        # `Factorization.transposed` would give the source's columns, and not the dimensions.
        normalized = _normalize_rows(Space.transposed(normalized)).transposed()
    return normalized.with_name(f"normalize({space.name})")


def _normalize_rows(space: Space) -> Space:
    """Return a space of the unit rows of `space`."""

    def weight_new_counts(counts: csr_array, are_columns: bool) -> csr_array:
        weights = space.weight_new_counts(counts, are_columns)
        scales = space.inverse_norms if are_columns else compute_reciprocal(np.sqrt(weights.power(2).sum(axis=1)))
        return diags_array(scales) @ weights

    return Space(space.compute_unit_rows(), space.rows, space.columns, space.name, weight_new_counts)


@validate_settings("prune")
def prune_columns(space: Space, min_rows: Count = 5) -> Space:
    """Drop rare columns. Most contexts are rare, and only slow a decomposition.

    Args:
        space: The space.
        min_rows: The minimum number of non-zero values in a column that is kept.

    Returns:
        A space with the same rows.

    Raises:
        QueryError: `min_rows` is invalid, or no column reaches it.
    """
    kept_columns = np.flatnonzero((space.matrix != 0).sum(axis=0) >= min_rows)
    if not len(kept_columns):
        raise QueryError(f"No column of {space.name} has {min_rows} rows. Lower min_rows.")
    # The closure must not keep `space` and its matrix alive.
    source_column_count = len(space.columns)
    weigh_source = space.weight_new_counts

    def weight_new_counts(counts: csr_array, are_columns: bool) -> csr_array:
        if are_columns:
            return weigh_source(counts, True)
        shape = (counts.shape[0], source_column_count)
        source_counts = csr_array((counts.data, kept_columns[counts.indices], counts.indptr), shape)
        return weigh_source(source_counts, False)[:, kept_columns]

    matrix = space.matrix[:, kept_columns]
    return Space(matrix, space.rows, space.columns.take(kept_columns), f"prune({space.name})", weight_new_counts)


def join_spaces(*spaces: Space) -> Space:
    """Concatenate the unit vectors of several spaces, so that a cosine is the mean of the parts' cosines.

    Args:
        *spaces: The spaces.

    Returns:
        A space of the rows that have a vector in every part. It is sparse if any part is.

    Raises:
        QueryError: The spaces have no row in common, or there is not enough free memory.
    """
    names = [space.name for space in spaces]
    # The labels come from a space with parts of speech, since dog-n matches dog but dog does not match dog-n.
    labels = max(spaces, key=lambda space: space.has_parts_of_speech).rows
    rows_by_space = np.array([space.match_words(labels) for space in spaces])
    shared_indices = np.flatnonzero((rows_by_space >= 0).all(axis=0))
    if not len(shared_indices):
        raise QueryError(f"{' and '.join(names)} have no row in common.")

    name = f"join({', '.join(names)})"
    is_sparse = any(space.is_sparse for space in spaces)
    selections = list(zip(spaces, rows_by_space[:, shared_indices], strict=True))
    byte_count = 2 * sum(_estimate_bytes(space, rows, is_sparse) for space, rows in selections)  # parts and result
    require_memory(byte_count, name, "Join fewer spaces, or reduce them first with svd or prune.")
    parts = [space.compute_unit_rows()[rows] for space, rows in selections]
    matrix = hstack(list(map(csr_array, parts)), "csr") if is_sparse else np.hstack(parts)
    return Space(matrix, labels.take(shared_indices), Axis(range(matrix.shape[1])), name)


def _estimate_bytes(space: Space, rows: np.ndarray, as_sparse: bool) -> int:
    """Return the size of the unit vectors of `rows`, in a sparse or a dense matrix."""
    if space.is_sparse:
        return SPARSE_ENTRY_BYTES * int(np.diff(space.matrix.indptr)[rows].sum())
    value_bytes = SPARSE_ENTRY_BYTES if as_sparse else space.matrix.itemsize
    return len(rows) * len(space.columns) * value_bytes
