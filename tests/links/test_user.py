"""Test link schemes that users define."""

import numpy as np
import pytest

import distmem
from tests.parses import read_counts


def test_user_scheme_is_counted_and_stored(own_toy):
    def find_objects(corpus):
        rows = np.flatnonzero(corpus.relation.isin({"obj"}))
        return rows, "Under", corpus.head_rows()[rows]

    own_toy.add(links={"mine": find_objects})
    expected = {(w1, "Under", w2): count for (w1, link, w2), count in read_counts(own_toy).items() if link == "obj"}
    assert read_counts(distmem.open(own_toy.path), "mine") == expected
    assert own_toy.similar("crook", top=1, space="mine.w1_lw2")["word"] == ["thief-n"]


@pytest.mark.parametrize(
    "result", [None, ([0], ["a", "b"], [1]), ([0], "a", [999]), ([0.5], "a", [1]), ([0], "a-1", [1])]
)
def test_user_scheme_rejects_invalid_result(own_toy, result):
    with pytest.raises(distmem.DistmemError, match="'mine' must return"):
        own_toy.add(links={"mine": lambda _: result})
    assert list(distmem.open(own_toy.path).manifest.tensors) == ["dep", "role", "type"]
