"""`distmem score`: the output has the input's rows, with scores, statuses and evidence."""

import csv
import io

import pandas
import pytest

from distmem import InputError

CLEAN_CSV = "item,verb,noun,role,rating\n1,arrest,cop,agent,6.5\n2,arrest,crook,agent,1.5\n3,see,café,patient,-4\n"
FILE_VARIANTS = {
    "byte-order mark": CLEAN_CSV.encode("utf-8-sig"),
    "semicolons": CLEAN_CSV.replace(",", ";").replace(".", ",").encode(),
    "tabs in UTF-16": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN_CSV.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN_CSV.replace("\n", "\r").encode(),
    "spaces": CLEAN_CSV.replace(",", "   ").encode(),
    "padding": CLEAN_CSV.replace(",", " , ").encode(),
    "title": f"Verb noun role ratings, study 2\n,,,,\n{CLEAN_CSV}".encode(),
    "separator line": f"sep=;\n{CLEAN_CSV.replace(',', ';')}".encode(),
    "empty rows": CLEAN_CSV.replace("\n", "\n\n,,,,\n").encode(),
    "capitals": CLEAN_CSV.upper().encode(),
    "inflections": CLEAN_CSV.replace("cop", "Cops").replace("crook", "crooks").replace("arrest", "arrested").encode(),
    "suffixes and labels": CLEAN_CSV.replace("cop", "cop-n").replace("agent", "ARG0").encode(),
    "decomposed accent, no last newline": CLEAN_CSV.replace("é", "e\u0301").strip().encode(),
    "other names": CLEAN_CSV.replace("verb,noun,role", "Predicate,Filler,Thematic role").encode(),
}


@pytest.fixture
def score_file(toy, command, tmp_path):
    """A function that scores a file's content, and returns the output rows or else the error message."""

    def run_command(content, *options):
        path = tmp_path / "items.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        exit_code, output, errors = command("score", toy.path, path, *options)
        return list(csv.DictReader(io.StringIO(output))) if exit_code == 0 else errors

    return run_command


@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_score_reads_file_variant_like_clean_file(score_file, variant):
    def get_answers(rows):
        return [(row["fit"], row["status"], row["noun_word"]) for row in rows]

    assert get_answers(score_file(FILE_VARIANTS[variant])) == get_answers(score_file(CLEAN_CSV))


@pytest.mark.parametrize("method", ["density", "prototype", "pmi"])
def test_score_agrees_with_fit(toy, score_file, method):
    rows = score_file(
        "verb,noun,role,agent\ncut,bread,patient,cook\ncut,cook,agent,thief\ncut,saw,AM-MNR,\n", "--method", method
    )
    expected = [
        toy.fit("bread", "patient", "cut", method=method, given={"agent": "cook"}),
        toy.fit("cook", "agent", "cut", method=method),
        toy.fit("saw", "instrument", "cut", method=method),
    ]
    assert [float(row["fit"]) for row in rows] == pytest.approx([result[0].score for result in expected], abs=1e-5)


def test_score_reports_status_and_evidence(score_file):
    items = "verb,noun,role\narrest,Cops,agent\narrest,null,agent\nfly,cop,agent\narrest,knife,instrument\ncut,cop,\n"
    columns = "status verb_word noun_word verb_frequency noun_frequency slot_count tuple_count".split()
    rows = score_file(items, "--method", "prototype")
    assert [[row[name] for name in columns] for row in rows] == [
        ["scored", "arrest-v", "cop-n", "5", "4", "5", "3"],
        ["unknown noun", "arrest-v", "", "5", "", "5", ""],
        ["unknown verb", "", "cop-n", "", "4", "", ""],
        ["empty slot", "arrest-v", "knife-n", "5", "2", "0", "0"],
        ["no role", "", "", "", "", "", ""],
    ]
    assert [bool(row["fit"]) for row in rows] == [True, False, False, False, False]
    assert rows[1]["noun"] == "null"


def test_score_preserves_input_cells(score_file):
    (row,) = score_file('id,verb,noun,role,fit,note,=x\n007,cut,bread,patient,"-1,5","a ""b""\nc",=1+1\n')
    assert list(row.values())[:7] == ["007", "cut", "bread", "patient", "-1,5", 'a "b"\nc', "=1+1"]
    assert list(row)[6:8] == ["=x", "fit_2"]


def test_score_preserves_dataframe_index_and_columns(toy):
    items = pandas.DataFrame({"Verb": "cut", "Noun": ["cake", None, "bread"], "time": [1, 2, 3]}, index=[9, 9, 1])
    scored = toy.score(items, role="patient")
    pandas.testing.assert_frame_equal(scored.iloc[:, :3], items)
    assert scored["status"].tolist() == ["scored", "unknown noun", "scored"]
    assert "time_word" not in scored  # reaction times are not a role
    assert len(toy.score(items[:0], role="patient")) == 0
    with pytest.raises(InputError, match="DataFrame or the path"):
        toy.score([("cut", "cake")])


def test_score_reads_other_column_layouts(toy, score_file):
    expected = pytest.approx(toy.fit("cake", "patient", "cut", given={"agent": "cook"})[0].score, abs=1e-5)
    options = ["--column", "verb=a", "--column", "noun=b", "--column", "agent=c", "--role", "A1"]
    assert float(score_file("a,b,c\ncut,cake,cook\n", *options)[0]["fit"]) == expected
    assert float(score_file("Subject,Verb,Object\ncook,cut,cake\n", "--role", "patient")[0]["fit"]) == expected
    assert score_file("adjective,noun\nfresh,bread\n")[0]["noun_word"] == "fresh-j"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("a,b\n1,2\n", "--column word1=NAME --column word2=NAME"),
        ("verb,noun\ncut,cake\n", "--role patient"),
        ("verb,role\ncut,agent\n", "no column of nouns"),
        ("verb,noun,role\ncut,cake,patient\n\ncut,cake,pateint\n", "line 4: There is no role or link 'pateint'"),
        ("verb,noun,role,x\ncut,cake,patient,6,5\n", "line 2: the row has 5 cells"),
        ('verb,noun,role\ncut,"cake,patient\ncut,bread,patient\n', 'line 2: a cell starts with "'),
        ("verb,noun,Noun,role\ncut,a,b,agent\n", "could each be the noun"),
        (b"PK\3\4\0\0\0", "binary data"),
    ],
)
def test_score_rejects_invalid_file(score_file, content, message):
    assert message in score_file(content)


def test_score_never_overwrites_input(score_file, tmp_path):
    assert "is also the input" in score_file(CLEAN_CSV, "-o", tmp_path / "items.csv")
    assert score_file(CLEAN_CSV, "-o", tmp_path / "out.csv") == []
    assert pandas.read_csv(tmp_path / "out.csv")["rating"].tolist() == [6.5, 1.5, -4]
