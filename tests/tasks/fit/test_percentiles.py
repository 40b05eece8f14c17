"""A percentile is the mid-rank of a score among those that its slot gives to the role's fillers."""

import numpy as np
import pandas
import pytest
from scipy.stats import percentileofscore

import distmem
from distmem import Space
from distmem.tasks.fit import percentiles
from distmem.tasks.fit.methods import METHODS
from distmem.tasks.fit.selection import choose_model

VERBS = [f"v{index}" for index in range(7)]


def list_patients(memory):
    return sorted(set(memory.query("cells ?, obj, ? top 100000")["w1"]))


@pytest.mark.parametrize("method", METHODS)
def test_percentile_matches_scipy(varied, method):
    result = varied.fit(list_patients(varied), "patient", "v1", method=method)
    scores = np.array(result["score"])
    margin = 1e-4 * np.ptp(scores)  # closer scores can be tied
    assert (result["percentile"] >= percentileofscore(scores, scores - margin, "mean") - 1e-9).all()
    assert (result["percentile"] <= percentileofscore(scores, scores + margin, "mean") + 1e-9).all()
    assert np.mean(result["percentile"]) == pytest.approx(50)
    assert result["percentile"] == sorted(result["percentile"], reverse=True)


def test_percentile_and_evidence_of_hand_worked_example(toy):
    # Only knife and saw are instruments. Each ties with itself, and cop, which is never one, is below both.
    result = toy.fit(["knife", "saw", "cop", "unicorn"], "instrument", "cut", method="probability")
    assert result.columns == ("word", "role", "score", "percentile", "slot_count", "tuple_count")
    assert [row[3:] for row in result] == [(75, 3, 2), (25, 3, 1), (0, 3, 0), (None, 3, None)]


def test_percentile_is_missing_for_empty_slot(toy):
    assert toy.fit("knife", "instrument", "arrest", method="pmi")[0][2:] == (None, None, 0, 0)
    assert toy.fit("knife", "location", "arrest")["percentile"] == [None]


def test_percentile_with_given_is_read_against_scores_without(varied):
    reference = varied.fit(list_patients(varied), "patient", "v1")["score"]
    for row in varied.fit(["n0", "n7", "n30"], "patient", "v1", given={"agent": "n1"}):
        assert row.percentile == pytest.approx(percentileofscore(reference, row.score, "mean"), abs=0.5)


@pytest.mark.parametrize("head_batch_size", [2, 1024])
@pytest.mark.parametrize("method", ["density", "prototype", "pmi"])
def test_percentile_does_not_depend_on_batch(varied, monkeypatch, method, head_batch_size):
    monkeypatch.setattr(percentiles, "_HEAD_BATCH_SIZE", head_batch_size)
    rows = varied.list_verbs("n2", "patient", top=None, method=method)
    assert len(rows) == len(VERBS)
    assert rows["percentile"] == [varied.fit("n2", "patient", row.word, method=method)[0].percentile for row in rows]


def test_sample_estimates_percentile_among_all_fillers(varied, monkeypatch):
    words = list_patients(varied)
    expected = varied.fit(words, "patient", "v1")["percentile"]
    monkeypatch.setattr(percentiles, "SAMPLE_SIZE", 50)
    actual = varied.fit(words, "patient", "v1")["percentile"]
    assert actual != expected
    assert actual == pytest.approx(expected, abs=15)  # two standard errors


def test_sample_draws_only_words_with_vectors(varied, monkeypatch):
    monkeypatch.setattr(percentiles, "SAMPLE_SIZE", 4)
    labels = [f"n{index}-n" for index in range(4)]
    model = choose_model(varied._load_context(), None, Space.from_matrix(np.eye(4), labels), None)
    sample_ids = percentiles.sample_fillers(model, model.slot_source.get_slots("patient"))
    assert sorted(varied.vocabulary.words[word_id] for word_id in sample_ids) == labels


def test_imported_tensor_has_percentiles_but_no_evidence(toy, tmp_path):
    toy.export("lmi(dep)", tmp_path / "tensor.txt")
    memory = distmem.import_file(tmp_path / "tensor.txt", tmp_path / "imported.dm")
    row = memory.fit("cop", "agent", "arrest")[0]
    assert row.percentile > 50
    assert (row.slot_count, row.tuple_count) == (None, None)
    assert memory.list_verbs("knife", "instrument")["word"] == ["cut-v"]
    assert memory.list_verbs("knife", "instrument", method="prototype")["count"] == [None]


def test_score_gives_percentiles_and_evidence_of_fit(varied):
    rows = [(verb, noun, role) for verb in VERBS for noun in ("n0", "n9") for role in ("agent", "instrument")]
    scored = varied.score(pandas.DataFrame(rows, columns=["verb", "noun", "role"]))
    expected = [varied.fit(noun, role, verb)[0][3:] for verb, noun, role in rows]
    assert list(scored[["percentile", "slot_count", "tuple_count"]].itertuples(index=False)) == expected
