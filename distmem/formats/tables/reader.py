"""Read tables as users save them: XLSX, or text with any common separator, with title rows and empty rows."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas

from distmem.errors import InputError, format_truncated_list
from distmem.formats.tables.frames import LINE_INDEX_SUFFIX, describe_row
from distmem.readers.delimited import (
    MAX_TITLE_ROWS,
    SEPARATORS,
    check_width,
    find_table_start,
    iter_numbered_rows,
    normalize_header,
    split_row,
)
from distmem.readers.lines import read_lines

TableSource: TypeAlias = pandas.DataFrame | str | os.PathLike[str]
HeaderPredicate = Callable[[list[str]], bool]

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_UNSUPPORTED_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")
_SEPARATORS_BY_PRIORITY = "\t;|,"
_PROSE_SEPARATORS = (",", " ")  # these also split a title into cells
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_SAMPLE_ROW_COUNT = 200
_MAX_FULL_WIDTH_TITLE_ROWS = 2
_MAX_LISTED_SHEETS = 12
_MAX_LISTED_TITLES = 2
_MAX_QUOTED_LENGTH = 200


@dataclass(frozen=True, eq=False)
class Table:
    """A user's table.

    Attributes:
        frame: The rows. For a file, the index has each row's line number, and without a header the columns are
            numbered from 1.
        source: The table's name in messages.
        has_header: Whether the columns have names.
        separator: The cell separator, or None for XLSX and DataFrames, whose cells have types.
        notes: What was skipped in reading.
    """

    frame: pandas.DataFrame
    source: str
    has_header: bool
    separator: str | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def labels(self) -> list[Hashable]:
        """The column names as the user wrote them."""
        return list(self.frame.columns)

    @cached_property
    def headings(self) -> list[str]:
        """The column names in lower case, without spaces and punctuation."""
        return list(map(normalize_header, self.labels))


def is_workbook(path: Path) -> bool:
    """Test whether a file is an Excel workbook.

    Args:
        path: The file.

    Returns:
        True if its extension is .xlsx or .xlsm.
    """
    return path.suffix.lower() in _WORKBOOK_SUFFIXES


def check_input_format(path: Path) -> None:
    """Reject the spreadsheet formats that cannot be read.

    Args:
        path: The file.

    Raises:
        InputError: Its extension is that of such a format.
    """
    if path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"Cannot read {path}: {path.suffix} is not supported. Save it as XLSX, CSV or TSV.")


def read_table(
    source: TableSource, is_header: HeaderPredicate, sheet: str | None = None, sentence_headings: Collection[str] = ()
) -> Table:
    """Read a DataFrame or a file.

    Args:
        source: A DataFrame, or the path of an XLSX or text file.
        is_header: Whether a row names the columns. If no row does, the table has no header.
        sheet: The name of a worksheet. By default it is the only one with values, or the only one with a header.
        sentence_headings: Normalized names of a column of sentences. A row is also the header if it has one of them
            above cells of several words.

    Returns:
        The table, without title rows and empty rows. A DataFrame is neither copied nor changed.

    Raises:
        InputError: The file is unreadable or empty, or the worksheet is missing or ambiguous.
    """
    if not isinstance(source, pandas.DataFrame | str | os.PathLike):
        raise InputError(f"The items must be a pandas DataFrame or the path of a table, not {type(source).__name__}.")
    if sheet is not None and (isinstance(source, pandas.DataFrame) or not is_workbook(Path(source))):
        raise InputError(f"`sheet` applies to XLSX files only; got {sheet!r}. Drop it.")
    if isinstance(source, pandas.DataFrame):
        has_header = not all(map(pandas.api.types.is_integer, source.columns))
        return Table(source, "The table", has_header)
    path = Path(source).expanduser()
    check_input_format(path)
    if is_workbook(path):
        return _read_workbook(path, is_header, sheet, sentence_headings)
    return _read_text(path, is_header, sentence_headings)


def promote_header(frame: pandas.DataFrame) -> pandas.DataFrame:
    """Make the first row of a frame its column names.

    Args:
        frame: The rows of a file.

    Returns:
        The other rows.

    Raises:
        InputError: A later row repeats the header.
    """
    header = frame.iloc[0].tolist()
    labels = pandas.Index(["" if name is None else name for name in header], object)
    body = frame.iloc[1:].set_axis(labels, axis=1)
    for index in np.flatnonzero(body.iloc[:, 0] == header[0]).tolist():
        if body.iloc[index].tolist() == header:
            raise InputError(f"{describe_row(body, index)}: this row repeats the header. Delete it.")
    return body


def _read_text(path: Path, is_header: HeaderPredicate, sentence_headings: Collection[str]) -> Table:
    """Read a delimited text file."""
    lines = [f"{line.text}\n" for line in read_lines(path)]
    header_location = _find_header_line(lines, is_header, sentence_headings)
    if header_location is None:
        separator = _detect_separator(lines)
        start = _count_title_rows([split_row(line, separator) for line in lines[:_SAMPLE_ROW_COUNT]], separator)
    else:
        start, separator = header_location
    rows = dict(iter_numbered_rows(lines[start:], separator, path, start))
    titles = [title for line in lines[:start] if (title := line.strip(f"{SEPARATORS}\n"))]
    return _create_table(rows, titles, str(path), header_location is not None, separator)


def _read_workbook(
    path: Path, is_header: HeaderPredicate, sheet: str | None, sentence_headings: Collection[str]
) -> Table:
    """Read one worksheet of an XLSX file."""
    from distmem.formats.tables.xlsx import check_formula_results, read_sheets  # defers openpyxl

    sheets = read_sheets(path)
    if not sheets:
        raise InputError(f"{path}: it is empty.")
    samples = {name: list(map(_format_row, rows[:_SAMPLE_ROW_COUNT])) for name, rows in sheets.items()}
    header_indices = {name: _find_header_row(sample, is_header, sentence_headings) for name, sample in samples.items()}
    name = _choose_sheet(path, header_indices, sheet)
    source = f"{path}, sheet {name}" if len(sheets) > 1 else str(path)
    header_index = header_indices[name]
    start = _count_title_rows(samples[name], None) if header_index is None else header_index
    rows = dict(enumerate(sheets[name][start:], start + 1))
    check_formula_results(rows.values(), source)
    titles = [title for row in samples[name][:start] if (title := " ".join(row).strip())]
    return _create_table(rows, titles, source, header_index is not None, None)


def _choose_sheet(path: Path, header_indices: Mapping[str, int | None], sheet: str | None) -> str:
    """Return the name of the worksheet that `sheet` names, or else of the only one with a header or with values."""
    names = list(header_indices)
    if sheet is None:
        candidates = [name for name in names if header_indices[name] is not None] or names
    else:
        candidates = [name for name in names if name.casefold() == str(sheet).casefold()]
    if not candidates:
        choices = format_truncated_list(names, _MAX_LISTED_SHEETS)
        raise InputError(f"{path} has no sheet {sheet!r} with values. Choose from: {choices}.")
    if len(candidates) > 1:
        choices = format_truncated_list(list(map(repr, candidates)), _MAX_LISTED_SHEETS)
        raise InputError(
            f"{path}: the sheets {choices} could each hold the items. "
            'Choose one with `sheet="NAME"`, or save it as a file of its own.'
        )
    return candidates[0]


def _create_table(
    rows: Mapping[int, list[Any]], titles: list[str], source: str, has_header: bool, separator: str | None
) -> Table:
    """Create a table from rows by line number, skipping empty rows and padding short ones."""
    is_text = separator is not None
    filled_rows = {number: row for number, row in rows.items() if "".join(row if is_text else _format_row(row)).strip()}
    if not filled_rows:
        raise InputError(f"{source}: it is empty.")

    notes = []
    if titles:
        title_text = format_truncated_list(titles, _MAX_LISTED_TITLES)[:_MAX_QUOTED_LENGTH]
        notes.append(f"{source}: skipped what stands above the table: {title_text}")
    last_number = max(filled_rows)
    if empty_row_count := sum(number < last_number for number in rows.keys() - filled_rows.keys()):
        notes.append(f"{source}: empty rows skipped: {empty_row_count:,}.")

    if has_header and is_text:
        width = len(filled_rows[min(filled_rows)])
    else:
        width = max(map(_measure_filled_width, filled_rows.values()))
    for number, row in filled_rows.items():
        if len(row) != width:
            if separator:
                check_width(row, width, separator, f"{source}, line {number}")
            filled_rows[number] = (row + [""] * width)[:width]

    index = pandas.Index(list(filled_rows), dtype=int, name=f"{source}{LINE_INDEX_SUFFIX}")
    frame = pandas.DataFrame(list(filled_rows.values()), index, range(1, width + 1), dtype=object)
    if has_header:
        frame = promote_header(frame)
    return Table(frame, source, has_header, separator, tuple(notes))


def _find_header_line(
    lines: Sequence[str], is_header: HeaderPredicate, sentence_headings: Collection[str]
) -> tuple[int, str] | None:
    """Return the index of a text file's header and its separator, or None."""
    if location := _find_sentence_header_line(lines, sentence_headings):
        next_line = next((line for line in lines[location[0] + 1 :] if line.strip(f"{SEPARATORS}\n")), "")
        if not find_table_start([next_line], is_header, by_spaces=False):  # otherwise the line is a title
            return location
    location = find_table_start(lines, is_header)
    if location is None:
        return None
    index, separator = location
    return None if _has_data_above([split_row(line, separator) for line in lines[: index + 1]]) else location


