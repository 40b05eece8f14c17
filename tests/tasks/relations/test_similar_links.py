"""Test `links like`."""

import pytest

from distmem import QueryError


def test_links_like_ranks_shared_link_first(relation_memory):
    best = relation_memory.query("links like wheel : car, page : book, elf : orc")[0]
    assert (best.link, best.pairs) == ("of-1", 2)


def test_links_like_rejects_unknown_pairs(relation_memory):
    with pytest.raises(QueryError, match="knows none of these pairs"):
        relation_memory.links_like("elf : orc")
