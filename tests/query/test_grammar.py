"""Test syntax errors, and what the grammar reports about itself."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distmem import DistmemError, QueryError, Result
from distmem.query.grammar import find_clause_keywords, get_keyword, scan_query
from distmem.query.parser import parse_statement
from distmem.tasks.registry import HELP_TOPICS

FRAGMENTS = [
    *HELP_TOPICS,
    *'cop cut hermit x , , ? as of top in by 3 0 agent obj dep ppmi ( ) . w1_lw2 " # \\ é'.split(),
]


@pytest.mark.parametrize(
    ("query", "message", "column"),
    [
        ("simlar dog", "Did you mean 'similar'?", 0),
        ("similardog", "but found 'similardog'", 0),
        ("similar", "Expected a word, but the query ends.", 8),
        (
            "similar dog today",
            "Expected 'by', 'in', 'top', 'where', ',' or the end of the line, but found 'today'.",
            12,
        ),
        ("similar dog top five", "Expected an integer", 16),
        ("similar dog top 2.5", "Expected an integer", 16),
        ('similar "ice cream', "quotes must be closed", 8),
        ("similarity cup mug", "Expected ','", 15),
        ("fit cop agent of arrest", "Expected 'as' or ','", 8),
        ("similar 犬 in ppmi(dep", "')'", 23),
    ],
)
def test_syntax_error_shows_caret_and_alternatives(query, message, column):
    with pytest.raises(QueryError) as error:
        parse_statement(query)
    explanation, line, caret = str(error.value).split("\n")
    assert message in explanation
    assert not re.search(r"[A-Z]{3}|\$", explanation)
    assert line == f"  {query}"
    assert caret == "^".rjust(column + 3)


def test_scan_lists_following_keywords():
    keywords = {get_keyword(terminal) for terminal in scan_query("plot ").following}
    assert keywords == {None, "spectrum of", "ratings of", "models of"}


def test_clause_keywords_follow_statement():
    assert find_clause_keywords("fit") == {"given": "given", "space": "in", "tensor": "from", "method": "by"}
    assert find_clause_keywords("links") == {"top": "top", "tensor": "in"}
    assert find_clause_keywords("dimensions") == {"top": "top"}


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(HELP_TOPICS.keys() - {"let", "drop"})),
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=7),
)
def test_query_returns_result_or_raises_distmem_error(toy, keyword, fragments):
    with suppress(DistmemError):
        assert isinstance(toy.query(" ".join([keyword, *fragments])), Result)


@pytest.mark.parametrize("query", ["score sentence", "score sentence The cop ran."])
def test_unquoted_sentence_error_asks_for_quotes(toy, query):
    with pytest.raises(QueryError, match="Expected a sentence in double quotes"):
        toy.query(query)
