"""Whitening, against its definition."""

import numpy as np

from distmem.numeric.whitening import fit_whitening


def test_full_whitening_gives_zero_mean_and_identity_covariance():
    generator = np.random.default_rng(0)
    sample = generator.normal(size=(50, 3)) @ generator.normal(size=(3, 3)) + 5
    weights = generator.dirichlet(np.ones(50))
    mean, transform = fit_whitening(sample, weights, strength=1)
    whitened = (sample - mean) @ transform
    np.testing.assert_allclose(weights @ whitened, 0, atol=1e-9)
    np.testing.assert_allclose(np.cov(whitened.T, aweights=weights, bias=True), np.eye(3), atol=1e-9)
