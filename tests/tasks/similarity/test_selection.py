"""Test the choice of the space in which words are compared."""

import pytest

from distmem import QueryError


def test_method_equals_its_space(toy):
    for method, space in {"likeness": "likeness", "RELATEDNESS": "relatedness", "classic": "lmi(dep).w1_lw2"}.items():
        assert toy.query(f"similar cop by {method}") == toy.similar("cop", space=space)
    parts = [toy.similarity("cop", "crook", method=method) for method in ("likeness", "relatedness")]
    assert toy.similarity("cop", "crook") == pytest.approx(0.6 * parts[0] + 0.4 * parts[1])


@pytest.mark.parametrize(
    ("query", "error_type", "message"),
    [
        ("similar cop by likeness in window", QueryError, "`by likeness` is a space of its own"),
        ("similar cop by sound", QueryError, "Choose from: default, likeness"),
        ("similar cop in dep", QueryError, "such as dep.w1_lw2"),
        ("similar cop in dep.w1w2_l", QueryError, "are pairs"),
        ("similar cop in dep.w1", QueryError, "no matricization 'w1'"),
        ("similar cop in lmi(ppmi(dep)).w1_lw2", QueryError, "weighted already"),
    ],
)
def test_choose_space_rejects_invalid_options(toy, query, error_type, message):
    with pytest.raises(error_type, match=message):
        toy.query(query)
