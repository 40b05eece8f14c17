"""Test the properties that every registered scheme must have."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from distmem.corpus.vocabulary import count_words, merge_word_counts
from distmem.links.registry import DEFAULT_SCHEMES, SCHEMES
from tests.parses import find_tuples, make_parse

RELATIONS = "nsubj nsubjpass dobj attr prep pobj agent conj amod obl case cop nmod expl aux:pass relcl xcomp acl det"
TOKENS = "dog/NOUN kind/NOUN size/NOUN use/VERB eat/VERB.VBN red/ADJ such/ADJ by/ADP as/ADP of/ADP be/AUX who/PRON -/X"
VOCABULARY = merge_word_counts([count_words(make_parse("use/VERB/0/root"))], min_count=1)


@st.composite
def draw_sentence(draw):
    """Draw any tree with any labels, which is what a parser may give for noisy text."""
    token_count = draw(st.integers(1, 9))
    order = draw(st.permutations(range(1, token_count + 1)))
    heads = {token_id: draw(st.sampled_from(order[:index])) if index else 0 for index, token_id in enumerate(order)}
    tokens = []
    for _, head in sorted(heads.items()):
        token = draw(st.sampled_from(TOKENS.split()))
        relation = draw(st.sampled_from(RELATIONS.split())) if head else "root"
        no_space = draw(st.sampled_from(["", "+"]))
        tokens.append(f"{token}/{head}/{relation}{no_space}")
    return " ".join(tokens)


@pytest.mark.parametrize("name", SCHEMES)
@given(sentences=st.lists(draw_sentence(), min_size=2, max_size=5))
def test_scheme_is_independent_of_neighbouring_sentences(name, sentences):
    scheme = SCHEMES[name].create_scheme(VOCABULARY).find_tuples
    tuples = find_tuples(scheme, *sentences)
    assert tuples == sorted(text for sentence in sentences for text in find_tuples(scheme, sentence))
    assert all(len(text.split()) == 3 for text in tuples)


def test_build_counts_default_schemes(toy):
    assert toy.manifest.tensors.keys() == set(DEFAULT_SCHEMES) == {"dep", "role", "type"}
