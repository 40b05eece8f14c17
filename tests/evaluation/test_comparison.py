import json

import pandas
import pytest
from scipy.stats import spearmanr

from distmem import DistmemError, InputError, QueryError, Space
from distmem.query.nodes import Call, Name
from tests.table_files import FIT_RATINGS, PAIR_RATINGS, write_text


@pytest.fixture
def ratings(tmp_path):
    return write_text(tmp_path, FIT_RATINGS, "ratings.csv")


@pytest.fixture
def pairs(tmp_path):
    return write_text(tmp_path, PAIR_RATINGS, "pairs.csv")


def test_eval_matches_scipy_on_scores(toy, ratings, command, tmp_path):
    items_path = tmp_path / "items.csv"
    exit_code, output, _ = command("eval", toy.path, ratings, "--format", "json", "--save-items", items_path)
    assert exit_code == 0
    default, baseline = json.loads(output)
    scored = toy.score(pandas.read_csv(ratings)).dropna(subset="fit")
    assert (default["model"], baseline["model"]) == ("default", "frequency")
    assert (default["items"], default["coverage"]) == (7, 7 / 8)
    assert default["value"] == pytest.approx(spearmanr(scored["fit"], scored["score"]).statistic)
    assert baseline["value"] == pytest.approx(spearmanr(scored["noun_frequency"], scored["score"]).statistic)
    assert default["low"] <= default["value"] <= default["high"]
    assert default["p"] is None
    assert 0 < baseline["p"] < 1
    assert pandas.read_csv(items_path)["default"].dropna().tolist() == pytest.approx(scored["fit"].tolist())


def test_evaluate_compares_on_items_that_all_models_cover(toy, ratings):
    small_space = Space.from_matrix([[1, 0], [1, 2], [0, 1]], ["cop", "crook", "thief"])
    unrelated_space = Space.from_matrix([[1]], ["zebra"]).with_name("unrelated")
    result = toy.evaluate(ratings, spaces=["default", small_space, unrelated_space])
    assert [(row.items, row.coverage) for row in result] == [(5, 7 / 8), (5, 5 / 8), (0, 0), (5, 7 / 8)]
    assert result[0].value == pytest.approx(toy.evaluate(pandas.read_csv(ratings)[:5])[0].value)
    assert result[2].value is None


def test_evaluate_runs_each_method_in_each_space(toy, ratings):
    models = toy.evaluate(ratings, ["prototype", "apsyn"], ["default", "ppmi(window)"])["model"]
    assert models == ["prototype", "apsyn", "prototype in ppmi(window)", "apsyn in ppmi(window)", "frequency"]


def test_evaluate_treats_syntax_trees_as_their_text(toy, pairs):
    spaces = [Name("default"), Call("ppmi", (Name("window"),)), "ppmi(window)"]
    assert toy.evaluate(pairs, spaces=spaces) == toy.evaluate(pairs, spaces=["default", "ppmi(window)"])


def test_evaluate_gives_unnamed_spaces_and_sets_their_own_rows(toy, pairs):
    frame = pandas.read_csv(pairs)
    words = ["cop", "officer", "cake", "bread"]
    correlated_space = Space.from_matrix([[1, 0], [1, 0], [0, 1], [1, 2]], words)
    anticorrelated_space = Space.from_matrix([[1, 0], [0, 1], [1, 0], [1, 2]], words)
    result = toy.evaluate([frame, frame], spaces=[correlated_space, anticorrelated_space])
    assert len({(row.dataset, row.model) for row in result}) == 6
    assert result["value"][:2] == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "prototype"}, "pairs.csv has no method 'prototype'"),
        ({"methods": "frequency", "spaces": "ppmi(window)"}, "uses no space"),
        ({"data": "."}, "only files were given"),
    ],
)
def test_evaluate_rejects_option_without_effect(toy, ratings, pairs, options, message):
    with pytest.raises(DistmemError, match=message):
        toy.evaluate([ratings, pairs], **options)


def test_evaluate_notes_method_that_a_task_lacks(toy, ratings, pairs):
    notes = toy.evaluate([ratings, pairs], ["default", "prototype"]).notes
    assert any(note.startswith("pairs.csv was not run by prototype") for note in notes)


def test_evaluate_rejects_unknown_method(toy, ratings):
    with pytest.raises(QueryError, match="no method for these sets 'magic'"):
        toy.evaluate(ratings, "magic")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("verb,noun,role,rating\n", "covers 0 of 0"),
        ("verb,noun,role,rating\n" + "fly,bird,A0,7\n" * 5, "covers 0 of 5"),
        ("category,word\n", "covers 0 of 0"),
        ("verb,inch,non_inch\n", "covers 0 of 0"),
        ("word1,word2,label\n", "covers 0 of 0"),
        ("category,word\na,elf\nb,orc\nb,imp\n", "covers 0 of 3"),
        ("elf orc\nimp ent\nhob gob\n", "covers 0 of 6"),
    ],
)
def test_evaluate_rejects_set_without_coverage(toy, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        toy.evaluate(write_text(tmp_path, content))


@pytest.mark.parametrize(("item_count", "expected"), [(1, 1), (2, 0.5)])
def test_evaluate_measures_accuracy_on_fewer_than_three_items(toy, tmp_path, item_count, expected):
    space = Space.from_matrix([[9, 1], [9, 2], [0, 1]], ["cop", "officer", "cake"])
    questions = ["cop | officer | cake\n", "officer | cake | cop\n"]
    row, baseline = toy.evaluate(write_text(tmp_path, "".join(questions[:item_count])), spaces=space)
    assert (row.metric, row.value, row.items) == ("accuracy", expected, item_count)
    assert (row.low, row.high, baseline.p) == (None, None, None)


def test_evaluate_rejects_correlation_of_two_items(toy, tmp_path):
    with pytest.raises(InputError, match="covers 2 of 2 items, too few"):
        toy.evaluate(write_text(tmp_path, "w1,w2,rating\ncop,officer,9\ncop,cake,1\n"))
