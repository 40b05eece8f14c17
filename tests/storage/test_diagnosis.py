import shutil

import numpy as np
import pytest

import distmem
from distmem import StorageError
from tests.parses import read_counts


def flip_bit(path):
    content = bytearray(path.read_bytes())
    content[-3] ^= 1
    path.write_bytes(content)


DAMAGE_FUNCTIONS = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "flipped": flip_bit,
    "pickled": lambda path: np.save(path.with_suffix(".npy"), np.array([{}]), allow_pickle=True),
}


@pytest.mark.parametrize("damage", DAMAGE_FUNCTIONS)
@pytest.mark.parametrize("pattern", ["tensors/{dep}/counts.npy", "vocabulary/*/words.strings.npy"])
def test_query_reports_damaged_file_and_rebuild_repairs_it(toy, toy_file, memory_path, damage, pattern):
    (path,) = memory_path.glob(pattern.format(**toy.manifest.tensors))
    DAMAGE_FUNCTIONS[damage](path)
    with pytest.raises(StorageError, match=f"damaged: .*{path.name}"):
        distmem.open(memory_path).expect("patient", "arrest")
    assert read_counts(distmem.build(toy_file, memory_path, force=True)) == read_counts(toy)


@pytest.mark.parametrize("damage", ["deleted", "emptied", "truncated"])
@pytest.mark.parametrize("pattern", ["manifest.json", "shards/*/head.npy", "shards/*/checksums.json"])
def test_verify_reports_damaged_file(memory_path, damage, pattern):
    (path,) = memory_path.glob(pattern)
    DAMAGE_FUNCTIONS[damage](path)
    with pytest.raises(StorageError, match=f"damaged: .*{path.name}"):
        distmem.open(memory_path).verify()


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda path: path.rename(path.with_name("moved.dm"))])
def test_memory_removed_while_open_is_not_reported_as_damaged(memory_path, toy_file, remove):
    memory = distmem.open(memory_path)
    memory.tensor("dep")
    remove(memory_path)
    assert len(memory.similar("cop", space="ppmi(dep.w1_lw2)"))  # from what was loaded
    calls = [
        lambda: memory.tensor("role"),
        lambda: list(memory.shards()),
        lambda: memory.let("mine", "dep.w1_lw2"),
        lambda: memory.add(toy_file),
        lambda: memory.train("glove"),
        memory.verify,
    ]
    for call in calls:
        with pytest.raises(StorageError, match="moved or deleted") as raised:
            call()
        assert "force" not in str(raised.value)
    assert not memory_path.exists()


def test_part_replaced_during_iteration_is_not_reported_as_damaged(memory_path, other_corpus):
    shards = distmem.open(memory_path).shards()
    distmem.build(other_corpus, memory_path, force=True)
    with pytest.raises(StorageError, match="Another writer changed"):
        next(shards)
