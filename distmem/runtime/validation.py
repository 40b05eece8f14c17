"""Validate the arguments that users pass."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

from distmem.errors import DistmemError, QueryError

MAX_TOP = 10_000_000


def check_positive_integer(
    name: str,
    value: object,
    *,
    maximum: int | None = None,
    optional: bool = True,
    error_type: type[DistmemError] = DistmemError,
) -> None:
    """Check that an argument is an integer >= 1.

    Args:
        name: The parameter's name in Python.
        value: The argument.
        maximum: The largest valid value, if there is one.
        optional: Whether None is valid.
        error_type: The class of the error.

    Raises:
        DistmemError: `value` is not valid.
    """
    if value is None and optional:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise error_type(f"`{name}` must be an integer >= 1; got {value!r}.")
    if maximum is not None and int(value) > maximum:
        raise error_type(f"`{name}` must be at most {maximum:,}; got {value!r}.")


def check_top(top: int | None) -> None:
    """Check the number of rows that a query asks for.

    Args:
        top: The number, or None for all rows.

    Raises:
        QueryError: `top` is not None or an integer from 1 to `MAX_TOP`.
    """
    check_positive_integer("top", top, maximum=MAX_TOP, error_type=QueryError)


def check_flags(**flags: object) -> None:
    """Check that flags are booleans or None, since a value such as "no" would count as true.

    Args:
        **flags: The arguments, by their parameters' names.

    Raises:
        DistmemError: A value is not valid.
    """
    for name, value in flags.items():
        if value not in (None, True, False):
            raise DistmemError(f"`{name}` must be True or False; got {value!r}.")


def to_list(items: object) -> list[Any]:
    """Convert an argument that takes one value or several to a list.

    Args:
        items: An iterable, or a single value. A string is a single value.

    Returns:
        The values.
    """
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [items]
