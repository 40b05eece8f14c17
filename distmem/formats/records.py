"""Delimited text in which each row has some labels and then a number: a sparse tensor or matrix."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pandas

from distmem.errors import InputError
from distmem.numeric.categorical import Categorical
from distmem.readers.delimited import find_table_start, split_row
from distmem.readers.lines import decode_stream, detect_encoding, open_bytes, read_lines
from distmem.runtime.progress import show_progress
from distmem.runtime.resources import get_core_count, map_in_threads

MATRIX_LABEL_COUNT = 2
TENSOR_LABEL_COUNT = 3

_ROW_DESCRIPTIONS = {
    MATRIX_LABEL_COUNT: "a row, a column and a number",
    TENSOR_LABEL_COUNT: "a word, a link, a word and a weight",
}
_CHARACTERS_PER_READ = 1 << 15
_READS_PER_BLOCK = 2048
_SAMPLE_LINE_COUNT = 1000
_TAGGED_WORD = re.compile(r"\w-[nvj](?![\w-])")
_NUMBER = re.compile(r"[-+−]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+")
_EMPTY_ROW = re.compile(rb"^[\t ,;|]+$", re.MULTILINE)

logger = logging.getLogger(__name__)


class Layout(NamedTuple):
    """The dialect of a file of records.

    Attributes:
        label_count: The number of labels before each number.
        skipped_line_count: The number of lines above the first row.
        separator: The field separator. A space stands for any white space.
        decimal_mark: "." or ",".
        is_quoted: Whether quotation marks enclose fields. If not, they are ordinary characters.
    """

    label_count: int
    skipped_line_count: int
    separator: str
    decimal_mark: str
    is_quoted: bool


class RecordBlock(NamedTuple):
    """Consecutive rows of a file.

    Attributes:
        columns: The label columns. Their labels are not in canonical form.
        values: The float64 number of each row.
    """

    columns: list[Categorical]
    values: np.ndarray


def detect_layout(path: Path, label_count: int) -> Layout | None:
    """Detect a file's dialect from its first lines, and log any title or header that will be skipped.

    Args:
        path: A text file, plain or compressed.
        label_count: `MATRIX_LABEL_COUNT` or `TENSOR_LABEL_COUNT`.

    Returns:
        The layout, or None if no line has `label_count` labels and then a number.

    Raises:
        InputError: The file is not readable text, or its commas may separate either thousands or decimals.
    """
    lines = [f"{line.text}\n" for line in islice(read_lines(path), _SAMPLE_LINE_COUNT)]
    table_start = find_table_start(lines, partial(_is_record, label_count))
    if table_start is None:
        return None
    first_record, separator = table_start
    # A malformed row above the first record must be reported, and not skipped as a title.
    data_lines = (index for index in range(first_record) if _is_data(lines[index], separator, label_count))
    start = next(data_lines, first_record)
    if preamble := "".join(lines[:start]).strip():
        logger.warning("%s: skipped the text above the rows: %s", path, preamble[:200])
    numbers = ["".join(split_row(line, separator)[label_count:]).strip() for line in lines[start:]]
    starts_with_quoted_field = bool(re.match(f'"[^"]+"{separator}"', lines[start]))  # as R writes them
    is_quoted = separator not in "\t " or starts_with_quoted_field
    return Layout(label_count, start, separator, _detect_decimal_mark(path, numbers), is_quoted)


def iter_record_blocks(path: Path, layout: Layout) -> Iterator[RecordBlock]:
    """Read a file's rows, parsing one block per core at a time.

    Args:
        path: A text file, plain or compressed.
        layout: Its dialect, from `detect_layout`.

    Yields:
        The blocks, in the file's order.

    Raises:
        InputError: A row is malformed.
    """
    encoding = detect_encoding(path)
    with (
        open_bytes(path) as (content, file),
        show_progress(f"Reading {path.name}", path.stat().st_size) as advance_progress,
    ):
        text = decode_stream(content, encoding)
        reported_bytes = 0
        try:
            for _ in range(layout.skipped_line_count):
                text.readline()
            blocks = iter(partial(_read_block, text), b"")
            while batch := list(islice(blocks, get_core_count())):
                yield from map_in_threads(partial(_parse_block, layout), batch)
                advance_progress(file.tell() - reported_bytes)
                reported_bytes = file.tell()
        except ValueError:
            raise _make_malformed_row_error(path, layout) from None


def _is_number(text: str) -> bool:
    """Return whether `text` is a finite number, with any decimal mark or thousands separator."""
    return bool(_NUMBER.fullmatch(text.strip()))


def _has_extra_fields(row: list[str], label_count: int) -> bool:
    """Return whether `row` has a non-empty field after its number."""
    return bool("".join(row[label_count + 1 :]).strip())


def _is_record(label_count: int, row: list[str]) -> bool:
    """Return whether `row` has `label_count` labels and then a number."""
    if len(row) <= label_count or _has_extra_fields(row, label_count):
        return False
    is_word_vector = label_count == TENSOR_LABEL_COUNT and any(map(_is_number, row[1:label_count]))
    return _is_number(row[label_count]) and not is_word_vector


def _is_data(line: str, separator: str, label_count: int) -> bool:
    """Return whether a line is meant as a row. Only a tensor may have a title or a header."""
    if label_count == MATRIX_LABEL_COUNT:
        return bool(line.strip())
    row = split_row(line, separator)
    ends_in_number = len(row) > 1 and _is_number(row[-1])
    return ends_in_number or bool(_TAGGED_WORD.search(line))


def _detect_decimal_mark(path: Path, numbers: list[str]) -> str:
    """Return the decimal mark of a sample of numbers, and reject commas that may separate thousands."""
    with_comma = [number for number in numbers if "," in number]
    if not with_comma or any("." in number for number in numbers):
        return "."
    if all(map(_THOUSANDS.fullmatch, with_comma)):
        raise InputError(
            f"{path}: the comma in {with_comma[0]!r} may separate thousands or decimals. "
            "Save the numbers with decimal points and without thousands separators."
        )
    return ","


def _read_block(text: IO[str]) -> bytes:
    """Return the next whole lines as UTF-8, or b"" at the end of the file."""
    # The reads are short, since one wide character makes Python store a whole string in a wide, slow form.
    chunks = (text.read(_CHARACTERS_PER_READ) + text.readline() for _ in range(_READS_PER_BLOCK))
    return b"".join(chunk.lstrip("\ufeff").encode() for chunk in chunks)


def _parse_block(layout: Layout, lines: bytes) -> RecordBlock:
    """Parse whole lines, skipping a spreadsheet's empty rows. Raise `ValueError` for a malformed row."""
    try:
        return _parse_rows(layout, lines)
    except ValueError:  # empty rows are rare, and slow to search for
        return _parse_rows(layout, _EMPTY_ROW.sub(b"", lines))


