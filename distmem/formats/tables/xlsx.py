"""Read and write Excel workbooks with openpyxl, which can tell a formula without a result from an empty cell."""

import datetime
import math
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
from openpyxl.worksheet.worksheet import Worksheet

from distmem.errors import InputError, StorageError

MAX_CELLS = 20_000_000
MAX_ROWS = 1_048_576
MAX_TEXT_LENGTH = 32_767

# The values of openpyxl's `Cell.data_type`.
_FORMULA_TYPE = "f"
_NUMBER_TYPE = "n"
_STRING_TYPE = "s"


class _UncomputedFormula(str):
    """The coordinate of a formula that a program wrote and no spreadsheet has calculated."""


def read_sheets(path: Path) -> dict[str, list[list[object]]]:
    """Read every worksheet that has a value.

    Args:
        path: An XLSX file.

    Returns:
        The rows by worksheet name, with None for an empty cell. A cell that is merged across rows is in each of them.
        A formula gives its stored result, or a placeholder that `check_formula_results` rejects.

    Raises:
        InputError: The file is not a readable workbook, or a worksheet spans more than `MAX_CELLS` cells.
    """

    @cache
    def load_results() -> openpyxl.Workbook:
        """Load the workbook again for its formulas' results: openpyxl reads either those or the formulas."""
        return _load_workbook(path, data_only=True)

    sheets = {}
    for sheet in _load_workbook(path, data_only=False).worksheets:
        if sheet.max_row * sheet.max_column > MAX_CELLS:
            raise InputError(f"{path}: sheet {sheet.title!r} spans more than {MAX_CELLS:,} cells. Save it as CSV.")
        rows = [
            [
                _get_result(load_results()[sheet.title][cell.coordinate])
                if cell.data_type == _FORMULA_TYPE
                else cell.value
                for cell in row
            ]
            for row in sheet.iter_rows()
        ]
        _fill_merged_cells(sheet, rows)
        if any(value is not None for value in chain.from_iterable(rows)):
            sheets[sheet.title] = rows
    return sheets


def check_formula_results(rows: Iterable[Iterable[object]], source: str) -> None:
    """Check that every formula has a stored result.

    Args:
        rows: Rows from `read_sheets`.
        source: The worksheet's name in the message.

    Raises:
        InputError: A formula has no result.
    """
    for value in chain.from_iterable(rows):
        if isinstance(value, _UncomputedFormula):
            raise InputError(
                f"{source}: the formula in {value} has no stored result. Open and save it in a spreadsheet."
            )


def write_sheet(rows: Sequence[Iterable[object]], file: IO[bytes], path: Path) -> None:
    """Write a workbook of one worksheet. Every string is typed as text, so none is a formula.

    Args:
        rows: The header and the rows, with None for an empty cell.
        file: The open destination.
        path: The destination's name in messages.

    Raises:
        StorageError: There are too many rows, or a cell has text that XLSX cannot hold.
    """
    if len(rows) > MAX_ROWS:
        raise StorageError(f"Cannot write {path}: XLSX holds {MAX_ROWS:,} rows; got {len(rows):,}. Use .csv.")
    converted_rows = [list(map(_convert_value, row)) for row in rows]
    for row_number, row in enumerate(converted_rows, 1):
        texts = (value for value in row if isinstance(value, str))
        if any(len(text) > MAX_TEXT_LENGTH or ILLEGAL_CHARACTERS_RE.search(text) for text in texts):
            raise StorageError(
                f"Cannot write {path}: row {row_number} has a control character or a cell of more than "
                f"{MAX_TEXT_LENGTH:,} characters, which XLSX cannot hold. Use .csv."
            )
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in converted_rows:
        sheet.append([_create_text_cell(sheet, value) if isinstance(value, str) else value for value in row])
    workbook.save(file)


def _load_workbook(path: Path, data_only: bool) -> openpyxl.Workbook:
    """Load a workbook with its formulas or, if `data_only`, with their stored results."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            return openpyxl.load_workbook(path, data_only=data_only)
    except MemoryError:
        raise
    except Exception as error:  # a damaged archive fails in zipfile, the XML parser or openpyxl, with no common type
        reason = getattr(error, "strerror", None) or f"it is not a valid XLSX workbook ({error})"
        raise InputError(f"Cannot read {path}: {reason}.") from error


def _get_result(cell: Cell) -> object:
    """Return a formula's stored result, or a placeholder if it has none."""
    if cell.value is None and cell.data_type == _NUMBER_TYPE:
        return _UncomputedFormula(cell.coordinate)
    return cell.value


def _fill_merged_cells(sheet: Worksheet, rows: list[list[object]]) -> None:
    """Copy the value of each merged range down its first column in `rows`."""
    for cell_range in sheet.merged_cells.ranges:
        column_index = cell_range.min_col - 1
        value = rows[cell_range.min_row - 1][column_index]
        for row in rows[cell_range.min_row : cell_range.max_row]:
            row[column_index] = value


def _convert_value(value: object) -> object:
    """Return `value` if XLSX has its type, and otherwise its text."""
    is_number = isinstance(value, int | float) and math.isfinite(value)
    is_time = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    if value is None or is_number or (is_time and getattr(value, "tzinfo", None) is None):
        return value
    return str(value) or None


def _create_text_cell(sheet: Worksheet, text: str) -> Cell:
    """Return a cell that holds `text` as a string, even if it starts like a formula."""
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = _STRING_TYPE
    return cell
