"""Test `cells` and `relate` against independently computed counts and weights."""

import pytest

from distmem import QueryError


def test_cells_match_direct_and_inverse_links(toy):
    assert toy.query("cells ?, sbj_tr, arrest")["count"] == [3, 2]
    assert toy.query("cells arrest, obj-1, ?")["w2"] == ["crook-n", "thief-n"]


def test_cells_are_weighted_by_lmi(toy, lmi):
    assert {cell[:3]: cell.weight for cell in toy.cells(top=None)} == pytest.approx(lmi)


def test_relate_includes_inverse_links(toy, lmi):
    assert toy.query("relate cut, knife").rows == [("with-1", pytest.approx(lmi["knife-n", "with", "cut-v"]), 2)]
    assert len(toy.relate("cop", "cake")) == 0


@pytest.mark.parametrize(
    ("query", "error_type", "message"),
    [
        ("cells ?, object, ?", QueryError, "no link 'object'"),
        ("cells ?, ?, ? in dep.w1_lw2", QueryError, "needs a tensor"),
    ],
)
def test_cells_rejects_invalid_query(toy, query, error_type, message):
    with pytest.raises(error_type, match=message):
        toy.query(query)