def _parse_rows(layout: Layout, lines: bytes) -> RecordBlock:
    """Parse whole lines with pandas. Raise `ValueError` for an empty or malformed row."""
    # pandas accepts a first row that is too long, and converts labels that all look like numbers. A sentinel
    # first row prevents both.
    sentinel_row = layout.separator.join(["x"] * layout.label_count + ["0"]) + "\n"
    value_column = layout.label_count
    extra_column = value_column + 1  # empty, unless a row has too many fields; it permits a trailing separator
    dtypes = dict.fromkeys(range(extra_column + 1), "category")
    dtypes[value_column] = "float64"
    frame = pandas.read_csv(
        io.BytesIO(sentinel_row.encode() + lines),
        sep=r"\s+" if layout.separator == " " else layout.separator,
        names=list(dtypes),
        dtype=dtypes,
        decimal=layout.decimal_mark,
        quoting=csv.QUOTE_MINIMAL if layout.is_quoted else csv.QUOTE_NONE,
        na_filter=False,
        low_memory=False,
    )
    columns = [_convert_column(frame[index].array) for index in range(layout.label_count)]
    values = frame[value_column].to_numpy()[1:]
    has_extra_field = any(_convert_column(frame[extra_column].array).labels)
    has_empty_label = not all(all(column.labels) for column in columns)
    if has_extra_field or has_empty_label or not np.isfinite(values).all():
        raise ValueError("malformed row")
    return RecordBlock(columns, values)


def _convert_column(column: pandas.Categorical) -> Categorical:
    """Return a column without the sentinel row, with its labels stripped and in Unicode NFC."""
    sentinel_code = column.codes[0]
    codes = column.codes[1:]
    if not len(codes):
        return Categorical(codes, [])
    labels = [unicodedata.normalize("NFC", label.strip()) for label in column.categories.tolist()]
    if not (codes == sentinel_code).any():
        labels[sentinel_code] = labels[codes[0]]  # so that the sentinel does not become a word
    return Categorical(codes, labels)


def _make_malformed_row_error(path: Path, layout: Layout) -> InputError:
    """Build the error for the first malformed row. pandas gives no line number, so this reads the file again."""
    expected = _ROW_DESCRIPTIONS[layout.label_count]
    for line in islice(read_lines(path), layout.skipped_line_count, None):
        is_empty = not _EMPTY_ROW.sub(b"", line.text.encode())
        if not is_empty and not _is_well_formed(line.text, layout):
            return InputError(f"{path}, line {line.number}: expected {expected}, but found {line.text[:100]!r}.")
    return InputError(f"{path}: every row must have {expected}, and nothing more.")


def _is_well_formed(line: str, layout: Layout) -> bool:
    """Return whether `_parse_rows` accepts a line."""
    if layout.is_quoted:
        row = split_row(line, layout.separator)
    else:
        row = line.split("\t") if layout.separator == "\t" else line.split()
    if len(row) <= layout.label_count or _has_extra_fields(row, layout.label_count):
        return False
    number = row[layout.label_count]
    invalid_characters = set(".,−") - {layout.decimal_mark}
    has_labels = all(label.strip() for label in row[: layout.label_count])
    return has_labels and _is_number(number) and invalid_characters.isdisjoint(number)
