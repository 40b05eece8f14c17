from hypothesis import given
from hypothesis import strategies as st

from distmem.readers.cleaning.normalization import MAX_WORD_LENGTH, normalize_text


@given(st.text(st.characters(exclude_categories=())))
def test_normalize_text_is_single_spaced_and_idempotent(text):
    cleaned = normalize_text(text)
    assert cleaned.split(" ") == (cleaned.split() or [""])
    assert normalize_text(cleaned.encode().decode()) == cleaned


def test_normalize_text_splits_overlong_word():
    assert max(map(len, normalize_text("!" * 10_000).split())) == MAX_WORD_LENGTH
