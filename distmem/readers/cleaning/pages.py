"""Remove the page breaks of text extracted from PDF: form feeds, page numbers, and running headers and footers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from distmem.readers.lines import Line

SENTENCE_END = re.compile(r"""[.!?…:][\s"'”’»)\]_*]*$""")

_BATCH_SIZE = 2000  # lines; a running header must recur within one batch
_MAX_HEADER_LENGTH = 100
_MAX_JOINED_LENGTH = 50_000
_PAGE_NUMBER = re.compile(r"\s*([-–—\[] ?)?((page|pg?\.?) ?)?\d{1,4}( ?(of|/) ?\d{1,4})?( ?[-–—\]])?\s*", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


def remove_page_breaks(lines: Iterable[Line], is_wrapped: bool, events: Counter[str]) -> Iterator[Line]:
    """Remove page numbers and running headers, and join a sentence that spans two pages.

    Args:
        lines: The text.
        is_wrapped: Whether a number on a line of its own is a page number even in text without form feeds.
        events: Updated with the number of lines removed.

    Yields:
        The remaining lines.
    """
    remaining = iter(lines)
    while batch := list(islice(remaining, _BATCH_SIZE)):
        if not is_wrapped and not any("\f" in text for _, text in batch):
            yield from batch
            continue
        pages = _split_pages(batch, events)
        if len(pages) > 1:
            _remove_running_headers(pages, events)
        yield from _join_pages(pages)


def _split_pages(lines: list[Line], events: Counter[str]) -> list[list[Line]]:
    """Split `lines` at form feeds and at page numbers, which are dropped."""
    pages: list[list[Line]] = [[]]
    for number, text in lines:
        parts = text.split("\f")
        for index, part in enumerate(parts):
            if index:
                pages.append([])
            if _PAGE_NUMBER.fullmatch(part):
                events["page numbers removed"] += 1
                pages.append([])
            elif part or len(parts) == 1:
                pages[-1].append(Line(number, part))
    return pages


def _remove_running_headers(pages: list[list[Line]], events: Counter[str]) -> None:
    """Blank the first or last line of a page if, apart from digits, it is also that of another page."""
    candidates = []
    for page in pages:
        indices = [index for index, line in enumerate(page) if line.text.strip()]
        for index in {*indices[:1], *indices[-1:]}:
            text = page[index].text.strip()
            if len(text) <= _MAX_HEADER_LENGTH and not SENTENCE_END.search(text):
                candidates.append((page, index, _DIGITS.sub("", text).strip()))
    counts = Counter(key for _, _, key in candidates)
    for page, index, key in candidates:
        if counts[key] > 1:
            page[index] = Line(page[index].number, "")
            events["running headers and footers removed"] += 1


def _join_pages(pages: list[list[Line]]) -> list[Line]:
    """Concatenate `pages`, and join the lines around a page break in mid-sentence."""
    lines = pages[0]
    for page in pages[1:]:
        start = next((index for index, line in enumerate(page) if line.text.strip()), None)
        if start is None:
            continue
        end = next((index for index in reversed(range(len(lines))) if lines[index].text.strip()), None)
        if end is not None and len(lines[end].text) < _MAX_JOINED_LENGTH and not SENTENCE_END.search(lines[end].text):
            joined = Line(lines[end].number, f"{lines[end].text.rstrip()}\n{page[start].text.lstrip()}")
            lines[end:] = [joined]
            page = page[start + 1 :]
        lines += page
    return lines
