import pandas
import pytest

from distmem import InputError, QueryError
from tests.table_files import FIT_ROWS, write_text

AMBIGUOUS_ITEMS = pandas.DataFrame({"Head": ["cut"], "Filler": "cake", "location": "top", "w1": "cop", "w2": "saw"})


def test_score_states_task_and_columns(toy):
    scored = toy.score(AMBIGUOUS_ITEMS, role="patient", given="none")
    assert scored["fit"][0] == pytest.approx(toy.fit("cake", "patient", "cut")[0].score)
    assert scored.attrs["notes"][0] == "The table: task fit, with verb=Head, noun=Filler; every role is patient."


def test_score_rejects_table_of_two_tasks(toy, tmp_path):
    with pytest.raises(InputError, match='`task="fit"` or `task="similarity"`'):
        toy.score(AMBIGUOUS_ITEMS)
    with pytest.raises(InputError, match='`task="similarity"` or `task="fit"`'):
        toy.score(write_text(tmp_path, FIT_ROWS))


def test_score_rejects_tensor_for_similarity(toy):
    with pytest.raises(QueryError, match="`tensor` applies to thematic fit"):
        toy.score(AMBIGUOUS_ITEMS, task="similarity", tensor="type")


def test_score_is_equal_with_and_without_header(toy, tmp_path):
    expected = toy.score(write_text(tmp_path, "verb,noun,rating\n" + FIT_ROWS), role="patient")
    scored = toy.score(write_text(tmp_path, FIT_ROWS), role="patient")
    assert scored.rename(columns={3: "rating"}).to_csv() == expected.to_csv()


def test_score_rejects_given_arguments_for_frequency(toy, command, tmp_path):
    items = write_text(tmp_path, "verb,noun,role,agent\ncut,cake,patient,cook\n")
    exit_code, _, errors = command("score", toy.path, items, "--method", "frequency", "--given", "agent")
    assert exit_code == 1
    assert "takes no given arguments, and the items have some. Add --given none." in errors
    exit_code, _, _ = command("score", toy.path, items, "--method", "frequency", "--given", "none")
    assert exit_code == 0


def test_eval_rejects_space_for_frequency(toy, command, tmp_path):
    items = write_text(tmp_path, FIT_ROWS)
    exit_code, _, errors = command("eval", toy.path, items, "--method", "frequency", "--space", "ppmi(window)")
    assert exit_code == 1
    assert "uses no space. Drop --space, or add another method with --method." in errors


def test_evaluate_rejects_method_with_space_for_properties(toy):
    norms = pandas.DataFrame({"concept": ["cop", "crook", "cake"], "feature": "is_big"})
    with pytest.raises(QueryError, match="cannot take the method 'classic'"):
        toy.evaluate(norms, "classic", "ppmi(window)")
