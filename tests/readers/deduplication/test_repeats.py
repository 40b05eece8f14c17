import tracemalloc

import numpy as np
import pytest

from distmem.readers.deduplication.repeats import find_repeats


@pytest.mark.parametrize("block_size", [1, 7, 64, 1000])
def test_find_repeats_matches_list_search(tmp_path, block_size):
    generator = np.random.default_rng(0)
    hashes = generator.choice(generator.integers(0, 2**64, 200, np.uint64), 300)
    values = hashes.tolist()
    expected = [index for index, value in enumerate(values) if values.count(value) > 1]
    repeats = find_repeats(hashes, tmp_path, block_size)
    assert repeats.indices.tolist() == expected
    assert repeats.indices[repeats.first_rows].tolist() == [values.index(values[index]) for index in expected]
    assert not list(tmp_path.iterdir())


def test_find_repeats_allocates_less_than_its_input(tmp_path):
    hashes = np.random.default_rng(0).integers(0, 2**64, 400_000, np.uint64)
    tracemalloc.start()
    try:
        repeats = find_repeats(hashes, tmp_path, block_size=10_000)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert not len(repeats.indices)
    assert peak_bytes < hashes.nbytes / 2
