import pytest

from distmem import DistmemError, QueryError
from distmem.expressions.evaluator import Evaluator
from distmem.expressions.resolver import resolve_definition, resolve_expression
from distmem.query.parser import parse_expression


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("svd(window, rnak=3)", "svd has no setting 'rnak'. Its settings are: rank,"),
        ("svd(window, rank=2.5)", "`rank` must be an integer from 1 to 10,000; got 2.5"),
        ("svd(window, eig=2)", "`eig` must be a number from 0 to 1"),
        ("svd(window(dyn=steep))", "one of none, linear, harmonic"),
        ("svd(window, add_context=maybe)", "true or false"),
        ("svd(dep.w1_lw2, add_context=true)", "same words as rows and columns"),
        ("svd(dep)", "dep is a tensor, but this needs a matrix, such as dep.w1_lw2"),
        ("cp(window)", "window is a matrix, but this needs a tensor"),
        ("ppmi(dep, cds=0.75)", "ppmi of a tensor has no setting 'cds'"),
        ("join(window)", "join takes a matrix and a matrix"),
        ('join(window, vectors("absent.txt"))', "no file 'absent.txt'"),
        ("lex.w1_lw2", "distmem add MEMORY --links lex"),
        ("glove", "distmem train MEMORY glove"),
        ("window.w1_lw2", "only a tensor takes"),
    ],
)
def test_invalid_expression_is_rejected_before_evaluation(toy, monkeypatch, expression, message):
    monkeypatch.delattr(Evaluator, "evaluate_expression")
    with pytest.raises(DistmemError, match=message):
        toy.query(f"let s = {expression}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("svd(mine, nrm=rows, eig=1, iterations=4, rank=3)", "svd(window(size=2), rank=3, eig=1, nrm=rows)"),
        ("counts(dep)", "dep"),
        ("normalize(cp(dep, rank=2), nrm=rows)", "normalize(cp(dep, rank=2).words)"),
        ("window(every=2, win=3)", "window(size=3, every=2)"),
    ],
)
def test_resolve_expression_gives_canonical_form(toy, text, expected):
    resolved = resolve_expression(parse_expression(text), toy.manifest, {"mine": "window(size=2)"})
    assert str(resolved.expression) == expected


def test_unused_setting_is_accepted_only_in_stored_definition(toy):
    text = "window(seed=3)"
    assert str(resolve_definition(text, toy.manifest).expression) == text
    with pytest.raises(QueryError, match="only to subsampling"):
        resolve_expression(parse_expression(text), toy.manifest, {})
