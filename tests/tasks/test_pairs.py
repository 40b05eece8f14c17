"""Test the vectors of word pairs, and the accepted spellings of pairs."""

import numpy as np
import pandas
import pytest

from distmem import QueryError
from distmem.tasks.pairs import PairSpace, parse_pairs


def test_expanded_vector_sums_pair_and_its_variants(starter):
    tensor = starter.tensor("lmi(type)")
    space = starter.space()
    rows = tensor.matricize("w1w2_l")
    pairs = [("prize-n", "win-v")]
    pairs += [(neighbour, "win-v") for neighbour, _ in space.neighbours("prize-n", 20)]
    pairs += [("prize-n", neighbour) for neighbour, _ in space.neighbours("win-v", 20)]
    expected = sum(
        rows.vector(pair) / np.linalg.norm(rows.vector(pair)) for pair in pairs if rows.find_row(pair) is not None
    )
    first, second = (np.array([tensor.words.index(word)]) for word in pairs[0])
    actual = PairSpace(tensor, lambda: space).compute_expanded_vectors(first, second)
    assert actual.toarray()[0] == pytest.approx(expected / np.linalg.norm(expected))


@pytest.mark.parametrize(
    "pairs",
    ["wheel : car", ("wheel", "car"), ["wheel:car"], [["wheel", " car"]], pandas.DataFrame([("wheel", "car", 1)])],
)
def test_parse_pairs_accepts_each_spelling(pairs):
    assert parse_pairs(pairs) == [("wheel", "car")]


@pytest.mark.parametrize("pairs", [["wheel"], [], 3, "a : b : c", [("wheel", 1)]])
def test_parse_pairs_rejects_other_shapes(pairs):
    with pytest.raises(QueryError, match="Expected pairs"):
        parse_pairs(pairs)
