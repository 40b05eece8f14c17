"""Test that `top` and `where` truncate and filter a ranking, and never reorder it."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distmem import QueryError, Space
from distmem.tasks.registry import METHODS_BY_KEYWORD

UNLIMITED_TOP = 100_000
# Each query that takes both options, and the column within whose values `top` counts.
FILTERED_QUERIES = {
    **{
        f"similar n1 {option}": None for option in ("", "by classic", "in window", "in forms", "in svd(window, rank=5)")
    },
    "similar n1, n3": "query",
    **{f"expect patient of v1 by {name}": None for name in METHODS_BY_KEYWORD["expect"]},
    "expect patient of v1 given n1 as agent": None,
    "expect patient of v1 in lmi(dep)": None,
    **{f"analogy n0 : n1 :: n2 : ? by {name}": None for name in METHODS_BY_KEYWORD["analogy"]},
    "analogy n0 : n0s :: n3 : ?": None,
    "properties of n1": None,
    "properties of n1 by classic": None,
    "qualia of n1": "role",
    "sketch n1": "link",
    "stimuli for patient of v1, v2 by pmi": "verb",
}
QUERIES = FILTERED_QUERIES | dict.fromkeys(
    [
        "analogy n0 : n1 :: ? among n1 : xyzzy, n1 : n3, n3 : n0, n4 : n1",
        "links like n0 : n1, n3 : n0",
        "relate n0, v1",
        "cells ?, ?, v1",
        "links",
        "links in ppmi(dep)",
    ]
)
QUERIES["dimensions of svd(window, rank=2)"] = "dimension"


@cache
def compute_ranking(memory, query):
    """Return the complete ranking of `query`."""
    return memory.query(f"{query} top {UNLIMITED_TOP}")


def truncate_groups(ranking, column, top):
    """Keep the first `top` rows for each value of `column`, or of the whole ranking if it is None."""
    keys = ranking[column] if column else [None] * len(ranking)
    return [row for index, row in enumerate(ranking.rows) if keys[:index].count(keys[index]) < top]


@pytest.mark.parametrize("query", QUERIES)
@settings(max_examples=6)
@given(top=st.integers(1, 250))
def test_shorter_list_is_prefix_of_longer(varied, query, top):
    ranking = compute_ranking(varied, query)
    assert len(ranking) > 1
    assert varied.query(f"{query} top {top}").rows == truncate_groups(ranking, QUERIES[query], top)


@pytest.mark.parametrize("query", FILTERED_QUERIES)
def test_filter_that_excludes_nothing_changes_nothing(varied, query):
    filtered = varied.query(f"{query} top 30 where frequency > 0 and length < 99")
    assert filtered.rows == truncate_groups(compute_ranking(varied, query), QUERIES[query], 30)


@pytest.mark.parametrize("query", [query for query in FILTERED_QUERIES if FILTERED_QUERIES[query] is None])
def test_filter_keeps_order_and_scores(varied, query):
    expected = [row for row in compute_ranking(varied, query) if len(row.word.split("-")[0]) == 3]
    assert expected
    assert varied.query(f"{query} top 7 where length = 3").rows == expected[:7]


def test_filter_reads_a_form_by_its_lemma(varied):
    verbs = {f"v{index}{suffix}" for index in range(7) for suffix in ("", "ed")}
    assert set(varied.query(f"analogy n0 : n0s :: n3 : ? where pos = verb top {UNLIMITED_TOP}")["word"]) == verbs


def test_filtered_neighbours_agree_with_dense_oracle(monkeypatch):
    monkeypatch.setattr("distmem.numeric.neighbours._ROW_BATCH_SIZE", 8)
    matrix = np.random.default_rng(0).normal(size=(100, 4))
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    is_allowed = np.arange(100) % 7 == 6
    for row, neighbours in enumerate(Space.from_matrix(matrix, range(100)).find_row_neighbours([0, 1], 3, is_allowed)):
        expected = [other for other in np.argsort(-units @ units[row]) if is_allowed[other]]
        assert [label for label, _ in neighbours] == expected[:3]


@pytest.mark.parametrize("method", METHODS_BY_KEYWORD["expect"])
def test_expect_gives_every_filler_the_score_of_fit(varied, method):
    expected = varied.expect("patient", "v1", top=None, method=method)
    assert len(expected) > 32  # enough for the code that shares work among the fillers of one verb
    assert set(expected["word"]) == set(varied.cells(None, "obj", "v1", top=None)["w1"])
    for row in expected[::8]:
        assert varied.fit(row.word, "patient", "v1", method=method)[0].score == pytest.approx(row.score, abs=1e-4)


@pytest.mark.parametrize("query", ["cluster n0, n1, n3 into 2", "similar n0 in log(dep).w1l_w2(min_count=3)"])
def test_query_is_rejected_without_enough_memory(varied, query, monkeypatch):
    monkeypatch.setattr("distmem.tasks.categories._DENSE_BYTES_PER_PAIR", 10**15)
    monkeypatch.setattr("distmem.tensor.tensor._MATRICIZATION_BYTES_PER_ENTRY", 10**15)
    with pytest.raises(QueryError, match="GB of memory"):
        varied.query(query)
