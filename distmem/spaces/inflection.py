"""Vectors for word forms, from the vectors of their lemmas and the tags that the parse gave them."""

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.forms import FormCounts
from distmem.errors import QueryError
from distmem.numeric.arrays import compute_reciprocal
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import Fraction, validate_settings
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space


@validate_settings("inflect")
def build_form_space(space: Space, counts: FormCounts, tags: Fraction = 0.2) -> Space:
    """Give each word form a vector that concatenates its meaning and its inflection.

    The meaning is the sum of its lemmas' unit vectors, weighted by count, and the inflection is the square root of
    its tag counts. So walked - walk is nearly the same offset as went - go.

    Args:
        space: A dense space of lemmas.
        counts: How often each form has each lemma and each tag.
        tags: The share of the inflection in a cosine.

    Returns:
        A dense space of the forms that have a lemma in `space`.

    Raises:
        QueryError: `tags` is invalid, `space` is sparse or has no form's lemma, or there is not enough free memory.
    """
    space.require_dense("inflect")
    name = f"inflect({space.name})"
    dimension_count = len(space.columns) + counts.by_tag.shape[1]
    matrix_bytes = len(counts.forms) * dimension_count * space.matrix.itemsize
    require_memory(3 * matrix_bytes, name, "Use fewer dimensions.")  # the parts, their stack, and its selected rows

    meanings = _sum_lemma_vectors(space, counts)
    inflections = np.sqrt(counts.by_tag.toarray(), dtype=np.float32)
    _scale_rows(meanings, squared_norm=1 - tags)
    _scale_rows(inflections, squared_norm=tags)
    form_ids = np.flatnonzero(meanings.any(axis=1))
    if not len(form_ids):
        raise QueryError(f"No form in this memory has a lemma in {space.name}.")
    matrix = np.hstack([meanings, inflections])[form_ids]
    return Space(matrix, Axis(counts.forms).take(form_ids), Axis(range(dimension_count)), name)


def _sum_lemma_vectors(space: Space, counts: FormCounts) -> np.ndarray:
    """Return, for each form, the sum of its lemmas' unit vectors, weighted by count."""
    row_by_lemma = np.array(space.match_words(counts.lemmas), np.int64)
    lemma_ids = np.flatnonzero(row_by_lemma >= 0)
    rows = row_by_lemma[lemma_ids]
    lemmas_to_rows = csr_array((space.inverse_norms[rows], (lemma_ids, rows)), (len(counts.lemmas), len(space.rows)))
    return (counts.by_lemma @ lemmas_to_rows).astype(np.float32) @ space.matrix


def _scale_rows(matrix: np.ndarray, squared_norm: float) -> None:
    """Scale each non-zero row in place to the same norm."""
    matrix *= squared_norm**0.5 * compute_reciprocal(np.linalg.norm(matrix, axis=1, keepdims=True))
