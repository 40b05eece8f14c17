import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from distmem import InputError
from distmem.formats.numbers import parse_numbers


@pytest.mark.parametrize(
    ("values", "separator", "expected"),
    [
        (["1,024", "980.5"], ",", [1024, 980.5]),
        (["1,024", "0,5"], ",", [1.024, 0.5]),
        (["1.024", "980,5"], ";", [1024, 980.5]),
        (["1,024", "2,000,000"], ",", [1024, 2e6]),
        (["6.125", "7"], ",", [6.125, 7]),
        (["6,125", "7"], ";", [6.125, 7]),
        (["1 024", "−3", 1.024], None, [1024, -3, 1.024]),
        (["5%", "7.5 %"], ",", [5, 7.5]),
    ],
)
def test_parse_numbers_chooses_decimal_mark_per_column(values, separator, expected):
    assert parse_numbers(values, "rating", str, separator) == expected


@pytest.mark.parametrize(
    ("values", "separator", "message"),
    [
        (["1,024", "980"], ",", "ambiguous: 1.024 or 1024"),
        (["1.024", "980"], ";", "ambiguous"),
        (["1,024", "2.5", "2,5"], ";", "ambiguous"),
        (["5%", "0.1"], ",", "one scale"),
        ([datetime.date(2020, 5, 1)], None, "not a number"),
    ],
)
def test_parse_numbers_rejects_ambiguous_or_invalid_column(values, separator, message):
    with pytest.raises(InputError, match=message):
        parse_numbers(values, "rating", str, separator)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_parse_numbers_inverts_locale_formatting(cents, marks):
    texts = [f"{value / 100:,.2f}".translate(str.maketrans(",.", marks)) for value in cents]
    assert parse_numbers(texts, "rating", str, ";") == [value / 100 for value in cents]
