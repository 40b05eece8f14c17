"""Test the Tucker decomposition of plain arrays."""

import numpy as np
from tensorly import tucker_to_tensor, unfold

from distmem.numeric.tucker import decompose_tucker

SHAPE = (20, 6, 13)
RANKS = (4, 2, 3)


def test_decompose_tucker_recovers_planted_subspaces():
    generator = np.random.default_rng(0)
    planted = [generator.standard_normal(size) for size in zip(SHAPE, RANKS, strict=True)]
    planted[0][0] = 0  # an index without cells
    dense = tucker_to_tensor((generator.standard_normal(RANKS), planted))
    coordinates = np.nonzero(dense)
    core, factors, errors = decompose_tucker(
        coordinates, dense[coordinates], SHAPE, RANKS, iterations=20, tolerance=0, seed=0
    )
    assert core.shape == RANKS
    assert errors[-1] < 1e-6
    assert not factors[0][0].any()
    np.testing.assert_allclose(tucker_to_tensor((core, factors)), dense, atol=1e-9)
    for mode, (factor, expected) in enumerate(zip(factors, planted, strict=True)):
        np.testing.assert_allclose(factor.T @ factor, np.eye(RANKS[mode]), atol=1e-9)
        np.testing.assert_allclose(factor @ factor.T @ expected, expected, atol=1e-9)
        strengths = np.linalg.norm(unfold(core, mode), axis=1)
        assert (np.diff(strengths) <= 0).all()
