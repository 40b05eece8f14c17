"""Test that the contributions of every explanation sum to the score that the query gives."""

from collections import Counter

import pytest

from distmem import QueryError
from distmem.tasks.fit.methods import METHODS

LABELLED = "prize win done\ntitle win done\nbook write done\npolice say does\narmy attack does\nman die does\n"


@pytest.mark.parametrize(
    "query",
    [
        *(
            f"similarity city, town {option}"
            for option in ["", "by likeness", "by relatedness", "by classic", "in document"]
        ),
        *(
            f"fit police, city, xyzzy as agent, patient of arrest given year as time by {name}"
            for name in METHODS
            if name != "frequency"
        ),
        "fit police, city as agent of arrest by frequency",
        "fit city as instrument of exist",
        *(f"analogy man : king :: woman : ? top 2 by {name}" for name in ["combined", "add", "mul", "pairs"]),
        "analogy walk : walked :: go : ? top 1",
        *(
            f"analogy prize : win :: ? among title : win, war : end, war : xyzzy by {name}"
            for name in ["combined", "add", "pairs"]
        ),
        *(
            f'classify award : win, war : xyzzy, river : sing using "pairs.txt" by {name}'
            for name in ["network", "centroid"]
        ),
    ],
)
def test_contributions_sum_to_score(starter, query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.txt").write_text(LABELLED)
    answer = starter.query(query)
    explanation = starter.query(f"EXPLAIN {query} # why?")
    sums = Counter()
    for row in explanation:
        if row.score is not None:
            sums[row.item] += row.contribution
    scores = [score for score in answer["confidence" if "classify" in query else "score"] if score is not None]
    assert scores
    assert sorted(sums.values()) == pytest.approx(sorted(scores), abs=1e-4)
    assert sums == pytest.approx({row.item: row.score for row in explanation if row.score is not None}, abs=1e-4)


def test_explain_top_limits_sources(varied):
    short, long = (varied.explain("similarity n1, n3 by classic", top=top) for top in (1, 3))
    assert (len(short), len(long)) == (2, 4)


def test_explain_rejects_query_without_explainer(toy):
    message = "explain takes a similarity, fit, score event, analogy or classify query"
    with pytest.raises(QueryError, match=message):
        toy.explain("links")
    for query in ("explain links", "explain drop syntactic"):
        with pytest.raises(QueryError, match=message):
            toy.query(query)
