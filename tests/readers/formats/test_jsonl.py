import json

import pytest

from distmem import InputError
from tests.readers.reading import read_passages


def test_read_jsonl_finds_text_and_name_fields(save_file):
    records = [{"id": 7, "Text": "One.\nTwo."}, {"text": None}, {"content": "Three."}]
    path = save_file("\n\n".join(map(json.dumps, records)), "no_extension")
    assert read_passages(path) == [("One.", "7"), ("Two.", None), ("Three.", "line 5")]


def test_read_jsonl_follows_column_option(read_file):
    text = '{"text": "One.", "gist": "Two."}\n{"text": "Three."}\n{"gist": ""}\n'
    assert read_file(text, column="gist") == (["Two."], ["line 1"], {"records without text left out": 2})
    with pytest.raises(InputError, match="no record has a field called story"):
        read_file(text, column="story")


def test_read_jsonl_splits_record_with_documents_layout(read_file):
    assert read_file('{"id": "a", "text": "One.\\nTwo."}', layout="documents").documents == ["a", "a, line 2"]
