"""Read WikiExtractor's output: plain text in `<doc>` elements. Its JSON output is read as JSON Lines."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from distmem.readers.cleaning.annotated_text import check_unannotated
from distmem.readers.cleaning.markup import remove_emptied_brackets
from distmem.readers.formats.text import read_string
from distmem.readers.lines import Line
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.spec import DETECTION_LINE_COUNT, FileSample, ReaderSpec

_DOCUMENT_START = re.compile(r"\s*<doc(\s.*)?>\s*$")
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+=|\s*>)')
_NON_PROSE = re.compile(r"Section::::|BULLET::::|\[\[Category:|__[A-Z]+__|={2,}.*={2,}\s*$")


def _is_wikiextractor(sample: FileSample) -> bool:
    """Return whether the file starts with a `<doc>` line that text, and not another element, follows."""
    opening = [line for line in sample.texts[:DETECTION_LINE_COUNT] if line.strip()]
    if len(opening) < 2 or not _DOCUMENT_START.match(opening[0]):
        return False
    return opening[1].startswith(("</doc>", "<p>")) or not opening[1].lstrip().startswith("<")


def read_wikiextractor(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read each `<doc>` as a document, which is named by its title.

    Args:
        lines: The lines of the file.
        context: The layout and the counter of events.

    Yields:
        The paragraphs.
    """
    body: list[str] = []
    name = ""
    title = ""
    first_line = 1
    for number, text in lines:
        is_start = text.lstrip().startswith("<doc") and _DOCUMENT_START.match(text)
        if not is_start:
            body.append(text.removesuffix("</doc>"))
            continue
        yield from _read_article(body, title, name, first_line, context)
        attributes = dict(_ATTRIBUTE.findall(text))
        title = html.unescape(attributes.get("title", ""))
        name = title or attributes.get("id") or f"line {number}"
        body = []
        first_line = number
    yield from _read_article(body, title, name, first_line, context)


def extract_article_text(lines: Sequence[str], title: str, events: Counter[str]) -> str:
    """Remove the repeated title, headings, list items and the brackets that templates left.

    Args:
        lines: The lines of one article.
        title: Its title.
        events: Updated with the number of lines removed.

    Returns:
        The remaining lines as one string.
    """
    paragraphs = []
    for line in lines:
        if line.strip() and (html.unescape(line.strip()) == title or _NON_PROSE.match(line)):
            events["titles, headings and list items left out"] += 1
        else:
            paragraphs.append(remove_emptied_brackets(line))
    return "\n".join(paragraphs)


def _read_article(body: list[str], title: str, name: str, line: int, context: ReaderContext) -> Iterator[Passage]:
    """Return the paragraphs of one `<doc>` element."""
    text = extract_article_text(body, title, context.events)
    return read_string(text, name, line, context.layout, context.events)


READER = ReaderSpec(
    name="wikiextractor",
    detect=_is_wikiextractor,
    options=("encoding", "layout"),
    read_lines=read_wikiextractor,
    check_sample=lambda sample: check_unannotated(sample.texts, str(sample.path)),
)
