import pyarrow.parquet
import pytest

from distmem import InputError
from tests.readers.reading import read_path


def test_read_parquet_selects_and_validates_column(tmp_path):
    path = tmp_path / "part-0"
    table = pyarrow.table({"id": range(600), "Text": ["One.", None] * 300, "gist": ["Two."] * 600})
    pyarrow.parquet.write_table(table, path, row_group_size=100)
    assert read_path(path) == (["One."] * 300, [*map(str, range(0, 600, 2))], {"records without text left out": 300})
    assert read_path(path, column="gist").texts == ["Two."] * 600
    for options, message in (
        ({"column": "story"}, "no column called story; it has id, Text, gist"),
        ({"column": "id"}, "must hold strings"),
        ({"encoding": "cp1252"}, '`encoding="cp1252"` does not apply'),
    ):
        with pytest.raises(InputError, match=message):
            read_path(path, **options)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged or truncated"):
        read_path(path)
