"""Test `examples`."""

import pytest

import distmem
from distmem import QueryError
from tests.parses import make_conllu


def test_examples_highlight_words_and_name_source(toy, toy_file):
    rows = toy.query("examples knife, with, cut").rows
    assert [row[:2] for row in rows] == [("cook **cut** bread with **knives**", str(toy_file))] * 2
    for query in ("cut, with-1, knife", "knives, ?, cut", "knife, instrument, cut", "knife, AM-MNR, cut in role"):
        assert toy.query(f"examples {query}")["sentence"] == [row.sentence for row in rows]
    assert len(toy.examples("knife", "obj", "cut")) == 0


@pytest.mark.parametrize("scheme", ["dep", "role"])
def test_example_count_equals_cell_count(starter, scheme):
    cells = starter.cells(top=None, tensor=scheme)
    for cell in [*cells[:3], *cells[::20_000]]:
        actual = starter.examples(cell.w1, cell.link, cell.w2, top=None, tensor=scheme)
        assert len(actual) == cell.count
        assert all(sentence.count("**") >= 4 for sentence in actual["sentence"])


def test_examples_name_document_without_rebuilding_index(starter, monkeypatch):
    memory = distmem.open(starter.path)
    monkeypatch.delattr("distmem.expressions.evaluator.Evaluator._compute_value")
    assert "Apollo 11" in memory.examples("lunar", "nmod", "module", top=None)["document"]


def test_examples_name_document_that_spans_shards(tmp_path, monkeypatch, toy_file):
    monkeypatch.setattr("distmem.readers.sharding.PIECE_TOKENS", 2)
    memory = distmem.build(toy_file, tmp_path / "m.dm", workers=1)
    assert len(memory.manifest.shards) > 5
    assert memory.examples("fresh", "nmod", "bread").rows == [("**fresh** **bread**", str(toy_file), "line 1", "nmod")]


def test_examples_of_time_role_require_time_noun(tmp_path):
    sentences = [f"live/VERB/0/root in/ADP/3/case {noun}/NOUN/1/obl" for noun in ("hut", "winter")]
    path = tmp_path / "live.conllu"
    path.write_text(make_conllu(*sentences, "live/VERB/0/root during/ADP/3/case war/NOUN/1/obl"))
    memory = distmem.build(path, tmp_path / "m.dm", links="lex")
    counts = {noun: len(memory.examples(noun, "time", "live")) for noun in ("hut", "winter", "war")}
    assert counts == {"hut": 0, "winter": 1, "war": 1}
    assert len(memory.examples("hut", "location", "live")) == 1
    with pytest.raises(QueryError, match="without a link's suffix"):
        memory.examples("hut", memory.relate("hut", "live", tensor="lex")[0].link, "live", tensor="lex")


def test_examples_truncate_long_sentence(tmp_path):
    padding = " ".join(["x/X/72/dep"] * 70)
    path = tmp_path / "long.conllu"
    path.write_text(make_conllu(f"{padding} red/ADJ/72/amod rose/NOUN/0/root {padding}"))
    (sentence,) = distmem.build(path, tmp_path / "m.dm").examples("red", "nmod", "rose")["sentence"]
    assert sentence.split() == ["…", *["x"] * 60, "**red**", "**rose**", *["x"] * 60, "…"]


def test_corpus_text_is_escaped_in_every_output(tmp_path):
    sentence = make_conllu("x/X/3/dep red/ADJ/3/amod rose/NOUN/0/root").replace("\tx\t", "\t=<script>\x1b[0m\t", 1)
    path = tmp_path / "<b>.conllu"
    path.write_text(sentence)
    memory = distmem.build(path, tmp_path / "m.dm")
    result = memory.examples("red", "nmod", "rose")
    assert "<script>" not in result._repr_html_()
    assert "<b>" not in memory._repr_html_()
    assert "\x1b" not in result.render()
    assert result.render("csv").split("\n")[1].startswith("'=<script>")
