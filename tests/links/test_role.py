"""Test the semantic roles that are derived from the syntax or read from PropBank columns."""

import pytest

import distmem
from distmem.links.role import find_role_tuples
from tests.parses import expand_label_sets, find_tuples, make_conllu, read_counts

# For each construction: spaCy's parse, UD's, and the tuples of both.
ROLES = [
    (
        "cook/NOUN/2/nsubj cut/VERB/0/ROOT pie/NOUN/2/dobj with/ADP/2/prep axe/NOUN/4/pobj "
        "in/ADP/2/prep hut/NOUN/6/pobj in/ADP/2/prep June/PROPN/8/pobj",
        None,
        "cook A0 cut, pie A1 cut, axe AM-MNR cut, hut AM-LOC cut, june AM-TMP cut",
    ),
    (
        "girl/NOUN/3/nsubjpass be/AUX/3/auxpass give/VERB.VBN/0/ROOT pen/NOUN/3/dobj by/ADP/3/agent man/NOUN/5/pobj",
        "girl/NOUN/3/nsubj:pass be/AUX/3/aux:pass give/VERB/0/root pen/NOUN/3/obj by/ADP/6/case man/NOUN/3/obl:agent",
        "girl A2 give, pen A1 give, man A0 give",
    ),
    ("give/VERB/0/ROOT it/PRON/1/dobj to/ADP/1/prep girl/NOUN/3/pobj", None, "girl A2 give"),
    ("go/VERB/0/ROOT to/ADP/1/prep town/NOUN/2/pobj", None, "town AM-DIR go"),
    (
        "cop/NOUN/2/nsubj want/VERB/0/ROOT try/VERB/2/xcomp run/VERB/3/xcomp",
        None,
        "cop A0 want, cop A0 try, cop A0 run",
    ),
    ("cop/NOUN/2/nsubj ask/VERB/0/ROOT man/NOUN/2/dobj go/VERB/2/xcomp", None, "cop A0 ask, man A1 ask, man A0 go"),
    ("cop/NOUN/2/nsubj promise/VERB/0/ROOT him/PRON/2/dobj go/VERB/2/xcomp", None, "cop A0 promise, cop A0 go"),
    ("man/NOUN/2/nsubj seem/VERB/0/ROOT be/AUX/4/auxpass hurt/VERB.VBN/2/xcomp", None, "man A1 hurt"),
    (
        "cop/NOUN/0/ROOT who/PRON/3/nsubj run/VERB/1/relcl",
        "cop/NOUN/0/root who/PRON/3/nsubj run/VERB/1/acl:relcl",
        "cop A0 run",
    ),
    (
        "axe/NOUN/0/ROOT with/ADP/5/prep which/PRON/2/pobj he/PRON/5/nsubj cut/VERB/1/relcl",
        "axe/NOUN/0/root with/ADP/3/case which/PRON/5/obl he/PRON/5/nsubj cut/VERB/1/acl:relcl",
        "axe AM-MNR cut",
    ),
    ("book/NOUN/0/ROOT girl/NOUN/3/nsubj read/VERB/1/relcl", None, "book A1 read, girl A0 read"),
    ("town/NOUN/0/ROOT where/ADV/4/advmod he/PRON/4/nsubj live/VERB/1/relcl", None, ""),
    ("run/VERB.VBG/2/amod man/NOUN/0/ROOT arrest/VERB.VBN/2/acl", None, "man A0 run, man A1 arrest"),
    (
        "man/NOUN/2/nsubj cook/VERB/0/ROOT and/CCONJ/2/cc eat/VERB/2/conj fish/NOUN/4/dobj",
        "man/NOUN/2/nsubj cook/VERB/0/root and/CCONJ/4/cc eat/VERB/2/conj fish/NOUN/2/obj",
        "man A0 cook, man A0 eat, fish A1 cook, fish A1 eat",
    ),
    (
        "man/NOUN/3/nsubjpass be/AUX/3/auxpass see/VERB.VBN/0/ROOT and/CCONJ/3/cc arrest/VERB.VBN/3/conj",
        None,
        "man A1 see, man A1 arrest",
    ),
    ("which/DET/2/det fish/NOUN/4/nsubj bird/NOUN/4/nsubj eat/VERB/0/ROOT", None, "fish A1 eat, bird A0 eat"),
    ("which/DET/2/det man/NOUN/5/nsubj and/CCONJ/2/cc boy/NOUN/2/conj eat/VERB/0/ROOT", None, "man A0 eat, boy A0 eat"),
    (
        "book/NOUN/0/ROOT that/PRON/4/dobj girl/NOUN/4/nsubj want/VERB/1/relcl read/VERB/4/xcomp",
        None,
        "girl A0 want, girl A0 read, book A1 read",
    ),
    (
        "which/DET/2/det man/NOUN/4/dobj cop/NOUN/4/nsubj ask/VERB/0/ROOT go/VERB/4/xcomp",
        None,
        "cop A0 ask, man A1 ask, man A0 go",
    ),
    ("which/DET/2/det axe/NOUN/4/dobj he/PRON/4/nsubj cut/VERB/0/ROOT with/ADP/4/prep", None, "axe AM-MNR cut"),
    ("town/NOUN/0/ROOT he/PRON/3/nsubj live/VERB/1/relcl in/ADP/3/prep", None, "town AM-LOC live"),
    ("meal/NOUN/3/nsubj be/AUX/3/aux eating=eat/VERB.VBG/0/ROOT by/ADP/3/agent boy/NOUN/4/pobj", None, "meal A0 eat"),
    ("cow/NOUN/3/nsubj have/AUX/3/aux graze/VERB.VBN/0/ROOT by/ADP/3/agent barn/NOUN/4/pobj", None, "cow A0 graze"),
]


