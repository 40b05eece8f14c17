"""Read CoNLL-U (https://universaldependencies.org/format.html), with CoNLL-U Plus and Universal PropBank."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from distmem.corpus.parsed import MAX_SENTENCE_TOKENS, ParsedCorpus, make_long_sentence_error
from distmem.errors import InputError
from distmem.numeric.arrays import compute_offsets
from distmem.numeric.categorical import Categorical
from distmem.readers.annotation.completion import complete_annotation
from distmem.readers.annotation.conllu_plus import has_column_declaration, normalize_columns
from distmem.readers.annotation.propbank import ROLES_ATTRIBUTE, Role, read_role_attributes, read_role_columns
from distmem.readers.lines import Line
from distmem.readers.passages import FIRST_DOCUMENT, Passage
from distmem.readers.spec import FileSample, ReaderSpec

_EXTENSIONS = (".conllu", ".conll", ".conllup")
_COLUMN_COUNT = 10
_ID_INDEX = 0
_FORM_INDEX = 1
_HEAD_INDEX = 6
_MISC_INDEX = 9
_MAX_HEAD_DIGITS = 9
_NO_SPACE = "SpaceAfter=No"
_FIRST_ROW = re.compile(r"1(-\d+)?((\t[^\t]*){7,}|( +\S+){5} +\d+( +\S+){3})$")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")
_RANGE = re.compile(r"\d{1,9}-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")


def read_sentences(lines: Iterable[Line], source: str) -> Iterator[Passage]:
    """Split a file into sentences. A worker validates them in `parse_sentences`.

    Args:
        lines: The lines of the file.
        source: Its name, for messages.

    Yields:
        The lines of each sentence as one passage, in the standard column order.

    Raises:
        InputError: A sentence has more than `MAX_SENTENCE_TOKENS` lines.
    """
    block: list[str] = []
    first_line = 0
    document: str | None = FIRST_DOCUMENT
    for number, text in chain(normalize_columns(lines, source), [Line(0, "")]):
        if text.startswith("#") and not block:
            if match := _NEW_DOCUMENT.match(text):
                document = match[1] or f"line {number}"
        elif text and not text.isspace():
            if not block:
                first_line = number
            block.append(text)
            if len(block) > MAX_SENTENCE_TOKENS:
                raise make_long_sentence_error(f"{source}, line {first_line}")
        elif block:
            yield Passage("\n".join(block), first_line, document)
            block = []
            document = None


def parse_sentences(sentences: Sequence[Passage], source: str) -> ParsedCorpus:
    """Convert sentences to columns.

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
    roles: list[Role] = []
    for sentence in sentences:
        first_row = len(rows)
        _append_words(sentence, source, rows, head_offsets)
        lengths.append(len(rows) - first_row)
        if len(rows[first_row]) > _COLUMN_COUNT or ROLES_ATTRIBUTE in sentence.text:
            for predicate, argument, label in _read_roles(rows[first_row:], source, sentence.line):
                roles.append(Role(first_row + predicate, first_row + argument, label))
    _, forms, lemmas, pos, tags, features, _, relations, _, misc_fields, *_ = zip(*rows, strict=False)
    corpus = ParsedCorpus(
        form=Categorical.from_strings(forms),
        space=np.array([_NO_SPACE not in misc for misc in misc_fields]),
        lemma=_encode_column(lemmas),
        pos=_encode_column(pos, upper_case=True),
        tag=_encode_column(tags),
        morphology=_encode_column(features),
        relation=_encode_column(relations),
        head=np.array(head_offsets, np.int32),
        sentence_starts=compute_offsets(lengths)[:-1],
        role_predicate=np.array([role.predicate for role in roles], np.int64),
        role_argument=np.array([role.argument for role in roles], np.int64),
        role_label=Categorical.from_strings(role.label for role in roles),
    )
    if (cyclic_index := corpus.find_first_cycle()) is not None:
        problem = "the heads of this sentence form a cycle; each word must lead to head 0"
        raise _make_format_error(source, sentences[cyclic_index].line, problem)
    return complete_annotation(corpus, lambda index: f"{source}, sentence at line {sentences[index].line}")


