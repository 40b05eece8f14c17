"""Interpret a table that has no known header: whether its first row is data, and what its columns hold if it is."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from distmem.corpus.words import POS_NAMES
from distmem.errors import InputError
from distmem.formats.numbers import is_missing, is_number
from distmem.formats.tables.frames import describe_row, get_stripped_text, has_line_numbers
from distmem.formats.tables.layouts import COLUMN_ALIASES
from distmem.formats.tables.options import TableOptions, format_option, format_task_choices
from distmem.formats.tables.reader import Table
from distmem.links.role_definitions import find_role_name
from distmem.readers.delimited import normalize_header

_SAMPLE_ROW_COUNT = 1000
_MIN_LABELLED_ROWS = 4  # two classes of two pairs
_MAX_QUOTED_LENGTH = 100
_KNOWN_HEADINGS = {alias for aliases in COLUMN_ALIASES.values() for alias in aliases}
_IDENTIFIER = re.compile(r"[a-z]|[a-z]+[_ .]?\d|[a-z]+[_ .][a-d]", re.IGNORECASE)  # x, item1, word_a
_BATS_FILE_NAME = re.compile(r"[IDEL]\d\d \[.+\]")
# SP-10K's files have no header, so only their names give the role.
_SP10K_ROLES = {"dobj_annotation": "patient", "nsubj_annotation": "agent", "amod_annotation": "modifier"}
_SP10K_TWO_HOP_SUFFIX = "_amod_annotation"
_RATED_TASKS = ("fit", "similarity")
_WORD_PAIR = ["word1", "word2"]


def has_unknown_header(table: Table, options: TableOptions) -> bool:
    """Test whether the first row of a file names its columns, although it matches no task.

    Args:
        table: The rows, read as having no header.
        options: The user's options, whose `columns` may name cells of the first row.

    Returns:
        True if `options.columns` names one of its cells, it has text above a column of numbers, or it alone looks
        like column names.
    """
    columns = _sample_columns(table)
    first_row = [column[0] for column in columns]
    headings = set(map(normalize_header, first_row))
    if any(normalize_header(name) in headings for name in options.columns.values() if not str(name).isdigit()):
        return True
    numeric_columns = [column for column in columns if _is_mostly_numeric(column[1:])]
    if numeric_columns:
        return any(not is_missing(column[0]) and not is_number(column[0]) for column in numeric_columns)
    if any(map(is_number, first_row)):
        return False
    unrepeated_headings = {normalize_header(column[0]) for column in columns if column[0] not in column[1:]}
    if len(unrepeated_headings & _KNOWN_HEADINGS) > 1:
        return True
    is_identifier_row = [all(map(_IDENTIFIER.fullmatch, row)) for row in zip(*columns, strict=True)]
    return is_identifier_row[0] and not any(is_identifier_row[1:])


def infer_columns(table: Table, options: TableOptions, tasks: Collection[str], needs_ratings: bool) -> TableOptions:
    """Infer the task and the columns of a table that has no header.

    Args:
        table: The rows.
        options: The user's options, with no `columns`.
        tasks: The tasks that the caller can run.
        needs_ratings: Whether fit and similarity need a column of ratings.

    Returns:
        `options` with `task` and `columns` set, and `role` if the file's name gives it.

    Raises:
        InputError: The rows match no task, or several.
    """
    file_stem = Path(table.source).stem
    if file_stem.endswith(_SP10K_TWO_HOP_SUFFIX):
        raise InputError(f"{table.source}: SP-10K rates adjectives two links from the verb here, which fill no role.")
    if not options.role and options.task in (None, "fit"):
        options = replace(options, role=_SP10K_ROLES.get(file_stem))

    columns = _sample_columns(table)
    meanings_by_task = {}
    for task, meanings in _list_possible_meanings(columns).items():
        lacks_ratings = needs_ratings and task in _RATED_TASKS and "rating" not in meanings
        if task in tasks and not lacks_ratings:
            meanings_by_task[task] = meanings
    task = _choose_task(table, columns, list(meanings_by_task), options, needs_ratings)

    meanings = meanings_by_task[task]
    if has_line_numbers(table.frame):
        for meaning in {"label", "category"}.intersection(meanings):
            _check_class_column(table, meanings.index(meaning), meaning)
    column_mapping = dict(zip(meanings, table.labels, strict=False))
    if not needs_ratings:
        column_mapping.pop("rating", None)
    return replace(options, task=task, columns=column_mapping)


def _choose_task(
    table: Table, columns: list[list[str]], tasks: list[str], options: TableOptions, needs_ratings: bool
) -> str:
    """Return the one of `tasks` that the options imply or the rows suggest."""
    requested_task = options.task
    if requested_task is None and options.list_specified("role", "given"):
        requested_task = "fit"
    if requested_task:
        tasks = [task for task in tasks if task == requested_task]
    elif needs_ratings and len(tasks) > 1:
        tasks = _drop_unlikely_tasks(table, columns, tasks)
    if not tasks:
        first_row = ", ".join(column[0] for column in columns)[:_MAX_QUOTED_LENGTH]
        raise InputError(
            f"{table.source} starts with {first_row!r}: it has no header with the columns of "
            f"{requested_task or 'a task'}, and no layout that needs none. Add a header such as sentence, or "
            "verb, noun, role, or word1, word2, label; or name each column by its number, "
            f"as in {format_option('columns', {'word1': 1})}."
        )
    if len(tasks) > 1:
        raise InputError(
            f"{table.source} has no header, and matches several tasks. "
            f"Choose {format_task_choices(tasks)}, or add a header."
        )
    return tasks[0]


def _list_possible_meanings(columns: list[list[str]]) -> dict[str, list[str]]:
    """Return the meanings of the leading columns under each task that their contents allow."""
    width = len(columns)
    numeric_indices = [index for index, column in enumerate(columns) if _is_mostly_numeric(column)]
    if width < 2 or numeric_indices not in ([], [2], [3]):
        return {}
    rating = ["rating"] if numeric_indices else []
    text_column_count = numeric_indices[0] if numeric_indices else width
    meanings = {}
    if text_column_count == 2:
        meanings["similarity"] = [*_WORD_PAIR, *rating]
        meanings["fit"] = ["verb", "noun", *rating]
    elif text_column_count == 3:
        third_column = columns[2]
        if all(text.lower() in POS_NAMES for text in third_column if text):
            meanings["similarity"] = [*_WORD_PAIR, "pos", *rating]
        elif sum(find_role_name(text) is not None for text in third_column) > len(third_column) / 2:
            meanings["fit"] = ["verb", "noun", "role", *rating]
    if width == 3:
        meanings["relations"] = [*_WORD_PAIR, "label"]
    if numeric_indices:
        return meanings

    if width == 2:
        is_category_first = len(set(columns[0])) < len(set(columns[1]))
        meanings["analogies"] = _WORD_PAIR
        meanings["categories"] = ["category", "word"] if is_category_first else ["word", "category"]
        meanings["properties"] = ["concept", "feature"]
    else:
        meanings["synonyms"] = ["word", "answer"]
    if width == 4:
        meanings["analogies"] = [*_WORD_PAIR, "word3", "word4"]
    return meanings


def _drop_unlikely_tasks(table: Table, columns: list[list[str]], tasks: list[str]) -> list[str]:
    """Narrow `tasks` to the published layout that the rows have, unless their contents suggest another."""
    if "similarity" in tasks:
        return ["similarity"]
    width = len(columns)
    distinct_counts = [len(set(column)) for column in columns]
    if width == 2:
        has_repeats = min(distinct_counts) < len(columns[0])
        is_bats_file = _BATS_FILE_NAME.match(Path(table.source).name)
        return tasks if has_repeats and not is_bats_file else ["analogies"]
    has_class_column = min(distinct_counts[2:]) <= distinct_counts[0] / 2
    if table.separator == "|":
        return tasks if has_class_column and width == 3 else ["synonyms"]
    if has_class_column and width == 4:
        return tasks
    return [task for task in tasks if task != "synonyms"]


def _check_class_column(table: Table, index: int, meaning: str) -> None:
    """Raise `InputError` if column `index` holds no classes, or its first cell may be a header."""
    classes = [text.lower() for text in get_stripped_text(table.frame, index)]
    class_sizes = Counter(classes)
    singleton_count = sum(size == 1 for size in class_sizes.values())
    header_names = "word1, word2, label" if meaning == "label" else "word and category"
    if meaning == "label" and len(classes) >= _MIN_LABELLED_ROWS and singleton_count > len(classes) / 2:
        raise InputError(
            f"{table.source}: most labels occur only once in column {index + 1}. "
            f"Add a header with the names {header_names}."
        )
    first_class = classes[0]
    is_heading = normalize_header(first_class) in COLUMN_ALIASES[meaning]
    are_singletons_rare = singleton_count <= len(class_sizes) / 2
    if first_class and class_sizes[first_class] == 1 and (is_heading or are_singletons_rare):
        raise InputError(
            f"{describe_row(table.frame, 0)} could be a header, or the only item with the {meaning} {first_class!r}. "
            f"Give the table a header with the names {header_names}."
        )


def _sample_columns(table: Table) -> list[list[str]]:
    """Return the text of each column in the table's first rows."""
    sample = table.frame.iloc[:_SAMPLE_ROW_COUNT]
    return [get_stripped_text(sample, index) for index in range(sample.shape[1])]


def _is_mostly_numeric(texts: list[str]) -> bool:
    """Return whether more than half of the cells that are not missing are numbers."""
    present_texts = [text for text in texts if not is_missing(text)]
    return sum(map(is_number, present_texts)) > len(present_texts) / 2
