import datetime

import openpyxl
import pytest

from distmem import InputError
from tests.table_files import load_dataset, write_text, write_workbook


@pytest.fixture
def two_sheets(tmp_path):
    header = ["w1", "w2", "rating"]
    return write_workbook(tmp_path / "in.xlsx", a=[header, ["cop", "saw", 1.024]], b=[header, ["cop", "saw", "=1+1"]])


def test_score_keeps_cell_types_and_fills_merged_cells(toy, command, tmp_path):
    date = datetime.datetime(2020, 5, 1)
    rows = [["Study 1"], ["verb", "noun", "id", "day", "rt"], ["cut", "cake", "007", date, 612], [None, "bread"]]
    path = write_workbook(tmp_path / "in.xlsx", ["A1:E1", "A3:A4"], notes=[["Read me"]], items=rows)
    exit_code, _, _ = command("score", toy.path, path, "--role", "patient", "-o", tmp_path / "out.xlsx")
    assert exit_code == 0
    _, first_row, second_row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(values_only=True)
    assert first_row[:5] == ("cut", "cake", "007", date, 612)
    assert second_row[5] == pytest.approx(toy.fit("bread", "patient", "cut")[0].score)


def test_score_converts_only_canonical_numbers_from_text(toy, command, tmp_path):
    items = write_text(tmp_path, "w1,w2,id,rt,x\ncop,saw,007,6.5,=1+1\n")
    command("score", toy.path, items, "-o", tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][2:5]
    assert [(cell.value, cell.data_type) for cell in cells] == [("007", "s"), (6.5, "n"), ("=1+1", "s")]


def test_read_selects_sheet_ignoring_case(two_sheets):
    assert load_dataset(two_sheets, sheet="A").items["gold"].tolist() == [1.024]


@pytest.mark.parametrize(
    ("sheet", "message"), [(None, "'a', 'b' could each"), ("b", "formula in C2"), ("c", "no sheet 'c'")]
)
def test_read_rejects_ambiguous_sheet_or_uncomputed_formula(two_sheets, sheet, message):
    with pytest.raises(InputError, match=message):
        load_dataset(two_sheets, sheet=sheet)


def test_read_rejects_text_file_named_xlsx(tmp_path):
    with pytest.raises(InputError, match="not a valid XLSX"):
        load_dataset(write_text(tmp_path, "w1,w2", "text.xlsx"))
