"""Test the chunk tokenizer against spaCy's tokenizer."""

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.util import compile_infix_regex

from distmem.parsing.fast.tokenizer import ChunkTokenizer
from distmem.readers.cleaning.normalization import normalize_text

FRAGMENTS = [
    *"dog The US a I s n't 's ’s can't Mr. e.g. a.m. gonna 10 3.5 km mbar °C US$ é".split(),
    *"x.com http://a.b/c :) ): 8) <3".split(),
    *".,:;!?()[]'\"“”‘’-—–…/$%&*+=#@_",
    *[" "] * 12,
    "...",
    "--",
]


@pytest.fixture(scope="module")
def tokenizer(nlp):
    return ChunkTokenizer(nlp)


def tokenize_text(tokenizer, nlp, text):
    type_ids, spaces, _ = tokenizer.tokenize_paragraphs([text])
    types = [tokenizer.types[type_id] for type_id in type_ids]
    return [(form, norm or nlp.vocab[form].norm_, space) for (form, norm), space in zip(types, spaces, strict=True)]


@settings(max_examples=2000)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=9).map("".join).map(normalize_text).filter(bool))
def test_tokens_and_norms_equal_spacy(tokenizer, nlp, text):
    expected = [(token.text, token.norm_, bool(token.whitespace_)) for token in nlp.tokenizer(text)]
    assert tokenize_text(tokenizer, nlp, text) == expected


def test_tokenizer_follows_custom_infix_rules():
    nlp = spacy.blank("en")
    nlp.tokenizer.infix_finditer = compile_infix_regex([r"(?<=[a-z])(?=[A-Z])"]).finditer
    assert [form for form, _, _ in tokenize_text(ChunkTokenizer(nlp), nlp, "a camelCase")] == ["a", "camel", "Case"]