def _find_sentence_header_line(lines: Sequence[str], sentence_headings: Collection[str]) -> tuple[int, str] | None:
    """Return the index of the header of a text file of sentences and its separator, or None."""
    candidates = []
    for separator in _SEPARATORS_BY_PRIORITY:  # a single column gets tabs, so its sentences may hold commas
        rows = [split_row(line, separator) for line in lines[:MAX_TITLE_ROWS]]
        index = _find_sentence_header_row(rows, sentence_headings)
        if index is not None:
            candidates.append((len(rows[index]), index, separator))
    if not candidates:
        return None
    _, index, separator = max(candidates, key=itemgetter(0))
    return index, separator


def _find_sentence_header_row(rows: list[list[str]], sentence_headings: Collection[str]) -> int | None:
    """Return the index of the widest row that has one of `sentence_headings` above mostly multiword cells, or None."""
    indices = []
    for index, row in enumerate(rows):
        for column, text in enumerate(row):
            if normalize_header(text) in sentence_headings:
                cells = [below[column] for below in rows[index + 1 :] if column < len(below) and below[column].strip()]
                if sum(len(cell.split()) > 1 for cell in cells) > len(cells) / 2:
                    indices.append(index)
    # A title such as "Sentences" has fewer cells than the header.
    return max(indices, key=lambda index: _count_filled_cells(rows[index]), default=None)


