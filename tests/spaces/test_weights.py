"""Weights of a labelled matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from distmem import QueryError, Space

COUNTS = arrays(float, (5, 4), elements=st.sampled_from([0, 0, 1, 2, 30])).filter(np.any)


@given(COUNTS, st.sampled_from([1, 5]), st.sampled_from([0, 0.75, 1]), st.sampled_from([np.array, csr_array]))
def test_weighted_equals_dense_oracle(counts, neg, cds, array_type):
    space = Space.from_matrix(array_type(counts), "abcde")
    with np.errstate(all="ignore"):
        context = np.where(counts.any(axis=0), counts.sum(axis=0) ** cds, 0)
        pmi = np.log(counts / counts.sum(axis=1, keepdims=True) / (context / context.sum()))
        ppmi = np.where(counts > 0, np.maximum(0, pmi - np.log(neg)), 0)
        tfidf = np.where(counts > 0, counts * np.log(4 / (counts > 0).sum(axis=1, keepdims=True)), 0)
    shift = {"neg": neg, "cds": cds}
    for weight, settings, expected in [
        ("ppmi", shift, ppmi),
        ("lmi", shift, counts * ppmi),
        ("tfidf", {}, tfidf),
        ("log", {}, np.log(1 + counts)),
    ]:
        np.testing.assert_allclose(space.weighted(weight, **settings).matrix.toarray(), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("weight", "settings", "message"),
    [("log", {"neg": 5}, "log has no setting"), ("ppmi", {"cds": 2}, "cds"), ("idf", {}, "no weight 'idf'")],
)
def test_weighted_rejects_invalid_setting(weight, settings, message):
    with pytest.raises(QueryError, match=message):
        Space.from_matrix([[1, 2]], "a").weighted(weight, **settings)
