"""Test the fast parser against stock spaCy."""

import numpy as np
import pytest
import spacy

from distmem.parsing.fast import parser
from distmem.parsing.fast.encoder import Encoder
from distmem.parsing.parser import load_pipeline
from distmem.parsing.pipeline import find_pipeline
from distmem.readers.spacy_docs import convert_docs

EDGE_CASES = [
    "I ain't gonna go, y'all. C'mon, let's see what there is, 'cause you gotta.",
    "“Who did you want to see?” he asked—Mr. Poe, e.g., (a) :) at 5km/h; see http://example.org/a-b?c=1.",
    "A man came in yesterday who was wearing a hat. About what did she say that he spoke?",
    "let",  # with the next paragraph this would match a rule of two tokens
    "'s go",
    "!",
]


def list_columns(corpus):
    return {name: column.tolist() for name, column in vars(corpus).items()}


@pytest.fixture(scope="module")
def fast_parser():
    pipeline = load_pipeline(find_pipeline())
    assert pipeline.description["runner"] == "the fast parser"
    return pipeline.parser


def test_fast_parser_agrees_with_spacy_on_news(fast_parser, nlp, news):
    actual, _ = fast_parser.parse_runs([news])
    expected = convert_docs(list(nlp.pipe(news, batch_size=32)))
    assert actual.form.tolist() == expected.form.tolist()
    assert len(actual) > 60_000
    for name in ("space", "tag", "pos", "morphology", "lemma", "head", "relation"):
        is_equal = np.array(getattr(actual, name).tolist()) == getattr(expected, name).tolist()
        assert is_equal.mean() >= 0.9999, name
    assert len(np.setxor1d(actual.sentence_starts, expected.sentence_starts)) <= 2


def test_fast_parser_equals_spacy_on_edge_cases(fast_parser, nlp):
    actual, _ = fast_parser.parse_runs([EDGE_CASES])
    assert list_columns(actual) == list_columns(convert_docs(list(nlp.pipe(EDGE_CASES))))


def test_fast_parser_is_independent_of_its_caches(fast_parser, news, monkeypatch):
    fast_parser.parse_runs([news[40:80]])
    cached, _ = fast_parser.parse_runs([news[:20]])
    monkeypatch.setattr(parser, "MAX_CACHED_TOKENS", 0)
    uncached, _ = fast_parser.parse_runs([news[:20]])
    assert list_columns(uncached) == list_columns(cached)


def test_unsupported_pipeline_runs_in_stock_spacy(tmp_path):
    nlp = spacy.load(find_pipeline(), exclude=["ner", "senter"])
    nlp.add_pipe("sentencizer", first=True)
    nlp.to_disk(tmp_path)
    pipeline = load_pipeline(find_pipeline(tmp_path))
    assert pipeline.description["runner"].startswith("stock spaCy")
    corpus, bounds = pipeline.parser.parse_runs([EDGE_CASES[:2], EDGE_CASES[2:]])
    assert list_columns(corpus) == list_columns(convert_docs(list(nlp.pipe(EDGE_CASES))))
    assert np.diff(bounds).tolist() == [len(nlp(text)) for text in EDGE_CASES]


def test_fast_parser_is_not_used_if_it_fails_probe(monkeypatch):
    monkeypatch.setattr(Encoder, "encode_vectors", lambda _, vectors: vectors)
    assert "probe" in load_pipeline(find_pipeline()).description["runner"]
