"""Multiple-choice analogies rank candidate pairs by their likeness to the stem."""

import pytest
from scipy.spatial.distance import cosine


def test_add_scores_cosine_of_offsets(toy, random_vectors):
    space, keyed_vectors = random_vectors
    a, b, c, d = (keyed_vectors.get_vector(f"w{index}", norm=True) for index in range(4))
    result = toy.analogy("w0", "w1", among=[("w2", "unicorn"), "w2 : w3"], space=space)
    assert result.rows == [("w2", "w3", pytest.approx(1 - cosine(b - a, d - c), abs=1e-6)), ("w2", "unicorn", None)]


def test_mul_agrees_with_open_question(toy, random_vectors):
    space, _ = random_vectors
    expected = dict(toy.analogy("w0", "w1", "w2", None, space, "mul").rows)["w3"]
    result = toy.analogy("w0", "w1", among=["unicorn : w3", "w2 : w3"], space=space, method="mul")
    assert result["score"] == [pytest.approx(expected, abs=1e-5), None]


def test_combined_prefers_pair_with_same_link(relation_memory):
    result = relation_memory.query("analogy wheel:car::? among apple:fruit, key:pocket, key:piano")
    assert result[0][:2] == ("key-n", "piano-n")
