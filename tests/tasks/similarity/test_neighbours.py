"""Test `similar`."""

import pytest
from scipy.spatial.distance import cosine

from distmem import QueryError, UnknownWordError


def test_similar_matches_dense_cosines(toy, ppmi_rows):
    cosines = {word: 1 - cosine(ppmi_rows["cop-n"], row) for word, row in ppmi_rows.items() if word != "cop-n"}
    space = "ppmi(dep.w1_lw2)"
    expected = {word: score for word, score in cosines.items() if score}
    assert dict(toy.similar("cop", 99, space).rows) == pytest.approx(expected)
    assert toy.query(f"similar Cops top 1 in {space}").rows == [("officer-n", pytest.approx(max(cosines.values())))]


@pytest.mark.parametrize("space", ["meaning", "ppmi(dep.w1_lw2)"])
def test_similar_filters_by_pos_and_length(starter, space):
    ranking = starter.similar("city", None, space)
    expected = [row for row in ranking if row.word.endswith("-j") and len(row.word) <= 7][:3]
    actual = starter.similar("city", 3, space, where="pos = adjective and length <= 5")
    assert actual.rows == [(word, pytest.approx(score, abs=1e-5)) for word, score in expected]


def test_similar_finds_near_synonym_in_starter_corpus(starter):
    assert "nation-n" in starter.similar("country")["word"]


@pytest.mark.parametrize(
    ("query", "error_type", "message"),
    [
        ("similar hermit by classic", UnknownWordError, "no context"),
        ("similar cop top 0", QueryError, "`top` must be an integer >= 1"),
    ],
)
def test_similar_rejects_invalid_query(toy, query, error_type, message):
    with pytest.raises(error_type, match=message):
        toy.query(query)
