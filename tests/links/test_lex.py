"""Test the patterns and suffixes of the LexDM scheme."""

from functools import partial

import pytest

from distmem.links.dep import find_dep_tuples
from distmem.links.lex import find_lex_tuples
from tests.parses import expand_label_sets, find_tuples

LEX = partial(find_lex_tuples, frequent_verbs={"use-v", "like-v"})


def test_lex_suffix_encodes_surface_form_of_both_words():
    sentence = (
        "The/DET/2/det soldiers=soldier/NOUN.NNS/3/nsubj used=use/VERB.VBD/0/ROOT "
        "a/DET/6/det big/ADJ/6/amod gun/NOUN/3/dobj"
    )
    assert find_tuples(LEX, sentence) == [
        "big nmod+j+n-a-mod gun",
        "gun obj+n-a-mod+vd use",
        "soldier sbj_tr+ns-the+vd use",
        "soldier use+ns-the+n-a-mod gun",
        "soldier verb+ns-the+n-a-mod gun",
    ]
    passive = "his/PRON/2/poss gun/NOUN/5/nsubjpass was/AUX/5/auxpass often/ADV/5/advmod used=use/VERB.VBN/0/ROOT"
    assert find_tuples(LEX, passive) == ["gun obj+n-det+vn-pass-mod use"]


# For each construction: spaCy's parse, UD's, and the tuples of both.
PATTERNS = [
    ("cat/NOUN/2/nsubj like/VERB/0/ROOT fish/NOUN/2/dobj", None, "cat like-v fish"),
    ("cat/NOUN/2/nsubj eat/VERB/0/ROOT fish/NOUN/2/dobj", None, ""),
    ("man/NOUN/2/nsubj be/AUX/0/ROOT tall/ADJ/2/acomp", "man/NOUN/3/nsubj be/AUX/3/cop tall/ADJ/0/root", "tall is man"),
    (
        "as/ADV/2/advmod sharp/ADJ/0/ROOT as/ADP/2/prep knife/NOUN/3/pobj",
        "as/ADV/2/advmod sharp/ADJ/0/root as/ADP/4/case knife/NOUN/2/obl",
        "sharp as_adj_as knife",
    ),
    (
        "pet/NOUN/0/ROOT such/ADJ/3/amod as/ADP/1/prep cat/NOUN/3/pobj dog/NOUN/4/conj",
        "pet/NOUN/0/root such/ADJ/4/case as/ADP/2/fixed cat/NOUN/1/nmod dog/NOUN/4/conj",
        "pet such_as cat, pet such_as dog",
    ),
    ("such/ADJ/2/amod pet/NOUN/0/ROOT as/ADP/2/prep cat/NOUN/3/pobj", None, "pet such_as cat"),
    (
        "colour/NOUN/4/nsubj of/ADP/1/prep sky/NOUN/2/pobj be/AUX/0/ROOT blue/ADJ/4/acomp",
        "colour/NOUN/5/nsubj of/ADP/3/case sky/NOUN/1/nmod be/AUX/5/cop blue/ADJ/0/root",
        "blue colour sky, blue is colour",
    ),
    ("odd/ADJ/2/amod shape/NOUN/0/ROOT of/ADP/2/prep egg/NOUN/3/pobj", None, "odd shape egg"),
    (
        "arrival/NOUN/0/ROOT of/ADP/1/prep number/NOUN/2/pobj of/ADP/3/prep soldier/NOUN/4/pobj",
        "arrival/NOUN/0/root of/ADP/3/case number/NOUN/1/nmod of/ADP/5/case soldier/NOUN/3/nmod",
        "soldier of_number_of arrival",
    ),
]


@pytest.mark.parametrize(("sentence", "expected"), expand_label_sets(PATTERNS))
def test_lex_adds_its_patterns_to_dep_links(sentence, expected):
    patterns = [f"{w1} {link.split('+')[0]} {w2}" for w1, link, w2 in map(str.split, find_tuples(LEX, sentence))]
    assert sorted(patterns) == sorted(find_tuples(find_dep_tuples, sentence) + expected)
