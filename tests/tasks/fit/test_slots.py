"""Each name of a role selects the right fillers, in `role` and in `dep`."""

import pytest

import distmem
from tests.parses import make_conllu


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    path = tmp_path_factory.mktemp("roles") / "roles.conllu"
    obliques = [("in", "bed"), ("at", "night"), ("during", "storm"), ("to", "girl"), ("with", "pen")]
    sentences = [
        f"boy/NOUN/2/nsubj write/VERB/0/root note/NOUN/2/obj {preposition}/ADP/5/case {noun}/NOUN/2/obl"
        for preposition, noun in obliques
    ]
    path.write_text(make_conllu(*sentences, "short/ADJ/3/amod love/NOUN/3/compound note/NOUN/0/root"))
    return distmem.build(path, path.with_suffix(".dm"))


@pytest.mark.parametrize(
    ("names", "default_fillers", "dep_fillers"),
    [
        ("agent A0 ARG0 Subject", "boy", "boy"),
        ("patient a1 ARG1 object", "note", "note"),
        ("recipient", "girl", "girl"),
        ("A2 arg2", "girl note", "girl note"),
        ("instrument AM-MNR ARGM-MNR with", "pen", "pen"),
        ("location AM-LOC", "bed", "bed night"),
        ("time AM-TMP", "night storm", "night storm"),
    ],
)
def test_role_names_select_fillers(memory, names, default_fillers, dep_fillers):
    for name in names.split():
        assert sorted(memory.expect(name, "write")["word"]) == [f"{noun}-n" for noun in default_fillers.split()]
        assert sorted(memory.query(f"expect {name} of write in dep")["word"]) == [
            f"{noun}-n" for noun in dep_fillers.split()
        ]


def test_modifier_slot_selects_only_adjectives(memory):
    assert memory.expect("modifier", "note")["word"] == ["short-j"]


def test_modifier_slot_needs_no_verbs(tmp_path):
    (tmp_path / "a.conllu").write_text(
        make_conllu("red/ADJ/2/amod rose/NOUN/0/root", "tall/ADJ/2/amod tree/NOUN/0/root")
    )
    memory = distmem.build(tmp_path / "a.conllu", tmp_path / "a.dm")
    assert memory.fit(["tall", "red"], "modifier", "rose")["word"] == ["red-j", "tall-j"]
