"""Test the normalization of adpositions and cases in languages other than English."""

import json
import shutil

import pytest

import distmem
from distmem.links.dep import find_dep_tuples
from distmem.links.syntax import read_syntax
from tests.parses import find_tuples, make_conllu, read_counts, split_tuples

FINNISH = "kissa/NOUN/2/nsubj/Case=Nom nukkuu=nukkua/VERB/0/root korissa=kori/NOUN/2/obl/Case=Ine|Number=Sing"
ARABIC = "نام/VERB/0/root في=فِي/ADP/3/case البيت=بَيت/NOUN/1/obl/Case=Gen"
HINDI = "बाज़ार/NOUN/3/obl में/ADP/1/case मिला=मिलना/VERB/0/root"
SPANISH_PASSIVE = (
    "pan/NOUN/3/nsubj fue=ser/AUX/3/aux comido=comer/VERB/0/root/Tense=Past|VerbForm=Part "
    "por/ADP/5/case lobo/NOUN/3/obj"
)

OBLIQUES = {
    "combining marks": (HINDI, "बाज़ार में मिलना"),
    "vowel marks": (ARABIC, "بَيت فِي نام"),
    "apostrophe": ("aller/VERB/0/root jusqu’à/ADP/3/case mer/NOUN/1/obl", "mer jusqu'à aller"),
    "hyphen": ("уйти/VERB/0/root из-за/ADP/3/case дождь/NOUN/1/obl", "дождь из-за уйти"),
    "symbol": ("meet/VERB/0/root @/ADP/3/case home/NOUN/1/obl", ""),
    "compound postposition": ("दोस्त/NOUN/4/obl के=का/ADP/1/case साथ/ADP/1/case खेलना/VERB/0/root", "दोस्त साथ खेलना"),
    "genitive postposition": ("राजा/NOUN/3/nmod का/ADP/1/case महल/NOUN/0/root", "राजा का महल"),
    "case": (FINNISH, "kissa sbj_intr nukkua, kori ine nukkua"),
    "case in UD 1": ("syödä/VERB/0/root lusikka/NOUN/1/nmod/Case=Ade", "lusikka ade syödä"),
    "case of conjuncts": (
        "asua/VERB/0/root talo/NOUN/1/obl/Case=Ine saari/NOUN/2/conj/Case=Ade",
        "talo ine asua, saari ade asua, talo coord saari",
    ),
    "case with a copula": ("on=olla/AUX/2/cop metsä/NOUN/0/root/Case=Ine", "metsä ine olla"),
    "dative argument": ("helfen/VERB/0/root Kind/NOUN/1/obl:arg/Case=Dat", "kind iobj helfen"),
    "instrumental argument": ("hýbat/VERB/0/root ruka/NOUN/1/obl:arg/Case=Ins", "ruka ins hýbat"),
    "genitive modifier": ("Dach/NOUN/0/root Haus/NOUN/1/nmod/Case=Gen", "haus nmod dach"),
}


@pytest.mark.parametrize("name", OBLIQUES)
def test_oblique_is_linked_by_adposition_or_case(name):
    sentence, expected = OBLIQUES[name]
    tuples = find_tuples(find_dep_tuples, sentence)
    assert [text for text in tuples if " verb " not in text] == split_tuples(expected)


def build_memory(directory, *sentences):
    (directory / "corpus.conllu").write_text(make_conllu(*sentences), encoding="utf-8")
    return distmem.build(directory / "corpus.conllu", directory / "corpus.dm", workers=1)


def test_cases_and_adpositions_are_links_and_roles(tmp_path):
    memory = build_memory(tmp_path, FINNISH, HINDI, ARABIC)
    for link, word in [("ine", "kori-n"), ("Case=Ine", "kori-n"), ("में", "बाज़ार-n"), ("في", "بَيت-n")]:
        assert memory.query(f"cells ?, {link}, ?")["w1"] == [word]
    assert memory.query("expect Ine of nukkua")["word"] == ["kori-n"]
    assert memory.query("examples kori, ine, nukkua")["sentence"] == ["kissa **nukkuu** **korissa**"]


def test_examples_follow_link_rules_of_stored_cells(tmp_path, monkeypatch):
    sentences = [SPANISH_PASSIVE, FINNISH, "İzmir/PROPN/0/root Bursa/PROPN/1/conj"]
    with monkeypatch.context() as patch:
        patch.setattr(
            "distmem.operations.counting.read_syntax", lambda *arguments: read_syntax(*arguments[:2], link_rules=1)
        )
        patch.setattr("distmem.corpus.words.normalize_spelling", str.lower)
        path = build_memory(tmp_path, *sentences).path
    manifest = json.loads((path / "manifest.json").read_text())
    (path / "manifest.json").write_text(json.dumps(manifest | {"link_rules": 1}))
    shutil.rmtree(path / "spaces", ignore_errors=True)
    memory = distmem.open(path)
    counts = read_counts(memory)
    assert {("bursa-n", "coord", "i\u0307zmir-n"), ("pan-n", "sbj_tr", "comer-v")} <= counts.keys()
    assert {cell: len(memory.examples(*cell)) for cell in counts} == counts
