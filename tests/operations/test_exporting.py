"""`distmem export`."""

import pytest
import scipy.io
import scipy.sparse

import distmem
from distmem import DistmemError, QueryError, StorageError
from tests.exchange import import_content, to_dense


@pytest.mark.parametrize("expression", ["ppmi(dep.w1_lw2)", "svd(window, rank=4)"])
@pytest.mark.parametrize("name", ["m.sm", "m.dm", "m.mtx", "m.mtx.gz", "m.npz", "m.vec", "m.bin", "m.glove"])
def test_exported_space_is_read_by_peer_and_by_import(toy, command, tmp_path, expression, name):
    space = toy.space(expression)
    path = tmp_path / name
    assert command("export", toy.path, expression, "-o", path)[0] == 0
    assert command("import", path, "-o", tmp_path / "back.dm")[0] == 0
    imported = distmem.open(tmp_path / "back.dm")
    is_float32 = name in ("m.vec", "m.bin", "m.glove")
    assert list(imported.space().rows) == list(space.rows)
    assert to_dense(imported.space()) == pytest.approx(to_dense(space), rel=1e-6 if is_float32 else 1e-13)
    assert imported.similarity("Cop", "officer") == pytest.approx(
        toy.similarity("cop", "officer", expression), abs=1e-6
    )
    if is_float32:
        models = pytest.importorskip("gensim.models")
        peer = models.KeyedVectors.load_word2vec_format(path, binary=name == "m.bin", no_header=name == "m.glove")
        assert peer[list(space.rows)] == pytest.approx(to_dense(space), rel=1e-6)
    elif name not in ("m.sm", "m.dm"):
        peer = scipy.sparse.load_npz(path) if name == "m.npz" else scipy.io.mmread(path, spmatrix=False)
        assert (peer.toarray() == to_dense(space)).all()
        assert (tmp_path / "m.rows").read_text(encoding="utf-8").split() == list(space.rows)


def test_export_refuses_to_overwrite_input(own_toy, tmp_path):
    memory = import_content(tmp_path, "car 1 2\n", "a.dm", cols="red\nblue\n")
    for name in ("a.dm", "a.sm"):  # the second would replace a.cols
        with pytest.raises(StorageError, match="also the input"):
            memory.export("imported", tmp_path / name)
    with pytest.raises(StorageError, match="also the input"):
        own_toy.export(f'matrix("{tmp_path / "a.dm"}")', tmp_path / "a.dm")
    with pytest.raises(StorageError, match="own files"):
        own_toy.export("dep", own_toy.path / "manifest.json")


def test_failed_export_leaves_no_file(toy, tmp_path, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("distmem.formats.matrices.write_matrix", raise_disk_full)
    with pytest.raises(StorageError, match="No space left"):
        toy.export("meaning", tmp_path / "a.sm")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("expression", "name", "message"),
    [
        ("dep", "a.sm", "such as dep.w1_lw2"),
        ("meaning", "a.xlsx", "does not tell the format"),
        ("meaning", "a.tensor", "not a tensor"),
    ],
)
def test_export_rejects_unsuitable_format(toy, tmp_path, expression, name, message):
    with pytest.raises(DistmemError, match=message):
        toy.export(expression, tmp_path / name)


@pytest.mark.parametrize(
    ("first", "file_format", "second"),
    [("o.mtx", None, "o.npz"), ("o.SM.gz", None, "o.sm"), ("o[1].dm", None, "o[1].mm"), ("o.txt", "mtx", "o.npz")],
)
def test_export_refuses_to_relabel_another_matrix(toy, tmp_path, first, file_format, second):
    toy.export("dep.w1_lw2", tmp_path / first, file_format)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StorageError, match="would relabel it"):
        toy.export("transpose(dep.w1_lw2)", tmp_path / second)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    toy.export("transpose(dep.w1_lw2)", tmp_path / first, file_format)  # a matrix may replace itself
    assert len(toy.export("transpose(ppmi(dep.w1_lw2))", tmp_path / second)) == 3  # and equal labels are shared


def test_export_refuses_to_add_labels_that_would_filter_another_matrix(toy, tmp_path):
    (tmp_path / "o.sm").write_text("oak tall 1\n")
    with pytest.raises(StorageError, match="would relabel it"):
        toy.export("meaning", tmp_path / "o.npz")


@pytest.mark.parametrize(
    ("expression", "name", "file_format"),
    [("meaning", "a.npz", "sm"), ("meaning", "a.xlsx", "dm"), ("dep", "a.csv.gz", None)],
)
def test_export_rejects_an_extension_of_another_format(toy, tmp_path, expression, name, file_format):
    with pytest.raises(QueryError, match="would hold the format"):
        toy.export(expression, tmp_path / name, file_format)
