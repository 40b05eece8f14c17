"""Test `properties` against the cells that it summarizes."""

import numpy as np
import pytest

from distmem import QueryError


@pytest.fixture(scope="module")
def knife_weights(knife_memory):
    """The LMI of each link of "knife", by the word that it leads to."""
    weights = {}
    for cell in knife_memory.cells("knife", tensor="lmi(type)"):
        weights.setdefault(cell.w2, []).append(cell.weight)
    return weights


def test_properties_sums_weights_without_conjuncts_and_generic_words(knife_memory, knife_weights):
    expected = {word: sum(weights) for word, weights in knife_weights.items() if word not in ("fork-n", "take-v")}
    result = knife_memory.query("properties of knife")
    assert {row.word: row.score for row in result} == pytest.approx(expected)
    assert {row.word: row.link for row in result}["sharp-j"] == "nmod-1"


def test_classic_properties_are_lengths_relative_to_pos(knife_memory, knife_weights):
    lengths = {word: np.linalg.norm(weights) for word, weights in knife_weights.items() if word.endswith("-v")}
    root_mean_square = np.sqrt(np.mean(np.square(list(lengths.values()))))
    expected = {word: length / root_mean_square for word, length in lengths.items()}
    result = knife_memory.query("properties of knife by classic where pos = verb")
    assert {row.word: row.score for row in result} == pytest.approx(expected)


def test_properties_rejects_decomposition(toy):
    with pytest.raises(QueryError, match="needs a tensor"):
        toy.query("properties of cop in cp(dep, rank=2)")
