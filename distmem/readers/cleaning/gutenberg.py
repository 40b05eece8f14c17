"""Remove Project Gutenberg's headers and licences from single or concatenated books."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from distmem.readers.lines import Line

_MAX_BOILERPLATE_LINES = 1000  # the licence has about 370, and the oldest headers about 400
_START = re.compile(
    r"\s*(\*{3}\s*START OF (TH(E|IS) )?(COPYRIGHTED )?PROJECT GUTENBERG|\*\s?END\W+THE SMALL PRINT)", re.IGNORECASE
)
_END = re.compile(r"[\s*]*End of (th(e|is) )?(COPYRIGHTED )?Project Gutenberg", re.IGNORECASE)
_TITLE = re.compile(r"[\s*]*(The )?Project Gutenberg(['’]s .*, by |(['’]s)? E-?(Book|text))", re.IGNORECASE)
_LICENCE_END = re.compile(r"new eBooks\.|END: FULL LICEN[CS]E|GUTINDEX", re.IGNORECASE)
_INLINE_MARKER = re.compile(r" ?(\*{3} ?(?:START|END) OF TH(?:E|IS) PROJECT GUTENBERG[^*\n]{0,300}\*{3}) ?")
_EVENT = "lines of Project Gutenberg headers and licences left out"


def isolate_gutenberg_markers(text: str) -> str:
    """Put each start and end marker on a line of its own.

    Args:
        text: A book, whose line breaks may have been removed.

    Returns:
        The text with those line breaks.
    """
    return _INLINE_MARKER.sub(r"\n\1\n", text) if "PROJECT GUTENBERG" in text else text


def remove_gutenberg_boilerplate(lines: Iterable[Line], events: Counter[str]) -> Iterator[Line]:
    """Remove each header and each licence.

    Args:
        lines: The text.
        events: Updated with the number of lines removed.

    Yields:
        The other lines, and one blank line for each block that was removed after the start.
    """
    remaining = iter(lines)
    lookahead = deque(islice(remaining, _MAX_BOILERPLATE_LINES))
    _discard_lines(lookahead, _count_header_lines(lookahead), events)
    while line := (lookahead.popleft() if lookahead else next(remaining, None)):
        if _has_gutenberg_mention(line.text):
            is_end = _END.match(line.text)
            if is_end or _TITLE.match(line.text) or _START.match(line.text):
                lookahead.appendleft(line)
                lookahead.extend(islice(remaining, max(0, _MAX_BOILERPLATE_LINES - len(lookahead))))
                line_count = _count_licence_lines(lookahead) if is_end else _count_header_lines(lookahead)
                if line_count:
                    _discard_lines(lookahead, line_count, events)
                    line = Line(line.number, "")
                else:
                    lookahead.popleft()
        yield line


def _has_gutenberg_mention(text: str) -> bool:
    """Return whether `text` may be a marker. This is faster than the regular expressions."""
    return "utenberg" in text or "UTENBERG" in text or "SMALL PRINT" in text


def _count_header_lines(lines: deque[Line]) -> int:
    """Return the number of lines up to and including the start marker, or 0 if no such marker comes first."""
    for index, (_, text) in enumerate(lines):
        if not _has_gutenberg_mention(text):
            continue
        if _END.match(text):
            break
        if _START.match(text):
            next_text = lines[index + 1].text if index + 1 < len(lines) else ""
            is_wrapped = not text.rstrip().endswith("*") and next_text.rstrip().endswith("***")
            return index + 2 if is_wrapped else index + 1
    return 0


def _count_licence_lines(lines: deque[Line]) -> int:
    """Return the number of lines from an end marker to the next book, or else to the end of the licence."""
    last_mention = 0
    licence_end = 0
    for index, (_, text) in enumerate(lines):
        if _START.match(text):
            return index
        if _has_gutenberg_mention(text):
            last_mention = index
        if _LICENCE_END.search(text):
            licence_end = index
    is_end_of_file = len(lines) < _MAX_BOILERPLATE_LINES
    if is_end_of_file and not licence_end:
        return len(lines)
    return (licence_end or last_mention) + 1


def _discard_lines(lines: deque[Line], line_count: int, events: Counter[str]) -> None:
    """Remove the first `line_count` of `lines`, and count those that are not blank."""
    for _ in range(line_count):
        if lines.popleft().text.strip():
            events[_EVENT] += 1
