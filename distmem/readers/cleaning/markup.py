"""Remove remnants of markup from text: HTML tags, entities, scripts and comments, and emptied brackets."""

import html
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from html.entities import html5
from itertools import islice

from distmem.readers.lines import Line

_BLOCK_TAGS = frozenset(
    """
    address article aside blockquote body caption center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 head
    header hr html li main nav ol p pre section table tbody td tfoot th thead title tr ul
    """.split()
)
_INLINE_TAGS = frozenset(
    "a abbr b big br cite code del em font i img ins kbd mark q s small span strike strong sub sup tt u wbr".split()
)
HTML_TAGS = _BLOCK_TAGS | _INLINE_TAGS

# Attributes need values, so that "a <b and c> d" is not a tag.
_TAG = re.compile(
    r"""<(?P<closing>/?)(?P<name>[A-Za-z][\w:-]*+)"""
    r"""(?P<attributes>(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]++)(?:\s+[\w-]++(?!\s*=))*+)*+)\s*/?>"""
)
_CLOSING_TAG = re.compile(r"</([\w:-]+)")
_HIDDEN_START = re.compile(r"<(?:!--|(script|style)(?:\s[^<>]*)?>)", re.IGNORECASE)
_BREAKS_OR_DECLARATION = re.compile(r"(?:<br\s*/?>\s*){2,}|<(?:!doctype|\?xml)[^<>]*>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)*+(?:(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,31};)|(?<=;))")
_EMPTIED_BRACKETS = re.compile(r" ?\([\s,;]*\)|(?<=\()[\s,;]+")
_PARAGRAPH_SEPARATOR = "\u2029"
_MAX_HIDDEN_LINES = 200
_HIDDEN_EVENT = "HTML scripts, styles and comments removed"


def decode_entities(text: str, events: Counter[str]) -> str:
    """Decode entities, however often they were escaped. One without its semicolon is text, as in `?a=1&copy=2`.

    Args:
        text: A paragraph.
        events: Updated with the number of entities decoded.

    Returns:
        The decoded text.
    """

    def decode_entity(match: re.Match[str]) -> str:
        name = match[1] or ""
        is_known = name.startswith("#") or name in html5
        if not is_known and match[0] == f"&{name}":
            return match[0]
        events["HTML entities decoded"] += 1
        return html.unescape(f"&{name}") if is_known else f"&{name}"

    return _ENTITY.sub(decode_entity, text) if "&" in text else text


def split_at_tags(text: str, events: Counter[str]) -> list[str]:
    """Remove the tags of a text, and split it at block elements and repeated `<br>`.

    Args:
        text: A passage.
        events: Updated with the number of tags and elements removed.

    Returns:
        The paragraphs, some of which may be blank.
    """
    if "<" not in text:
        return [text]
    closed_names = set(_CLOSING_TAG.findall(text))

    def replace_tag(match: re.Match[str]) -> str:
        name = match["name"].lower()
        is_element = match["attributes"] or match["name"] in closed_names or match[0] == text.strip()
        if not (name in HTML_TAGS or is_element):
            return match[0]  # a placeholder such as <unk>
        events["HTML tags removed"] += 1
        if name in _BLOCK_TAGS:
            return _PARAGRAPH_SEPARATOR
        return " " if name in ("br", "img") else ""

    text, _ = _remove_closed_elements(text, events)
    text = _BREAKS_OR_DECLARATION.sub("<p>", text)
    return _TAG.sub(replace_tag, text).split(_PARAGRAPH_SEPARATOR)


def remove_hidden_elements(lines: Iterable[Line], events: Counter[str]) -> Iterator[Line]:
    """Remove the scripts, styles and comments that span several lines.

    Args:
        lines: The text.
        events: Updated with the number of elements removed.

    Yields:
        The lines. Those that an element spanned are joined.
    """
    remaining = iter(lines)
    lookahead: deque[Line] = deque()
    while line := (lookahead.popleft() if lookahead else next(remaining, None)):
        if "<" in line.text and (start := _remove_closed_elements(line.text, Counter())[1]):
            lookahead.extend(islice(remaining, _MAX_HIDDEN_LINES - len(lookahead)))
            if line_count := _count_element_lines(start, lookahead):
                element = " ".join([line.text, *(lookahead.popleft().text for _ in range(line_count))])
                text, _ = _remove_closed_elements(element, events)
                lookahead.appendleft(Line(line.number, text))
                continue
        yield line


def remove_emptied_brackets(text: str) -> str:
    """Remove the parentheses and separators that remain where a wiki template was removed.

    Args:
        text: A paragraph.

    Returns:
        The paragraph without them.
    """
    return _EMPTIED_BRACKETS.sub("", text) if "(" in text else text


def _count_element_lines(start: re.Match[str], lines: Iterable[Line]) -> int:
    """Return the number of `lines` up to the end of the element that `start` opens, or 0 if it does not end."""
    terminator = _get_terminator(start)
    return next((count for count, line in enumerate(lines, 1) if terminator.search(line.text)), 0)


def _remove_closed_elements(text: str, events: Counter[str]) -> tuple[str, re.Match[str] | None]:
    """Return `text` without complete scripts, styles and comments, and the start of an unterminated one."""
    parts = []
    offset = 0
    while (start := _HIDDEN_START.search(text, offset)) and (end := _get_terminator(start).search(text, start.end())):
        parts.append(text[offset : start.start()])
        offset = end.end()
        events[_HIDDEN_EVENT] += 1
    return " ".join([*parts, text[offset:]]), start


def _get_terminator(start: re.Match[str]) -> re.Pattern[str]:
    """Return the pattern that ends the script, style or comment that `start` opens."""
    return re.compile(f"</{start[1]}>" if start[1] else "-->", re.IGNORECASE)
