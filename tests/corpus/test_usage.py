"""Test the counts of how words are written and used."""

from distmem.corpus.usage import USAGE_COLUMNS, count_shard_usage
from tests.parses import make_parse

SENTENCES = (
    "Bills=bill/NOUN/2/nsubj surprise/VERB/0/root Bill=bill/NOUN/2/obj",
    "the/DET/2/det cook/NOUN/0/root who/PRON/4/nsubj met=meet/VERB/2/acl:relcl bill/PROPN/4/obj",
    "his/PRON/2/nmod:poss bill/NOUN/0/root of/ADP/4/case sale/NOUN/2/nmod which/PRON/6/nsubj fell/VERB/2/acl:relcl",
    "who/PRON/2/nsubj met=meet/VERB/0/root one/NUM/4/nummod cook/NOUN/2/obj",
)


def count_usage(is_english):
    word_ids = {"bill-n": 0, "cook-n": 1, "one-n": 2}
    counts = count_shard_usage(make_parse(*SENTENCES), word_ids, is_english).tolist()
    return [{name: count for name, count in zip(USAGE_COLUMNS, row, strict=True) if count} for row in counts]


def test_usage_matches_hand_count():
    assert count_usage(is_english=True) == [
        {"proper": 2, "determined": 1, "of": 1, "which": 1},
        {"determined": 1, "who": 1},
        {"function_word": 1},
    ]


def test_usage_ignores_capitals_outside_english():
    assert count_usage(is_english=False)[0]["proper"] == 1
