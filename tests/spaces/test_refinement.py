"""Whitening and blending."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power
from scipy.sparse import random_array
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_info

from distmem import QueryError, Space
from distmem.runtime.resources import limit_cores
from distmem.spaces.refinement import blend_spaces, whiten_space


def get_blas_thread_counts():
    return {library["num_threads"] for library in threadpool_info()}


def test_whiten_equals_oracle_within_part_of_speech(starter):
    source = starter.space("svd(window, rank=8)")
    whitened = starter.space("whiten(svd(window, rank=8), strength=0.6)")
    frequency = dict(zip(starter.vocabulary.words, starter.vocabulary.frequency, strict=True))
    verbs = [word for word in frequency if word.endswith("-v") and source.find_row(word) is not None]
    vectors = normalize(np.array([source.vector(verb) for verb in verbs], float))
    weights = np.sqrt([frequency[verb] for verb in verbs])
    transform = fractional_matrix_power(np.cov(vectors.T, aweights=weights, bias=True), -0.3)
    expected = normalize((vectors - np.average(vectors, 0, weights)) @ transform)
    assert np.array([whitened.vector(verb) for verb in verbs]) == pytest.approx(expected, abs=1e-3)


def test_svd_and_whiten_are_identical_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr("distmem.numeric.svd._MAX_EXACT_FLOPS", 0)
    words = [f"w{index}-n" for index in range(3000)]
    space = Space.from_matrix(random_array((3000, 3100), density=0.01, rng=0), words)
    vocabulary = SimpleNamespace(words=words, frequency=np.arange(1, 3001), has_pos=lambda _: np.ones(3000, bool))
    thread_counts = get_blas_thread_counts()
    parallel = whiten_space(space.svd(rank=200, iterations=1), vocabulary, by_pos=False)
    assert get_blas_thread_counts() == thread_counts
    with limit_cores(1):
        serial = whiten_space(space.svd(rank=200, iterations=1), vocabulary, by_pos=False)
    np.testing.assert_array_equal(serial.matrix, parallel.matrix)


def test_blend_applies_verb_share(toy):
    likeness = toy.similarity("arrest", "chase", "likeness")
    relatedness = toy.similarity("arrest", "chase", "relatedness")
    blended = toy.similarity("arrest", "chase", "blend(likeness, relatedness, verbs=0.25)")
    assert blended == pytest.approx(0.25 * likeness + 0.75 * relatedness)


def test_blend_rejects_verb_share_without_parts_of_speech():
    space = Space.from_matrix([[1, 0], [1, 1]], ["dog", "bark"])
    assert blend_spaces(space, space, nouns=0.3).similarity("dog", "bark") == pytest.approx(0.5**0.5)
    with pytest.raises(QueryError, match="no parts of speech"):
        blend_spaces(space, space, verbs=0.5)
