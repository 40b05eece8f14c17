import shutil
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import distmem
from distmem import DistmemError, QueryError
from distmem.expressions.evaluator import Evaluator
from distmem.expressions.registry import FUNCTIONS

SETTINGS = st.sampled_from(
    ["", "", ", rank=2", ", rank=1", ", nrm=both", ", neg=50", ", min_rows=2", ", add_context=true"]
)
EXPRESSIONS = st.recursive(
    st.sampled_from(["dep", "window", "document", "dep.w1_lw2", "window(min_count=7)", "window(sub=clean)"]),
    lambda inner: (
        st.builds("{}({}{})".format, st.sampled_from(list(FUNCTIONS)), inner, SETTINGS)
        | st.builds("{}({}, rank=2)".format, st.sampled_from(["svd", "nmf", "plsa", "cp", "tucker"]), inner)
        | st.builds("join({}, {})".format, inner, inner)
        | st.builds("{}.{}".format, inner, st.sampled_from(["w1w2_l", "l_w1w2", "w1l_w2", "link", "w2"]))
    ),
    max_leaves=3,
)


def to_dense(space):
    return csr_array(space.matrix).toarray()


def test_evaluate_matches_python_methods(toy):
    expected_space = toy.tensor("dep").matricize("w1_lw2").weighted("ppmi", cds=0.75).svd(4, eig=0)
    actual_space = toy.space("SVD(ppmi(dep.w1_lw2, cds=.75), eig=0, rank=4)")
    np.testing.assert_allclose(actual_space.matrix, expected_space.matrix)
    expected_cp = toy.tensor("dep").weighted("lmi").cp(3)
    np.testing.assert_allclose(toy.tensor("cp(lmi(dep), rank=3)").weights, expected_cp.weights)


def test_svd_is_computed_once_for_any_eig(own_toy, monkeypatch):
    singular_values = own_toy.space("svd(window, rank=3)").strengths
    monkeypatch.delattr(Evaluator, "_compute_value")
    space = distmem.open(own_toy.path).space("svd(window(size=5), rank=3, eig=1)")
    np.testing.assert_allclose(np.linalg.norm(space.matrix, axis=0), singular_values)


def test_cached_matrix_weights_folded_in_rows(own_toy):
    counts = to_dense(own_toy.space("dep.w1_lw2"))
    own_toy.space("ppmi(dep.w1_lw2)")
    for space in (
        distmem.open(own_toy.path).space("ppmi(dep.w1_lw2)").svd(4),
        own_toy.space("svd(ppmi(dep.w1_lw2), rank=4)"),
    ):
        np.testing.assert_allclose(space.fold_in(counts), space.matrix, atol=1e-9)


def test_retrofit_reaches_fixed_point(own_toy, tmp_path):
    (tmp_path / "v.txt").write_text("cop-n 2 0\nofficer-n 0 1\ncop-v 0 3\nthief-n 1 0\n")
    (tmp_path / "lexicon.txt").write_text("# synonyms\nCop, officer, unicorn\n\nofficer\tcop\n", encoding="utf-16")
    space = own_toy.space(f'retrofit(vectors("{tmp_path}/v.txt"), "{tmp_path}/lexicon.txt", iterations=50)')
    np.testing.assert_allclose(space.matrix, [[2 / 3, 1 / 3], [1 / 3, 2 / 3], [0, 1], [1, 0]], atol=1e-6)


@pytest.mark.parametrize("expression", ["window", "nmf(dep.w1_lw2, rank=2)", "cp(dep, rank=2)", "tucker(dep, rank=2)"])
def test_evaluate_rejects_computation_beyond_available_ram(own_toy, monkeypatch, expression):
    shutil.rmtree(own_toy.path / "spaces")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    with pytest.raises(QueryError, match=r"needs about .* GB of memory"):
        own_toy.space(expression)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=300)
@given(EXPRESSIONS)
def test_random_expression_gives_finite_space_or_distmem_error(toy, expression):
    with suppress(DistmemError):
        matrix = to_dense(toy.space(expression))
        assert np.isfinite(matrix).all()
        np.testing.assert_array_equal(to_dense(distmem.open(toy.path).space(expression)), matrix)
