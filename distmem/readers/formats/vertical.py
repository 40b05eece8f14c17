"""Read WaCky's vertical files (Baroni, Bernardini, Ferraresi and Zanchetta 2009).

Each line is a token (word, lemma, tag, number, head, relation), inside `<text>` and `<s>` elements.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, pairwise
from operator import itemgetter

import numpy as np

from distmem.corpus.parsed import MAX_SENTENCE_TOKENS, ParsedCorpus, make_long_sentence_error
from distmem.errors import InputError
from distmem.numeric.arrays import compute_offsets
from distmem.numeric.categorical import Categorical
from distmem.readers.annotation.completion import complete_annotation
from distmem.readers.annotation.conllu_plus import has_column_declaration
from distmem.readers.annotation.malt import convert_malt_trees
from distmem.readers.lines import Line
from distmem.readers.passages import FIRST_DOCUMENT, Passage
from distmem.readers.spec import ReaderSpec

_COLUMN_COUNT = 6
_ID_INDEX = 3
_HEAD_INDEX = 4
_MAX_HEAD_DIGITS = 8
_DETECTION_LINE_COUNT = 200
_MARKUP = re.compile(r"\s*</?(text|s|p|doc|corpus|\?xml)\b[^\t]*>\s*", re.IGNORECASE)
_SENTENCE_TAG = re.compile(r"<s( [^>]*)?>", re.IGNORECASE)
_NEW_DOCUMENT = re.compile(r"""\s*<(?:text|doc)\b(?:.*?\bid\s*=\s*"([^"]*))?""", re.IGNORECASE)
_LEMMA_PLACEHOLDERS = ("<unknown>", "@card@", "@ord@")
_FIRST_ROW = re.compile(r"([^\t]+\t){3}1\t\d+\t[^\t]+")
_HEADER_COMMENT = re.compile(r"^(<!--.*?attributes:|#)|-->$")
_COLUMN_NAMES = [
    "word form token wordform word_form",
    "lemma lem",
    "pos tag postag pos_tag xpos upos",
    "id index idx number num n no position token_id word_id",
    "head parent governor head_id head_index parent_id dephead",
    "relation rel deprel dep dep_rel dependency label function",
]
_COLUMN_INDICES = {name: index for index, names in enumerate(_COLUMN_NAMES) for name in names.split()}


def is_vertical(sample: Sequence[str]) -> bool:
    """Test whether a file is vertical.

    Args:
        sample: Its first lines.

    Returns:
        Whether they have a header, a sentence's first rows, or a row of columns after `<s>`.
    """
    lines = [line.strip() for line in sample[:_DETECTION_LINE_COUNT] if line.strip()]
    if not lines or has_column_declaration(sample):  # a declaration marks CoNLL-U Plus
        return False
    has_header = _split_header(lines[0]) is not None and any("\t" in line for line in lines[1:])
    if has_header or _has_opening_sentence(lines):
        return True
    first_row = next((row for tag, row in pairwise(lines) if _SENTENCE_TAG.fullmatch(tag)), "")
    return any(line.startswith("<") for line in lines[:2]) and "\t" in first_row


def _has_opening_sentence(lines: Sequence[str]) -> bool:
    """Return whether `lines` start with a sentence's first two rows, and have a root."""
    if len(lines) < 2 or not _FIRST_ROW.fullmatch(lines[0]):
        return False
    return lines[1].split("\t")[_ID_INDEX:_HEAD_INDEX] == ["2"] and "\t0\t" in "".join(lines)


def _split_header(line: str) -> list[str] | None:
    """Return the six column names of `line`, or None unless most of them are known."""
    line = line.strip()
    separator = "\t" if "\t" in line else None
    cells = _HEADER_COMMENT.sub("", line).strip().lower().split(separator)
    names = [re.sub("[ -]", "_", cell.strip()) for cell in cells]
    known_indices = {_COLUMN_INDICES[name] for name in names if name in _COLUMN_INDICES}
    if len(names) != _COLUMN_COUNT or 2 * len(known_indices) <= _COLUMN_COUNT or any(map(str.isdecimal, names)):
        return None
    return names


def _apply_header(lines: Iterable[Line], source: str) -> Iterator[Line]:
    """Drop the header, which recurs in concatenated files, and put the columns in the standard order."""
    lines = dropwhile(lambda line: not line.text.strip(), lines)
    first_line = next(lines, Line(1, ""))
    names = _split_header(first_line.text)
    if names is None:
        yield first_line
        yield from lines
        return
    # An unknown name keeps its position.
    indices = [_COLUMN_INDICES.get(name, index) for index, name in enumerate(names)]
    if len(set(indices)) < _COLUMN_COUNT:
        raise _make_format_error(source, first_line.number, f"cannot identify the columns {', '.join(names)}")
    reorder_fields = itemgetter(*map(indices.index, range(_COLUMN_COUNT)))
    is_standard = indices == sorted(indices)
    for line in lines:
        if line.text == first_line.text:
            yield Line(line.number, "</s>")
        elif is_standard or len(fields := line.text.rstrip().split("\t")) != _COLUMN_COUNT:
            yield line
        else:
            yield Line(line.number, "\t".join(reorder_fields(fields)))


