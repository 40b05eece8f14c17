"""Read plain text: a paragraph a line, a sentence a line, or hard-wrapped."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from distmem.errors import InputError
from distmem.readers.cleaning.annotated_text import check_unannotated, is_markup_document
from distmem.readers.cleaning.gutenberg import isolate_gutenberg_markers, remove_gutenberg_boilerplate
from distmem.readers.cleaning.hyphenation import HYPHENS
from distmem.readers.cleaning.markup import remove_hidden_elements
from distmem.readers.cleaning.pages import SENTENCE_END, remove_page_breaks
from distmem.readers.formats.chat import is_chat, read_chat
from distmem.readers.formats.subtitles import is_subtitles, read_subtitles
from distmem.readers.lines import Line, iter_numbered_lines
from distmem.readers.passages import Passage, ReaderContext
from distmem.readers.spec import MAX_PARAGRAPH_LENGTH, FileSample, ReaderSpec

LAYOUTS = ("lines", "wrapped", "documents")

_LINE_END_HYPHENS = tuple(HYPHENS)
_WRAP_WIDTHS = range(30, 201)
_WIDTH_PERCENTILE = 90  # of the line lengths, which estimates the margin
_MIN_FILL_RATIO = 0.8  # of the margin, for a wrapped line together with the next word


def detect_layout(sample: Iterable[Line]) -> str:
    """Detect hard wrapping, in which most lines that another follows stop near one margin, in mid-sentence.

    Args:
        sample: The first lines of a text. Any Project Gutenberg header and page numbers are disregarded.

    Returns:
        "wrapped" or "lines".
    """
    lines = [line.text.rstrip() for line in _remove_non_text(sample, "wrapped", Counter())]
    adjacent_pairs = [(line, next_line) for line, next_line in pairwise(lines) if line and next_line]
    if not adjacent_pairs:
        return "lines"
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * _WIDTH_PERCENTILE // 100]
    if width not in _WRAP_WIDTHS or not any(map(SENTENCE_END.search, lines)):
        return "lines"
    wrapped_count = sum(
        not SENTENCE_END.search(line) and len(line) + len(next_line.split()[0]) >= _MIN_FILL_RATIO * width
        for line, next_line in adjacent_pairs
    )
    return "wrapped" if 2 * wrapped_count > len(adjacent_pairs) else "lines"


def read_text(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read plain text.

    Args:
        lines: The lines of the text.
        context: The layout, which defaults to "lines", and the counter of events.

    Returns:
        An iterator over the paragraphs. A line-end hyphen is followed by a newline, for `Dehyphenator` to resolve.
    """
    layout = context.layout or "lines"
    lines = _remove_non_text(lines, layout, context.events)
    if layout == "wrapped":
        return _iter_wrapped_paragraphs(lines)
    if layout == "documents":
        return _iter_line_paragraphs(lines, lines_are_documents=True)
    return _iter_line_paragraphs(_join_hyphenated_lines(lines), lines_are_documents=False)


def read_string(
    text: str, name: str, line: int, layout: str | None, events: Counter[str] | None = None
) -> Iterator[Passage]:
    """Read a string as one document, or with the layout "documents", as one document for each line.

    Args:
        text: The document.
        name: Its name.
        line: Its line or record number in the source.
        layout: One of `LAYOUTS`, or None to detect it.
        events: Updated with the counts of what was removed.

    Yields:
        The paragraphs.
    """
    text = isolate_gutenberg_markers(text)
    if "\n" not in text and "\r" not in text and len(text) <= MAX_PARAGRAPH_LENGTH:
        if text.strip():
            yield Passage(text, line, name)
        return
    stream = io.StringIO(text.replace("\0", ""), newline=None)
    lines = list(iter_numbered_lines(stream, name, MAX_PARAGRAPH_LENGTH, compose=False, keep_invalid=True))
    context = ReaderContext(name, layout, None, Counter() if events is None else events)
    for index, passage in enumerate(_read_document(lines, context)):
        if index == 0:
            yield Passage(passage.text, line, name)
        elif layout == "documents" and passage.document:
            yield Passage(passage.text, line, f"{name}, {passage.document}")
        else:
            yield Passage(passage.text, line, None)


