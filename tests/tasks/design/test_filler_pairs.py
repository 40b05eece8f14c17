"""Test `stimuli`."""

from math import log10

import pytest

from distmem import QueryError
from tests.parses import read_counts


@pytest.mark.parametrize(
    ("within", "frequency", "length"), [("", 0.1, 1), ("within frequency 0.03, length 0", 0.03, 0)]
)
def test_stimuli_match_frequency_and_length(starter, within, frequency, length):
    result = starter.query(f"stimuli for patient of win, write, xyzzy top 3 {within} where frequency >= 10")
    *rows, unknown = result
    assert (unknown.verb, unknown.good, len(rows)) == ("xyzzy", None, 6)
    assert len({word for row in rows for word in (row.good, row.poor)}) == 12
    counts = dict(zip(starter.vocabulary.words, starter.vocabulary.frequency, strict=True))
    seen = read_counts(starter, "role")
    for row in rows:
        assert abs(log10(counts[row.good] / counts[row.poor])) <= frequency
        assert counts[row.poor] >= 10
        assert abs(len(row.good) - len(row.poor)) <= length
        assert (row.good, "A1", row.verb) in seen
        assert (row.poor, "A1", row.verb) not in seen
        assert starter.fit([row.poor, row.good], "patient", row.verb)["score"] == pytest.approx(
            [row.good_fit, row.poor_fit], abs=1e-4
        )


def test_stimuli_report_missing_pairs(toy):
    result = toy.stimuli("instrument", "arrest")
    assert result["good"] == [None]
    assert "Found 0 of 1" in " ".join(result.notes)


def test_stimuli_reject_invalid_tolerance(toy):
    with pytest.raises(QueryError, match="no tolerance 'size'"):
        toy.query("stimuli for patient of cut within size 1")
    with pytest.raises(QueryError, match=r"0 or more|>= 0"):
        toy.query("stimuli for patient of cut within length -1")


def test_stimuli_exclude_names_and_tagger_errors(planted):
    excluded = {"fozz-n", "fox-n", "fox2-n", "fold-n", "forth-n"}
    assert set(planted.expect("patient", "eat", top=5, tensor="dep")["word"]) == excluded
    result = planted.stimuli("patient", ["eat", "doubt"], top=20, within={"frequency": 2, "length": 9})
    assert len(result) == 40
    assert excluded.isdisjoint(result["good"] + result["poor"])


def test_poor_filler_is_outside_class_of_fillers(planted):
    result = planted.stimuli("patient", "eat", top=15)
    assert {word[:2] for word in result["good"]} == {"fo"}
    assert {word[:2] for word in result["poor"]} <= {"pe", "id"}