def read_sentences(lines: Iterable[Line], source: str) -> Iterator[Passage]:
    """Split a file into sentences, which end at a tag or before a row whose word number is 1.

    Args:
        lines: The lines of the file.
        source: Its name, for messages.

    Yields:
        The lines of each sentence as one passage, in the standard column order.

    Raises:
        InputError: The header is ambiguous, or a sentence has more than `MAX_SENTENCE_TOKENS` lines.
    """
    block: list[str] = []
    first_line = 0
    document: str | None = FIRST_DOCUMENT
    for number, text in chain(_apply_header(lines, source), [Line(0, "</text>")]):
        is_markup = "<" in text and _MARKUP.fullmatch(text)
        if block and (is_markup or ("\t1\t" in text and _FIRST_ROW.match(text))):
            yield Passage("\n".join(block), first_line, document)
            block = []
            document = None
        if is_markup:
            if match := _NEW_DOCUMENT.match(text):
                document = match[1] or f"line {number}"
        elif block or text.strip():
            if not block:
                first_line = number
            block.append(text)
            if len(block) > MAX_SENTENCE_TOKENS:
                raise make_long_sentence_error(f"{source}, line {first_line}")


def parse_sentences(sentences: Sequence[Passage], source: str) -> ParsedCorpus:
    """Convert sentences to columns, with TreeTagger's tags as the fine tags and MaltParser's trees in spaCy's form.

    Args:
        sentences: Passages from `read_sentences`.
        source: The name of the file, for messages.

    Returns:
        The parse, without document bounds.

    Raises:
        InputError: A line is malformed, or tags or lemmas are missing and cannot be derived.
    """
    rows: list[list[str]] = []
    head_offsets: list[int] = []
    lengths = []
    for sentence in sentences:
        first_row = len(rows)
        _append_words(sentence, source, rows, head_offsets)
        lengths.append(len(rows) - first_row)
    forms, lemmas, tags, _, _, relations = zip(*rows, strict=True)
    tag_column = Categorical.from_strings(tags)
    corpus = ParsedCorpus(
        form=Categorical.from_strings(forms),
        space=np.ones(len(rows), bool),
        lemma=Categorical.from_strings(map(_choose_lemma, forms, lemmas)),
        pos=tag_column,
        tag=tag_column,
        morphology=Categorical.from_codes(np.zeros(len(rows), int), [""]),
        relation=Categorical.from_strings(relations),
        head=np.array(head_offsets, np.int32),
        sentence_starts=compute_offsets(lengths)[:-1],
    )
    if (cyclic_index := corpus.find_first_cycle()) is not None:
        raise _make_format_error(source, sentences[cyclic_index].line, "the heads of this sentence form a cycle")
    corpus = complete_annotation(corpus, lambda index: f"{source}, sentence at line {sentences[index].line}")
    return convert_malt_trees(corpus)


def _append_words(sentence: Passage, source: str, rows: list[list[str]], head_offsets: list[int]) -> None:
    """Append the fields of a sentence's words to `rows`, and the offsets of their heads to `head_offsets`."""
    lines = enumerate(sentence.text.split("\n"), sentence.line)
    numbered_rows = [(number, line.rstrip().split("\t")) for number, line in lines if line.strip()]
    for word_number, (line_number, fields) in enumerate(numbered_rows, 1):
        if len(fields) != _COLUMN_COUNT:
            problem = f"expected {_COLUMN_COUNT} columns separated by tabs, found {len(fields)}"
            raise _make_format_error(source, line_number, problem)
        if fields[_ID_INDEX] != str(word_number):
            problem = f"expected word number {word_number} in column 4, found {fields[_ID_INDEX]!r}"
            raise _make_format_error(source, line_number, problem)
        head_field = fields[_HEAD_INDEX]
        head = int(head_field) if head_field.isdecimal() and len(head_field) <= _MAX_HEAD_DIGITS else None
        if head is None or head == word_number or head > len(numbered_rows):
            problem = f"the head must be another word's number or 0, not {head_field!r}"
            raise _make_format_error(source, line_number, problem)
        rows.append(fields)
        head_offsets.append(head - word_number if head else 0)


def _choose_lemma(form: str, lemma: str) -> str:
    """Return TreeTagger's first lemma ("axis|axe"), the form for a placeholder, or "" for an empty column."""
    if lemma in _LEMMA_PLACEHOLDERS:
        return form
    return "" if lemma == "_" else lemma.partition("|")[0]


def _make_format_error(source: str, line: int, problem: str) -> InputError:
    """Return the error for a malformed line."""
    return InputError(
        f"{source}, line {line}: {problem}. A parsed vertical file has word, lemma, tag, number, head and relation; "
        "for one that is only tagged, build from its plain text."
    )


READER = ReaderSpec(
    name="vertical",
    extensions=(".vert", ".vrt"),
    detect=lambda sample: is_vertical(sample.texts),
    read_lines=lambda lines, context: read_sentences(lines, context.source),
    parse_sentences=parse_sentences,
    characters_per_token=25,
)
