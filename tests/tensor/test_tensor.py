"""Test weights, lookups and matricizations against dense numpy oracles."""

import numpy as np
import pytest
import sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from distmem import QueryError
from distmem.spaces.axes import Axis
from distmem.tensor.cells import Cells
from distmem.tensor.tensor import MATRICIZATIONS, Tensor
from tests.parses import make_tensor

COUNTS = arrays(np.int64, (5, 3, 5), elements=st.sampled_from([0, 0, 0, 1, 2, 9, 2**33])).filter(np.any)
WEIGHTS = st.sampled_from(["counts", "log", "ppmi", "lmi"])


def compute_dense_weights(counts, weight):
    observed = counts.astype(float)
    marginals = observed.sum((1, 2)), observed.sum((0, 2)), observed.sum((0, 1))
    expected = np.einsum("i,j,k->ijk", *marginals) / observed.sum() ** 2
    with np.errstate(all="ignore"):
        ppmi = np.where(observed > expected, np.log(observed / expected), 0)
    return {"counts": observed, "log": np.log(1 + observed), "ppmi": ppmi, "lmi": observed * ppmi}[weight]


def append_inverses(dense):
    return np.concatenate([dense, dense.transpose(2, 1, 0)], axis=1)


@given(COUNTS, WEIGHTS)
def test_weights_equal_dense_oracle(counts, weight):
    coo = make_tensor(counts).weighted(weight).coo
    assert isinstance(coo, sparse.COO)
    np.testing.assert_allclose(coo.todense(), compute_dense_weights(counts, weight), atol=1e-5)


def test_lmi_equals_worked_example():
    counts = np.zeros((2, 2, 2), int)
    counts[0, 0, 1] = 3
    counts[1, 1, 0] = 1
    lmi = make_tensor(counts).weighted("lmi").coo
    assert (lmi[0, 0, 1], lmi[1, 1, 0]) == pytest.approx((3 * np.log(3 / (27 / 16)), np.log(16)))


@given(COUNTS, WEIGHTS, st.sampled_from(list(MATRICIZATIONS)))
def test_matricizations_equal_dense_oracle(counts, weight, layout):
    tensor = make_tensor(counts).weighted(weight)
    space = tensor.matricize(layout)
    order = {"w1_lw2": "ijk", "w1w2_l": "ikj", "w1l_w2": "ijk", "l_w1w2": "jik"}[layout]
    expected = np.einsum(f"ijk->{order}", append_inverses(compute_dense_weights(counts, weight)))
    actual = np.zeros_like(expected)
    for (row, column), value in space.matrix.todok().items():
        labels = np.hstack([space.rows[row], space.columns[column]])
        axes = [tensor.links_with_inverses if mode == "j" else tensor.words for mode in order]
        actual[tuple(axis.index(label) for axis, label in zip(axes, labels, strict=True))] = value
        assert (space.rows.index(space.rows[row]), space.columns.index(space.columns[column])) == (row, column)
    np.testing.assert_allclose(actual, expected, atol=1e-5)


@given(COUNTS, *(st.none() | st.integers(0, size - 1) for size in (5, 6, 5)))
def test_select_cells_equals_slicing(counts, w1, link, w2):
    dense = counts if (w1, link, w2) == (None, None, None) else append_inverses(counts)
    expected = {
        (*cell, dense[tuple(cell)])
        for cell in np.argwhere(dense)
        if all(query_index in (None, index) for query_index, index in zip((w1, link, w2), cell, strict=True))
    }
    assert set(zip(*make_tensor(counts).select_cells(w1, link, w2)[:4], strict=True)) == expected


def test_matricize_handles_pair_keys_beyond_32_bits():
    word_count = 100_000
    cells = Cells.from_counts(*np.array([[word_count - 1], [0], [word_count - 2], [2**24 + 1]]), word_count, ["obj"])
    space = Tensor("test", Axis(range(word_count)), cells).matricize("w1w2_l")
    assert list(space.rows) == [(word_count - 2, word_count - 1), (word_count - 1, word_count - 2)]
    assert space.matrix.toarray().tolist() == [[0, 2**24 + 1], [2**24 + 1, 0]]


@given(COUNTS)
def test_shifted_ppmi_equals_dense_oracle(counts):
    expected = np.maximum(0, compute_dense_weights(counts, "ppmi") - np.log(5))
    np.testing.assert_allclose(make_tensor(counts).weighted("ppmi", neg=5).coo.todense(), expected, atol=1e-9)


@given(COUNTS, st.sets(st.integers(0, 5), min_size=1), st.booleans())
def test_matricize_keeps_weights_of_selected_links(counts, link_indices, inverses):
    tensor = make_tensor(counts).weighted("lmi")
    names = [tensor.links_with_inverses[link] for link in link_indices]
    space = tensor.matricize("l_w1w2", links=names, inverses=inverses)
    is_kept = [link in link_indices or (inverses and (link + 3) % 6 in link_indices) for link in range(6)]
    expected = append_inverses(compute_dense_weights(counts, "lmi")).sum((0, 2)) * is_kept
    np.testing.assert_allclose(space.matrix.sum(axis=1), expected, atol=1e-4)


@pytest.mark.parametrize(("weight", "neg"), [("log", 1), ("counts", 5), ("ppmi", -1)])
def test_weighted_rejects_invalid_shift(weight, neg):
    with pytest.raises(QueryError, match="neg"):
        make_tensor(np.ones((2, 1, 2), int)).weighted(weight, neg=neg)


def test_tensor_methods_reject_unknown_setting():
    tensor = make_tensor(np.ones((2, 1, 2), int))
    with pytest.raises(QueryError, match="no setting 'cds'"):
        tensor.weighted("ppmi", cds=0.75)
    with pytest.raises(QueryError, match="no setting 'link'"):
        tensor.matricize(layout="w1_lw2", link="l0")
