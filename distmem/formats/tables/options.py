"""Validate the options that tell `score`, `evaluate` and `classify` how to read a table."""

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from distmem.errors import InputError, resolve_choice
from distmem.formats.tables.layouts import COLUMN_ALIASES, TASK_ALIASES, TASK_NAMES
from distmem.links.role_definitions import ROLES, find_role_name
from distmem.readers.delimited import normalize_header


@dataclass(frozen=True)
class TableOptions:
    """The user's instructions for reading a table.

    Attributes:
        task: One of `TASK_NAMES`, or None to infer it from the columns.
        columns: Column names by meaning.
        role: The role of all items.
        given: The names of the columns that hold given arguments, or None to infer them.
        sheet: The worksheet of an XLSX file.
    """

    task: str | None = None
    columns: Mapping[str, Hashable] = field(default_factory=dict)
    role: str | None = None
    given: tuple[str, ...] | None = None
    sheet: str | None = None

    def list_specified(self, *names: str) -> list[str]:
        """List the options that the user has set, for an error message.

        Args:
            *names: The options to check.

        Returns:
            Those of `names` that are set, each in backticks.
        """
        return [f"`{name}`" for name in names if getattr(self, name) not in (None, {})]


def parse_table_options(
    task: str | None = None,
    columns: Mapping[str, Hashable] | None = None,
    role: str | None = None,
    given: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> TableOptions:
    """Validate the table options and normalize their spellings.

    Args:
        task: The name of a task, or an alias.
        columns: Column names by meaning. A meaning is a key of `COLUMN_ALIASES` or a role.
        role: The role of all items.
        given: Column names, as an iterable or separated by commas, or "none".
        sheet: The worksheet of an XLSX file.

    Returns:
        The options.

    Raises:
        InputError: An option has the wrong type, or `columns` has an unknown meaning or is not one-to-one.
        QueryError: `task` is unknown.
    """
    if not isinstance(columns, Mapping | None):
        raise InputError(f'`columns` must be a mapping such as {{"noun": "filler"}}; got {columns!r}.')
    if role is not None and not (isinstance(role, str) and role.strip()):
        raise InputError(f"`role` must be the name of a role or a link; got {role!r}.")
    column_mapping = {_parse_meaning(key): name for key, name in (columns or {}).items()}
    if len(set(map(str, column_mapping.values()))) < len(columns or {}):
        raise InputError(f"`columns` must give each meaning one column and each column one meaning; got {columns}.")
    task_name = None if task is None else resolve_choice("task", task, TASK_NAMES, TASK_ALIASES)
    return TableOptions(task_name, column_mapping, role, _parse_given(given), sheet)


def format_option(name: str, value: object) -> str:
    """Format an option with a value for an error message, in the form that the command line rewrites.

    Args:
        name: The option's name in Python.
        value: A column name or other text, or a mapping from meanings to column names.

    Returns:
        Text such as `task="fit"` or `columns={"noun": "NAME"}`, with the backticks.
    """
    return f"`{name}={json.dumps(value, ensure_ascii=False, default=str)}`"


def format_task_choices(tasks: Iterable[str]) -> str:
    """Format alternative values of `task` for an error message.

    Args:
        tasks: The names of the tasks.

    Returns:
        Text such as `task="fit"` or `task="similarity"`.
    """
    return " or ".join(format_option("task", task) for task in tasks)


def _parse_meaning(key: str) -> str:
    """Return the key of `COLUMN_ALIASES` or the role that `key` spells."""
    if normalize_header(key) in COLUMN_ALIASES:
        return normalize_header(key)
    role = find_role_name(str(key))
    if role is None:
        raise InputError(f"A column cannot stand for {key!r}. Choose from: {', '.join([*COLUMN_ALIASES, *ROLES])}.")
    return role


def _parse_given(given: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """Return the column names in `given`, or an empty tuple for "none"."""
    if given is None:
        return None
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise InputError(f'`given` must be column names or "none"; got {given!r}.')
    parts = given.split(",") if isinstance(given, str) else given
    names = tuple(str(name).strip() for name in parts)
    return () if [name.lower() for name in names] == ["none"] else names
