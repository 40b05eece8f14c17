"""Test the evaluation of whole events and sentences. All items and judgements are made up."""

import re

import pandas
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from distmem import InputError
from tests.table_files import load_dataset, write_text

EVENTS = pandas.DataFrame(
    [
        ("cop", "arrest", "crook"),
        ("crook", "arrest", "cop"),
        ("cook", "cut", "bread"),
        ("bread", "cut", "cook"),
        ("cake", "steal", "thief"),
        ("thief", "steal", "cake"),
        ("cop", "see", "unicorn"),
        ("cook", "see", "cop"),
    ],
    columns=["agent", "verb", "patient"],
)
LABELS = [1, 0, 1, 0, 0, 1, 0, 1]
KNOWN_ROWS = [0, 1, 2, 3, 4, 5, 7]
READING = "word,sentence,context_length,N400,rt\ncake.,He cut cake.,2,-1.5,300\n"


def test_rated_events_give_spearman_of_scored_fit(toy, tmp_path):
    events = EVENTS.assign(rating=[7, 2, 6.5, 1, 1.5, 6, 3, 5])
    scored = toy.score(events).iloc[KNOWN_ROWS]
    default, baseline = toy.evaluate(events, plot_items=tmp_path / "items.png")
    assert (default.metric, default.items, default.coverage) == ("spearman", 7, 7 / 8)
    assert default.value == pytest.approx(stats.spearmanr(scored["fit"], scored["rating"]).statistic)
    assert baseline.model == "frequency"
    assert toy.plot_ratings(events)[0].item == "cop arrest crook"


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("label", [0, 1]),
        ("rating", [0.0, 1.0]),
        ("Plausibility", ["IMPLAUSIBLE", "Plausible"]),
        ("gold", [False, True]),
    ],
)
def test_labelled_events_give_auc(toy, heading, names):
    fits = toy.score(EVENTS)["fit"].iloc[KNOWN_ROWS]
    default, _ = toy.evaluate(EVENTS.assign(item=range(8), **{heading: [names[label] for label in LABELS]}))
    assert default.metric == "auc"
    assert default.value == pytest.approx(roc_auc_score([LABELS[row] for row in KNOWN_ROWS], fits))
    assert default.low <= default.value <= default.high


def test_paired_events_give_accuracy_with_ties_sharing_credit(toy, tmp_path):
    fits = toy.score(EVENTS)["fit"]
    expected = [float(fits[better] > fits[worse]) for better, worse in [(0, 1), (2, 3), (5, 4)]]
    events = EVENTS.assign(item=list("aabbccdd"), label=LABELS)
    default, baseline = toy.evaluate(events, save_items=tmp_path / "pairs.csv")
    assert (default.metric, default.items, default.coverage) == ("accuracy", 3, 3 / 4)
    assert default.value == pytest.approx(sum(expected) / 3)
    assert baseline.value == 0.5  # a reversal has the same words
    saved = pandas.read_csv(tmp_path / "pairs.csv")
    assert saved[["item", "agent", "rival_agent", "default"]].iloc[2].tolist() == ["c", "thief", "cake", expected[2]]


@pytest.mark.parametrize(
    ("content", "options", "kind", "items"),
    [
        ("sentence,target,rating\nA b,b,3\nC d,d,NA\n", {}, "events", [{"sentence": "A b", "target": "b", "gold": 3}]),
        ("sentence,pair,rating\nA b,1,3\n", {}, "events", [{"sentence": "A b", "gold": 3}]),
        (
            "sentence,set,rating\nA b,1,3\nC d,1,5\nE f,2,\nG h,2,1\n",
            {"columns": {"pair": "set"}},
            "event pairs",
            [{"sentence": "C d", "rival_sentence": "A b"}],
        ),
        ("implausible,plausible\nA b,C d\n", {}, "event pairs", [{"sentence": "C d", "rival_sentence": "A b"}]),
        (
            "event\toriginal_label\trating\ncook cuts cake\tplausible\t[2, 5]\n",
            {},
            "events",
            [{"verb": "cuts", "agent": "cook", "patient": "cake", "gold": 3.5}],
        ),
        (READING, {}, "running text", [{"sentence": "He cut cake.", "target": "cake.", "gold": -1.5}]),
        (
            READING,
            {"columns": {"rating": "rt"}},
            "running text",
            [{"sentence": "He cut cake.", "target": "cake.", "gold": 300}],
        ),
        (
            "item,sentence,context_had,type,target,plausibility\n1,A b,A,control,b,plausible\n"
            "2,C d,C,reversal,d,implausible\n2,D c,D,reversal,c,plausible\n",
            {},
            "event pairs",
            [{"sentence": "D c", "rival_sentence": "C d"}],
        ),
    ],
)
def test_event_table_converts_to_items(tmp_path, content, options, kind, items):
    dataset = load_dataset(write_text(tmp_path, content), **options)
    assert (dataset.kind, dataset.items.to_dict("records")) == (kind, items)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,label\nA b,1\nC d,2\n", "line 3: the label '2' is not binary"),
        ("sentence,plausibility\nA b,plausible\nC d,odd\n", "line 3: the label 'odd' is not binary"),
        ("sentence,label\nA b,1\nC d,1\n", "all rows have the same label"),
        ("sentence,pair,label\nA b,1,1\nC d,1,0\nE f,2,1\n", "line 4: a pair needs two rows"),
        ("sentence,item,label\nA b,1,1\nC d,1,0\nE f,2,1\nG h,2,0\nI j,,1\nK l,,0\n", "line 6: a pair needs two rows"),
        ("sentence\nA b\n", "no column of ratings for the task events"),
        ("event\toriginal_label\trating\ncook cuts\tplausible\t[2]\n", "line 2: expected an event of three words"),
    ],
)
def test_event_table_rejects_invalid_judgements(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_dataset(write_text(tmp_path, content))


def test_running_text_covers_only_arguments(toy):
    sentences = ["The cop arrested the crook.", "The cook cut the bread."]
    rows = [(word, sentence, index) for sentence in sentences for index, word in enumerate(sentence.split())]
    words = pandas.DataFrame(rows, columns=["word", "sentence", "context_length"]).assign(N400=range(10))
    default, baseline = toy.evaluate(words)
    assert (default.items, default.coverage, baseline.coverage) == (4, 0.4, 0.4)
