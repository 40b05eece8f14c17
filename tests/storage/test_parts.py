import tempfile
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from distmem import StorageError
from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.vocabulary import Vocabulary
from distmem.storage.array_files import MIN_MAPPED_SIZE, parse_array
from distmem.storage.parts import read_part, read_record, write_part, write_record


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"))), st.booleans())
def test_strings_round_trip(strings, lazy):
    with tempfile.TemporaryDirectory() as directory:
        part = write_part(Path(directory), {"texts": strings})
        stored = read_part(Path(directory, part), lazy=lazy)["texts"]
        assert len(stored) == len(strings)
        assert list(stored) == strings


@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (2, 3), (MIN_MAPPED_SIZE // 8, 3)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_array_round_trip(tmp_path, shape, order):
    array = np.array(np.random.default_rng(0).random(shape), np.float32, order=order)
    stored = read_part(tmp_path / write_part(tmp_path, {"values": array}))["values"]
    np.testing.assert_array_equal(stored, array, strict=True)
    assert not stored.flags.writeable


def test_write_record_reproduces_part_that_read_record_read(toy, tmp_path):
    name = toy.manifest.shards[0]
    assert write_record(tmp_path, read_record(ParsedCorpus, toy.path / "shards" / name)) == name


def test_read_record_rejects_part_of_another_type(toy):
    with pytest.raises(StorageError, match="lists the wrong files"):
        read_record(Vocabulary, toy.path / "shards" / toy.manifest.shards[0])


def test_parse_array_rejects_pickled_objects(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}]), allow_pickle=True)
    with pytest.raises(ValueError, match="OBJECT"):
        parse_array((tmp_path / "objects.npy").read_bytes())


@pytest.mark.skipif(not psutil.POSIX, reason="counts file descriptors")
def test_readers_share_one_map_and_each_verifies_it(tmp_path):
    part = tmp_path / write_part(tmp_path, {"large": np.ones(MIN_MAPPED_SIZE, np.int8), "small": np.ones(9)})
    descriptor_count = psutil.Process().num_fds()
    readers = [read_part(part) for _ in range(20)]
    assert psutil.Process().num_fds() <= descriptor_count + 1
    assert np.shares_memory(readers[0]["large"], readers[-1]["large"])
    with (part / "large.npy").open("rb+") as file:
        file.seek(-1, 2)
        file.write(b"\x07")
    with pytest.raises(StorageError, match="has been changed"):
        read_part(part)
