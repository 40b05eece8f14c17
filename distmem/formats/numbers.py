"""Parse the numbers in users' tables, which have a decimal point or comma and optional thousands separators."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from distmem.errors import InputError

MISSING_VALUES = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."})

_THOUSANDS_SEPARATORS = {".": ",", ",": "."}  # by decimal mark
_GROUPING_SPACE = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}(?!\d))")
_NUMBER_PATTERNS = {
    mark: re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}([{separator}]\d{{3}})+)([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, separator in _THOUSANDS_SEPARATORS.items()
}
# Beside an integer this many times larger, as 612 is beside 1.024, a mark may be a thousands separator.
_MAX_MAGNITUDE_RATIO = 10
_MAX_QUOTED_LENGTH = 40


def parse_by_decimal_mark(text: str) -> dict[str, float]:
    """Parse a cell under each decimal mark.

    Args:
        text: The cell.

    Returns:
        The value under each mark, "." or ",", with which `text` is a finite number. Empty if it is not a number.
    """
    compact_text = text.replace("−", "-").strip().removesuffix("%").rstrip()
    compact_text = _GROUPING_SPACE.sub("", compact_text)
    values = {}
    for mark, pattern in _NUMBER_PATTERNS.items():
        if pattern.fullmatch(compact_text):
            with suppress(ValueError):  # the pattern also matches a sign or a mark without digits
                values[mark] = float(compact_text.replace(_THOUSANDS_SEPARATORS[mark], "").replace(mark, "."))
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def is_number(text: str) -> bool:
    """Test whether a cell is a number.

    Args:
        text: The cell.

    Returns:
        True if it is a finite number under either decimal mark.
    """
    return bool(parse_by_decimal_mark(text))


def is_missing(text: str) -> bool:
    """Test whether a cell stands for a missing value.

    Args:
        text: The cell.

    Returns:
        True if it is one of `MISSING_VALUES`, ignoring case and surrounding whitespace.
    """
    return text.strip().lower() in MISSING_VALUES


def parse_number(text: object) -> float | None:
    """Parse a single number that has no thousands separators.

    Args:
        text: A number, or its text with a decimal point or comma.

    Returns:
        The value, or None if it is not a finite number.
    """
    try:
        number = float(str(text).replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def parse_numbers(
    values: Sequence[Any], name: str, describe_row: Callable[[int], str], separator: str | None
) -> list[float]:
    """Parse a column, choosing one decimal mark from all of its cells.

    Args:
        values: The cells, as text or numbers.
        name: What the column holds, for error messages.
        describe_row: Returns the file and line of a row index.
        separator: The file's cell separator. A semicolon suggests decimal commas.

    Returns:
        A value for each cell, NaN where it is missing.

    Raises:
        InputError: A cell is not a number, or has two possible values that the column does not decide between.
    """
    texts = dict.fromkeys(value for value in values if isinstance(value, str) and not is_missing(value))
    candidates = {text: parse_by_decimal_mark(text) for text in texts}
    _check_cells(values, candidates, name, describe_row)

    ambiguous_texts = [text for text, by_mark in candidates.items() if len(set(by_mark.values())) > 1]
    mark = _choose_decimal_mark(candidates, ambiguous_texts, separator) if ambiguous_texts else "."
    if mark is None:
        text = ambiguous_texts[0]
        low, high = sorted(candidates[text].values())
        raise InputError(
            f"{describe_row(values.index(text))}: the {name} {text!r} is ambiguous: {low:g} or {high:g}. "
            "Save the column with decimal points and no thousands separators, or as XLSX."
        )
    other_mark = _THOUSANDS_SEPARATORS[mark]
    numbers = {text: by_mark[mark if mark in by_mark else other_mark] for text, by_mark in candidates.items()}
    return [numbers.get(value, math.nan) if isinstance(value, str) else float(value) for value in values]


def _check_cells(
    values: Sequence[Any], candidates: Mapping[str, dict[str, float]], name: str, describe_row: Callable[[int], str]
) -> None:
    """Raise `InputError` for a cell that is not a number, or that lacks the other cells' percent sign."""
    has_percentages = any("%" in text for text in candidates)
    for index, value in enumerate(values):
        if isinstance(value, str):
            is_valid = bool(candidates.get(value)) or is_missing(value)
        else:
            is_valid = parse_number(value) is not None
        if not is_valid:
            raise InputError(f"{describe_row(index)}: the {name} {str(value)[:_MAX_QUOTED_LENGTH]!r} is not a number.")
        if has_percentages and "%" not in str(value) and not is_missing(str(value)):
            raise InputError(
                f"{describe_row(index)}: the {name} {value!r} has no %, but other rows have. Use one scale."
            )


def _choose_decimal_mark(
    candidates: Mapping[str, dict[str, float]], ambiguous_texts: list[str], separator: str | None
) -> str | None:
    """Return the decimal mark of cells such as 1,024, or None if the rest of the column does not show it."""
    proven_marks = {mark for by_mark in candidates.values() if len(by_mark) == 1 for mark in by_mark}
    if proven_marks:
        return proven_marks.pop() if len(proven_marks) == 1 else None
    used_marks = {mark for text in ambiguous_texts for mark in _THOUSANDS_SEPARATORS if mark in text}
    if len(used_marks) > 1:
        return None
    mark = used_marks.pop()
    largest_decimal = max(abs(candidates[text][mark]) for text in ambiguous_texts)
    largest_value = max(abs(by_mark[mark]) for by_mark in candidates.values())
    if largest_value > _MAX_MAGNITUDE_RATIO * largest_decimal:
        return None
    return mark if mark == "." or separator == ";" else None
