"""Test the DepDM scheme on parses in both label sets."""

import pytest

from distmem.links.dep import find_dep_tuples
from tests.parses import find_tuples, split_tuples

# A construction in spaCy's labels, the same in Universal Dependencies, and the tuples of both.
CASES = {
    "intransitive": ("dog/NOUN/2/nsubj bark/VERB/0/ROOT", "dog/NOUN/2/nsubj bark/VERB/0/root", "dog sbj_intr bark"),
    "a pronoun object": (
        "dog/NOUN/2/nsubj bite/VERB/0/ROOT him/PRON/2/dobj",
        "dog/NOUN/2/nsubj bite/VERB/0/root him/PRON/2/obj",
        "dog sbj_tr bite",
    ),
    "double object": (
        "man/NOUN/2/nsubj give/VERB/0/ROOT girl/NOUN/2/dative book/NOUN/2/dobj",
        "man/NOUN/2/nsubj give/VERB/0/root girl/NOUN/2/iobj book/NOUN/2/obj",
        "man sbj_tr give, girl iobj give, book obj give, man verb girl, man verb book",
    ),
    "to as a dative": (
        "give/VERB/0/ROOT it/PRON/1/dobj to/ADP/1/dative girl/NOUN/3/pobj",
        "give/VERB/0/root it/PRON/1/obj to/ADP/4/case girl/NOUN/1/obl",
        "girl to give",
    ),
    "passive": (
        "crook/NOUN/3/nsubjpass be/AUX/3/auxpass arrest/VERB/0/ROOT by/ADP/3/agent cop/NOUN/4/pobj",
        "crook/NOUN/3/nsubj:pass be/AUX/3/aux:pass arrest/VERB/0/root by/ADP/5/case cop/NOUN/3/obl:agent",
        "crook obj arrest, cop sbj_tr arrest, cop verb crook",
    ),
    "a by-phrase without its own label": (
        "be/AUX/2/auxpass arrest/VERB/0/ROOT by/ADP/2/agent cop/NOUN/3/pobj",
        "be/AUX/2/aux:pass arrest/VERB/0/root by/ADP/4/case cop/NOUN/2/obl",
        "cop sbj_tr arrest",
    ),
    "modifiers, but no possessor": (
        "Al/PROPN/5/poss 's/PART/1/case good/ADJ/5/amod school/NOUN/5/compound teacher/NOUN/0/ROOT",
        "Al/PROPN/5/nmod:poss 's/PART/1/case good/ADJ/5/amod school/NOUN/5/compound teacher/NOUN/0/root",
        "good nmod teacher, school nmod teacher",
    ),
    "a noun's preposition": (
        "soldier/NOUN/0/ROOT With/ADP/1/prep gun/NOUN/2/pobj",
        "soldier/NOUN/0/root With/ADP/3/case gun/NOUN/1/nmod",
        "gun with soldier",
    ),
    "two prepositions": (
        "run/VERB/0/ROOT out/ADP/1/prep of/ADP/2/prep house/NOUN/3/pobj",
        "run/VERB/0/root out/ADP/4/case of/ADP/4/case house/NOUN/1/obl",
        "house out run",
    ),
    "three conjuncts": (
        "eat/VERB/0/ROOT fig/NOUN/1/dobj nut/NOUN/2/conj pea/NOUN/3/conj",
        "eat/VERB/0/root fig/NOUN/1/obj nut/NOUN/2/conj pea/NOUN/2/conj",
        "fig obj eat, nut obj eat, pea obj eat, fig coord nut, nut coord pea",
    ),
    "conjuncts under a preposition": (
        "cut/VERB/0/ROOT with/ADP/1/prep saw/NOUN/2/pobj axe/NOUN/3/conj",
        "cut/VERB/0/root with/ADP/3/case saw/NOUN/1/obl axe/NOUN/3/conj",
        "saw with cut, axe with cut, saw coord axe",
    ),
    "conjoined phrases": (
        "live/VERB/0/ROOT in/ADP/1/prep tree/NOUN/2/pobj on/ADP/2/conj it/PRON/4/pobj at/ADP/4/conj sea/NOUN/6/pobj",
        "live/VERB/0/root in/ADP/3/case tree/NOUN/1/obl on/ADP/5/case it/PRON/3/conj at/ADP/7/case sea/NOUN/3/conj",
        "tree in live, sea at live",
    ),
    "predicate": (
        "soldier/NOUN/2/nsubj become/VERB/0/ROOT sergeant/NOUN/2/attr",
        "soldier/NOUN/2/nsubj become/VERB/0/root sergeant/NOUN/2/xcomp",
        "soldier sbj_intr become, sergeant prd become, soldier verb sergeant",
    ),
    "copula": (
        "dog/NOUN/2/nsubj be/AUX/0/ROOT animal/NOUN/2/attr",
        "dog/NOUN/3/nsubj be/AUX/3/cop animal/NOUN/0/root",
        "dog sbj_intr be, animal prd be, dog verb animal",
    ),
    "copula with a location": (
        "dog/NOUN/2/nsubj be/AUX/0/ROOT in/ADP/2/prep yard/NOUN/3/pobj",
        "dog/NOUN/4/nsubj be/AUX/4/cop in/ADP/4/case yard/NOUN/0/root",
        "dog sbj_intr be, yard in be, dog verb yard",
    ),
    "existential": (
        "there/PRON/2/expl be/VERB/0/ROOT dog/NOUN/2/attr",
        "there/PRON/2/expl be/VERB/0/root dog/NOUN/2/nsubj",
        "dog sbj_intr be",
    ),
    "particle verb": (
        "pick/VERB/0/ROOT up/ADP/1/prt book/NOUN/1/dobj",
        "pick/VERB/0/root up/ADP/1/compound:prt book/NOUN/1/obj",
        "book obj pick",
    ),
    "hyphen chain": (
        "meet/VERB/0/ROOT old/ADJ/3/amod co/NOUN/1/dobj+ -/NOUN/1/dobj+ worker/NOUN/1/dobj",
        "meet/VERB/0/root old/ADJ/5/amod co/NOUN/5/compound+ -/PUNCT/5/punct+ worker/NOUN/1/obj",
        "co-worker obj meet, old nmod co-worker",
    ),
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("label_set", [0, 1], ids=["spaCy", "UD"])
def test_dep_finds_tuples_of_construction(name, label_set):
    *parses, expected = CASES[name]
    assert find_tuples(find_dep_tuples, parses[label_set]) == split_tuples(expected)
