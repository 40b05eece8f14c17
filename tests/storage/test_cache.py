import shutil

import numpy as np
import pytest

import distmem
from distmem import StorageError
from distmem.expressions.workspace import Workspace
from distmem.query.nodes import Name
from distmem.storage.store import MemoryStore
from tests.storage.snapshots import read_directory_tree


@pytest.mark.parametrize(
    ("space", "column"),
    [
        ("meaning", "matrix"),
        ("meaning", "inverse_norms"),
        ("dep.w1_lw2", "by_column_data"),
        ("dep.w1_lw2", "matrix_data"),
    ],
)
def test_damaged_cache_entry_is_recomputed(memory_path, space, column):
    expected = distmem.open(memory_path).similar("cop", space=space)
    paths = list(memory_path.glob(f"spaces/*/{column}.npy"))
    assert paths
    for path in paths:  # valid files whose values would change every cosine
        values = np.load(path)
        np.save(path, np.random.default_rng(0).random(values.shape).astype(values.dtype))
    damaged = read_directory_tree(memory_path / "spaces")
    actual = distmem.open(memory_path).similar("cop", space=space)
    assert dict(actual) == pytest.approx(dict(expected), abs=1e-5)
    assert read_directory_tree(memory_path / "spaces") != damaged


def test_unwritable_cache_answers_queries_but_fails_prepare(toy, memory_path):
    shutil.rmtree(memory_path / "spaces")
    (memory_path / "spaces").touch()  # now nothing can be cached, as in a read-only memory
    assert distmem.open(memory_path).similar("cop") == toy.similar("cop")
    with pytest.raises(StorageError, match=r"Cannot write .*spaces"):
        Workspace(MemoryStore(memory_path)).prepare_expression(Name("meaning"))
