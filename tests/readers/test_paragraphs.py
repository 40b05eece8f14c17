from collections import Counter

import pytest

from distmem.parsing.pipeline import Pipeline
from distmem.parsing.shards import parse_shard
from distmem.readers import sharding
from distmem.readers.paragraphs import prepare_piece
from distmem.readers.passages import Passage
from distmem.readers.sharding import split_pieces
from tests.readers.reading import LEXICON


def test_foreign_paragraphs_are_dropped_unless_pipeline_is_named():
    english = ["Owls hunt mice.", "Zorblax greeted Quuxina.", "Old soldiers never die."]
    foreign = ["Die Eule fängt eine Maus.", "Le hibou attrape une souris.", "Сова ловит мышь."]
    passages = [Passage(text, 1, "a") for text in foreign + english]
    shard = list(split_pieces(passages, "a", "text"))
    result = parse_shard(shard, Pipeline.find(None))
    assert result.events == {"paragraphs left out as not English": 3}
    assert [result.corpus.form[row] for row in result.paragraph_starts] == ["Owls", "Zorblax", "Old"]
    assert len(parse_shard(shard, Pipeline.find("en_core_web_sm")).paragraph_starts) == 6


@pytest.mark.parametrize(
    ("opening", "expected_starts"),
    [
        (["<p></p><!-- A comment. -->"], {"Owls hunt.": "a", "Mice hide.": "b"}),
        (["<hr>", "Сова ловит мышь в лесу."], {"Owls hunt.": "a", "Mice hide.": "b"}),
        (["<hr>", "The cats wait for them."], {"Owls hunt.": "a", "The cats wait for them.": "b"}),
    ],
    ids=["markup", "foreign", "partly kept"],
)
def test_prepare_piece_moves_document_start_across_pieces(monkeypatch, opening, expected_starts):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 5)
    texts = ["Owls hunt.", *opening, "Mice hide."]
    passages = [Passage(text, index, {0: "a", 1: "b"}.get(index)) for index, text in enumerate(texts)]
    pieces = list(split_pieces(passages, "source", "text"))
    assert [len(piece.passages) for piece in pieces] == [len(texts) - 1, 1]
    events = Counter()
    prepared = [prepare_piece(piece, LEXICON, events, remove_foreign=True) for piece in pieces]
    paragraphs = [paragraph for piece in prepared for paragraph in piece.paragraphs]
    assert {text: document for text, _, document in paragraphs if document} == expected_starts
    assert events["paragraphs left out as not English"] == sum(not text.isascii() for text in opening)