def _find_header_row(
    rows: list[list[str]], is_header: HeaderPredicate, sentence_headings: Collection[str]
) -> int | None:
    """Return the index of a worksheet's header, or None."""
    if (index := _find_sentence_header_row(rows, sentence_headings)) is not None:
        next_row = next(filter(_count_filled_cells, rows[index + 1 :]))
        if not is_header(next_row):  # otherwise the row is a title
            return index
    index = next((index for index, row in enumerate(rows) if is_header(row)), None)
    return None if index is None or _has_data_above(rows[: index + 1]) else index


def _has_data_above(rows: list[list[str]]) -> bool:
    """Return whether the last of `rows` is one more data row, whose words happen to be column names."""
    *cell_counts, last_count = map(_count_filled_cells, rows)
    return cell_counts.count(last_count) > _MAX_FULL_WIDTH_TITLE_ROWS


def _detect_separator(lines: Sequence[str]) -> str:
    """Return the first separator that at least half of the rows have, or else a space."""
    sample = [_COMMA_IN_NUMBER.sub("", line.strip()) for line in lines[:_SAMPLE_ROW_COUNT] if line.strip()]
    for separator in _SEPARATORS_BY_PRIORITY:
        if sum(separator in line for line in sample) >= len(sample) / 2:
            return separator
    return " "


def _count_title_rows(rows: list[list[str]], separator: str | None) -> int:
    """Count the rows above a table that has no known header. A title has one cell, or an empty row below it."""
    cell_counts = list(map(_count_filled_cells, rows))
    width_frequencies = Counter(count for count in cell_counts if count > 1)
    if not width_frequencies:
        return 0
    ((modal_width, _),) = width_frequencies.most_common(1)
    start = cell_counts.index(modal_width)
    if start and cell_counts[start - 1] == 0 and separator in _PROSE_SEPARATORS:
        return start
    return next(index for index, count in enumerate(cell_counts) if count > 1)


def _count_filled_cells(row: list[str]) -> int:
    """Count the cells that are not blank."""
    return sum(bool(text.strip()) for text in row)


def _measure_filled_width(row: list[Any]) -> int:
    """Return the number of cells up to the last one that has a value."""
    return next(width for width in range(len(row), 0, -1) if row[width - 1] not in (None, ""))


def _format_row(row: Sequence[object]) -> list[str]:
    """Return a worksheet's cells as text."""
    return ["" if value is None else str(value) for value in row]
