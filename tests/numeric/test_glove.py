"""GloVe on a plain count matrix."""

import numpy as np
from scipy.sparse import csr_array, random_array

from distmem.numeric.glove import fit_glove, partition_cells


def test_partition_cells_puts_each_cell_in_its_block(monkeypatch):
    monkeypatch.setattr("distmem.numeric.glove._WORDS_PER_GROUP", 4)
    counts = random_array((10, 10), density=0.5, rng=0, format="csr")
    cells, offsets, group_count, _ = partition_cells(counts, seed=0)
    restored = csr_array((cells["count"], (cells["word"], cells["context"])), counts.shape)
    np.testing.assert_allclose(restored.toarray(), counts.toarray(), rtol=1e-6)
    assert group_count == 3
    blocks = cells["word"] % 3 * 3 + cells["context"] % 3
    np.testing.assert_array_equal(blocks, np.repeat(np.arange(9), np.diff(offsets)))


def test_fit_glove_matches_numpy_adagrad_on_one_cell():
    blocks = partition_cells(csr_array([[5.0]]), seed=0)
    actual = fit_glove(blocks, 3, epochs=4, x_max=10, alpha=0.75, learning_rate=0.5, seed=0)

    vectors = (np.random.default_rng(0).random((2, 3), np.float32) - 0.5) / 3
    vector_squares = np.ones((2, 3))
    bias = 0  # the word's and the context's biases get the same updates
    bias_square = 1
    for _ in range(4):
        error = 0.5**0.75 * (vectors[0] @ vectors[1] + 2 * bias - np.log(5))
        gradients = 0.5 * error * vectors[::-1]
        vectors = vectors - gradients / np.sqrt(vector_squares)
        vector_squares += gradients**2
        bias -= error / np.sqrt(bias_square)
        bias_square += error**2
    np.testing.assert_allclose(np.concatenate(actual), vectors, rtol=1e-4)
