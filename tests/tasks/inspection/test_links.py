"""Test `links`."""

import pytest


def test_links_count_tuples_and_cells(toy):
    expected = {"obj": 17, "sbj_tr": 17, "verb": 20, "sbj_intr": 2, "nmod": 1, "with": 3}
    assert {row.link: row.count for row in toy.links()} == expected
    assert toy.query("links")[-1] == ("nmod", 1, 1)


def test_links_sum_their_weights(varied):
    expected = {}
    for cell in varied.cells(top=None, tensor="ppmi(dep)"):
        expected[cell.link] = expected.get(cell.link, 0) + cell.weight
    result = varied.links(tensor="ppmi(dep)")
    assert result["link"] == sorted(expected, key=expected.get, reverse=True)
    assert result["weight"] == pytest.approx(sorted(expected.values(), reverse=True))
