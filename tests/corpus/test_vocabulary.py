"""Test counting words and their forms."""

import pytest

from distmem.corpus.vocabulary import count_words, get_default_min_count, merge_word_counts
from tests.parses import make_event, make_parse


def test_vocabulary_has_word_frequencies(toy):
    frequency = dict(zip(toy.vocabulary.words, toy.vocabulary.frequency, strict=True))
    assert (frequency["cop-n"], frequency["cook-n"], frequency["hermit-n"]) == (4, 7, 1)


def test_merge_word_counts_applies_min_count_to_totals():
    shards = [make_parse(make_event("Dogs=dog", "eat", "meat")), make_parse(make_event("dog", "ate=eat", "dog"))]
    vocabulary = merge_word_counts(map(count_words, shards), min_count=2)
    assert list(vocabulary.words) == ["dog-n", "eat-v"]
    assert vocabulary.frequency.tolist() == [3, 2]
    assert vocabulary.form.tolist() == ["ate", "dog", "dogs", "eat"]
    assert vocabulary.form_word.tolist() == [1, 0, 0, 1]
    assert vocabulary.form_count.tolist() == [1, 2, 1, 1]


@pytest.mark.parametrize(
    ("token_count", "expected"), [(99_999, 1), (100_000, 2), (1_000_000, 5), (9_999_999, 5), (10_000_000, 10)]
)
def test_default_min_count_grows_with_corpus(token_count, expected):
    assert get_default_min_count(token_count) == expected