@pytest.mark.parametrize(("sentence", "expected"), expand_label_sets(ROLES))
def test_role_derives_roles_from_syntax(sentence, expected):
    assert find_tuples(find_role_tuples, sentence) == expected


def make_propbank(sentence, standard_column_count, role_columns):
    """Return CoNLL-U with some of the standard columns, followed by each token's space-separated `role_columns`."""
    lines = make_conllu(sentence).strip().split("\n")
    rows = [
        line.split("\t")[:standard_column_count] + columns.split()
        for line, columns in zip(lines, role_columns, strict=True)
    ]
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


@pytest.mark.parametrize(
    ("standard_column_count", "role_columns"),
    [
        (10, ["_ ARG1 ARG1", "begin.01 V _", "melt.01 ARG2 V", "_ _ ARGM-LOC"]),
        (8, ["_ _ A1 A1", "Y begin.01 _ _", "Y melt.01 A2 _", "_ _ _ AM-LOC"]),
    ],
    ids=["English layout", "other languages"],
)
def test_role_reads_propbank_columns(tmp_path, standard_column_count, role_columns):
    sentence = "ice/NOUN/2/nsubj begin/VERB/0/root melt/VERB/2/xcomp home/NOUN/3/obl"
    (tmp_path / "a.conllu").write_text(make_conllu("cat/NOUN/2/nsubj purr/VERB/0/root"))
    (tmp_path / "b.conllu").write_text(
        make_conllu("dog/NOUN/2/nsubj bark/VERB/0/root") + make_propbank(sentence, standard_column_count, role_columns)
    )
    memory = distmem.build(tmp_path, tmp_path / "m.dm", links="role")
    assert sorted(map(" ".join, read_counts(memory, "role"))) == [
        "cat-n A0 purr-v",
        "dog-n A0 bark-v",
        "home-n AM-LOC melt-v",
        "ice-n A1 begin-v",
        "ice-n A1 melt-v",
        "melt-v A2 begin-v",
    ]
    assert memory.query("expect patient of melt in role")["word"] == ["ice-n"]
    assert memory.query("cells ?, ARGM-loc, ? in role")["w1"] == ["home-n"]


def test_build_rejects_inconsistent_propbank_columns(tmp_path):
    (tmp_path / "a.conllu").write_text(
        make_propbank("ice/NOUN/2/nsubj melt/VERB/0/root", 10, ["_ A1 A0", "melt.01 V _"])
    )
    with pytest.raises(distmem.InputError, match=r"line 1: .*1 predicates, but word 1 has 2 role columns"):
        distmem.build(tmp_path, tmp_path / "m.dm")
