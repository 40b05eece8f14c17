import pytest

from distmem import InputError
from tests.table_files import load_dataset, write_text

SENTENCE = '"The <e1>smoke</e1> of a <e2>camp fire</e2>."\n'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            f'001 {SENTENCE}WordNet(e1) = "x", Cause-Effect(e2,e1) = "true", Query = "*"\n'
            "Comment: <e1>a</e1> <e2>b</e2>\n",
            ["camp fire", "smoke", "true"],
        ),
        (f"1\t{SENTENCE}Cause-Effect(e2,e1)\nComment:\n\n", ["smoke", "camp fire", "Cause-Effect(e2,e1)"]),
    ],
    ids=["2007", "2010"],
)
def test_read_extracts_semeval_pairs(tmp_path, content, expected):
    dataset = load_dataset(write_text(tmp_path, content))
    assert dataset.kind == "relations"
    assert dataset.items.to_numpy().tolist() == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("hello\n", "no layout"),
        (": capitals\na b c\n", "line 2: expected four words"),
        ('{"stem": ["a", "b"], "choice": [["c", "d"]], "answer": 3}', "line 1: expected JSON"),
        ('1 "<e1>a</e1> <e2>b</e2>"\n', "line 1: the sentence has no line"),
    ],
)
def test_read_rejects_malformed_file(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write_text(tmp_path, content))
