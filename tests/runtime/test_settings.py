from typing import Literal

import pytest

from distmem import QueryError
from distmem.runtime.settings import Count, Fraction, check_settings, get_settings, validate_settings


def echo_settings(
    source,
    size: Count = 2,
    *,
    share: Fraction | None = 0.5,
    mode: Literal["a", "b"] = "a",
    is_exact: bool = False,
    links: tuple[str, ...] | None = None,
):
    return source, size, share, mode, is_exact, links


def test_check_settings_returns_canonical_non_default_values():
    values = {"links": ["y", "x", "y"], "is_exact": "TRUE", "mode": "A", "share": "none", "win": 3}
    settings = check_settings("echo", get_settings(echo_settings), values)
    assert list(settings.items()) == [("size", 3), ("share", None), ("is_exact", True), ("links", ("x", "y"))]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"size": True}, "`size` must be an integer >= 1; got True"),
        ({"size": 2.5}, "`size` must be an integer >= 1; got 2.5"),
        ({"share": float("nan")}, "`share` must be a number from 0 to 1; got nan"),
        ({"mode": "c"}, "one of a, b"),
        ({"is_exact": 1}, "true or false"),
        ({"links": []}, "a list of names"),
        ({"size": 3, "win": 3}, "'size' twice"),
        ({"rank": 3}, "echo has no setting 'rank'"),
    ],
)
def test_check_settings_rejects_invalid_value(values, message):
    with pytest.raises(QueryError, match=message):
        check_settings("echo", get_settings(echo_settings), values)


def test_validate_settings_accepts_positional_and_keyword_arguments():
    validated = validate_settings("echo")(echo_settings)
    assert validated("x", 3, mode="B") == ("x", 3, 0.5, "b", False, None)
    assert validated(source="x", size=3, mode="B") == ("x", 3, 0.5, "b", False, None)
