"""Test `design events` on a corpus with planted classes of nouns."""

from collections import Counter
from math import log10

import numpy as np
import pytest


def test_design_recovers_planted_classes(planted):
    result = planted.query("design events for eat, believe top 3")
    classes = {(row.verb, row.condition, row.agent[:2], row.patient[:2]) for row in result}
    assert len(result) == 18
    assert {row for row in classes if row[1] != "implausible"} == {
        ("eat-v", "canonical", "pe", "fo"),
        ("eat-v", "reversed", "fo", "pe"),
        ("believe-v", "canonical", "pe", "id"),
        ("believe-v", "reversed", "id", "pe"),
    }
    assert not classes & {("eat-v", "implausible", "pe", "fo"), ("believe-v", "implausible", "pe", "id")}


@pytest.mark.parametrize(("frequency_tolerance", "length_tolerance"), [(0.1, 1), (0.05, 0)])
def test_item_has_three_matched_nouns_of_its_own(planted, frequency_tolerance, length_tolerance):
    within = {"frequency": frequency_tolerance, "length": length_tolerance}
    result = planted.design_events(["eat", "cook", "doubt"], top=2, within=within)
    frequencies = dict(zip(planted.vocabulary.words, planted.vocabulary.frequency, strict=True))
    assert len({noun for row in result for noun in (row.agent, row.patient)}) == 18
    for canonical, reversal, implausible in zip(result[::3], result[1::3], result[2::3], strict=True):
        assert (reversal.agent, reversal.patient) == (canonical.patient, canonical.agent)
        assert implausible.agent == canonical.agent
        assert canonical.fit > max(reversal.fit, implausible.fit)
        nouns = [canonical.agent, canonical.patient, implausible.patient]
        assert np.ptp([log10(frequencies[noun]) for noun in nouns]) <= frequency_tolerance
        assert np.ptp([len(noun) for noun in nouns]) <= length_tolerance
    for row in result:
        assert (row.agent_frequency, row.patient_length) == (frequencies[row.agent], len(row.patient) - 2)


def test_fit_is_that_of_score_event(planted):
    for row in planted.design_events("eat"):
        (event,) = planted.score_event(row.verb, {"agent": row.agent, "patient": row.patient})
        assert row.fit == pytest.approx(event.fit, abs=1e-4)


def test_lists_form_latin_square(planted):
    result = planted.design_events(["eat", "xyzzy", "believe"], top=3)
    rows = [row for row in result if row.item]
    assert sorted((row.item, row.list) for row in rows) == [(item, n) for item in range(1, 7) for n in (1, 2, 3)]
    assert list(Counter((row.list, row.condition) for row in rows).values()) == [2] * 9
    assert "multiple of 3" not in " ".join(result.notes)
    assert "multiple of 3" in " ".join(planted.design_events("eat").notes)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("xyzzy", "lacks this verb"),
        ("rot", "no usable patient"),
        ("eat where length > 9", "no usable patient"),
        ("meet", "each other's roles"),
    ],
)
def test_verb_without_item_has_reason(planted, query, reason):
    (row,) = planted.query(f"design events for {query}")
    assert (row.item, row.fit) == (None, None)
    assert reason in row.note
