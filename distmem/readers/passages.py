"""Define what a corpus reader receives and yields."""

from collections import Counter
from typing import NamedTuple

FIRST_DOCUMENT = "line 1"  # the name of a file's first document, unless the file names it


class Passage(NamedTuple):
    """The smallest part of a source that is parsed by itself: a paragraph, an article or a parsed sentence.

    Attributes:
        text: The content.
        line: The number of its first line, or of its record.
        document: The document's name, if one starts here.
    """

    text: str
    line: int
    document: str | None


class ReaderContext(NamedTuple):
    """The source name and options that a reader receives, and the counter in which it reports.

    Attributes:
        source: The name of the source, for messages.
        layout: The layout of plain text, or None to detect it.
        column: The name of the text column, or None for the default names.
        events: The counts of what the reader changed or left out, by description.
    """

    source: str
    layout: str | None
    column: str | None
    events: Counter[str]
