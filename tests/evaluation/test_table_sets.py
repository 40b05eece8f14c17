import pytest

from distmem import InputError
from tests.table_files import FIT_ROWS, load_dataset, write_text


def test_ratings_skip_total_row(tmp_path):
    assert len(load_dataset(write_text(tmp_path, FIT_ROWS + "Total,,16\n")).items) == 4


def test_categories_unify_labels(tmp_path):
    dataset = load_dataset(write_text(tmp_path, "word,category\ncop,Job\ncook,job.\n"))
    assert set(dataset.items["gold"]) == {"Job"}


def test_analogy_pairs_make_question_with_each_other_pair(tmp_path):
    dataset = load_dataset(write_text(tmp_path, "ant\tinsect/bug/\nox\tanimal"))
    assert dataset.kind == "analogy"
    assert dataset.items.to_numpy().tolist() == [
        ["ant", "insect", "ox", "animal"],
        ["ox", "animal", "ant", "insect/bug/"],
    ]


def test_battig_keeps_ten_unambiguous_single_words(tmp_path):
    fruit_rows = [f"0,fruit,{word}\n" for word in ["star fruit", "orange", "fig", "fig", *"abcdefghijkl"]]
    content = "".join([",category,word\n", *fruit_rows, "0,colour,orange\n"])
    assert load_dataset(write_text(tmp_path, content, "battig.csv")).items["word"].tolist() == ["fig", *"abcdefghi"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("verb,noun,role\ncut,cake,A1\n", "no column of ratings"),
        ("verb,noun,role,rating\ncut,cake,A1,high\n", "line 2: the rating 'high'"),
        ("verb,noun,role,rating\ncut,cake,B1,3\n", "line 2: There is no role"),
        ("a | b | c\nd | e | f\ng | h\n", "line 3: expected word"),
    ],
)
def test_evaluate_rejects_invalid_table(toy, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        toy.evaluate(write_text(tmp_path, content))
