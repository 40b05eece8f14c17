"""Determine the columns of a thematic-fit table: the scored word, its role and the given arguments."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from distmem.errors import InputError
from distmem.formats.tables.columns import find_named_column, has_words, join_labels
from distmem.formats.tables.frames import describe_row, get_column_text
from distmem.formats.tables.layouts import DTFIT_RATING_HEADING, METADATA_HEADINGS
from distmem.formats.tables.options import TableOptions, format_option
from distmem.formats.tables.reader import Table
from distmem.links.role_definitions import ROLES, find_role_name

# Beside a column of nouns, these are more often a participant and a stimulus.
_PARTICIPANT_HEADINGS = ("subject", "object")
# Aliases of `role` whose columns may hold something else, such as a condition.
_AMBIGUOUS_ROLE_HEADINGS = ("relation", "slot")
_CORE_ROLES = frozenset({"agent", "patient"})
_NOUN_OPTION = format_option("columns", {"noun": "NAME"})


class FitColumns(NamedTuple):
    """The interpretation of a thematic-fit table.

    Attributes:
        columns: Column indices by meaning. A given argument's meaning is its role.
        role: The role of all items, if no column has it.
        notes: A note for each column that could be an argument and is unused.
    """

    columns: dict[str, int]
    role: str | None
    notes: list[str]


def resolve_fit_columns(table: Table, known_columns: Mapping[str, int], options: TableOptions) -> FitColumns:
    """Complete `known_columns` with the scored word and the given arguments.

    Args:
        table: The items.
        known_columns: Column indices by meaning, from `options.columns` and the aliases.
        options: The user's options.

    Returns:
        The columns, the role and notes.

    Raises:
        InputError: The noun or the role is missing or ambiguous, or the options contradict each other.
    """
    columns = {meaning: index for meaning, index in known_columns.items() if meaning not in ROLES}
    mapped_roles = {index: meaning for meaning, index in known_columns.items() if meaning in ROLES}
    given_indices = {_find_given_column(table, name, mapped_roles, columns) for name in options.given or ()}
    argument_roles = _find_argument_roles(table, known_columns, given_indices) | mapped_roles
    unmapped_indices = argument_roles.keys() - mapped_roles.keys()
    metadata_indices = _filter_by_heading(table, unmapped_indices - given_indices, METADATA_HEADINGS)

    role = options.role
    if role and "role" in columns:
        _check_role_column(table, columns.pop("role"), role, options)
    participant_indices = set()
    if "noun" in columns or "congruent" in columns:
        participant_indices = _filter_by_heading(table, unmapped_indices, _PARTICIPANT_HEADINGS)
    elif "role" in columns:
        raise _make_missing_noun_error(table)
    else:  # a column for each argument, as in subject, verb, object
        if DTFIT_RATING_HEADING in table.headings:
            metadata_indices = set()
        candidate_roles = {index: name for index, name in argument_roles.items() if index not in given_indices}
        columns["noun"] = _choose_scored_column(table, candidate_roles, metadata_indices, options)
        role = argument_roles.pop(columns["noun"])
    if role is None and "role" not in columns:
        raise InputError(f'{table.source} has no column of roles. Add one, or set one for all, as in `role="patient"`.')

    notes = []
    if options.given is None:
        _check_no_metadata(table, metadata_indices & argument_roles.keys())
        given_indices = argument_roles.keys() - participant_indices
        for index in sorted(participant_indices):
            notes.append(f"The column {table.labels[index]} is unused; `given` can name it.")

    scored_role = None if role is None else find_role_name(role)
    for index, name in sorted(argument_roles.items()):
        label = table.labels[index]
        is_mapped = index in mapped_roles
        is_given = index in given_indices
        if name == scored_role:
            if is_mapped or (is_given and options.given):
                raise InputError(
                    f"{table.source}: the column {label!r} cannot be given, since {name} is the scored role."
                )
        elif is_mapped and not is_given:
            option = format_option("columns", {name: label})
            raise InputError(f"{option} has no effect, since `given` does not name it.")
        elif is_given and columns.setdefault(name, index) != index:
            labels = join_labels(table, [columns[name], index])
            raise InputError(f"{table.source}: {labels} could each be the {name}. Choose with `given`.")
    return FitColumns(columns, role, notes)


def _find_argument_roles(
    table: Table, known_columns: Mapping[str, int], given_indices: Collection[int]
) -> dict[int, str]:
    """Return, by column index, the role of each column that is named after one and is given or holds words."""
    argument_roles = {}
    for index, label in enumerate(table.labels):
        role = find_role_name(str(label))
        if role is None or index in known_columns.values():
            continue
        if index in given_indices or (role not in known_columns and has_words(table, index)):
            argument_roles[index] = role
    return argument_roles


def _filter_by_heading(table: Table, indices: Collection[int], headings: Collection[str]) -> set[int]:
    """Return those of `indices` whose columns have one of `headings`."""
    return {index for index in indices if table.headings[index] in headings}


def _find_given_column(table: Table, name: str, mapped_roles: Mapping[int, str], columns: Mapping[str, int]) -> int:
    """Return the index of a column that `given` names, by its own name or by the role that `columns` maps to it."""
    mapped_indices = [index for index, role in mapped_roles.items() if role == find_role_name(name)]
    index = mapped_indices[0] if mapped_indices else find_named_column(table, name, "given")
    if index in columns.values():
        raise InputError(f"{table.source}: `given` names {name!r}, which is part of the scored item.")
    if index not in mapped_roles and find_role_name(str(table.labels[index])) is None:
        option = format_option("columns", {"agent": name})
        raise InputError(f"`given` names {name!r}, whose role is unknown. Add it, as in {option}.")
    return index


def _choose_scored_column(
    table: Table, candidate_roles: Mapping[int, str], metadata_indices: Collection[int], options: TableOptions
) -> int:
    """Choose by `options.role`, or else the only argument or the patient beside an agent, never by column order."""
    if options.role:
        indices = [index for index, role in candidate_roles.items() if role == find_role_name(options.role)]
    else:
        if options.given is None:
            _check_no_metadata(table, metadata_indices)
        indices = [index for index in candidate_roles if index not in metadata_indices]
        roles = {candidate_roles[index] for index in indices}
        if roles == _CORE_ROLES:
            indices = [index for index in indices if candidate_roles[index] == "patient"]
        elif len(roles) == len(_CORE_ROLES) + 1 and DTFIT_RATING_HEADING in table.headings:
            indices = [index for index in indices if candidate_roles[index] not in _CORE_ROLES]
    if not indices:
        raise _make_missing_noun_error(table)
    if len(indices) > 1:
        raise InputError(
            f"{table.source}: the columns {join_labels(table, indices)} could each be the scored word. "
            f"Choose with `role`, as in {format_option('role', candidate_roles[indices[-1]])}, or with {_NOUN_OPTION}."
        )
    return indices[0]


def _make_missing_noun_error(table: Table) -> InputError:
    """Return the error for a table in which no column can hold the scored word."""
    return InputError(f"{table.source} has no column of nouns. Name it with {_NOUN_OPTION}.")


def _check_no_metadata(table: Table, metadata_indices: Collection[int]) -> None:
    """Raise `InputError` if any column could be either an argument or metadata."""
    if metadata_indices:
        names = ",".join(str(table.labels[index]) for index in sorted(metadata_indices))
        raise InputError(
            f"{table.source}: {names} could be an argument of the event, which changes the scores, or metadata. "
            f'List all given arguments, as in {format_option("given", names)}, or use `given="none"`.'
        )


def _check_role_column(table: Table, index: int, role: str, options: TableOptions) -> None:
    """Raise `InputError` if `role` contradicts the column of roles."""
    label = table.labels[index]
    if "role" in options.columns:
        column_option = format_option("columns", {"role": label})
        raise InputError(f"{format_option('role', role)} and {column_option} both give the role. Drop one.")
    expected_role = find_role_name(role) or role.lower()
    texts = get_column_text(table.frame, index)
    for text in dict.fromkeys(filter(str.strip, texts)):
        actual_role = find_role_name(text)
        if actual_role is None and table.headings[index] not in _AMBIGUOUS_ROLE_HEADINGS:
            actual_role = text.strip().lower()  # the name of a link
        if actual_role not in (None, expected_role):
            raise InputError(
                f"{describe_row(table.frame, texts.index(text))}: the column {label!r} has {text!r}, "
                f"but `role` is {role!r}. Drop `role`, or rename the column."
            )
