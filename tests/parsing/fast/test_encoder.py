"""Test the Winograd convolution against spaCy's own encoder."""

import numpy as np
import pytest

from distmem.parsing.fast.encoder import TILE_SIZE, Encoder


@pytest.mark.parametrize("length", [1, 7, 300])
def test_encoder_equals_spacy(nlp, length):
    vectors = np.random.default_rng(0).normal(size=(length, 96)).astype(np.float32)
    encoder = Encoder(nlp)
    start = 1 + encoder.padding
    padded = np.pad(vectors, [(start, start + -length % TILE_SIZE), (0, 0)])
    expected = nlp.get_pipe("tok2vec").model.get_ref("encode").predict([vectors])[0]
    np.testing.assert_allclose(encoder.encode_vectors(padded)[start : start + length], expected, atol=2e-4)
