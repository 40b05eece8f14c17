"""Test `qualia`."""

import pytest

from distmem import UnknownWordError


@pytest.mark.parametrize("option", ["", " by classic"])
def test_qualia_finds_each_role(knife_memory, option):
    expected = [("formal", "tool-n"), ("constitutive", "blade-n"), ("telic", "slice-v"), ("agentive", "forge-v")]
    assert [row[:2] for row in knife_memory.query("qualia of knives" + option)] == expected


def test_qualia_rejects_verb(toy):
    with pytest.raises(UnknownWordError, match="no noun 'arrest'"):
        toy.query("qualia of arrest")
