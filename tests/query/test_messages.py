"""Test that an error names a parameter as the caller spells it."""

import pytest

from distmem import QueryError
from distmem.query.messages import rewrite_as_keywords
from distmem.query.parser import parse_statement


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("fit a as agent of b", "`in`, `from`, `by pmi`, `rank`"),
        ("explain fit a as agent of b", "`in`, `from`, `by pmi`, `rank`"),
        ("links", '`space`, `in`, `method="pmi"`, `rank`'),
    ],
)
def test_parameters_become_keywords_of_statement(query, expected):
    assert rewrite_as_keywords('`space`, `tensor`, `method="pmi"`, `rank`', parse_statement(query)) == expected


def test_each_interface_reports_its_own_names(toy):
    with pytest.raises(QueryError, match=r'`method="classic"`.*cannot take `space`'):
        toy.similar("cop", space="window", method="classic")
    with pytest.raises(QueryError, match=r"`by classic`.*cannot take `in`"):
        toy.query("similar cop by classic in window")
