"""The term-document matrix."""

import numpy as np
from scipy.sparse import csc_array

from distmem.corpus.tokens import TokenStream
from distmem.numeric.arrays import INT32_LIMIT
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space


def count_document_terms(stream: TokenStream) -> Space:
    """Count how often each token occurs in each document.

    Args:
        stream: The corpus's tokens.

    Returns:
        A sparse space of int64 counts, with tokens as rows and documents as columns.
    """
    index_type = np.int32 if len(stream.ids) < INT32_LIMIT else np.int64
    token_ids = stream.ids[stream.ids >= 0]
    sentence_ends = np.flatnonzero(stream.ids < 0)
    document_offsets = np.append(stream.document_starts, len(stream.ids))
    document_offsets -= np.searchsorted(sentence_ends, document_offsets)  # now offsets into `token_ids`
    shape = (len(stream.labels), len(stream.documents))
    ones = np.ones(len(token_ids), index_type)
    # Conversion to CSR sorts each token's documents, so `sum_duplicates` needs no sort of its own.
    matrix = csc_array((ones, token_ids, document_offsets.astype(index_type)), shape).tocsr()
    del ones
    matrix.sum_duplicates()
    return Space(matrix.astype(np.int64), Axis(stream.labels), Axis(stream.documents), "document")
