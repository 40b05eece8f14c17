"""Test the CP decomposition of plain arrays."""

import numpy as np
import pytest
from tensorly import cp_to_tensor
from tensorly.metrics.factors import congruence_coefficient

from distmem.numeric.cp import decompose_cp, iterate_als

SHAPE = (20, 6, 13)
RANK = 3


def make_sparse_factors(seed):
    generator = np.random.default_rng(seed)
    return [generator.uniform(1, 5, (size, RANK)) * (generator.random((size, RANK)) < 0.6) for size in SHAPE]


@pytest.mark.parametrize("nonnegative", [False, True])
def test_decompose_cp_recovers_planted_factors(nonnegative):
    planted = make_sparse_factors(seed=1)
    dense = np.einsum("ir,jr,kr->ijk", *planted)
    coordinates = np.nonzero(dense)
    weights, factors, errors = decompose_cp(
        coordinates, dense[coordinates], SHAPE, RANK, nonnegative=nonnegative, iterations=300, tolerance=0, seed=0
    )
    np.testing.assert_allclose(cp_to_tensor((weights, factors)), dense, atol=1e-4)
    assert congruence_coefficient(planted, factors)[0] > 0.9999
    assert errors[-1] < 1e-5
    assert (np.diff(weights) <= 0).all()
    for factor in factors:
        np.testing.assert_allclose(np.linalg.norm(factor, axis=0), 1)


def test_als_iteration_equals_dense_least_squares():
    generator = np.random.default_rng(0)
    dense = generator.poisson(0.5, SHAPE).astype(float)
    factors = [generator.standard_normal((size, RANK)) for size in SHAPE]
    expected = [factor.copy() for factor in factors]
    for mode, size in enumerate(SHAPE):
        other_factors = expected[:mode] + expected[mode + 1 :]
        khatri_rao = np.einsum("ir,jr->ijr", *other_factors).reshape(-1, RANK)
        unfolded = np.moveaxis(dense, mode, 0).reshape(size, -1)
        expected[mode] = np.linalg.lstsq(khatri_rao, unfolded.T, rcond=None)[0].T

    coordinates = np.nonzero(dense)
    error = next(iterate_als(coordinates, dense[coordinates], factors, nonnegative=False))
    np.testing.assert_allclose(np.vstack(factors), np.vstack(expected), atol=1e-9)
    residual = dense - np.einsum("ir,jr,kr->ijk", *expected)
    assert error == pytest.approx(np.linalg.norm(residual) / np.linalg.norm(dense))
