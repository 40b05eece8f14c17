import pytest

from distmem.expressions.defaults import BUILT_IN_SPACES, define_built_in_spaces
from distmem.expressions.resolver import resolve_definition


@pytest.mark.parametrize("size", [(100, 10), (10**6, 10**4), (10**8, 10**5), (10**9, 10**5)])
def test_built_in_definitions_are_in_canonical_form(toy, size):
    definitions = define_built_in_spaces(*size)
    assert set(definitions) == set(BUILT_IN_SPACES)
    for definition in definitions.values():
        assert str(resolve_definition(definition, toy.manifest).expression) == str(definition)


@pytest.mark.parametrize(
    ("token_count", "word_count", "expected"),
    [
        (
            1_000_000,
            2000,
            "blend(svd(ppmi(dep.w1_lw2, cds=0.75), rank=100, iterations=2), "
            "svd(ppmi(window(size=10, dyn=linear, sub=dirty, threshold=0.0001), cds=0.75), rank=100, iterations=2))",
        ),
        (
            400_000_000,
            50_000,
            "blend(whiten(svd(prune(ppmi(dep.w1_lw2(min_count=3), neg=2, cds=0.75), min_rows=20), iterations=2)), "
            "whiten(svd(ppmi(window(size=10, dyn=linear, sub=dirty, threshold=0.0001, every=3), cds=0.75), "
            "iterations=2, eig=0), by_pos=false))",
        ),
    ],
)
def test_default_space_keeps_text_of_existing_cache_keys(token_count, word_count, expected):
    assert str(define_built_in_spaces(token_count, word_count)["meaning"]) == expected
