"""The count-based methods of thematic fit agree with worked examples."""

from math import log

import pytest


def test_count_methods_match_worked_example(toy):
    share = (4 + 0.5) / (19 + 0.5 * len(toy.vocabulary.words))  # cop is 4 of the 19 subjects, and 3 of arrest's 5
    assert toy.fit("cop", "agent", "arrest", method="pmi")[0].score == pytest.approx(log(3.5 / (5 * share + 0.5)))
    assert toy.fit("cop", "agent", "arrest", method="probability")[0].score == pytest.approx(log((3 + share) / 6))
    assert toy.fit("cop", "agent", "arrest", method="frequency")[0].score == pytest.approx(log(4))
