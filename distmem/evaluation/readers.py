"""Read an evaluation file: detect its format, and parse the published formats that are not tables."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import pandas

from distmem.errors import InputError
from distmem.evaluation.datasets import Dataset
from distmem.evaluation.table_sets import ANALOGY_COLUMNS, RELATION_COLUMNS, read_table_set
from distmem.formats.tables.options import TableOptions
from distmem.formats.tables.reader import check_input_format, is_workbook
from distmem.readers.lines import Line, read_lines

_MARKED_NOUNS = re.compile(r"<e1>(.*?)</e1>.*<e2>(.*?)</e2>")
_SEMEVAL_2007_JUDGEMENT = re.compile(r'\(e(?P<first_argument>[12]), *e[12]\) *= *"(?P<label>true|false)"')
_MAX_QUOTED_LENGTH = 80


def read_dataset_file(path: Path, options: TableOptions) -> Dataset:
    """Read an evaluation set from a table, JSON Lines, Google's analogy questions or SemEval's marked sentences.

    Args:
        path: The file.
        options: How to read a table. For another format, only a matching `task` is allowed.

    Returns:
        The set, which the caller names.

    Raises:
        InputError: The file cannot be read, or an option does not apply to it.
    """
    check_input_format(path)
    lines = [] if is_workbook(path) else [line for line in read_lines(path) if line.text.strip()]
    first_line = lines[0].text.strip() if lines else ""
    if first_line.startswith("{"):
        items = _parse_questions(path, lines, _parse_choice_question, "JSON with a stem, a choice and an answer")
        return _create_dataset(path, items, options, "analogies", "analogy choices", "JSON Lines")
    if _MARKED_NOUNS.search(first_line):
        items = pandas.DataFrame(_iter_marked_pairs(path, lines), columns=RELATION_COLUMNS)
        return _create_dataset(path, items, options, "relations", "relations", "SemEval's marked sentences")
    if first_line.startswith(": "):
        question_lines = [line for line in lines if not line.text.lstrip().startswith(":")]
        items = _parse_questions(path, question_lines, _parse_open_question, "four words")
        return _create_dataset(path, items, options, "analogies", "analogy", "sections of four words a line")
    return read_table_set(path, options)


def _create_dataset(
    path: Path, items: pandas.DataFrame, options: TableOptions, task: str, kind: str, format_name: str
) -> Dataset:
    """Create the set of a file that is not a table, rejecting the table options."""
    inapplicable = options.list_specified("columns", "role", "given", "sheet")
    if options.task != task:
        inapplicable = [*options.list_specified("task"), *inapplicable]
    if inapplicable:
        raise InputError(f"{path} holds {task} as {format_name}, to which {' and '.join(inapplicable)} cannot apply.")
    return Dataset(path.name, kind, items, notes=[f"{path}: task {task}, from {format_name}."])


def _parse_questions(
    path: Path, lines: Sequence[Line], parse_question: Callable[[str], dict[str, object]], expected_format: str
) -> pandas.DataFrame:
    """Parse one question from each line."""
    if not lines:
        raise InputError(f"{path} has no questions.")
    questions = []
    for line in lines:
        try:
            questions.append(parse_question(line.text))
        except (ValueError, TypeError, LookupError, RecursionError):
            raise InputError(
                f"{path}, line {line.number}: expected {expected_format}, but found {line.text[:_MAX_QUOTED_LENGTH]!r}."
            ) from None
    return pandas.DataFrame(questions)


def _parse_choice_question(text: str) -> dict[str, object]:
    """Parse a multiple-choice analogy: a JSON object with a stem pair, candidate pairs and the answer's index."""
    question = json.loads(text)
    word1, word2 = question["stem"]
    choices = [(str(first), str(second)) for first, second in question["choice"]]
    answer_index = range(len(choices))[question["answer"]]  # raises unless it is a valid index
    return {"word1": str(word1), "word2": str(word2), "choices": choices, "gold": answer_index}


def _parse_open_question(text: str) -> dict[str, object]:
    """Parse an analogy of four words (Mikolov et al. 2013)."""
    return dict(zip(ANALOGY_COLUMNS, text.split(), strict=True))


def _iter_marked_pairs(path: Path, lines: Sequence[Line]) -> Iterator[tuple[str, str, str]]:
    """Yield SemEval's marked nouns with the next line's label: true or false in 2007, and a relation in 2010."""
    for line, next_line in zip_longest(lines, lines[1:]):
        match = _MARKED_NOUNS.search(line.text) if line.text[:1].isdigit() else None
        if match is None:
            continue
        if next_line is None or _MARKED_NOUNS.search(next_line.text):
            raise InputError(f"{path}, line {line.number}: the sentence has no line with its relation after it.")
        first_noun, second_noun = match.groups()
        judgement = _SEMEVAL_2007_JUDGEMENT.search(next_line.text)
        if judgement is None:
            yield first_noun, second_noun, next_line.text.strip()
        elif judgement["first_argument"] == "1":
            yield first_noun, second_noun, judgement["label"]
        else:
            yield second_noun, first_noun, judgement["label"]
