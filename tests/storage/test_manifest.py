import json

import pytest

import distmem
from distmem import StorageError


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "version 99.*Upgrade"),
        ({"vocabulary": "../elsewhere"}, "damaged"),
        ({"tokens": "many"}, "damaged"),
        ({"sources": [1]}, "damaged"),
    ],
)
def test_open_rejects_invalid_manifest(memory_path, change, message):
    path = memory_path / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(StorageError, match=message):
        distmem.open(memory_path)
