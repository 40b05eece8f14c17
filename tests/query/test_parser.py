"""Test the conversion of text to syntax trees."""

import pytest

from distmem import QueryError
from distmem.query.nodes import Call, Condition, Conjunction, Name, Statement, View
from distmem.query.parser import parse_conditions, parse_expression, parse_statement


@pytest.mark.parametrize("word", ["today", "topic", "top", "in", "fit", "café", "o'clock", "T-shirt", "u.s.", "3d"])
def test_parser_accepts_keywords_and_punctuation_in_words(word):
    assert parse_statement(f"similar {word} top 5").arguments == {"word": word, "top": 5}
    assert parse_statement(f'fit {word}, "{word}" as in of {word}').arguments == {
        "words": [word, word],
        "role": "in",
        "verb": word,
    }


def test_parser_ignores_case_comments_and_clause_order():
    statement = parse_statement("  SIMILAR “C# code” In PPMI( dep.W1_LW2 ) TOP 3 # why not")
    space = Call("ppmi", (View(Name("dep"), "w1_lw2"),))
    assert statement == Statement("similar", {"word": "C# code", "space": space, "top": 3})


def test_wildcard_omits_argument():
    assert parse_statement("cells ?,obj-1,eat").arguments == {"link": "obj-1", "w2": "eat"}


def test_explain_holds_nested_statement():
    statement = parse_statement("explain fit cop as agent of arrest given thief as patient from role")
    arguments = {
        "words": "cop",
        "role": "agent",
        "verb": "arrest",
        "given": {"patient": "thief"},
        "tensor": Name("role"),
    }
    assert statement == Statement("explain", {"query": Statement("fit", arguments)})


def test_where_holds_conditions():
    text = "Frequency > 1e2 and length <= 6.5 and pos = noun"
    expected = Conjunction(
        (Condition("frequency", ">", 100), Condition("length", "<=", 6.5), Condition("pos", "=", "noun"))
    )
    assert parse_conditions(text) == expected
    assert parse_statement(f"similar dog where {text}").arguments["where"] == expected


def test_integral_setting_is_int():
    assert repr(parse_expression("svd(window, rank=1e2, seed=5.0)").settings) == "{'rank': 100, 'seed': 5}"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("similar dog top 1 top 2", "'top' twice"),
        ("fit a as agent of b from dep from lex", "'from' twice"),
        ("links in dep in lex", "'in' twice"),
        ("fit a as agent of b given c as patient, d as patient", "After 'given'"),
    ],
)
def test_parser_rejects_repeated_clause(query, message):
    with pytest.raises(QueryError, match=message):
        parse_statement(query)


def test_parser_rejects_input_over_limits():
    with pytest.raises(QueryError, match="nested more than"):
        parse_expression("ppmi(" * 2000 + "dep" + ")" * 2000)
    with pytest.raises(QueryError, match="the limit is"):
        parse_statement("similar " + "a" * 2_000_000)


@pytest.mark.parametrize(
    "text",
    [
        "svd(ppmi(window(size=2, sub=dirty, threshold=1e-05), cds=0.75), rank=50, add_context=true)",
        "lmi(dep).w1_lw2(links=[obj, obj-1, in], inverses=false)",
        """retrofit(vectors("my files/a#1 (new).txt"), 'say "x".txt')""",
        "cp(dep).w1",
    ],
)
def test_expression_text_round_trips(text):
    assert str(parse_expression(text)) == text
