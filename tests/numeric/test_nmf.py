"""NMF and PLSA, against scikit-learn, SciPy and their definitions."""

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.sparse import csr_array, random_array
from scipy.special import kl_div, xlogy
from sklearn.decomposition import NMF

from distmem.numeric.nmf import fit_left_factor, fit_nmf, fit_plsa

COUNTS = np.ceil(9 * random_array((40, 60), density=0.3, rng=0).toarray())
LOSSES = {
    "frobenius": lambda estimate: np.linalg.norm(COUNTS - estimate),
    "kl": lambda estimate: kl_div(COUNTS, estimate).sum(),
}


@pytest.mark.parametrize(("loss", "peer_loss"), [("frobenius", "frobenius"), ("kl", "kullback-leibler")])
def test_nmf_fits_as_well_as_scikit_learn(loss, peer_loss):
    left, strengths, right, losses = fit_nmf(csr_array(COUNTS), 5, loss=loss, iterations=500, tolerance=1e-5, seed=0)
    peer = NMF(5, solver="mu", beta_loss=peer_loss, init="random", random_state=0, max_iter=2000)
    error = LOSSES[loss](left * strengths @ right.T)
    assert error < 1.02 * LOSSES[loss](peer.fit_transform(COUNTS) @ peer.components_)
    assert losses[-1] == pytest.approx(error, rel=1e-3)
    assert min(left.min(), right.min()) >= 0


@pytest.mark.parametrize("seed", range(4))
def test_plsa_is_probability_model_whose_likelihood_never_falls(seed):
    left, strengths, right, losses = fit_plsa(csr_array(COUNTS), 5, iterations=300, tolerance=0, seed=seed)
    joint = left * strengths @ right.T / COUNTS.sum()
    assert (np.diff(losses) <= 1e-9).all()
    assert losses[-1] < losses[0]
    assert losses[-1] == pytest.approx(-xlogy(COUNTS, joint).sum(), rel=1e-5)
    np.testing.assert_allclose([joint.sum(), *left.sum(axis=0), *right.sum(axis=0)], 1)


def test_fit_left_factor_equals_nonnegative_least_squares():
    right = np.random.default_rng(0).random((60, 4))
    expected = [nnls(right, row)[0] for row in COUNTS]
    np.testing.assert_allclose(fit_left_factor(csr_array(COUNTS), right, loss="frobenius"), expected, atol=1e-6)
