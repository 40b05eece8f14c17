"""Memories that release 0.1.0 wrote still open, give the same answers, and accept new documents.

The archive holds `village.txt`; `village.dm`, built from it with the scheme lex, the name `small` and GloVe vectors;
`imported.dm`, imported from its exported tensor; and `answers.json`, that release's answers to some queries.
"""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import distmem
from distmem.expressions.evaluator import Evaluator

ARCHIVE = Path(__file__).parent / "data" / "release-0.1.0.tar.xz"
NEW_TEXT = "The miller ground the corn. Bakers and cooks bought the flour.\n"
RESCALED_QUERIES = {"fit baker, river as agent of bake"}  # the default formula has changed, so only the order is kept


@pytest.fixture(autouse=True)
def _extract_archive(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def read_counts(memory, scheme):
    return {(cell.w1, cell.link, cell.w2): cell.count for cell in memory.cells(top=None, tensor=scheme)}


@pytest.mark.parametrize("keep_cache", [True, False])
@pytest.mark.parametrize("name", ["village.dm", "imported.dm"])
def test_old_memory_gives_recorded_answers(name, keep_cache):
    if not keep_cache:
        shutil.rmtree(Path(name, "spaces"), ignore_errors=True)
    manifest_before = Path(name, "manifest.json").read_bytes()
    memory = distmem.open(name)
    memory.verify()
    for query, expected_rows in json.loads(Path("answers.json").read_text())[name].items():
        rows = memory.query(query)
        assert len(rows) == len(expected_rows), query
        for row, recorded in zip(rows, expected_rows, strict=True):
            expected = recorded[:-1] if query in RESCALED_QUERIES else recorded
            assert list(row)[: len(expected)] == pytest.approx(expected, abs=1e-4), query
    assert Path(name, "manifest.json").read_bytes() == manifest_before


def test_old_memory_reuses_cached_spaces(monkeypatch):
    monkeypatch.delattr(Evaluator, "_compute_value")
    memory = distmem.open("village.dm")
    for name in ("syntactic", "topical", "meaning", "offsets", "forms", "small"):
        assert len(memory.space(name).rows)
    assert len(memory.examples("thief", "obj", "arrest")) == 1


@pytest.mark.parametrize("name", ["situational", "passage", "usage", "coarguments"])
@pytest.mark.parametrize(("section", "original_name"), [("names", "small"), ("trained", "glove")])
def test_name_that_is_now_reserved_keeps_its_space_and_leaves_defaults_alone(name, section, original_name):
    query = "fit bread, thief as patient of bake given baker as agent"
    original = distmem.open(shutil.copytree("village.dm", "original.dm"))
    path = Path("village.dm/manifest.json")
    manifest = json.loads(path.read_text())
    manifest[section][name] = manifest[section].pop(original_name)
    path.write_text(json.dumps(manifest))

    memory = distmem.open("village.dm")
    assert (memory.space(name).matrix == original.space(original_name).matrix).all()
    assert memory.query(query)["score"] == pytest.approx(original.query(query)["score"], abs=1e-4)
    Path("mill.txt").write_text(NEW_TEXT)
    memory.add("mill.txt")
    memory.drop(name)
    assert name not in json.loads(path.read_text())[section]


def test_add_to_old_memory_equals_fresh_build():
    Path("mill.txt").write_text(NEW_TEXT)
    memory = distmem.open("village.dm")
    old_similarity = memory.similarity("baker", "cook", space="glove")
    memory.add("mill.txt")

    fresh = distmem.build(["village.txt", "mill.txt"], "fresh.dm", links="lex")
    reopened = distmem.open("village.dm")
    for scheme in ("dep", "role", "type", "lex"):
        assert read_counts(reopened, scheme) == read_counts(fresh, scheme)
    assert read_counts(reopened, "dep")["corn-n", "obj", "grind-v"] == 1
    assert len(reopened.space("small").columns) == 4
    assert reopened.similarity("baker", "cook", space="glove(outdated=true)") == old_similarity


def test_add_to_old_memory_skips_its_stored_documents():
    Path("extended.txt").write_text(f"{Path('village.txt').read_text()}\n{NEW_TEXT}")
    memory = distmem.open("village.dm")
    memory.add("extended.txt")
    counts = read_counts(memory, "dep")
    assert counts["thief-n", "obj", "arrest-v"] == 1
    assert counts["flour-n", "obj", "buy-v"] == 1
