"""Test the paragraph for the methods section of a paper."""

import re

import distmem
from distmem.expressions.defaults import define_built_in_spaces


def test_methods_paragraph_states_corpus_and_references(starter, command):
    paragraph, _, *references = starter.methods().split("\n")
    rank = len(starter.space("syntactic").columns)
    for fact in (f"{starter.manifest.tokens:,} tokens", "en_core_web_sm 3.8", "lee_background.cor", f"rank {rank} "):
        assert fact in paragraph
    assert not re.search(r"LMI|whiten|subsampl|\w\(|=", paragraph)
    assert [reference.split(",")[0] for reference in references] == ["Baroni", "Honnibal", "Levy"]
    assert " ".join(paragraph.split()[:12]) in " ".join(command("info", starter.path)[1].split())


def test_methods_paragraph_states_the_settings_of_a_large_corpus(own_toy, monkeypatch):
    monkeypatch.setattr(
        "distmem.expressions.scope.define_built_in_spaces", lambda *_: define_built_in_spaces(400_000_000, 50_000)
    )
    paragraph = own_toy.methods()
    for fact in ("at least 3 times", "one in 3", "ln 2", "at least 20 words", "threshold of 0.0001", "whitened"):
        assert fact in paragraph


def test_methods_paragraph_mentions_deduplication_only_where_it_happened(toy, toy_file, tmp_path):
    path = tmp_path / "twice.conllu"
    path.write_text(2 * f"# newdoc\n{toy_file.read_text()}")
    assert "counted once" in distmem.build(path, tmp_path / "m.dm").methods()
    assert "counted once" not in toy.methods()


def test_methods_paragraph_states_the_training_settings(own_toy):
    own_toy.train("glove", dimensions=3, epochs=2, unit="form", min_count=2)
    assert "word forms with a frequency of at least 2, with 3 dimensions" in own_toy.methods()
