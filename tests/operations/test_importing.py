"""`distmem import`, and what an imported memory can answer."""

import gzip

import pandas
import psutil
import pytest

import distmem
from distmem import QueryError
from tests.exchange import get_cell_weights, import_content


@pytest.fixture(scope="module")
def imported_toy(toy, tmp_path_factory):
    """The toy's LMI tensor, exported and imported again."""
    directory = tmp_path_factory.mktemp("copy")
    toy.query(f'export lmi(dep) to "{directory / "dep.txt.gz"}"')
    return distmem.import_file(directory / "dep.txt.gz", directory / "copy.dm")


def test_import_restores_exported_tensor(toy, imported_toy):
    assert get_cell_weights(imported_toy) == pytest.approx(get_cell_weights(toy), rel=1e-14)
    rows = gzip.decompress((imported_toy.path.parent / "dep.txt.gz").read_bytes()).decode().splitlines()
    assert len(rows) == 2 * len(get_cell_weights(toy))
    assert any(row.startswith("cut-v\twith-1\tknife-n\t") for row in rows)
    assert set(imported_toy.cells()["count"]) == set(imported_toy.links()["count"]) == {None}


@pytest.mark.parametrize(
    ("query", "original"),
    [
        ("similar cop", "similar cop by classic"),
        ("fit cop, crook as agent of arrest given thief as patient", "{} by prototype"),
        ("expect instrument of cut", "{} in lmi(dep)"),
        ("properties of cook", "{} in lmi(dep)"),
        ("alternation cut, melt", "{} by classic"),
        ("sketch cut vs steal", "{}"),
        ("relate cut, knife", "{}"),
        ("explain similarity cop, officer", "{} by classic"),
        ("explain fit cop as agent of arrest", "{} by prototype"),
        ("qualia of knife", "{} in lmi(dep) by classic"),
    ],
)
def test_imported_tensor_answers_with_published_methods(toy, imported_toy, query, original):
    assert imported_toy.query(query)["score"] == pytest.approx(toy.query(original.format(query))["score"])


def test_imported_tensor_supports_tasks_without_corpus(imported_toy, command):
    assert imported_toy.query("cluster cop, officer, bread, cake into 2")["cluster"] == [1, 1, 2, 2]
    assert imported_toy.query("links like knife : cut")[0].link == "with"
    assert len(imported_toy.query("analogy cop : arrest :: cook : ?"))
    assert len(imported_toy.query("similar cop in svd(ppmi(dep.w1_lw2))"))
    assert len(imported_toy.query("expect patient of cut in cp(dep, rank=2)"))
    assert len(imported_toy.query("plot patient of cut"))
    pairs = [("cop", "arrest", "a"), ("cook", "cut", "a"), ("bread", "cut", "b"), ("cake", "steal", "b")]
    assert imported_toy.classify("officer : arrest", pairs)[0].label == "a"
    items = pandas.DataFrame({"verb": "arrest", "noun": ["cop", "officer", "cook"], "role": "A0", "rating": [3, 2, 1]})
    is_complete = imported_toy.score(items)[["fit", "noun_frequency", "tuple_count"]].notna().all()
    assert is_complete.tolist() == [True, False, False]
    assert imported_toy.evaluate(items)["model"] == ["default"]
    assert "this memory was imported" in command("info", imported_toy.path)[1]
    assert len(imported_toy.spaces())


@pytest.mark.parametrize(
    "operation",
    [
        "examples knife, with, cut",
        "stimuli for patient of cut",
        "similar cop in window",
        "similar cop by relatedness",
        "similar cop where frequency > 2",
        "fit cop as agent of arrest by density",
        "cells ?, ?, ? in type",
        lambda memory: memory.train("glove"),
        lambda memory: memory.add(links="lex"),
    ],
)
def test_imported_tensor_rejects_tasks_that_need_corpus(imported_toy, operation):
    with pytest.raises(QueryError, match="needs a corpus"):
        operation(imported_toy) if callable(operation) else imported_toy.query(operation)


def test_import_reads_vectors_with_phrase_as_vectors(tmp_path):
    assert list(import_content(tmp_path, "2 2\noak 1 2\nred oak 3 4\n").space().rows) == ["oak", "red oak"]


@pytest.mark.parametrize("name", ["a.sm", "a.dm", "a.mtx.gz", "a.npz", "a.vec", "a.bin", "a.glove", "a.tensor.xz"])
def test_import_checks_memory_before_reading(toy, tmp_path, monkeypatch, name):
    toy.export("dep" if "tensor" in name else "dep.w1_lw2", tmp_path / name)
    before = set(tmp_path.iterdir())
    memory_status = psutil.virtual_memory()._replace(available=100)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory_status)
    with pytest.raises(QueryError, match="GB of memory"):
        distmem.import_file(tmp_path / name, tmp_path / "memory")
    assert set(tmp_path.iterdir()) == before
