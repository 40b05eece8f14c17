"""Test the labelled CP and Tucker decompositions of a tensor."""

import numpy as np
import pytest
import tensorly
from tensorly.cp_tensor import CPTensor
from tensorly.decomposition import non_negative_parafac_hals, parafac, tucker
from tensorly.metrics.factors import congruence_coefficient
from tensorly.tucker_tensor import TuckerTensor

from distmem import QueryError
from distmem.tensor.decomposed import restore_decomposition
from tests.parses import make_tensor


def compute_error(dense, estimate):
    return np.linalg.norm(dense - estimate) / np.linalg.norm(dense)


@pytest.fixture(scope="module")
def planted_factors():
    generator = np.random.default_rng(1)
    return [generator.integers(1, 6, (size, 3)) * (generator.random((size, 3)) < 0.6) for size in (25, 8, 25)]


@pytest.fixture(scope="module")
def noisy_counts(planted_factors):
    return np.random.default_rng(2).poisson(np.einsum("ir,jr,kr->ijk", *planted_factors) / 8 + 0.1)


@pytest.mark.parametrize("nonnegative", [False, True])
def test_cp_recovers_planted_factors(planted_factors, nonnegative):
    dense = np.einsum("ir,jr,kr->ijk", *planted_factors)
    decomposition = make_tensor(dense).cp(3, nonnegative=nonnegative, iterations=300)
    assert isinstance(decomposition, CPTensor)
    assert compute_error(dense, tensorly.cp_to_tensor(decomposition)) < 1e-5
    assert (
        congruence_coefficient([factor.astype(float) for factor in planted_factors], decomposition.factors)[0] > 0.9999
    )


def test_tucker_recovers_planted_subspaces(planted_factors):
    core = np.random.default_rng(3).integers(0, 4, (3, 3, 3))
    dense = np.einsum("abc,ia,jb,kc->ijk", core, *planted_factors)
    decomposition = make_tensor(dense).tucker(3, link_rank=3)
    assert isinstance(decomposition, TuckerTensor)
    assert compute_error(dense, tensorly.tucker_to_tensor(decomposition)) < 1e-9
    for factor, expected in zip(decomposition.factors, planted_factors, strict=True):
        np.testing.assert_allclose(factor @ factor.T @ expected, expected, atol=1e-8)


METHODS = {
    "cp": (lambda tensor: tensor.cp(3), lambda dense: parafac(dense, 3)),
    "non-negative": (lambda tensor: tensor.cp(3, nonnegative=True), lambda dense: non_negative_parafac_hals(dense, 3)),
    "tucker": (lambda tensor: tensor.tucker(5, link_rank=4, iterations=100), lambda dense: tucker(dense, [5, 4, 5])),
}


@pytest.mark.parametrize("method", METHODS)
def test_error_equals_dense_tensorly(noisy_counts, method):
    decompose_sparse, decompose_dense = METHODS[method]
    decomposition = decompose_sparse(make_tensor(noisy_counts))
    assert decomposition.errors[-1] == pytest.approx(compute_error(noisy_counts, decomposition.to_tensor()))
    assert decomposition.errors[-1] == pytest.approx(
        compute_error(noisy_counts, decompose_dense(noisy_counts.astype(float)).to_tensor()), abs=2e-3
    )
    assert (np.diff(decomposition.errors) < 1e-12).all()
    assert method != "non-negative" or min(factor.min() for factor in decomposition.factors) >= 0


@pytest.mark.parametrize("method", METHODS)
def test_score_reconstructs_unobserved_cell(planted_factors, method):
    dense = np.einsum("ir,jr,kr->ijk", *planted_factors)
    i, j, k = np.argwhere(dense == 24)[0]
    dense[i, j, k] = 0
    decomposition = make_tensor(dense).tucker(3) if method == "tucker" else METHODS[method][0](make_tensor(dense))
    assert decomposition.score(f"w{i}-n", f"l{j}", f"w{k}-n") == pytest.approx(decomposition.to_tensor()[i, j, k])
    assert decomposition.score(f"w{k}-n", f"l{j}-1", f"w{i}-n") == pytest.approx(24, rel=0.25)
    fibre = decomposition.select_cells(None, j, k)
    np.testing.assert_allclose(fibre.weights, decomposition.to_tensor()[:, j, k], atol=1e-9)
    assert fibre.counts.tolist() == dense[:, j, k].tolist()


def test_decompositions_reject_impossible_rank(noisy_counts):
    with pytest.raises(QueryError, match="at most 200"):
        make_tensor(noisy_counts).cp(201)
    with pytest.raises(QueryError, match="at most 25 and 8"):
        make_tensor(noisy_counts).tucker(5, link_rank=9)


@pytest.mark.parametrize("method", ["cp", "tucker"])
def test_restore_decomposition_inverts_to_arrays(noisy_counts, method):
    tensor = make_tensor(noisy_counts)
    original = getattr(tensor, method)(2, iterations=2)
    restored = restore_decomposition(original.to_arrays(), tensor, original.name)
    assert type(restored) is type(original)
    assert repr(restored) == repr(original)
    np.testing.assert_array_equal(restored.to_tensor(), original.to_tensor())
