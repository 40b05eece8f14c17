"""Tensors as text, and the record parser that reads them."""

import pytest

from distmem import InputError
from distmem.formats import records
from tests.exchange import get_cell_weights, import_content

TYPEDM = (
    "soldier-n\tuse\tgun-n\t41.0\ngun-n\tuse-1\tsoldier-n\t41.0\nnull-n\tobj\tuse-v\t2.5\nuse-v\twith-1\tRome-n\t7\n"
)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(records, "_CHARACTERS_PER_READ", 20)
    monkeypatch.setattr(records, "_READS_PER_BLOCK", 2)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    "content",
    [
        TYPEDM,
        TYPEDM.encode("utf-8-sig"),
        TYPEDM.replace("\n", "\r\n\r\n").encode("utf-16"),
        TYPEDM.replace("\t", "  ").strip(),
        "w1;link;w2;weight\n" + TYPEDM.replace("\t", ";").replace(".", ","),
        TYPEDM.replace("\n", "\n\t\t\t\n"),
        "My tensor\n" + TYPEDM.replace("\t", ","),
    ],
)
def test_read_tensor_accepts_any_dialect(tmp_path, content):
    memory = import_content(tmp_path, content)
    assert get_cell_weights(memory) == {
        ("soldier-n", "use", "gun-n"): 41,
        ("null-n", "obj", "use-v"): 2.5,
        ("Rome-n", "with", "use-v"): 7,
    }
    assert memory.relate("use", "rome")[0] == ("with-1", 7, None)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("index", [0, 2, 3, 4])
@pytest.mark.parametrize(
    "line",
    [
        "a-n\tx\tb-n",
        "a-n\tx\tb-n\tmany",
        "a-n\t\tb-n\t1",
        "a-n\tx\tb-n\tnan",
        "a-n\tx\tb-n\t1\t2",
        "a-n\tx\tb-n\t1\t2\t3",
    ],
)
def test_read_tensor_reports_malformed_line(tmp_path, index, line):
    lines = TYPEDM.splitlines()
    with pytest.raises(InputError, match=f"line {index + 1}: expected a word, a link"):
        import_content(tmp_path, "\n".join([*lines[:index], line, *lines[index:]]))
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_read_tensor_rejects_conflicting_weights(tmp_path):
    with pytest.raises(InputError, match="lines 1 and 2: <soldier-n, use, gun-n> has different"):
        import_content(tmp_path, TYPEDM.replace("41.0", "40", 1))


@pytest.mark.parametrize("row", ["cafe\u0301-n\tobj\topen-v\t2,5\t", '"café-n" "obj" "open-v" 2.5'])
def test_read_tensor_normalizes_accents_quotes_and_trailing_separator(tmp_path, row):
    assert get_cell_weights(import_content(tmp_path, row)) == {("café-n", "obj", "open-v"): 2.5}
