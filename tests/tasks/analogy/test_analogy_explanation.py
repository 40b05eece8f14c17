"""Test explanations of analogies against dense calculations."""

import pytest

from tests.tasks.oracles import compute_cosine


def test_contributions_are_offset_score_and_link_cosine(toy):
    explanation = toy.explain("analogy cop : arrest :: cook : ? top 20 from dep")
    a, b, c = (
        (compute_cosine(toy.space("offsets"), word, "wear-v") + 1) / 2 for word in ("cop-n", "arrest-v", "cook-n")
    )
    actual = {(row.part, row.source): row.contribution for row in explanation if row.item == "wear-v"}
    # Only sbj_tr joins either pair, so the cosine of their links is 1.
    assert actual == pytest.approx({("3CosMul", None): b * c / (a + 0.001), ("links", "sbj_tr"): 0.2}, abs=1e-5)
