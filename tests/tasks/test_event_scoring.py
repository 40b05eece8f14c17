"""`distmem score` on tables of whole events and of sentences."""

import numpy as np
import pandas
import pytest

from tests.table_files import write_text

SENTENCES = ["The cop arrested the crook.", "The cop was arrested by the crook.", "What a cake!", None]


@pytest.mark.parametrize("method", ["density", "prototype"])
def test_event_role_fits_agree_with_single_arguments(toy, method):
    events = pandas.DataFrame({"Subject": ["cop", "cook"], "verb": ["arrested", "cut"], "Object": ["crook", "bread"]})
    scored = toy.score(events, method)
    for role in ("agent", "patient"):
        single = toy.score(events, method, role=role)
        assert scored[f"{role}_fit"].tolist() == pytest.approx(single["fit"].tolist(), abs=1e-5)
        assert scored[f"{role}_percentile"].tolist() == single["percentile"].tolist()
    assert scored["verb_word"].tolist() == ["arrest-v", "cut-v"]
    assert scored["association"].notna().all() == (method == "density")


def test_event_table_reports_absent_and_unknown_arguments(toy, tmp_path):
    content = "verb,agent,patient\ncut,NA,bread\ncut,cook,unicorn\ncut,,\nfly,cook,cake\n"
    scored = toy.score(write_text(tmp_path, content))
    assert scored["status"].tolist() == ["scored", "unknown noun", "no argument", "unknown verb"]
    assert scored["fit"].notna().tolist() == [True, False, False, False]
    assert np.isnan(scored["agent_fit"][0])
    assert scored["patient_fit"][0] == pytest.approx(toy.fit("bread", "patient", "cut")[0].score, abs=1e-5)


def test_single_argument_percentile_agrees_with_fit(toy):
    scored = toy.score(pandas.DataFrame({"verb": "cut", "noun": ["bread", "unicorn"]}), role="patient")
    assert scored["percentile"][0] == pytest.approx(toy.fit("bread", "patient", "cut")[0].percentile)
    assert np.isnan(scored["percentile"][1])


def test_sentence_scores_agree_with_event_table(toy):
    scored = toy.score(pandas.DataFrame({"sentence": SENTENCES}))
    events = toy.score(pandas.DataFrame({"agent": ["cop", "crook"], "verb": "arrest", "patient": ["crook", "cop"]}))
    names = ["fit", "association", "agent_fit", "patient_percentile", "verb_word", "agent_word", "patient_word"]
    assert scored[names][:2].to_dict("records") == [pytest.approx(row) for row in events[names].to_dict("records")]
    assert scored["fit"][2:].isna().all()
    assert all(scored["note"][2:])


def test_target_is_scored_given_other_arguments(toy):
    scored = toy.score(pandas.DataFrame({"sentence": SENTENCES[1], "target": ["Crook.", "cop", "knife"]}))
    (expected,) = toy.fit("crook", "agent", "arrest", given={"patient": "cop"})
    assert scored["role"][:2].tolist() == ["agent", "patient"]
    assert scored.loc[0, ["fit", "percentile"]].tolist() == pytest.approx([expected.score, expected.percentile])
    assert scored["fit"].notna().tolist() == [True, True, False]


@pytest.mark.parametrize("names", [["sentence"], ["sentence", "target"]])
def test_empty_table_gets_score_columns(toy, names):
    scored = toy.score(pandas.DataFrame(columns=names))
    assert scored.empty
    assert {"fit", "status", "verb_word", "agent_word"} <= set(scored.columns)
