"""Read CSV and TSV tables, which have one document in each row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from distmem.errors import InputError
from distmem.readers.delimited import (
    MAX_TITLE_ROWS,
    QUOTING_ADVICE,
    check_width,
    create_csv_reader,
    find_table_start,
    iter_numbered_rows,
    normalize_header,
    split_row,
)
from distmem.readers.formats._records import (
    COLUMN_ADVICE,
    NAME_COLUMNS,
    RECORD_OPTIONS,
    TEXT_COLUMNS,
    format_text_columns,
    list_text_columns,
    read_record,
)
from distmem.readers.formats.vertical import is_vertical
from distmem.readers.lines import Line
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.spec import FileSample, ReaderSpec

_EXTENSIONS = (".csv", ".tsv")
_MAX_ID_DIGITS = 20
_MAX_QUOTED_LENGTH = 100
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
_HEADER_LINE = re.compile(r"""[\w" -]{0,40}((\t[\w" -]{0,40})+|([,;|][\w"][\w" -]{0,40})+)""")
_METADATA_NAME = re.compile(r"meta|manifest|index|catalog|sources", re.IGNORECASE)
_PHRASE = re.compile(r"\w \w+ \w")


class _Header(NamedTuple):
    """The header of a table."""

    line_index: int
    separator: str
    names: list[str]  # normalized
    text_index: int


def read_table(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read the text column of a table.

    Args:
        lines: The lines of the file.
        context: The source name, options and counter of events.

    Yields:
        The paragraphs of each row.

    Raises:
        InputError: There is no text column, a row is wider than the header, or a quote is unbalanced.
    """
    texts = (f"{line.text}\n" for line in lines)
    opening = list(islice(texts, 2 * MAX_TITLE_ROWS))
    header = _find_header(opening, context.column)
    if header is None:
        first_line = next((line.strip() for line in opening if line.strip()), "")
        raise InputError(
            f"{context.source}: this table has no column called {format_text_columns(context.column)}; "
            f"it starts with {first_line[:_MAX_QUOTED_LENGTH]!r}. {COLUMN_ADVICE}"
        )
    if len(header.names) == 1 and ".tsv" in Path(context.source.lower()).suffixes:
        header = header._replace(separator="\t")
    name_index = next((header.names.index(name) for name in NAME_COLUMNS if name in header.names), None)
    for number, row in _iter_rows(chain(opening[header.line_index :], texts), header, context.source):
        name = "" if name_index in (None, header.text_index) else row[name_index].strip()
        yield from read_record(row[header.text_index], name or f"line {number}", number, context)


def _find_header(lines: Sequence[str], column: str | None) -> _Header | None:
    """Find the first row that names a text column."""
    text_columns = list_text_columns(column)

    def has_text_column(row: list[str]) -> bool:
        return any(normalize_header(cell) in text_columns for cell in row)

    start = find_table_start(lines, has_text_column, by_spaces=False)
    if start is None:
        return None
    line_index, separator = start
    names = [normalize_header(cell) for cell in split_row(lines[line_index], separator)]
    text_index = next(names.index(name) for name in text_columns if name in names)
    return _Header(line_index, separator, names, text_index)


def _iter_rows(lines: Iterator[str], header: _Header, source: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and padded cells of each non-empty row. `lines` starts with the header."""
    width = len(header.names)
    if header.separator == "\t":
        rows = _iter_tsv_rows(islice(lines, 1, None), width, header.line_index + 1)
    else:
        rows = islice(iter_numbered_rows(lines, header.separator, source, header.line_index), 1, None)
    for number, row in rows:
        if not "".join(row).strip():
            continue
        if width == 1:  # a single column needs no separator, so users omit the quotes
            row = [header.separator.join(row)]
        location = f"{source}, line {number}"
        check_width(row, width, header.separator, location)
        _check_merged_rows(row, header.separator, location)
        row += [""] * (width - len(row))
        yield number, row


def _iter_tsv_rows(lines: Iterator[str], width: int, skipped_count: int) -> Iterator[tuple[int, list[str]]]:
    """Yield line numbers and rows. Spreadsheets quote the cells of a TSV file; most corpora have literal quotes."""
    lookahead: deque[str] = deque()
    number = skipped_count + 1
    while line := (lookahead.popleft() if lookahead else next(lines, "")):
        row = line.rstrip("\n").split("\t")
        line_count = 1
        if line.startswith('"') or '\t"' in line:
            quoted_row, line_count = _read_quoted_row(line, lookahead, lines, width)
            row = quoted_row or [_unquote_cell(cell) for cell in row]
        yield number, row
        number += line_count


def _read_quoted_row(line: str, lookahead: deque[str], lines: Iterator[str], width: int) -> tuple[list[str], int]:
    """Return the quoted row that starts at `line` and its line count, or no cells if the quotes are literal."""
    is_complete = line.count("\t") == width - 1 and '""' not in line  # a doubled quote shows that cells are quoted

    def iter_row_lines() -> Iterator[str]:
        yield line
        for index in count():
            if index == len(lookahead):
                lookahead.extend(islice(lines, 1))
            if index == len(lookahead):
                return
            if index == 0 and is_complete and lookahead[0].count("\t") == width - 1:
                return  # the next line is a row of its own
            yield lookahead[index]

    reader = create_csv_reader(iter_row_lines(), "\t", strict=True)
    try:
        row = next(reader)
    except csv.Error:
        return [], 1
    continuation = list(islice(lookahead, reader.line_num - 1))
    tab_counts = {text.count("\t") for text in continuation if text.strip()}
    if is_complete and (len(row) != width or tab_counts == {width - 1}):
        return [], 1
    for _ in continuation:
        lookahead.popleft()
    return row, reader.line_num


def _unquote_cell(cell: str) -> str:
    """Remove the quoting of `cell` if it is well formed."""
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell


def _check_merged_rows(row: list[str], separator: str, location: str) -> None:
    """Reject a cell in which a line starts with the next row's number: an unbalanced quote has merged the rows."""
    if not row[0].isdecimal() or len(row[0]) > _MAX_ID_DIGITS:
        return
    next_row_start = f"\n{int(row[0]) + 1}{separator}"
    for cell in row:
        _, is_present, following_text = cell.partition(next_row_start)
        if is_present and not following_text[:1].isdecimal():
            raise InputError(f'{location}: an unbalanced " joins this row to the next. {QUOTING_ADVICE}')


def _is_table(sample: FileSample) -> bool:
    """Return whether a non-empty file has a table's extension, or a header with a text column."""
    if not sample.opening:
        return False
    if sample.has_extension(_EXTENSIONS):
        return True
    names = {normalize_header(cell) for cell in re.split("[,;\t|]", sample.first_data_line)}
    if sample.column:
        return normalize_header(sample.column) in names
    return not names.isdisjoint(TEXT_COLUMNS) and _HEADER_LINE.fullmatch(sample.first_data_line) is not None


def _is_metadata_table(sample: FileSample) -> bool:
    """Return whether the file is a table without a text column, and either named as metadata or free of phrases."""
    if not sample.has_extension(_EXTENSIONS) or is_vertical(sample.texts):
        return False
    if _find_header(sample.texts, sample.column):
        return False
    return bool(_METADATA_NAME.search(sample.path.name)) or not any(map(_PHRASE.search, sample.texts))


READER = ReaderSpec(
    name="csv",
    extensions=_EXTENSIONS,
    detect=_is_table,
    options=RECORD_OPTIONS,
    read_lines=read_table,
    is_metadata=_is_metadata_table,
)
