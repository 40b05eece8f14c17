"""Kernel densities agree with dense numpy, on both the per-context and the single-target path."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from distmem import Space
from distmem.tasks.fit.kernel import Kernel

WORD_COUNT = 8
TEMPERATURE = 0.5


@pytest.mark.parametrize("target_ids", [np.arange(WORD_COUNT)[::-1], np.full(WORD_COUNT, 3)])
def test_densities_match_dense_calculation(target_ids):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(WORD_COUNT, 4))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    counts = rng.poisson(1, (WORD_COUNT, WORD_COUNT))
    counts[0] = 0  # a context that has only the prior
    totals = counts.sum(axis=0)
    values = np.exp(vectors[target_ids] @ vectors.T / TEMPERATURE)
    words = [f"w{index}" for index in range(WORD_COUNT)]
    kernel = Kernel(Space.from_matrix(vectors, words), words, TEMPERATURE)

    prior = kernel.estimate_marginal_density(target_ids, csr_array(totals[None]), WORD_COUNT)
    assert prior == pytest.approx(values @ np.sqrt(totals) / np.sqrt(totals).sum(), rel=1e-5)
    actual = kernel.estimate_conditional_density(
        target_ids, np.arange(WORD_COUNT), csr_array(counts), prior, WORD_COUNT
    )
    weights = np.sqrt(counts)
    assert actual == pytest.approx(((values * weights).sum(axis=1) + 5 * prior) / (weights.sum(axis=1) + 5), rel=1e-5)
