"""DISSECT, Matrix Market and .npz matrices, and their label files."""

import gzip

import pytest

import distmem
from distmem import InputError, QueryError
from tests.exchange import MATRIX_MARKET, import_content, to_dense


def test_read_matrix_sums_repeated_dissect_cells(tmp_path):
    memory = import_content(
        tmp_path, "car red 5\nbook readable 6\ncar red 1\nbike red 2", "a.sm", cols="blue\nred\nreadable\n\n"
    )
    assert list(memory.space().rows) == ["bike", "book", "car"]
    assert to_dense(memory.space()).tolist() == [[0, 2, 0], [0, 0, 6], [0, 6, 0]]
    assert memory.similar("car").rows == [("bike", 1)]
    assert "imported" in repr(memory) and "on the matrix in a.sm" in memory.methods()
    with pytest.raises(QueryError, match="needs a tensor"):
        memory.query("links")


@pytest.mark.parametrize(
    ("content", "name", "label_files", "message"),
    [
        ("car red 5\ncar blue\n", "a.sm", {}, "line 2: expected a row"),
        ("car\n" + "car red 5\n", "a.sm", {}, "line 1: expected a row"),
        ("car\tred\t5\ncar\tblue\n", "a.sm", {}, "line 2: expected a row"),
        ("car 1 2\nbus 1\n", "a.dm", {}, "line 2: expected a word and 2"),
        ("car 1 2\nbus 1 2 3\nvan .5 1\n", "a.dm", {}, "line 2: expected a word and 2"),
        ("car 1 2\ncar 3 4\n", "a.dm", {"rows": "car"}, "several lines start with 'car'"),
        ("car red 5\n", "a.sm", {"rows": "bus"}, "lists none of the matrix's labels"),
        ("car red 1,024\nbus red 12\n", "a.sm", {}, "thousands or decimals"),
        ("car\tin\troad\t1,024\n", "a.txt", {}, "thousands or decimals"),
        ("car\troad\t3\nbus\tin\troad\t2\n", "a.txt", {}, "line 1: expected a word, a link"),
        ("car 1 2\n", "a.dm", {"cols": "red"}, "has 2 columns, but got 1"),
        ("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n", "a.mtx", {}, "has no labels"),
        ("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 5 2\n", "a.mtx", {"rows": "a"}, "line 3"),
        pytest.param(MATRIX_MARKET.replace("2 2 2", "2 x 2") * 500, "a.mtx", {"rows": "a"}, "a.mtx, ", id="size_line"),
        pytest.param(
            gzip.compress(MATRIX_MARKET.encode(), mtime=0)[:-12], "a.mtx.gz", {}, "decompress", id="truncated"
        ),
        ("nonsense", "a.npz", {"rows": "a"}, "not a matrix"),
        ("oak n/a 1 2\nelm 3 4 5\nash 6 7 8\n", "a.txt", {}, "line 1: expected a word and 3"),
        ("", "a.txt", {}, "line 1"),
    ],
)
def test_read_matrix_rejects_malformed_file(tmp_path, content, name, label_files, message):
    with pytest.raises(InputError, match=message):
        import_content(tmp_path, content, name, **label_files)


@pytest.mark.parametrize(
    ("name", "content"), [("a.sm", "oak tall 1\nthe tall 90\nelm old 3\n"), ("a.dm", "oak 1 0\nthe 90 0\nelm 0 3\n")]
)
def test_rows_file_selects_and_orders_dissect_rows(tmp_path, caplog, name, content):
    space = import_content(tmp_path, content, name, rows="elm 3 x\nash\t9\noak\nelm\n", cols="tall 91\nold 3\n").space()
    assert (list(space.rows), list(space.columns)) == (["elm", "ash", "oak"], ["tall", "old"])
    assert to_dense(space).tolist() == [[0, 3], [0, 0], [1, 0]]
    assert "Dropped 1 of 3 labels" in caplog.text


def test_cols_file_selects_dissect_columns(tmp_path):
    assert to_dense(import_content(tmp_path, "oak tall 1\noak the 50\n", "a.sm", cols="tall").space()).tolist() == [[1]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("oak 12\nelm 7", ["oak", "elm"]), ("page 1\npage 2", ["page 1", "page 2"]), ("b 52\nox", ["b 52", "ox"])],
)
def test_matrix_market_labels_lose_only_counts(tmp_path, text, expected):
    assert list(import_content(tmp_path, MATRIX_MARKET, "a.mm", rows=text).space().rows) == expected


@pytest.mark.parametrize("expression", ['matrix("{}")', 'svd(matrix("{}"), rank=1)'])
def test_cached_matrix_follows_label_files(own_toy, tmp_path, expression):
    (tmp_path / "k.mtx").write_text(MATRIX_MARKET)
    expression = expression.format(tmp_path / "k.mtx")
    for labels in (["oak", "elm"], ["elm", "oak"]):
        (tmp_path / "k.rows").write_text("\n".join(labels))
        assert list(own_toy.space(expression).rows) == list(distmem.open(own_toy.path).space(expression).rows) == labels
    (tmp_path / "k.cols").write_text("tall\nold\n")
    assert list(own_toy.space(f'matrix("{tmp_path / "k.mtx"}")').columns) == ["tall", "old"]


def test_reader_version_invalidates_only_spaces_from_files(own_toy, tmp_path, monkeypatch):
    (tmp_path / "v.txt").write_text("oak 1 2\n")

    def count_cache_entries(expression):
        distmem.open(own_toy.path).space(expression)
        return len(list((own_toy.path / "spaces").iterdir()))

    count_cache_entries("meaning")
    before = count_cache_entries(f'vectors("{tmp_path / "v.txt"}")')
    monkeypatch.setattr("distmem.expressions.cache_keys._READER_VERSION", -1)
    assert count_cache_entries("meaning") == before
    assert count_cache_entries(f'vectors("{tmp_path / "v.txt"}")') == before + 1
