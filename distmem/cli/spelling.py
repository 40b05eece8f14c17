"""Rewrite the Python parameters that a message names as the options of the running command."""

from collections.abc import Iterable, Mapping

from distmem.errors import rewrite_parameters

# A repeatable option is singular where its Python parameter is plural.
_SINGULAR_NAMES = {"columns": "column", "methods": "method", "spaces": "space"}

_active_flags: set[str] = set()


def set_active_flags(flags: Iterable[str]) -> None:
    """Record the options of the command that is about to run.

    Args:
        flags: The options as typed, such as "--min-count".
    """
    _active_flags.clear()
    _active_flags.update(flags)


def rewrite_as_options(message: str) -> str:
    """Rewrite `min_count` as --min-count, `force=True` as --force, and so on.

    Args:
        message: An error message or a note.

    Returns:
        The message, in which whatever is not an option of the running command is unchanged.
    """
    return rewrite_parameters(message, _format_option)


def _format_option(name: str, value: object) -> str | None:
    """Return a parameter and its value as a command-line option, or None if the running command lacks it."""
    flag = "--" + _SINGULAR_NAMES.get(name, name).replace("_", "-")
    if flag not in _active_flags or value is False:
        return None
    if value is None or value is True:
        return flag
    if isinstance(value, Mapping):
        return " ".join(f"{flag} {key}={item}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return " ".join(f"{flag} {item}" for item in value)
    return f"{flag} {value}"
