"""Test `synonym`."""

import pytest

from distmem import UnknownWordError


def test_synonym_reads_candidates_with_target_pos(toy, plane_space):
    assert toy.synonym("cops", ["cake", "unicorn", "cut"], plane_space).rows == [
        ("cut-n", 1),
        ("cake-n", pytest.approx(1 / 17**0.5)),
        ("unicorn", None),
    ]
    assert toy.query("synonym of cop among bread, officer")[0].word == "officer-n"


def test_synonym_rejects_unknown_target(toy):
    with pytest.raises(UnknownWordError, match="no word 'unicorn'"):
        toy.query("synonym of unicorn among cop")
