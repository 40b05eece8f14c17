"""Read cells from, and add columns to, the DataFrames that hold users' tables."""

import logging
from collections.abc import Collection, Hashable, Mapping
from itertools import count
from typing import Any

import pandas

logger = logging.getLogger(__name__)

# The index of a frame that was read from a file has line numbers, and is named after the file with this suffix.
LINE_INDEX_SUFFIX = ", line"


def has_line_numbers(frame: pandas.DataFrame) -> bool:
    """Test whether a frame was read from a file.

    Args:
        frame: A user's table.

    Returns:
        True if its index holds each row's line number.
    """
    return str(frame.index.name).endswith(LINE_INDEX_SUFFIX)


def describe_row(frame: pandas.DataFrame, row_index: int) -> str:
    """Describe a row's location for an error message.

    Args:
        frame: A user's table.
        row_index: The row's position, from 0.

    Returns:
        The row's file and line, or its label in a user's DataFrame.
    """
    prefix = frame.index.name if has_line_numbers(frame) else "Row"
    return f"{prefix} {frame.index[row_index]}"


def get_column_values(frame: pandas.DataFrame, column_index: int, missing_value: str | None) -> list[Any]:
    """Return a column as Python objects.

    Args:
        frame: A table.
        column_index: The column's position, from 0.
        missing_value: The replacement for NaN, None and NA.

    Returns:
        A value for each row.
    """
    column = frame.iloc[:, column_index]
    return column.astype(object).where(column.notna(), missing_value).tolist()


def get_column_text(frame: pandas.DataFrame, column_index: int) -> list[str]:
    """Return a column as text.

    Args:
        frame: A table.
        column_index: The column's position, from 0.

    Returns:
        A string for each row, empty for a missing cell.
    """
    return list(map(str, get_column_values(frame, column_index, "")))


def get_stripped_text(frame: pandas.DataFrame, column_index: int) -> list[str]:
    """Return a column as text without surrounding whitespace.

    Args:
        frame: A table.
        column_index: The column's position, from 0.

    Returns:
        A string for each row, empty for a missing cell.
    """
    return list(map(str.strip, get_column_text(frame, column_index)))


def append_columns(frame: pandas.DataFrame, new_columns: Mapping[str, Any]) -> pandas.DataFrame:
    """Add columns to a copy of a table, without replacing any of the user's.

    Args:
        frame: A user's table.
        new_columns: The values by column name. A name that is in use gets a suffix, with a warning.

    Returns:
        The copy.
    """
    result = frame.copy()
    for name, values in new_columns.items():
        unique_name = make_unique_name(name, result.columns)
        if unique_name != name:
            logger.warning("The items have a column %s already, so the new one is %s.", name, unique_name)
        result[unique_name] = values
    return result


def make_unique_name(name: str, used_names: Collection[Hashable]) -> str:
    """Make a name that is not in use.

    Args:
        name: The preferred name.
        used_names: The names to avoid.

    Returns:
        `name`, or the first unused one of `name_2`, `name_3` and so on.
    """
    if name not in used_names:
        return name
    return next(candidate for number in count(2) if (candidate := f"{name}_{number}") not in used_names)
