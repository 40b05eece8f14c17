"""Match a table's column names against the tasks' layouts."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence

from distmem.errors import InputError
from distmem.formats.numbers import is_number
from distmem.formats.tables.columns import describe_columns
from distmem.formats.tables.event_columns import drop_superseded_layouts
from distmem.formats.tables.frames import get_column_text
from distmem.formats.tables.layouts import ANALOGY_PAIRS, COLUMN_ALIASES, EVALUATION_LAYOUTS, Layout
from distmem.formats.tables.options import TableOptions, format_option, format_task_choices
from distmem.formats.tables.published_events import PAP_HEADINGS
from distmem.formats.tables.reader import Table
from distmem.links.role_definitions import ROLES, find_role_name
from distmem.readers.delimited import normalize_header

ADJECTIVE_HEADINGS = frozenset({"noun", "adjective"})

_ROW_NUMBER_HEADING = re.compile(r"|(item|pair|row)?(id|no|number)|item|index|pair|row|unnamed\d+")
_EXPLICIT_LABEL_HEADINGS = frozenset({"label", "labels", "relation"})
# The single word "sentence" is too common in titles and data to identify a header.
_WORD_LAYOUTS = [layout for layout in EVALUATION_LAYOUTS if not layout.has_sentences]
_PLURALS = {"noun": "nouns", "rating": "ratings", "verb": "verbs"}


def is_known_header(row: list[str], options: TableOptions) -> bool:
    """Test whether a row names the columns of any task.

    Args:
        row: The cells.
        options: The user's options, whose `columns` may name cells of the row.

    Returns:
        True if the row has all the columns of a layout of words, except perhaps its ratings.
    """
    headings = set(map(normalize_header, row))
    mapped_headings = set(map(normalize_header, options.columns.values()))
    # Column numbers are ignored, since a row of data could match them.
    if all(map(str.isdigit, mapped_headings)) or not mapped_headings <= headings:
        options = TableOptions()
    has_layout = any(_has_word_columns(_list_missing_meanings(row, options, layout)) for layout in _WORD_LAYOUTS)
    return has_layout or headings >= ADJECTIVE_HEADINGS or headings >= PAP_HEADINGS


def choose_layout(table: Table, options: TableOptions, layouts: Sequence[Layout]) -> Layout:
    """Choose the one layout that a table's columns and the options allow.

    Args:
        table: The user's table.
        options: The user's options.
        layouts: The layouts that the caller can use.

    Returns:
        The layout.

    Raises:
        InputError: No layout matches, or layouts of several tasks do.
    """
    candidates = [layout for layout in layouts if options.task in (None, layout.task)]
    # A list of pairs is an analogy set only on request.
    if options.task is None or not set(table.headings).isdisjoint(COLUMN_ALIASES["word3"]):
        candidates = [layout for layout in candidates if layout is not ANALOGY_PAIRS]
    missing_meanings = {layout: _list_missing_meanings(table.labels, options, layout) for layout in candidates}
    applicable = [layout for layout in candidates if not _list_inapplicable_options(options, layout)]
    complete_layouts = [layout for layout in applicable if not missing_meanings[layout]]
    matches: dict[str, Layout] = {}
    for layout in drop_superseded_layouts(table, options, complete_layouts):
        matches.setdefault(layout.task, layout)
    if not matches:
        raise _make_no_match_error(table, options, missing_meanings, applicable)

    if "relations" in matches and len(applicable) > 1 and "label" not in options.columns:
        if len(matches) == 1:
            _check_possible_ratings(table)
        elif _EXPLICIT_LABEL_HEADINGS.isdisjoint(table.headings):
            del matches["relations"]  # beside ratings, a `type` is a condition of the study
    if len(matches) > 1:
        raise InputError(
            f"{table.source}: {describe_columns(table)} match several tasks. Choose {format_task_choices(matches)}."
        )
    (layout,) = matches.values()
    return layout


def make_missing_column_error(table: Table, layout: Layout, meanings: Sequence[str]) -> InputError:
    """Make the error for a table that lacks columns.

    Args:
        table: The user's table.
        layout: The layout that needs the columns.
        meanings: The meanings that have no column.

    Returns:
        The error, for the caller to raise.
    """
    names = " or ".join(_PLURALS.get(meaning, meaning) for meaning in meanings)
    message = (
        f"{table.source} has {describe_columns(table)}, and no column of {names} for the task {layout.task}. "
        f"Rename yours, or add {format_option('columns', dict.fromkeys(meanings, 'NAME'))}."
    )
    if {"word1", "word2"} <= set(meanings):
        message += (
            " Thematic fit needs verb, noun and role instead, and a sheet of sentences needs a column called sentence."
        )
    return InputError(message)


def _list_missing_meanings(labels: Collection[Hashable], options: TableOptions, layout: Layout) -> list[str]:
    """Return the meanings that `layout` needs and that neither `labels` nor `options.columns` provide."""
    headings = set(map(normalize_header, labels)) - set(map(normalize_header, options.columns.values()))
    available = {meaning for meaning, aliases in COLUMN_ALIASES.items() if headings.intersection(aliases)}
    available.update(options.columns)
    missing = [meaning for meaning in layout.required if meaning not in available]
    has_role_columns = available & ROLES.keys() or any(find_role_name(str(label)) for label in labels)
    if "noun" in layout.optional and "noun" not in available and not has_role_columns:
        missing.append("noun")
    if layout.has_event_columns and not has_role_columns:
        missing.append("patient")
    return missing


def _has_word_columns(missing_meanings: Sequence[str]) -> bool:
    """Return whether nothing is missing but, perhaps, the ratings."""
    return set(missing_meanings) <= {"rating"}


def _list_inapplicable_options(options: TableOptions, layout: Layout) -> list[str]:
    """Return the options that would have no effect on `layout`, formatted for a message."""
    names = [
        format_option("columns", {meaning: label})
        for meaning, label in options.columns.items()
        if meaning not in layout.meanings
    ]
    if layout.task != "fit":
        names += options.list_specified("role")
    if layout.task != "fit" and not layout.has_event_columns:
        names += options.list_specified("given")
    return names


def _make_no_match_error(
    table: Table, options: TableOptions, missing_meanings: Mapping[Layout, list[str]], applicable: Sequence[Layout]
) -> InputError:
    """Report the option that excludes a matching layout, or else the columns that the closest layout lacks."""
    close_layouts = [layout for layout, meanings in missing_meanings.items() if _has_word_columns(meanings)]
    if close_layouts and set(close_layouts).isdisjoint(applicable):
        layout = close_layouts[0]
        return InputError(
            f"{table.source} has the columns of {layout.task}, to which "
            f"{' and '.join(_list_inapplicable_options(options, layout))} cannot apply. "
            "Drop it, or name the columns of another task with `columns`."
        )

    def rank_layout(layout: Layout) -> tuple[int, bool, int]:
        """Prefer the layout with most of its columns present, and similarity among equals."""
        present_count = len(set(layout.required) - set(missing_meanings[layout]))
        return present_count, layout.task == "similarity", -len(missing_meanings[layout])

    closest = max(applicable or missing_meanings, key=rank_layout)
    return make_missing_column_error(table, closest, missing_meanings[closest])


def _check_possible_ratings(table: Table) -> None:
    """Raise `InputError` if a table of relations has a numeric column that is neither a row number nor a label."""
    for index, heading in enumerate(table.headings):
        if _ROW_NUMBER_HEADING.fullmatch(heading) or heading in COLUMN_ALIASES["label"]:
            continue
        texts = set(get_column_text(table.frame, index))
        if sum(map(is_number, texts)) > len(texts) / 2:
            label = table.labels[index]
            raise InputError(
                f"{table.source} could be relations, or similarity with the ratings in {label!r}. "
                f"Choose {format_option('task', 'relations')}, or {format_option('columns', {'rating': label})}."
            )
