"""Define the table that every query returns, and render it as text."""

import csv
import html
import io
import json
import re
from collections import namedtuple
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, overload

from rich.cells import cell_len

from distmem.errors import make_unknown_name_error

if TYPE_CHECKING:
    import pandas

FORMATS = ("table", "tsv", "csv", "json")

Value = TypeVar("Value")

_DELIMITERS = {"csv": ",", "tsv": "\t"}
_COLUMN_SEPARATOR = "  "
_MAX_REPR_ROWS = 30
_CONTROL_CHARACTER = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_FORMULA_PREFIX = re.compile(r"\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"\s*[-+]([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?%?\s*")


class Row(Protocol):
    """A named tuple with one field for each column of a `Result`. The types of the cells depend on the query."""

    def __getattr__(self, column: str) -> Any: ...

    def __getitem__(self, index: int | slice, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...

    def __len__(self) -> int: ...


class Result:
    """Rows, best first, with notes on how they were computed.

    `result[0].word` is a cell, `result["score"]` a column, and `result[:3]` a shorter result.

    Args:
        columns: The column names, which must be Python identifiers.
        rows: The cells of each row. NaN is stored as None.
        notes: Sentences about the rows.

    Attributes:
        columns: The column names.
        rows: The rows, as named tuples. A missing value is None.
        notes: Sentences about the rows, such as how a word was resolved.
    """

    def __init__(self, columns: Sequence[str], rows: Iterable[Iterable[Any]], notes: Iterable[str] = ()) -> None:
        self.columns = tuple(columns)
        make_row = _create_row_type(self.columns)._make  # type: ignore[attr-defined]
        # Only NaN differs from itself.
        self.rows: list[Row] = [make_row([None if cell != cell else cell for cell in row]) for row in rows]
        self.notes = list(notes)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @overload
    def __getitem__(self, key: int) -> Row: ...

    @overload
    def __getitem__(self, key: slice) -> "Result": ...

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...

    def __getitem__(self, key: int | slice | str) -> "Row | Result | list[Any]":
        """Select a row, a range of rows or a column.

        Args:
            key: A row index, a slice of rows, or a column name.

        Returns:
            The row, a result with those rows and the same notes, or the column's cells.

        Raises:
            IndexError: There is no such row.
            KeyError: There is no such column.
        """
        if isinstance(key, slice):
            return Result(self.columns, self.rows[key], self.notes)
        if not isinstance(key, str):
            return self.rows[key]
        if key not in self.columns:
            raise KeyError(f"There is no column {key!r}. The columns are: {', '.join(self.columns)}.")
        return [getattr(row, key) for row in self.rows]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.columns == other.columns and self.rows == other.rows

    def __reduce__(self) -> tuple[type["Result"], tuple[object, ...]]:
        # The row type has no importable name, so rows are pickled as plain tuples.
        return Result, (self.columns, [tuple(row) for row in self.rows], self.notes)

    def __repr__(self) -> str:
        notes = map(escape_control_characters, self._list_repr_notes())
        return "\n".join([self[:_MAX_REPR_ROWS].render(), *notes])

    def _repr_html_(self) -> str:
        """Render the first rows and the notes for a notebook."""
        header = _format_html_row(self.columns, "th")
        body = "".join(_format_html_row(row, "td") for row in self.rows[:_MAX_REPR_ROWS])
        notes = "<br>".join(map(html.escape, self._list_repr_notes()))
        return f"<table>{header}{body}</table><small>{notes}</small>"

    def to_pandas(self) -> "pandas.DataFrame":
        """Convert the rows to a data frame.

        Returns:
            A frame with the same columns, in which a missing value is NaN.
        """
        import pandas  # defers pandas

        rows = [[float("nan") if cell is None else cell for cell in row] for row in self.rows]
        return pandas.DataFrame(rows, columns=list(self.columns))

    def render(self, format: str = "table") -> str:
        """Render the rows as text.

        Args:
            format: "table", "tsv", "csv" or "json".

        Returns:
            The text, without the notes or a final newline.

        Raises:
            QueryError: `format` is unknown.
        """
        if format not in FORMATS:
            raise make_unknown_name_error("format", format, FORMATS)
        if format == "table":
            return self._render_table()
        if format == "json":
            return json.dumps([row._asdict() for row in self.rows], ensure_ascii=False)
        return self._render_delimited(_DELIMITERS[format])

    def _render_table(self) -> str:
        """Render aligned columns under a header."""
        # Hand-written for speed: importing tabulate adds about a sixth to a one-shot query, and rich's tables
        # take 40 times as long on 5,000 rows.
        columns = [_format_column(name, self[name]) for name in self.columns]
        return "\n".join(_COLUMN_SEPARATOR.join(line).rstrip() for line in zip(*columns, strict=True))

    def _render_delimited(self, delimiter: str) -> str:
        """Render CSV or TSV, in which text cannot be read as a formula or a terminal command."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        writer.writerow(self.columns)
        writer.writerows(map(_escape_cell, row) for row in self.rows)
        return text.getvalue().removesuffix("\n")

    def _list_repr_notes(self) -> list[str]:
        """Return the notes, after the number of rows that a repr omits."""
        omitted_count = len(self) - _MAX_REPR_ROWS
        if omitted_count <= 0:
            return self.notes
        return [f"... and {omitted_count:,} more rows.", *self.notes]


def escape_control_characters(text: str) -> str:
    """Escape control characters and surrogates, so that a terminal displays them instead of interpreting them.

    Args:
        text: Any text.

    Returns:
        The text with Python's escape sequences. Newlines are kept.
    """
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def escape_formula(value: Value) -> Value | str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula.

    Args:
        value: A cell.

    Returns:
        The escaped text, or `value` itself. A signed number such as "-1.5" is not escaped.
    """
    if isinstance(value, str) and _FORMULA_PREFIX.match(value) and not _SIGNED_NUMBER.fullmatch(value):
        return f"'{value}"
    return value


@cache
def _create_row_type(columns: tuple[str, ...]) -> type:
    """Create the named tuple class for these columns."""
    return namedtuple("Row", columns)


def _format_column(name: str, values: Sequence[object]) -> list[str]:
    """Return a column's header, rule and cells at one display width: text left-aligned, numbers right-aligned."""
    texts = [name, *map(_format_cell, values)]
    width = max(map(cell_len, texts))
    texts.insert(1, "-" * width)
    if any(isinstance(value, str) for value in values):
        return [text + " " * (width - cell_len(text)) for text in texts]
    return [" " * (width - cell_len(text)) + text for text in texts]


def _format_cell(value: object) -> str:
    """Format a cell for display."""
    if value is None:
        return "NA"
    if isinstance(value, float):
        return f"{value:,.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return escape_control_characters(str(value))


def _format_html_row(cells: Iterable[object], tag: str) -> str:
    """Format a table row whose cells are `tag` elements."""
    elements = "".join(f"<{tag}>{html.escape(_format_cell(cell))}</{tag}>" for cell in cells)
    return f"<tr>{elements}</tr>"


def _escape_cell(value: object) -> object:
    """Escape a text cell for a delimited file."""
    return escape_control_characters(escape_formula(value)) if isinstance(value, str) else value