def _read_document(lines: Sequence[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read a string as subtitles, a CHAT transcript or plain text. A named layout declares that it is plain text."""
    if context.layout:
        return read_text(lines, context)
    texts = [line.text for line in lines]
    if is_subtitles(texts):
        return read_subtitles(lines, context)
    if is_chat(texts):
        return read_chat(lines, context)
    return read_text(lines, context._replace(layout=detect_layout(lines)))


def _remove_non_text(lines: Iterable[Line], layout: str, events: Counter[str]) -> Iterator[Line]:
    """Remove the boilerplate, hidden HTML and page breaks that span lines."""
    lines = remove_hidden_elements(remove_gutenberg_boilerplate(lines, events), events)
    return lines if layout == "documents" else remove_page_breaks(lines, layout == "wrapped", events)


def _join_hyphenated_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """Join a line that ends in a hyphen to the next, if that starts in lower case."""
    pending: Line | None = None
    for line in lines:
        if pending and line.text.lstrip()[:1].islower() and len(pending.text) < MAX_PARAGRAPH_LENGTH:
            line = Line(pending.number, f"{pending.text.rstrip()}\n{line.text.lstrip()}")
        elif pending:
            yield pending
        pending = line if _has_final_hyphen(line.text.rstrip()) else None
        if not pending:
            yield line
    if pending:
        yield pending


def _has_final_hyphen(text: str) -> bool:
    """Return whether `text` ends in a hyphen that is attached to a word."""
    return text.endswith(_LINE_END_HYPHENS) and text[-2:-1].isalnum()


def _iter_line_paragraphs(lines: Iterable[Line], lines_are_documents: bool) -> Iterator[Passage]:
    """Yield each line as a paragraph. A blank line separates documents."""
    starts_document = True
    previous_number = 0
    for number, text in lines:
        is_blank = not text or text.isspace()
        if lines_are_documents and number != previous_number:  # the parts of a very long line share its number
            starts_document = True
        if not is_blank:
            yield Passage(text, number, f"line {number}" if starts_document else None)
        starts_document = is_blank
        previous_number = number


def _iter_wrapped_paragraphs(lines: Iterable[Line]) -> Iterator[Passage]:
    """Yield the paragraphs that blank lines separate. The whole text is one document."""
    parts: list[str] = []
    first_line = 0
    length = 0
    starts_document = True
    for number, line in chain(lines, [Line(0, "")]):
        if text := line.strip():
            if not parts:
                first_line = number
            parts.append(text + ("\n" if _has_final_hyphen(text) else " "))
            length += len(text)
        is_full = length > MAX_PARAGRAPH_LENGTH or (2 * length > MAX_PARAGRAPH_LENGTH and SENTENCE_END.search(text))
        if parts and (not text or is_full):
            yield Passage("".join(parts), first_line, f"line {first_line}" if starts_document else None)
            parts = []
            length = 0
            starts_document = False


def _check_sample(sample: FileSample) -> None:
    """Reject annotated text and markup, which reach this reader if no other accepts them."""
    check_unannotated(sample.texts, str(sample.path))
    if is_markup_document(sample.texts):
        raise InputError(
            f"{sample.path}: this is HTML or XML, but not a MediaWiki dump, WikiExtractor's output or a parsed "
            "vertical file. Save it as plain text."
        )


READER = ReaderSpec(
    name="text",
    extensions=(".txt", ".text", ".md"),
    detect=lambda _: True,
    options=("encoding", "layout"),
    read_lines=read_text,
    check_sample=_check_sample,
    detect_layout=detect_layout,
    max_line_length=MAX_PARAGRAPH_LENGTH,
)
