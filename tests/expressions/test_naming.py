import shutil

import pytest

import distmem
from distmem import QueryError, StorageError
from distmem.expressions.evaluator import Evaluator
from distmem.storage.store import MemoryStore


def list_cached_definitions(memory):
    return sorted(row.definition for row in memory.spaces() if row.kind == "cached")


def test_names_are_stored_listed_and_dropped(own_toy):
    own_toy.query("let S = svd(window, rank=3)")
    own_toy.query("let j = join(s, dep.w1_lw2)")
    own_toy.query("let s = svd(window, rank=2)")
    definitions = {row.name: row.definition for row in distmem.open(own_toy.path).spaces() if row.kind == "named"}
    assert definitions == {"s": "svd(window, rank=2)", "j": "join(svd(window, rank=3), dep.w1_lw2)"}
    assert "svd(window, rank=3)" in list_cached_definitions(own_toy)

    own_toy.query("drop j")
    own_toy.query("drop s")
    assert not [text for text in list_cached_definitions(own_toy) if "window, rank=2" in text or "join" in text]
    with pytest.raises(QueryError, match="no space, tensor or function 's'"):
        own_toy.similar("cop", space="s")

    for definition in list_cached_definitions(own_toy):
        own_toy.drop(definition)
    assert not list_cached_definitions(own_toy)
    shutil.rmtree(own_toy.path / "spaces")
    assert own_toy.similar("cop")[0].word == "officer-n"


def test_drop_removes_scheme_and_its_spaces_unless_a_name_needs_it(own_toy, command):
    assert command("add", own_toy.path, "--links", "lex")[0] == 0
    own_toy.let("t", "lmi(lex).w1_lw2")
    own_toy.space("lex.w1w2_l")
    assert "in lmi(lex)" in own_toy.fit("cop", "agent", "arrest", "t").notes[-1]
    with pytest.raises(QueryError, match="Drop t first"):
        own_toy.drop("lex")
    own_toy.drop("t")
    own_toy.drop("lex")
    assert not [row for row in own_toy.spaces() if "lex" in row.definition]
    assert len(list((own_toy.path / "tensors").iterdir())) == 3


def test_let_keeps_names_of_another_writer(own_toy):
    distmem.open(own_toy.path).let("a", "window")
    own_toy.let("b", "document")
    assert list(distmem.open(own_toy.path).manifest.names) == ["a", "b"]


def test_let_and_drop_work_unsaved_in_read_only_memory(own_toy, monkeypatch):
    def deny_write(*_):
        raise StorageError("Cannot write.")

    monkeypatch.setattr(MemoryStore, "update_manifest", deny_write)
    assert "until you close" in own_toy.let("w", "window").notes[0]
    assert own_toy.similar("cop", space="w") == own_toy.similar("cop", space="window")
    own_toy.drop("w")
    with pytest.raises(QueryError, match="no space, tensor or function 'w'"):
        own_toy.space("w")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("let dep = window", "taken"),
        ("let svd = window", "taken"),
        ("drop dep", "cannot be dropped"),
        ("drop window(size=9)", "nothing to drop"),
    ],
)
def test_invalid_name_is_rejected_before_evaluation(toy, monkeypatch, query, message):
    monkeypatch.delattr(Evaluator, "evaluate_expression")
    with pytest.raises(QueryError, match=message):
        toy.query(query)
