"""Test `sketch`."""

import pytest


def test_sketch_lists_lmi_by_link(toy, lmi):
    expected = {(link, w2): pytest.approx(weight) for (w1, link, w2), weight in lmi.items() if w1 == "cop-n" and weight}
    assert {(row.link, row.word): row.score for row in toy.query("sketch cops")} == expected
    assert {(row.link, row.word) for row in toy.query("sketch arrest top 1")} == {
        ("obj-1", "crook-n"),
        ("sbj_tr-1", "cop-n"),
    }
    assert toy.query("sketch cop where pos = verb and length = 5")["word"] == ["chase-v"]


def test_sketch_contrasts_two_words(toy):
    actual = {(row.link, row.word): row[3:] for row in toy.query("sketch cut vs steal")}
    assert actual["obj-1", "bread-n"] == ("both", 2, 2)
    assert actual["with-1", "knife-n"] == ("cut-v", 2, 0)
    assert actual["sbj_tr-1", "crook-n"] == ("steal-v", 0, 2)
