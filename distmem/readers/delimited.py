"""Split the rows of CSV and similar tables, with any separator and any title above the header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from distmem.errors import InputError
from distmem.readers.lines import MAX_LINE_LENGTH

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",\t;| "
MAX_TITLE_ROWS = 100
QUOTING_ADVICE = 'Put quotes around the whole cell, and write "" for a quote inside it.'

_MAX_HEADER_LENGTH = 100_000  # characters


def normalize_header(name: object) -> str:
    """Normalize a column name, so that `Word 1`, `word_1` and `WORD1` are equal.

    Args:
        name: The content of a header cell.

    Returns:
        Its letters and digits, in lower case.
    """
    return re.sub(r"[\W_]+", "", str(name).lower())


def find_table_start(
    lines: Sequence[str], starts_table: Callable[[list[str]], bool], by_spaces: bool = True
) -> tuple[int, str] | None:
    """Find the first row of a table, and its separator.

    Args:
        lines: The first lines of a file.
        starts_table: Tests whether a list of cells is the first row.
        by_spaces: Whether spaces may be the separator.

    Returns:
        The index of the line and the separator, or None if none of the first `MAX_TITLE_ROWS` rows is accepted.
    """
    non_empty_lines = ((index, line) for index, line in enumerate(lines) if line.strip(f"{SEPARATORS}\n"))
    candidates = list(islice(non_empty_lines, MAX_TITLE_ROWS))
    separator_groups = [SEPARATORS.strip(" ")]
    if by_spaces:  # spaces come last, since a title such as "Verb noun ratings" would be taken for a header
        separator_groups.append(" ")
    for separators in separator_groups:
        for index, line in candidates:
            for separator in separators:
                if starts_table(split_row(line, separator)):
                    return index, separator
    return None


def split_row(line: str, separator: str) -> list[str]:
    """Split one line leniently, to test whether it is a header.

    Args:
        line: The line. The end of a very long one is ignored.
        separator: One of `SEPARATORS`.

    Returns:
        The cells.
    """
    return next(create_csv_reader([line[:_MAX_HEADER_LENGTH]], separator), [])


def check_width(row: list[str], width: int, separator: str, location: str) -> None:
    """Check that a row has no content beyond the header's columns.

    Args:
        row: The cells.
        width: The number of cells in the header.
        separator: The table's separator, for the message.
        location: The file and line, for the message.

    Raises:
        InputError: A further cell is not blank.
    """
    if "".join(row[width:]).strip():
        raise InputError(
            f"{location}: the row has {len(row)} cells, but the header has {width}. "
            f"Put quotes around any cell that holds {separator!r}."
        )


def create_csv_reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> "Reader":
    """Create a `csv.reader` that accepts long cells.

    Args:
        lines: The lines of the table.
        separator: One of `SEPARATORS`. A space stands for any run of spaces.
        strict: Whether malformed quoting raises `csv.Error`.

    Returns:
        The reader.
    """
    csv.field_size_limit(MAX_LINE_LENGTH)  # a cell may hold a whole book
    if separator == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator == " ", strict=strict)


def iter_numbered_rows(
    lines: Iterable[str], separator: str, path: Path | str, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    """Split lines into rows, in which a quoted cell may span lines.

    Args:
        lines: The lines of the table, with their terminators.
        separator: One of `SEPARATORS`.
        path: The file, for messages.
        skipped: The number of the file's lines that precede `lines`.

    Yields:
        The number of each row's first line, and its cells.

    Raises:
        InputError: A quote is unbalanced.
    """
    reader = create_csv_reader(lines, separator, strict=True)
    number = skipped + 1
    try:
        for row in reader:
            yield number, row
            number = skipped + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'{path}, line {number}: a cell starts with " but does not end with one. {QUOTING_ADVICE}'
        ) from None
