import pandas
import pytest

from distmem.formats.tables.writer import format_delimited
from tests.table_files import FIT_ROWS, write_text


def read_output(path):
    if path.suffix == ".xlsx":
        return pandas.read_excel(path, engine="openpyxl")
    return pandas.read_csv(path, sep="\t" if ".tsv" in path.suffixes else ",")


@pytest.mark.parametrize("name", ["out.tsv", "out.csv.gz", "out.tsv.xz", "out.csv.bz2", "out.xlsx"])
@pytest.mark.parametrize(("subcommand", "flag"), [("score", "-o"), ("eval", "--save-items")])
def test_write_table_follows_extension(toy, command, tmp_path, name, subcommand, flag):
    items = write_text(tmp_path, "verb,noun,rating,feature\n" + FIT_ROWS.replace("\n", ",+animate\n"))
    exit_code, _, _ = command(subcommand, toy.path, items, flag, tmp_path / name, "--role", "patient")
    assert exit_code == 0
    assert read_output(tmp_path / name)[["noun", "feature"]].iloc[0].tolist() == ["crook", "+animate"]


@pytest.mark.parametrize(("subcommand", "flag"), [("score", "-o"), ("eval", "--save-items")])
def test_write_table_rejects_unknown_extension(toy, command, tmp_path, subcommand, flag):
    items = write_text(tmp_path, FIT_ROWS)
    _, _, errors = command(subcommand, toy.path, items, flag, tmp_path / "out.json", "--role", "patient")
    assert "extension must be" in errors


def test_format_delimited_escapes_only_added_text():
    table = pandas.DataFrame({"=a": ["+b"], "=c": ["=d"]})
    assert format_delimited(table, [0]) == "=a,'=c\n+b,'=d\n"
