"""Share the handling of text and name columns among the formats that have one document in each record."""

from collections.abc import Iterator

from distmem.readers.delimited import normalize_header
from distmem.readers.formats.text import read_string
from distmem.readers.passages import Passage, ReaderContext

RECORD_OPTIONS = ("encoding", "layout", "column")
TEXT_COLUMNS = ("text", "content", "body", "sentence")
NAME_COLUMNS = ("title", "id", "url")
MAX_COLUMNS_LISTED = 20
COLUMN_ADVICE = "Name the column of text with `column`."


def list_text_columns(column: str | None) -> tuple[str, ...]:
    """List the names that the text column may have.

    Args:
        column: The user's `column` option.

    Returns:
        Normalized names, in order of preference.
    """
    return (normalize_header(column),) if column else TEXT_COLUMNS


def format_text_columns(column: str | None) -> str:
    """Format the names that the text column may have.

    Args:
        column: The user's `column` option.

    Returns:
        The names, for a message.
    """
    return column or " or ".join(TEXT_COLUMNS)


def read_record(text: str | None, name: str, number: int, context: ReaderContext) -> Iterator[Passage]:
    """Read the text field of one record, or count the record if the field is empty.

    Args:
        text: The field.
        name: The document's name.
        number: The record's line or row number.
        context: The layout, and the counter of events.

    Yields:
        The paragraphs.
    """
    if not text or text.isspace():
        context.events["records without text left out"] += 1
        return
    yield from read_string(text, name, number, context.layout, context.events)
