"""Read a user's table for `score`, `evaluate` or `classify`, and determine its task and the meaning of its columns."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from distmem.errors import InputError
from distmem.formats.tables.columns import find_column_by_alias, find_named_column
from distmem.formats.tables.event_columns import resolve_event_columns
from distmem.formats.tables.fit_columns import resolve_fit_columns
from distmem.formats.tables.headerless import has_unknown_header, infer_columns
from distmem.formats.tables.layouts import COLUMN_ALIASES, FIT_PAIRS, SENTENCE_MEANINGS, Layout
from distmem.formats.tables.matching import (
    ADJECTIVE_HEADINGS,
    choose_layout,
    is_known_header,
    make_missing_column_error,
)
from distmem.formats.tables.options import TableOptions
from distmem.formats.tables.published_events import adapt_published_table
from distmem.formats.tables.reader import Table, TableSource, promote_header, read_table
from distmem.links.role_definitions import ROLES
from distmem.readers.delimited import normalize_header

_DISTRACTOR_HEADING = re.compile(r"(distractor|foil|other)\w{0,2}")


@dataclass(frozen=True, eq=False)
class ItemTable:
    """A table with its task and the meaning of its columns.

    Attributes:
        table: The rows.
        task: One of `TASK_NAMES`.
        columns: Column indices by meaning.
        role: The role of all items, if no column has it.
        notes: How the table was read. The first note states the task and the columns.
    """

    table: Table
    task: str
    columns: dict[str, int]
    role: str | None
    notes: list[str]


def read_items(source: TableSource, options: TableOptions, layouts: Sequence[Layout]) -> ItemTable:
    """Read a table and determine its task and columns.

    Args:
        source: A DataFrame, or the path of an XLSX or text file.
        options: The user's options. Each takes effect or is rejected.
        layouts: The layouts that the caller can use.

    Returns:
        The table and its interpretation.

    Raises:
        InputError: The table has no interpretation or several, or an option does not apply to it.
    """
    tasks = list(dict.fromkeys(layout.task for layout in layouts))
    if options.task not in (None, *tasks):
        raise InputError(f"`task` must be {' or '.join(tasks)} here; got {options.task!r}.")

    table = read_table(
        source, partial(is_known_header, options=options), options.sheet, _list_sentence_headings(options)
    )
    is_from_file = table.frame is not source
    if is_from_file and not table.has_header and has_unknown_header(table, options):
        table = replace(table, frame=promote_header(table.frame), has_header=True)
    needs_ratings = any("rating" in layout.required for layout in layouts)
    if not table.has_header and not options.columns:
        if table.frame.empty:
            raise InputError(f"{table.source} has no rows.")
        options = infer_columns(table, options, tasks, needs_ratings)
    options = _map_adjective_columns(table, options)
    if "events" in tasks:
        table, options = adapt_published_table(table, options, needs_ratings)

    columns = {meaning: find_named_column(table, name, "columns") for meaning, name in options.columns.items()}
    layout = choose_layout(table, options, layouts)
    columns = _complete_columns(table, layout, columns)
    role = None
    fit_notes: list[str] = []
    if layout.task == "fit":
        if layout is FIT_PAIRS and "role" not in columns:
            options = replace(options, role=options.role or "patient")
        columns, role, fit_notes = resolve_fit_columns(table, columns, options)
    elif layout.has_event_columns:
        columns = resolve_event_columns(table, columns, options)
    elif layout.has_sentences and table.separator == " ":
        raise InputError(
            f"{table.source}: spaces separate its cells, so no cell holds a sentence. "
            "Save it as CSV, TSV or XLSX, with a header that has the column sentence."
        )
    elif layout.task == "synonyms":
        columns |= _find_distractors(table, columns.values())
    notes = [_describe_interpretation(table, layout.task, columns, role), *table.notes, *fit_notes]
    return ItemTable(table, layout.task, columns, role, notes)


def _list_sentence_headings(options: TableOptions) -> list[str]:
    """Return the normalized names that a column of sentences can have."""
    mapped_names = [normalize_header(options.columns[name]) for name in SENTENCE_MEANINGS if name in options.columns]
    aliases = [alias for meaning in SENTENCE_MEANINGS for alias in COLUMN_ALIASES[meaning]]
    return [name for name in mapped_names if name and not name.isdigit()] or aliases


def _map_adjective_columns(table: Table, options: TableOptions) -> TableOptions:
    """Make the noun the head and the adjective its modifier, in a table that has both and no verb."""
    headings = set(table.headings)
    allows_fit = options.task in (None, "fit") and options.columns.keys() <= {"rating"}
    if not allows_fit or not headings >= ADJECTIVE_HEADINGS or "verb" in headings:
        return options
    default_role = None if "role" in headings else "modifier"
    columns = {"verb": "noun", "noun": "adjective", **options.columns}
    return replace(options, columns=columns, role=options.role or default_role)


def _complete_columns(table: Table, layout: Layout, mapped_columns: Mapping[str, int]) -> dict[str, int]:
    """Return `mapped_columns` with the other columns of `layout`, which are found by their aliases."""
    columns = dict(mapped_columns)
    for meaning in layout.meanings:
        if meaning in columns or not COLUMN_ALIASES.get(meaning):
            continue
        index = find_column_by_alias(table, meaning, columns.values())
        if index is not None:
            columns[meaning] = index
        elif meaning in layout.required:
            raise make_missing_column_error(table, layout, [meaning])
    return columns


def _find_distractors(table: Table, used_indices: Collection[int]) -> dict[str, int]:
    """Return the indices of a synonym test's incorrect choices, as distractor1, distractor2 and so on."""
    indices = [
        index
        for index, heading in enumerate(table.headings)
        if index not in used_indices and (not table.has_header or _DISTRACTOR_HEADING.fullmatch(heading))
    ]
    if not indices:
        raise InputError(f"{table.source} has no wrong choices. Name their columns distractor1, distractor2 and so on.")
    return {f"distractor{number}": index for number, index in enumerate(indices, 1)}


def _describe_interpretation(table: Table, task: str, columns: Mapping[str, int], role: str | None) -> str:
    """Return the note that states the task and the column of each meaning."""
    assignments = []
    for meaning, index in columns.items():
        label = str(table.labels[index]).strip()
        name = f"given {meaning}" if task == "fit" and meaning in ROLES else meaning
        assignments.append(f"{name}={label}" if table.has_header else f"{name}=column {label}")
    description = f"{table.source}: task {task}, with {', '.join(assignments)}"
    return f"{description}; every role is {role}." if role else f"{description}."
