"""Test how tokens become words, and how spellings are normalized."""

import pytest

from distmem.corpus.words import find_words, fold_case, normalize_spelling, split_word
from tests.parses import make_parse


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She/PRON/3/nsubj has=have/AUX/3/aux seen=see/VERB/0/ROOT Paris/PROPN/3/dobj", "see-v paris-n"),
        ("it/PRON/2/nsubj is=be/AUX/0/ROOT 50/NOUN/4/nummod %/NOUN/2/attr", "be-v"),
        ("co/NOUN/3/compound+ -/NOUN/3/punct+ workers=worker/NOUN/0/ROOT", "co-worker-n"),
        ("well/ADV/3/advmod+ -/PUNCT/3/punct+ known=know/VERB/4/amod man/NOUN/0/ROOT", "well-known-j man-n"),
        ("sons=son/NOUN/0/ROOT+ -/X/1/punct+ in/ADP/1/prep+ -/X/3/punct+ law/NOUN/3/pobj", "son-in-law-n"),
        ("dog/NOUN/0/ROOT -/PUNCT/1/punct cat/NOUN/1/appos", "dog-n cat-n"),
        ("O’Clock/NOUN/0/ROOT", "o'clock-n"),
    ],
)
def test_find_words_lemmatizes_and_joins_hyphen_chains(sentence, expected):
    assert list(filter(None, find_words(make_parse(sentence)).word.tolist())) == expected.split()


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("dog-n", ("dog", "n")),
        ("t-shirt-n", ("t-shirt", "n")),
        ("t-shirt", ("t-shirt", None)),
        ("-n", ("-n", None)),
        ("n", ("n", None)),
    ],
)
def test_split_word_splits_only_part_of_speech(word, expected):
    assert split_word(word) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Straße", "straße"), ("İzmir", "izmir"), ("ılık", "ılık"), ("ΛΟΓΟΣ", "λογος"), ("E\u0301te\u0301", "été")],
)
def test_normalize_spelling_gives_composed_lower_case(text, expected):
    assert normalize_spelling(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        "straße STRASSE STRAẞE",
        "izmir İZMİR i\u0307zmir",
        "ılık ILIK",
        "λόγος ΛΟΓΟΣ λόγοσ",
        "été E\u0301TE\u0301",
        "فِي في",
    ],
)
def test_fold_case_equates_spellings(spellings):
    assert len(set(map(fold_case, spellings.split()))) == 1


@pytest.mark.parametrize("words", ["schön schon", "año ano", "мой мои", "कल काल"])
def test_fold_case_keeps_distinctive_marks(words):
    assert len(set(map(fold_case, words.split()))) == 2
