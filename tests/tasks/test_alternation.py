"""Test `alternation`."""

import pytest

from distmem import Space


def test_alternation_compares_objects_with_subjects(knife_memory):
    assert knife_memory.query("alternation eat, forge, fly, break").rows == [
        ("break-v", pytest.approx(1), 1, 1),
        ("eat-v", 0, 1, 1),
        ("forge-v", None, 1, 0),
        ("fly", None, None, None),
    ]


def test_alternation_sums_vectors_in_space(knife_memory):
    space = Space.from_matrix([[1, 0], [1, 1]], ["girl", "soup"])
    assert knife_memory.alternation("eat", space)[0].score == pytest.approx(0.5**0.5)
