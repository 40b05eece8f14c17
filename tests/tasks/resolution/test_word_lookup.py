"""Test resolving users' spellings against a memory's vocabulary."""

import pytest

import distmem
from distmem import UnknownWordError
from distmem.tasks.resolution.resolver import WordResolver
from tests.parses import make_conllu


@pytest.mark.parametrize(
    ("text", "pos", "word"),
    [
        ("cut", None, "cut-v"),
        ("cut", "n", "cut-n"),
        ("cut-n", "v", "cut-n"),
        ("Cops", None, "cop-n"),  # although the tagger once made it a lemma
        ("ARRESTED", "v", "arrest-v"),
        ("knives-n", None, "knife-n"),
        ("saw", "v", "see-v"),  # the reading that this form most often has
        ("cafe\u0301", None, "café-n"),
        ("T-shirt", None, "t-shirt-n"),
        ("ice cream", None, "ice-cream-n"),
        ("bread_knife", "n", "knife-n"),
        ("bread of cook", None, "bread-n"),
        ("cut up", "v", "cut-v"),
    ],
)
def test_require_word_resolves_user_spelling(toy, text, pos, word):
    resolver = WordResolver(toy.vocabulary)
    assert toy.vocabulary.words[resolver.require_word(text, pos)] == word
    assert text == word or f"{text} as {word}" in resolver.notes[0]


@pytest.mark.parametrize(
    ("text", "pos", "message"),
    [
        ("offcer", None, "mean: officer-n"),
        ("ocp", None, "mean: cop-n"),
        ("knife", "v", "no verb 'knife'.*knife-n"),
        ("", None, "no word ''"),
    ],
)
def test_require_word_suggests_close_matches(toy, text, pos, message):
    with pytest.raises(UnknownWordError, match=message):
        WordResolver(toy.vocabulary).require_word(text, pos)


def test_query_resolves_capitals_in_any_script(tmp_path):
    words = {"GRÖSSE": "Größe", "İZMİR": "İzmir", "KAPI": "kapı", "ΛΟΓΟΣ": "λόγος"}
    sentences = [f"see/VERB/0/root {word}/NOUN/1/obj" for word in words.values()]
    (tmp_path / "corpus.conllu").write_text(make_conllu(*sentences), encoding="utf-8")
    memory = distmem.build(tmp_path / "corpus.conllu", tmp_path / "corpus.dm", workers=1)
    resolved = [memory.query(f"cells {capitals}, obj, ?")["w1"] for capitals in words]
    assert resolved == [["größe-n"], ["izmir-n"], ["kapı-n"], ["λόγος-n"]]
