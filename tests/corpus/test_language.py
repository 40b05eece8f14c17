"""Test that the rules that list English words are off in a memory of another language."""

import pytest

import distmem
from tests.parses import make_conllu, read_counts

GERMAN = make_conllu(
    "der/DET/2/det Koch/NOUN/3/nsubj schneidet=schneiden/VERB/0/root das/DET/5/det Brot/NOUN/3/obj "
    "mit/ADP/7/case Messer/NOUN/3/obl in/ADP/10/case der/DET/10/det Küche/NOUN/3/obl"
)


@pytest.fixture
def german(tmp_path):
    (tmp_path / "de.conllu").write_text(GERMAN, encoding="utf-8")
    return distmem.build(tmp_path / "de.conllu", tmp_path / "de.dm")


def test_german_memory_has_only_grammatical_roles(german, toy, caplog):
    assert (german.vocabulary.is_english, toy.vocabulary.is_english) == (False, True)
    assert "not English" in "".join(record.getMessage() for record in caplog.get_records("setup"))
    assert read_counts(german)["küche-n", "in", "schneiden-v"] == 1
    assert set(read_counts(german, "role")) == {("koch-n", "A0", "schneiden-v"), ("brot-n", "A1", "schneiden-v")}
    assert german.expect("mit", "schneidet")["word"] == ["messer-n"]
    assert german.expect("patient", "schneidet")["word"] == ["brot-n"]


@pytest.mark.parametrize(
    "query", ["expect location of schneiden", "fit küche as location of schneiden by prototype", "qualia of brot"]
)
def test_english_only_query_rejects_german_memory(german, query):
    with pytest.raises(distmem.QueryError, match="not English"):
        german.query(query)
