"""Test that a sentence gets the scores of its event, and a status that says what was left out."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import distmem
from distmem import PipelineError, QueryError
from distmem.tasks.fit.selection import choose_model
from distmem.tasks.sentences.extraction import extract_stimuli
from distmem.tasks.sentences.scoring import score_stimuli
from distmem.tasks.sentences.stimuli import load_memory_pipeline
from tests.parses import make_conllu


def score_texts(memory, sentences, targets=None):
    context = memory._load_context()
    model = choose_model(context, None, None, None)
    return score_stimuli(context.create_resolver(), model, extract_stimuli(context, sentences), targets)


def test_score_sentence_equals_score_event(everyday):
    (event,) = everyday.query("score event arrest given cop as agent, crook as patient")
    result = everyday.query('score sentence "The crook was arrested by the cop."')
    assert [(row.verb, row.role, row.word, row.status) for row in result] == [
        ("arrest-v", "agent", "cop-n", "scored"),
        ("arrest-v", "patient", "crook-n", "scored"),
    ]
    assert result["fit"] == pytest.approx([event.agent_fit, event.patient_fit], abs=1e-4)
    assert result["event_fit"] == pytest.approx([event.fit] * 2, abs=1e-4)


def test_score_sentence_lists_pronoun_without_score(everyday):
    agent, patient = everyday.score_sentence("She arrested the crook.")
    assert (agent.word, agent.fit, agent.status) == ("she", None, "pronoun")
    assert patient.status == "approximate"
    assert patient.fit == pytest.approx(everyday.fit("crook", "patient", "arrest")[0].score)


def test_score_sentence_explains_missing_event(everyday):
    result = everyday.score_sentence("The sky is blue.")
    assert not result.rows
    assert "no verb" in result.notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sentence": " "}, "blank"),
        ({"sentence": ["Dogs bark."]}, "must be a string"),
        ({"sentence": "Dogs bark.", "method": "frequency"}, "frequency does not use"),
    ],
)
def test_score_sentence_rejects_bad_arguments(everyday, arguments, message):
    with pytest.raises(QueryError, match=message):
        everyday.score_sentence(**arguments)


def test_score_stimuli_gives_each_row_its_own_status(everyday):
    cases = [
        ("The cop arrested the crook.", "scored", ""),
        ("The chef cut the bread with a knife.", "scored", ""),
        ("The cop did not arrest the crook.", "approximate", "negation"),
        ("The chef cut up the bread.", "approximate", "particle of cut up"),
        ("John arrested the crook.", "approximate", "agent john-n (name)"),
        ("The cop and the dog chased the crook.", "approximate", "dog-n, another agent"),
        ("The cop arrested the crook in the garden.", "approximate", "garden-n (unknown noun)"),
        ("The boy walked to the school.", "approximate", "school-n, whose preposition"),
        ("She arrested him.", "no argument", "she (pronoun)"),
        ("The cop arrested the banker.", "unknown noun", "banker"),
        ("The cop admired the crook.", "unknown verb", "admire"),
        ("The sky is blue.", "no event", "no verb"),
        ("", "no sentence", "blank"),
    ]
    sentences, statuses, notes = zip(*cases, strict=True)
    scored = score_texts(everyday, sentences)
    assert scored.statuses.names.tolist() == list(statuses)
    assert all(expected in note for expected, note in zip(notes, scored.statuses.notes, strict=True))
    assert np.isfinite(scored.fit).tolist() == [status in ("scored", "approximate") for status in statuses]
    assert scored.argument_words["agent"][4:6] == ["john-n", "cop-n"]


def test_score_stimuli_scores_target_given_other_arguments(everyday):
    sentences = ["The chef cut the bread with a knife."] * 2 + ["The cop and the dog chased the cat.", "She walked."]
    scored = score_texts(everyday, sentences, ["knife.", "cut", "dog", "she"])
    (event,) = everyday.query("score event cut given chef as agent, bread as patient, knife as instrument")
    (conjunct,) = everyday.query("fit dog as agent of chase given cat as patient")
    assert scored.roles == ["instrument", "verb", "agent", "agent"]
    assert scored.statuses.names.tolist() == ["scored", "scored", "approximate", "pronoun"]
    assert scored.fit == pytest.approx([event.instrument_fit, event.fit, conjunct.score, np.nan], abs=1e-4, nan_ok=True)


def test_score_stimuli_scores_target_in_link_of_its_preposition(everyday):
    sentences = ["The boy walked to the school.", "The boy walked despite the dog."]
    scored = score_texts(everyday, sentences, ["school", "dog"])
    assert scored.roles == ["AM-DIR", "despite"]
    assert scored.statuses.names.tolist() == ["scored", "no role"]
    assert scored.fit[0] == pytest.approx(everyday.query("fit school as AM-DIR of walk given boy as agent")[0].score)


@pytest.mark.parametrize("sentences", [[], [""]])
def test_score_stimuli_accepts_batch_without_events(everyday, sentences):
    assert score_texts(everyday, sentences).statuses.names.tolist() == ["no sentence"] * len(sentences)


def test_sentences_reject_parsed_input_in_other_language(tmp_path):
    (tmp_path / "de.conllu").write_text(make_conllu("der/DET/2/det Hund/NOUN/3/nsubj bellen/VERB/0/root"))
    memory = distmem.build(tmp_path / "de.conllu", tmp_path / "de.dm", workers=1)
    with pytest.raises(QueryError, match="not English"):
        extract_stimuli(memory._load_context(), ["Der Hund bellt."])


@pytest.mark.parametrize("name", ["en_core_web_sm", "xx_missing"])
def test_load_memory_pipeline_rejects_other_pipeline(name):
    with pytest.raises(PipelineError, match=f"need {name} 0.1, which parsed"):
        load_memory_pipeline(SimpleNamespace(pipeline_description={"name": name, "version": "0.1"}))


def test_import_does_not_load_spacy():
    code = "import sys, distmem.memory; sys.exit('spacy' in sys.modules or 'numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
