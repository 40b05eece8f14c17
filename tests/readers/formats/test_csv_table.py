import csv
import io

import pytest

from distmem import InputError
from tests.readers.reading import list_passages


@pytest.mark.parametrize(
    ("separator", "encoding", "title"),
    [(",", "utf-8", ""), (";", "cp1252", "My text corpus\r\n\r\n"), ("\t", "utf-16", ""), (",", "utf-8-sig", "")],
)
@pytest.mark.parametrize(("header", "column"), [("Text", None), ("Review body", "review_body")])
def test_read_table_finds_text_column(tmp_path, separator, encoding, title, header, column):
    rows = [["stars", header, "ID"], [5, 'Fine, "hot"; café.\n\nAgain.', "r1"], [], [1, "", "r2"], [2, "Cold.", ""]]
    with (tmp_path / "a.csv").open("w", encoding=encoding, newline="") as file:
        file.write(title)
        csv.writer(file, delimiter=separator).writerows(rows)
    last_name = f"line {7 + title.count(chr(10))}"
    assert list_passages(tmp_path, column) == [("r1", 'Fine, "hot"; café.'), (None, "Again."), (last_name, "Cold.")]


def test_read_table_accepts_unquoted_single_column_and_long_cell(tmp_path):
    (tmp_path / "a.csv").write_text(f"text\nYes, we can.\n{'Go on. ' * 50_000}")
    first, *others = list_passages(tmp_path / "a.csv")
    assert (first[1], sum(text.count("Go") for _, text in others)) == ("Yes, we can.", 50_000)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("id,review\n1,Good.", "no column called text .*`column`"),
        ("id,text\n1,Good, very.", "line 2: the row has 3 cells"),
        ('id,text\n1,"Good.\n2,Bad.', "line 2: a cell starts with"),
    ],
)
def test_read_table_rejects_malformed_table(tmp_path, content, problem):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=problem):
        list_passages(tmp_path / "a.csv")


@pytest.mark.parametrize("template", ["{number}\t{text}\tAnn", "{text}\t{number}", "{number}\t{text}", "{text}"])
@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.txt"])
def test_read_table_keeps_literal_tsv_quotes(read_file, template, name):
    texts = ['"Owls hunt.', "Mice hide.", 'Cats wait."', '"Run," I said.', '"Go on.']
    rows = [template.format(number=number, text=text) for number, text in enumerate(["text", *texts])]
    content = read_file("\n".join(rows), name)
    assert (content.texts, len(content.documents)) == (texts, 5)


@pytest.mark.parametrize("step", [1, -1])
def test_read_table_unquotes_tsv_cells(read_file, step):
    file = io.StringIO()
    rows = [["id", "text"], ["a", 'Say "hi".\n\nThen\tgo.'], ["b", "Stop."]]
    csv.writer(file, delimiter="\t").writerows(row[::step] for row in rows)
    assert read_file(file.getvalue(), "a.tsv")[:2] == (['Say "hi".', "Then go.", "Stop."], ["a", "b"])


def test_read_table_rejects_rows_merged_by_quote(read_file):
    with pytest.raises(InputError, match='line 2: an unbalanced "'):
        read_file('id,text,by\n1,"Owls hunt.,Ann\n2,Mice hide.",Bob\n', "a.csv")


def test_table_is_detected_by_header(read_file):
    assert read_file("speaker\tsentence\nAnn\tOwls hunt.\n").texts == ["Owls hunt."]
