"""Test `classify`."""

import pandas
import pytest

import distmem
from distmem import InputError, QueryError
from tests.tasks.analogy.conftest import KIND_PAIRS, PART_PAIRS

LABELLED = [(*pair, "part") for pair in PART_PAIRS[:4]] + [(*pair, "kind") for pair in KIND_PAIRS[:4]]


@pytest.mark.parametrize("method", ["network", "centroid"])
def test_classify_labels_held_out_pairs(relation_memory, method):
    result = relation_memory.classify(
        [PART_PAIRS[4], KIND_PAIRS[4], ("key", "unicorn"), ("pocket", "walker")], LABELLED, method=method
    )
    assert result["label"][:3] == ["part", "kind", None]
    assert all(0.5 < confidence <= 1 for confidence in result["confidence"][:2])
    assert result[3].label in ("part", "kind")  # they never occur together
    assert any(note.startswith("Links that mark part: of-1") for note in result.notes)


@pytest.mark.parametrize(
    "format_rows",
    [
        lambda rows: "\n".join(map("\t".join, rows)),
        lambda rows: (
            "My pairs\r\n\r\nRelation;Word 1;Word 2\r\n" + "\r\n\r\n".join(f"{c};{a.title()};{b}" for a, b, c in rows)
        ),
        lambda rows: "w1,w2,label\n" + "\n".join(f"{a}, {b}, {c.upper() if a == 'door' else c}" for a, b, c in rows),
    ],
)
def test_classify_reads_common_file_layouts(relation_memory, tmp_path, format_rows):
    path = tmp_path / "train.txt"
    path.write_text(format_rows(LABELLED), encoding="utf-16")
    expected = relation_memory.classify("key : piano", pandas.DataFrame(LABELLED), method="centroid")
    assert relation_memory.query(f'classify key : piano using "{path}" by centroid') == expected


def test_classify_passes_on_table_options(varied, tmp_path):
    path = tmp_path / "pairs.csv"
    rows = [f"n{index},n{index + 1},a,x\nn{index},v{index},b,y\n" for index in range(3)]
    path.write_text("word1,word2,first,second\n" + "".join(rows))
    for column, labels in {"first": "ab", "second": "xy"}.items():
        assert varied.classify("n0 : n1", path, method="centroid", columns={"label": column})[0].label in labels
    with pytest.raises(distmem.DistmemError, match="sheet"):
        varied.classify("n0 : n1", path, method="centroid", columns={"label": "first"}, sheet="pairs")


@pytest.mark.parametrize(
    ("labelled", "error", "message"),
    [
        (LABELLED[:4], QueryError, "all of one class, 'part'"),
        (LABELLED[3:5], QueryError, "Too few labelled pairs.*kind has 1"),
        ([("elf", "orc", "a"), ("orc", "elf", "b")], QueryError, "knows none of the labelled pairs"),
        ([("dog", "", "a")], InputError, "Row 0: a labelled pair needs"),
        (PART_PAIRS, InputError, "word1, word2, label"),
        ("nowhere.tsv", InputError, "Cannot read nowhere.tsv"),
    ],
)
def test_classify_rejects_unusable_training_data(relation_memory, labelled, error, message):
    with pytest.raises(error, match=message):
        relation_memory.classify(("key", "piano"), labelled)
