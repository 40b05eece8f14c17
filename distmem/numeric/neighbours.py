"""Exact nearest-neighbour search by cosine.

A search collects candidates, a set of rows that is sure to include the nearest ones, and sorts only those.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.numeric.cosine import CosineMatrix

Neighbours = list[tuple[int, float]]  # row index and cosine, nearest first
_Candidates = tuple[np.ndarray, np.ndarray]  # row indices and cosines

_ROW_BATCH_SIZE = 4096
_QUERY_BATCH_SIZE = 1024  # must fit in int16
_MIN_THRESHOLD = -2  # below every cosine, and above the -inf of an excluded row


def iter_row_neighbours(
    vectors: CosineMatrix, rows: Sequence[int], top: int, is_allowed: np.ndarray | None = None
) -> Iterator[Neighbours]:
    """Find the nearest other rows of each of `rows`.

    A row of zeros is never a neighbour. In a sparse matrix, neither is a row whose cosine is 0.

    Args:
        vectors: The matrix to search.
        rows: The indices of the query rows, none of which is a row of zeros.
        top: The maximum number of neighbours of each query.
        is_allowed: A boolean mask of shape (row_count,) that selects the possible neighbours. None allows all.

    Yields:
        For each query in order, the (row, cosine) pairs, nearest first.
    """
    if vectors.is_sparse:
        for row in rows:
            others, cosines = _find_sparse_candidates(vectors, *vectors.get_row_entries(row))
            selection = slice(None) if is_allowed is None else is_allowed[others]
            yield _rank_candidates(others[selection], cosines[selection], top, excluded_row=row)
        return
    for start in range(0, len(rows), _QUERY_BATCH_SIZE):
        batch = list(rows[start : start + _QUERY_BATCH_SIZE])
        queries = vectors.matrix[batch] * vectors.inverse_norms[batch, None]
        candidates = _find_dense_candidates(vectors, queries, top + 1, is_allowed)
        for row, (others, cosines) in zip(batch, candidates, strict=True):
            yield _rank_candidates(others, cosines, top, excluded_row=row)


def find_vector_neighbours(vectors: CosineMatrix, vector: np.ndarray, top: int) -> Neighbours:
    """Find the rows nearest to a vector.

    Args:
        vectors: The matrix to search.
        vector: A dense, non-zero vector of shape (column_count,).
        top: The maximum number of neighbours.

    Returns:
        The (row, cosine) pairs, nearest first.
    """
    if vectors.is_sparse:
        columns = np.flatnonzero(vector)
        rows, cosines = _find_sparse_candidates(vectors, columns, vector[columns])
    else:
        query = (vector / np.linalg.norm(vector)).astype(vectors.matrix.dtype)
        [(rows, cosines)] = _find_dense_candidates(vectors, query[None], top)
    return _rank_candidates(rows, cosines, top)


def _find_sparse_candidates(vectors: CosineMatrix, columns: np.ndarray, values: np.ndarray) -> _Candidates:
    """Return the rows whose cosine with a sparse vector is not 0, reading only the columns that the vector has."""
    unit_values = values / np.sqrt(np.square(values).sum())
    cosines = vectors.by_column[columns].T @ unit_values
    rows = np.flatnonzero(cosines != 0)
    return rows, cosines[rows]


def _find_dense_candidates(
    vectors: CosineMatrix, queries: np.ndarray, top: int, is_allowed: np.ndarray | None = None
) -> list[_Candidates]:
    """Return, for each unit vector in `queries`, candidates that include its `top` nearest rows."""
    if len(queries) == 1 and is_allowed is None and (index := vectors.request_quantized_index()):
        rows = index.find_candidates(queries[0], top)
        # vecdot, because a matrix product's rounding depends on the number of rows, and so on `top`.
        return [(rows, np.vecdot(vectors.matrix[rows], queries[0]) * vectors.inverse_norms[rows])]

    row_count = len(vectors.matrix)
    sample_size = max(top, _ROW_BATCH_SIZE)
    batch_size = sample_size if len(queries) > 1 else row_count
    thresholds = None
    hits = []
    for start in range(0, row_count, batch_size):
        batch = slice(start, start + batch_size)
        cosines = _compute_batch_cosines(vectors, queries, batch)
        if is_allowed is not None:
            cosines[:, ~is_allowed[batch]] = -np.inf
        if thresholds is None:
            thresholds = _compute_thresholds(cosines[:, :sample_size], top)
        query_indices, rows = np.divmod(np.flatnonzero(cosines >= thresholds), cosines.shape[1])
        hits.append((query_indices, start + rows, cosines[query_indices, rows]))
    return _group_by_query(hits, len(queries))


def _compute_batch_cosines(vectors: CosineMatrix, queries: np.ndarray, batch: slice) -> np.ndarray:
    """Return the cosines of unit `queries` with a range of rows, with -inf for a row of zeros."""
    matrix = vectors.matrix[batch]
    inverse_norms = vectors.inverse_norms[batch]
    # Scale whichever is smaller: the rows or their products with the queries.
    if len(queries) > matrix.shape[1]:
        cosines = queries @ (matrix * inverse_norms[:, None]).T
    else:
        cosines = queries @ matrix.T * inverse_norms
    cosines[:, inverse_norms == 0] = -np.inf
    return cosines


def _compute_thresholds(sample: np.ndarray, top: int) -> np.ndarray:
    """Return each query's `top`-th highest cosine in `sample`, a lower bound for its `top` nearest rows."""
    rank = min(top, sample.shape[1])
    return np.maximum(_MIN_THRESHOLD, np.sort(sample, axis=1)[:, [-rank]])


def _group_by_query(hits: list[tuple[np.ndarray, np.ndarray, np.ndarray]], query_count: int) -> list[_Candidates]:
    """Regroup batches of (query indices, rows, cosines) into the candidates of each query."""
    query_indices, rows, cosines = map(np.concatenate, zip(*hits, strict=True))
    order = np.argsort(query_indices.astype(np.int16), kind="stable")  # numpy radix-sorts 16-bit integers
    boundaries = np.cumsum(np.bincount(query_indices, minlength=query_count))[:-1]
    return list(zip(np.split(rows[order], boundaries), np.split(cosines[order], boundaries), strict=True))


def _rank_candidates(rows: np.ndarray, cosines: np.ndarray, top: int, excluded_row: int = -1) -> Neighbours:
    """Return the `top` nearest candidates other than `excluded_row`, with cosines clipped to [-1, 1]."""
    order = argsort_top_k(cosines, top + 1)
    ranked = zip(rows[order].tolist(), cosines[order].tolist(), strict=True)
    neighbours = [(row, max(-1.0, min(cosine, 1.0))) for row, cosine in ranked if row != excluded_row]
    return neighbours[:top]
