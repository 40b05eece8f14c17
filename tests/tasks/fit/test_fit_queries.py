"""Test `fit` and `expect` through the query language."""

import pytest

from distmem import QueryError, UnknownWordError


def test_fit_prefers_plausible_fillers_in_starter_corpus(starter):
    assert starter.fit(["river", "police"], "agent", "arrest")["word"] == ["police-n", "river-n"]
    assert "prize-n" in starter.expect("patient", "win", top=5)["word"]


@pytest.mark.parametrize(
    ("query", "error_type", "message"),
    [
        ("fit cop as agent of knife", UnknownWordError, "no verb 'knife'"),
        ("fit cop as agnet of arrest", QueryError, "Did you mean: agent"),
        ("fit cop as agent of arrest by magic", QueryError, "no method of thematic fit 'magic'"),
    ],
)
def test_fit_rejects_invalid_query(toy, query, error_type, message):
    with pytest.raises(error_type, match=message):
        toy.query(query)
