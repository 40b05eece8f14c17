"""Write a table as CSV, TSV or XLSX, according to the file's extension."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import pandas

from distmem.errors import StorageError
from distmem.formats.tables.frames import get_column_values
from distmem.readers.lines import wrap_compression
from distmem.result import escape_formula
from distmem.runtime.atomic import check_output, open_atomic

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")
# A spreadsheet shows such a number as it was typed, unlike 007, 1.50 or an identifier of 16 digits.
_CANONICAL_NUMBER = re.compile(r"(?=.{1,15}$)(?!-0$)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")


def check_table_output(path: Path, inputs: Iterable[Path]) -> None:
    """Check, before any work is done, that a table can be written.

    Args:
        path: The file to write.
        inputs: The files that must not be overwritten.

    Raises:
        StorageError: `path` is one of `inputs`, cannot be written, or does not have a table's extension.
    """
    check_output(path, inputs)
    _get_separator(path)


def write_table(
    table: pandas.DataFrame, path: Path, user_columns: Collection[int], has_cell_types: bool = True
) -> None:
    """Write a table atomically, in the format that the file's extension names.

    Args:
        table: The rows to write.
        path: A .xlsx, .csv or .tsv file; the last two may end in .gz, .bz2 or .xz.
        user_columns: Indices of the columns that are written unchanged. Other text is escaped in CSV and TSV.
        has_cell_types: False if `user_columns` come from a text file, so that their numbers are strings.

    Raises:
        StorageError: The extension is unknown, or the file cannot be written.
    """
    separator = _get_separator(path)
    with open_atomic(path) as file:
        if separator is None:
            from distmem.formats.tables.xlsx import write_sheet  # defers openpyxl

            write_sheet(_list_sheet_rows(table, () if has_cell_types else user_columns), file, path)
        else:
            stream = wrap_compression(file, path, "wb")
            stream.write(format_delimited(table, user_columns, separator).encode())
            if stream is not file:
                stream.close()


def format_delimited(table: pandas.DataFrame, user_columns: Collection[int], separator: str = ",") -> str:
    """Format a table as delimited text.

    Args:
        table: The rows to format.
        user_columns: Indices of the columns that are left unchanged. In the others, formulas are escaped.
        separator: The cell separator.

    Returns:
        The header and the rows, each with a final newline.
    """
    escaped_table = table.copy()
    header = list(table.columns)
    for index, (label, column) in enumerate(table.items()):
        if index in user_columns:
            continue
        header[index] = escape_formula(label)
        if pandas.api.types.is_numeric_dtype(column):
            continue
        replacements = {text: escaped for text in column.unique() if (escaped := escape_formula(text)) is not text}
        if replacements:
            escaped_table.isetitem(index, [replacements.get(text, text) for text in column])
    return escaped_table.to_csv(sep=separator, index=False, header=header, lineterminator="\n")


def _get_separator(path: Path) -> str | None:
    """Return the cell separator for `path`, or None for XLSX. A pipe or a device gets CSV."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return None
    if suffix in _COMPRESSION_SUFFIXES:
        suffix = Path(path.stem).suffix.lower()
    if suffix in _SEPARATORS:
        return _SEPARATORS[suffix]
    if path.exists() and not path.is_file():
        return ","
    raise StorageError(
        f"Cannot write a table to {path}: the extension must be .csv, .tsv or .xlsx. "
        "CSV and TSV may add .gz, .bz2 or .xz."
    )


def _list_sheet_rows(table: pandas.DataFrame, text_columns: Collection[int]) -> list[Sequence[object]]:
    """Return the header and the rows, converting those of `text_columns` that hold only numbers."""
    columns = [get_column_values(table, index, None) for index in range(table.shape[1])]
    for index in text_columns:
        if all(_CANONICAL_NUMBER.fullmatch(text) for text in columns[index] if text):
            columns[index] = [float(text) if text else None for text in columns[index]]
    return [list(table.columns), *zip(*columns, strict=True)]
