"""Test each kind of set, from a file in its published layout to its metric. The items are made up."""

import json

import pandas
import pytest

from distmem import Space
from tests.table_files import write_text

WORDS = ["cop", "officer", "crook", "thief", "bread", "cake"]
SPACE = Space.from_matrix([[9, 1, 0], [9, 2, 0], [1, 9, 0], [2, 9, 0], [0, 1, 9], [0, 2, 9]], WORDS)


def format_question(stem, answer_index, *choices):
    question = {"stem": stem.split(), "answer": answer_index, "choice": [pair.split() for pair in choices]}
    return json.dumps(question) + "\n"


@pytest.mark.parametrize(
    ("content", "metric", "value", "item_count"),
    [
        ("cop\tofficer\t9\ncop\tthief\t4\ncop\tcake\t5\ncop\telf\t1", "spearman", 0.5, 3),
        ("cop-n officer-n 9\ncop-n thief-n 4\ncop-n cake-n 1\n", "spearman", 1, 3),
        ("cop\tofficer\tN\t9\tSYNONYMS\ncop\tthief\tN\t4\ncop\tcake\tN\t1\tNONE\n", "spearman", 1, 3),
        (
            "word1\tword2\tPOS\tSimLex999\tSD\ncop\tofficer\tN\t1\t0\ncop\tthief\tN\t4\t0\ncop\tcake\tN\t9\t0\n",
            "spearman",
            -1,
            3,
        ),
        (
            "cop | officer | cake\ncake | bread | cop | thief\ncrook | cop | thief\ncop | elf | cake\n",
            "accuracy",
            2 / 3,
            3,
        ),
        (",category,word\n0,a,cop\n1,a,officer\n2,a,\n3,b,crook\n4,c,thief\n5,c,bread\n6,c,cake\n", "purity", 5 / 6, 6),
        (
            format_question("cop crook", 0, "officer thief", "thief officer") * 2
            + format_question("cop crook", 1, "officer thief", "cake cop"),
            "accuracy",
            2 / 3,
            3,
        ),
        (
            ",type,word1,word2,word3,target\n" + "0,1a,cop,crook,officer,thief\n" * 3 + "0,1a,cop,crook,officer,cake\n",
            "accuracy",
            0.75,
            4,
        ),
        (
            "Concept\tFeature\tProd_Freq\n"
            + "".join(f"{word}_(x)\tis_a_cakes\t3\n{word}_(x)\tchases_crooks_off\t5\n" for word in WORDS[:3]),
            "overlap",
            0.2 / 3,
            3,
        ),
    ],
)
def test_evaluate_matches_hand_computed_value(toy, tmp_path, content, metric, value, item_count):
    row, baseline = toy.evaluate(write_text(tmp_path, content, "set.txt"), spaces=SPACE)
    assert (row.metric, row.items) == (metric, item_count)
    assert row.value == pytest.approx(value)
    assert baseline.model == "frequency"


def test_fit_pairs_credit_tie_with_half(toy):
    patients = {"cong_patient": ["cake", "bread", "cop", "top"], "incong_patient": ["cop", "thief", "cake", "top"]}
    assert toy.evaluate(pandas.DataFrame({"agent": "cook", "verb": "cut", **patients}))[0].value == 2.5 / 4


def test_alternation_baseline_predicts_majority_class(toy, tmp_path):
    path = write_text(tmp_path, "verb,inch,non_inch\n" + "broke,1,0\n" * 4 + "cut,0,1\n" * 16 + "slept,0,x\n")
    (baseline,) = toy.evaluate(path, "frequency")
    assert (baseline.value, baseline.items) == (0.8, 20)


def test_relations_without_training_pairs_are_cross_validated(toy, tmp_path):
    rows = "cop\tarrest\tdoes\nofficer\tchase\tdoes\nbread\tcut\tsuffers\ncake\tsteal\tsuffers\n"
    assert toy.evaluate(write_text(tmp_path, rows * 3), "centroid")[0].value == 1
