import pytest

import distmem
from distmem import StorageError
from tests.parses import read_counts
from tests.storage.snapshots import read_directory_tree


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_build_replaces_only_memories(toy_file, tmp_path, name):
    (tmp_path / name).write_text('{"name": "my work"}')
    expected = read_directory_tree(tmp_path)
    for output in (tmp_path, tmp_path / name):
        with pytest.raises(StorageError, match="not a memory"):
            distmem.build(toy_file, output, force=True)
    assert read_directory_tree(tmp_path) == expected


def test_build_accepts_empty_directory(toy, toy_file, tmp_path):
    assert read_counts(distmem.build(toy_file, tmp_path)) == read_counts(toy)


def test_rebuild_requires_force_and_keeps_user_files(memory_path, other_corpus):
    (memory_path / "notes.txt").write_text("mine")
    with pytest.raises(StorageError, match="`force=True`"):
        distmem.build(other_corpus, memory_path)
    memory = distmem.build(other_corpus, memory_path, force=True)
    assert memory.vocabulary.words == ["cat-n", "eat-v", "fish-n"]
    assert (memory_path / "notes.txt").read_text() == "mine"
    assert [len(list((memory_path / kind).iterdir())) for kind in ("shards", "vocabulary", "tensors")] == [1, 1, 3]


@pytest.mark.parametrize(
    ("error", "expected_type"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "Full"), StorageError)]
)
def test_failed_rebuild_keeps_old_memory(memory_path, other_corpus, monkeypatch, error, expected_type):
    def raise_error(*_):
        raise error

    expected = read_directory_tree(memory_path.parent)
    monkeypatch.setattr("distmem.storage.manifest.open_atomic", raise_error)
    with pytest.raises(expected_type):
        distmem.build(other_corpus, memory_path, force=True)
    actual = read_directory_tree(memory_path.parent)
    assert {path: content for path, content in actual.items() if ".distmem-work" not in path.parts} == expected
