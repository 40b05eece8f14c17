"""The formulas over cosines agree with calculations on the vectors."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from distmem.tasks.analogy.offsets import compute_offset_cosine


def test_offset_cosine_matches_vectors_and_is_zero_without_offset():
    vectors = np.random.default_rng(0).normal(size=(4, 5, 3))
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    a, b, c, d = vectors
    d[0] = c[0]
    by_name = dict(zip("abcd", vectors, strict=True))
    cosines = {first + second: np.vecdot(by_name[first], by_name[second]) for first, second in combinations("abcd", 2)}
    expected = [1 - cosine(stem, pair) for stem, pair in zip((b - a)[1:], (d - c)[1:], strict=True)]
    assert compute_offset_cosine(**cosines) == pytest.approx([0, *expected])
