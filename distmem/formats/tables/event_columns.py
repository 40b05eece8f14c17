"""Tell a table of whole events or sentences from other tables, and determine the column of each argument."""

from collections.abc import Mapping, Sequence

from distmem.errors import InputError
from distmem.formats.numbers import is_missing
from distmem.formats.tables.columns import find_named_column, has_words, join_labels
from distmem.formats.tables.frames import get_column_text
from distmem.formats.tables.layouts import COLUMN_ALIASES, DTFIT_RATING_HEADING, EVENT_ROLES, METADATA_HEADINGS, Layout
from distmem.formats.tables.options import TableOptions, format_option
from distmem.formats.tables.reader import Table
from distmem.links.role_definitions import find_role_name

_SINGLE_ARGUMENT_HEADINGS = frozenset(
    alias for meaning in ("noun", "role", "congruent") for alias in COLUMN_ALIASES[meaning]
)


def drop_superseded_layouts(table: Table, options: TableOptions, layouts: Sequence[Layout]) -> list[Layout]:
    """Decide between single arguments, whole events and sentences, where a table has the columns of several.

    Role columns are a whole event unless a column or an option singles out one argument. Sentences beside the columns
    of another layout are metadata.

    Args:
        table: The user's table.
        options: The user's options.
        layouts: The layouts that have all their columns and that the options apply to.

    Returns:
        Those of `layouts` that remain possible, in order.

    Raises:
        InputError: The table has whole events, and also sentences with a target.
    """
    if all(layout.task != "events" for layout in layouts):
        return list(layouts)
    word_layouts = [layout for layout in layouts if not layout.has_sentences]
    has_arguments = bool(_find_argument_roles(table, options))
    has_noun_column = not _SINGLE_ARGUMENT_HEADINGS.isdisjoint(table.headings) or "noun" in options.columns
    has_sentences = len(word_layouts) < len(layouts)
    if has_sentences and not has_arguments and not has_noun_column:  # the role columns hold participants or times
        word_layouts = [layout for layout in word_layouts if layout.task not in ("fit", "events")]
    elif any(layout.has_event_columns for layout in layouts):
        needs_ratings = any("rating" in layout.required for layout in layouts)
        is_single = has_noun_column or not has_arguments or _selects_one_argument(table, options, needs_ratings)
        if is_single and options.task is None:
            word_layouts = [layout for layout in word_layouts if layout.task != "events"]
        else:
            word_layouts = [layout for layout in word_layouts if layout.task != "fit"]
    if not word_layouts:
        return [layout for layout in layouts if layout.has_sentences]

    if has_sentences and not set(COLUMN_ALIASES["target"]).isdisjoint(table.headings):
        _check_no_two_event_readings(table, word_layouts)
        if "word2" not in table.headings and any(layout.task == "similarity" for layout in word_layouts):
            return [*word_layouts, *(layout for layout in layouts if layout.has_sentences)]  # both would read `target`
    return word_layouts


def resolve_event_columns(table: Table, known_columns: Mapping[str, int], options: TableOptions) -> dict[str, int]:
    """Complete `known_columns` with the column of each of the event's arguments.

    Args:
        table: The events.
        known_columns: Column indices by meaning, from `options.columns` and the aliases.
        options: The user's options. `given` says which of the columns with `METADATA_HEADINGS` are arguments.

    Returns:
        Column indices by meaning. An argument's meaning is its role.

    Raises:
        InputError: There is no argument, a role has two columns, or a column could be an argument or metadata.
    """
    argument_roles = _find_argument_roles(table, options)
    metadata_indices = _find_metadata_indices(table, options)
    if options.given is not None:
        given_indices = {find_named_column(table, name, "given") for name in options.given}
        if not metadata_indices or not given_indices <= metadata_indices:
            raise InputError(
                f"{table.source}: every role column is an argument of a whole event, so `given` can only choose among "
                f"columns of words that are called {', '.join(METADATA_HEADINGS)}. Drop it, or add `role`."
            )
        for index in metadata_indices - given_indices:
            del argument_roles[index]
    elif metadata_indices and DTFIT_RATING_HEADING not in table.headings:
        names = ",".join(str(table.labels[index]) for index in sorted(metadata_indices))
        raise InputError(
            f"{table.source}: {names} could be an argument of the event, which changes the scores, or metadata. "
            f'Use {format_option("given", names)} for an argument, or `given="none"` for metadata.'
        )
    if not argument_roles:
        option = format_option("columns", {"patient": "NAME"})
        raise InputError(f"{table.source} has no column of arguments. Name each, as in {option}.")

    columns = dict(known_columns)
    for index, role in sorted(argument_roles.items()):
        if columns.setdefault(role, index) != index:
            labels = join_labels(table, [columns[role], index])
            option = format_option("columns", {role: "NAME"})
            raise InputError(f"{table.source}: {labels} could each be the {role}. Choose with {option}.")
    for index, label in enumerate(table.labels):  # a role that is blank throughout still gets its column of scores
        blank_role = find_role_name(str(label))
        if blank_role in EVENT_ROLES and all(map(is_missing, get_column_text(table.frame, index))):
            columns.setdefault(str(blank_role), index)
    return columns


def _find_argument_roles(table: Table, options: TableOptions) -> dict[int, str]:
    """Return, by index, the role of each column that `options` maps to one, or that has a role's name and words."""
    meanings = {find_named_column(table, name, "columns"): meaning for meaning, name in options.columns.items()}
    argument_roles = {index: meaning for index, meaning in meanings.items() if meaning in EVENT_ROLES}
    for index, label in enumerate(table.labels):
        role = find_role_name(str(label))
        if role is None or role in options.columns or index in meanings:
            continue
        if role in EVENT_ROLES and has_words(table, index):
            argument_roles[index] = role
    return argument_roles


def _find_metadata_indices(table: Table, options: TableOptions) -> set[int]:
    """Return the indices of the columns that could be either an argument or metadata."""
    return {
        index
        for index, role in _find_argument_roles(table, options).items()
        if table.headings[index] in METADATA_HEADINGS and role not in options.columns
    }


def _selects_one_argument(table: Table, options: TableOptions, needs_ratings: bool) -> bool:
    """Return whether DTFit's ratings or `given` set one argument apart from the others."""
    if needs_ratings and DTFIT_RATING_HEADING in table.headings:
        return True
    if options.given is None:
        return False
    metadata_headings = {table.headings[index] for index in _find_metadata_indices(table, options)}
    return not metadata_headings or not metadata_headings.issuperset(map(str.lower, options.given))


def _check_no_two_event_readings(table: Table, word_layouts: Sequence[Layout]) -> None:
    """Raise `InputError` if a table of sentences with targets also has whole events."""
    if any(layout.has_event_columns for layout in word_layouts):
        raise InputError(
            f"{table.source} could be whole events in the role columns, or sentences with a target word. "
            f"Choose {format_option('columns', {'verb': 'NAME'})} or {format_option('columns', {'sentence': 'NAME'})}."
        )
