"""`fit` and `expect` rank words, report missing scores, and reject invalid queries."""

import pytest

from distmem import QueryError, UnknownWordError
from distmem.tasks.fit.methods import METHODS


def get_scores(result):
    return dict(zip(result["word"], result["score"], strict=True))


def test_fit_ranks_several_roles_together(toy):
    best = toy.query("fit cop, crook as agent, patient of arrest")[:2]
    assert {row[:2] for row in best} == {("cop-n", "agent"), ("crook-n", "patient")}


@pytest.mark.parametrize(
    ("method", "source"),
    [
        (method, source)
        for method in METHODS
        for source in ["", "in role", "in ppmi(window)", "in svd(ppmi(window), rank=5) from role"]
        if method != "frequency" and (METHODS[method].reads_vectors or "window" not in source)
    ],
)
def test_fit_runs_every_method_on_any_scheme_and_space(toy, method, source):
    actual = get_scores(
        toy.query(f"fit cook, crook, unicorn as agent of cut given cake as patient by {method} {source}")
    )
    assert actual["cook-n"] > actual["crook-n"]
    assert actual["unicorn"] is None


def test_fit_reports_unknown_word_and_empty_slot_as_missing(toy):
    result = toy.fit(["unicorn", "hermit", "cop"], "agent", "arrest")
    assert [row.score is None for row in result] == [False, True, True]
    assert "Scored 1 of 3." in result.notes
    for method in METHODS.keys() - {"density", "frequency"}:
        assert toy.fit("knife", "instrument", "arrest", method=method)["score"] == [None]
    assert toy.fit("knife", "location", "arrest")["score"] == [None]  # the corpus has no locations


def test_expect_ranks_by_fit_or_by_weight(toy, lmi):
    by_weight = [
        (word, pytest.approx(lmi[word, "with", "cut-v"]), count) for word, count in [("knife-n", 2), ("saw-n", 1)]
    ]
    assert toy.query("expect instrument of cut in lmi(dep)").rows == by_weight
    for suffix in ("", " by pmi", " given cook as agent, bread as patient"):
        fits = get_scores(toy.query("fit knife, saw as instrument of cut" + suffix))
        assert get_scores(toy.query("expect instrument of cut" + suffix)) == pytest.approx(fits)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("frequency > 2", ["bread-n"]),
        ("length<5 AND pos = noun", ["cake-n"]),
        ("pos != n", []),
        ("length = 5", ["bread-n"]),
    ],
)
def test_expect_applies_where(toy, where, expected):
    assert toy.query(f"expect patient of cut where {where}")["word"] == expected
    assert toy.expect("patient", "cut", where=where)["word"] == expected


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        ("fit cop as agent of arrest given unicorn as patient", UnknownWordError, "no noun 'unicorn'"),
        ("fit cop as agent of arrest given crook as A0", QueryError, "two words as agent"),
        ("fit cop as agent of arrest given crook as patient, thief as patient", QueryError, "two words"),
        ("fit cop as agent of arrest given crook as victim", QueryError, "no role for a given word 'victim'"),
        ("expect agent of arrest where size > 1", QueryError, "Choose from: frequency"),
        ("expect agent of arrest where length > long", QueryError, "with a number"),
        ("expect agent of arrest where pos > 1", QueryError, "pos takes"),
        ("drop role", QueryError, "default queries need it"),
    ],
)
def test_query_rejects_invalid_arguments(toy, query, error, message):
    with pytest.raises(error, match=message):
        toy.query(query)


def test_expect_ranks_by_weight_in_decomposition(toy):
    decomposition = "cp(ppmi(dep), rank=2)"
    result = toy.query(f"expect patient of cut top 3 in {decomposition}")
    assert result.notes[-1].startswith("Weights in cp(")
    assert result.rows == toy.expect("patient", "cut", top=3, tensor=decomposition).rows
