"""Recognise annotated text that no reader handles, so that it is never parsed as prose."""

import re
from collections import Counter
from collections.abc import Sequence

from distmem.errors import InputError
from distmem.readers.cleaning.markup import HTML_TAGS

_SAMPLE_LINES = 500
_SAMPLE_CHARACTERS = 1000  # of one paragraph
_MIN_ANNOTATED_SHARE = 0.3
_MIN_TAGGED_SHARE = 0.7
_MIN_ROWS = 3
_MAX_WORDS_PER_CONSTITUENT = 4
_COLUMNS_DESCRIPTION = "one token on each line"
_XML_DESCRIPTION = "XML or SGML markup"

_TAGGED_TOKEN = re.compile(r"(?!\w+://)\S+[/_|](?:[A-Za-z][\w$*+:-]{0,11}|[.,:;!?$#()`'\"-]{1,5})")
_CONSTITUENT = re.compile(r"[(\[](?:[A-Z][A-Z$\d=|-]*|[\d.,:])(?=\s|\()")
_TOKEN_ELEMENT = re.compile(r"<(?:w|wf|tok|token|word)[ >]")
_OPENING_TAG = re.compile(r"\s*<([A-Za-z][\w:.-]*)(\s[^<>]*)?>")
_DECLARATION = re.compile(r"\s*<(\?xml|!doctype|html|tei\b|text id)", re.IGNORECASE)
_STRUCTURE_LINE = re.compile(r"\s*(<[^\t]*>\s*$|#|$)")
_TAG = re.compile(r"[A-Z][A-Z\d$:+-]+")
_ALIGNMENT_HEADER = re.compile(r'\s*(\[Script Info\]|File type = "ooTextFile)')
_SENTENCE_FINAL_WORD = re.compile(r"\w+[.!?]")
_TRANSCRIPT_LINE = re.compile(r"%\w{3,5}:\t|[\d:.,]{4,} *--> *\d")
_TERMINATORS = frozenset(".!?")


def detect_annotation(text: str) -> str | None:
    """Identify the annotation in a line or paragraph.

    Args:
        text: The line or paragraph, of which only the start is examined.

    Returns:
        A description of the annotation, or None for prose.
    """
    text = text[:_SAMPLE_CHARACTERS]
    space_count = text.count(" ")
    if text.strip().count("\t") > max(1, space_count):
        return _COLUMNS_DESCRIPTION
    if _TRANSCRIPT_LINE.match(text):
        return "time codes or annotation tiers"
    if "<" in text and len(_TOKEN_ELEMENT.findall(text)) > 1:
        return _XML_DESCRIPTION
    if text.lstrip().startswith(("(", "[")):
        constituent_count = len(_CONSTITUENT.findall(text))
        if constituent_count > max(1, len(text.split()) / _MAX_WORDS_PER_CONSTITUENT):
            return "bracketed trees"
    tag_separator_count = text.count("/") + text.count("_") + text.count("|")
    if 2 * tag_separator_count > space_count:
        tokens = text.split()
        if len(tokens) >= _MIN_ROWS and _has_share(_TAGGED_TOKEN, tokens, _MIN_TAGGED_SHARE):
            return "a tag on each word"
    return None


def check_unannotated(sample: Sequence[str], source: str) -> None:
    """Check that the start of a source is prose.

    Args:
        sample: Its first lines or paragraphs.
        source: Its name, for the message.

    Raises:
        InputError: They are XML, tagged tokens, bracketed trees, or columns that are not a supported parse.
    """
    lines = [line for line in sample if line.strip()]
    if description := _classify_sample(lines[:_SAMPLE_LINES]):
        raise InputError(
            f"{source}: this is annotated text ({description}), which cannot be parsed as prose. "
            "Build from its plain text, or from a file in CoNLL-U or WaCky's six-column vertical format."
        )


def is_markup_document(sample: Sequence[str]) -> bool:
    """Test whether a file is an HTML page or an XML document, as opposed to text with remnants of HTML.

    Args:
        sample: Its first lines.

    Returns:
        Whether they start with a declaration or a root element.
    """
    opening = "\n".join(sample[:_SAMPLE_LINES])
    if _DECLARATION.match(opening):
        return True
    root = _OPENING_TAG.match(opening)
    if not root or root[1].lower() in HTML_TAGS:
        return False
    has_children = opening[root.end() :].lstrip().startswith("<")
    return "=" in (root[2] or "") or f"</{root[1]}>" in opening or (has_children and "</" in opening)


def _classify_sample(lines: Sequence[str]) -> str | None:
    """Return a description of the annotation that makes up much of `lines`, or None for prose."""
    if lines and _ALIGNMENT_HEADER.match(lines[0]):
        return "time alignments"
    if _is_token_table([line for line in lines if not _STRUCTURE_LINE.match(line)]):
        return _COLUMNS_DESCRIPTION
    lengths: Counter[str | None] = Counter()
    for line in lines:
        lengths[detect_annotation(line)] += len(line)
    prose_length = lengths.pop(None, 0)
    if lengths.total() > _MIN_ANNOTATED_SHARE * (lengths.total() + prose_length):
        return lengths.most_common(1)[0][0]
    return None


def _is_token_table(lines: Sequence[str]) -> bool:
    """Return whether most lines have the same number of fields, with a column of tags or rows of punctuation."""
    rows = [line.split() for line in lines]
    if len(rows) < _MIN_ROWS:
        return False
    width, row_count = Counter(map(len, rows)).most_common(1)[0]
    if row_count < _MIN_TAGGED_SHARE * len(rows):
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    is_numbered = width > 1 and all(map(str.isdecimal, columns[0]))
    forms = columns[1] if is_numbered else columns[0]
    if _has_share(_SENTENCE_FINAL_WORD, columns[-1], _MIN_ANNOTATED_SHARE):
        return False
    if not _TERMINATORS.isdisjoint(forms) and len(set(forms)) >= _MIN_ROWS:
        return True
    if "".join(forms).isupper():
        return False
    return any(len(set(column)) > 1 and _has_share(_TAG, column, _MIN_TAGGED_SHARE) for column in columns[1:])


def _has_share(pattern: re.Pattern[str], fields: Sequence[str], min_share: float) -> bool:
    """Return whether `pattern` matches at least the fraction `min_share` of `fields`."""
    return sum(pattern.fullmatch(field) is not None for field in fields) >= min_share * len(fields)