def _read_roles(rows: list[list[str]], source: str, line: int) -> list[Role]:
    """Return the sorted roles of one sentence, from its PropBank columns and its MISC column."""
    try:
        return sorted([*read_role_columns(rows), *read_role_attributes(rows)])
    except ValueError as error:
        raise _make_format_error(source, line, f"the PropBank columns do not fit this sentence: {error}") from None


def _append_words(sentence: Passage, source: str, rows: list[list[str]], head_offsets: list[int]) -> None:
    """Append the fields of a sentence's words to `rows`, and the offsets of their heads to `head_offsets`."""
    word_count = 0
    max_head = 0
    max_head_line = 0
    multiword: list[str] | None = None  # the range line of a token that holds several words, such as "don't"
    multiword_first_row = 0
    multiword_last_word = 0
    for number, line in enumerate(sentence.text.split("\n"), sentence.line):
        if line.startswith("#"):
            continue
        fields = line.strip().split("\t") if "\t" in line else line.split()
        if len(fields) < _COLUMN_COUNT:
            problem = f"expected {_COLUMN_COUNT} columns separated by tabs, found {len(fields)}"
            raise _make_format_error(source, number, problem)
        word_id = fields[_ID_INDEX]
        if word_id != str(word_count + 1):
            if match := _RANGE.fullmatch(word_id):
                multiword = fields
                multiword_first_row = len(rows)
                multiword_last_word = int(match[1])
            elif not _EMPTY_NODE.fullmatch(word_id):
                hint = "; a blank line must separate sentences" if word_id == "1" else ""
                problem = f"expected word number {word_count + 1}, found {word_id!r}{hint}"
                raise _make_format_error(source, number, problem)
            continue
        word_count += 1
        head_field = fields[_HEAD_INDEX]
        if not head_field.isdecimal() or len(head_field) > _MAX_HEAD_DIGITS or (head := int(head_field)) == word_count:
            problem = f"the head (column 7) must be another word's number or 0, not {head_field!r}"
            raise _make_format_error(source, number, problem)
        if head > max_head:
            max_head = head
            max_head_line = number
        head_offsets.append(head - word_count if head else 0)
        rows.append(fields)
        if multiword and word_count == multiword_last_word:
            _copy_multiword_spacing(multiword, rows[multiword_first_row:])
            multiword = None
    if not word_count:
        raise _make_format_error(source, sentence.line, "this sentence has no words")
    if max_head > word_count:
        problem = f"the head is word {max_head}, but the sentence has {word_count}"
        raise _make_format_error(source, max_head_line, problem)


def _copy_multiword_spacing(token: list[str], words: list[list[str]]) -> None:
    """Mark the `words` of a multiword token that no space follows."""
    if "".join(word[_FORM_INDEX] for word in words) == token[_FORM_INDEX]:
        for word in words[:-1]:
            word[_MISC_INDEX] += f"|{_NO_SPACE}"
    if _NO_SPACE in token[_MISC_INDEX]:
        words[-1][_MISC_INDEX] += f"|{_NO_SPACE}"


def _encode_column(values: Iterable[str], upper_case: bool = False) -> Categorical:
    """Encode a column of annotation, with "" for an underscore."""
    column = Categorical.from_strings(values)
    labels = ["" if label == "_" else label for label in column.labels]
    if upper_case:
        labels = [label.upper() for label in labels]
    return Categorical.from_codes(column.codes, labels)


def _make_format_error(source: str, line: int, problem: str) -> InputError:
    """Return the error for a malformed line."""
    return InputError(f"{source}, line {line}: this is not valid CoNLL-U: {problem}.")


def _is_conllu(sample: FileSample) -> bool:
    """Return whether the file has a CoNLL extension, declares its columns, or starts with a word's row."""
    if sample.has_extension(_EXTENSIONS) or has_column_declaration(sample.texts):
        return True
    return _FIRST_ROW.match(sample.first_data_line) is not None


READER = ReaderSpec(
    name="conllu",
    extensions=(*_EXTENSIONS, ".conllx"),
    detect=_is_conllu,
    read_lines=lambda lines, context: read_sentences(lines, context.source),
    parse_sentences=parse_sentences,
    characters_per_token=50,
)
