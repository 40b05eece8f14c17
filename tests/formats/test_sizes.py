"""Estimates of a file's size."""

import gzip

import numpy as np
import pytest

from distmem.formats import sizes


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz"])
def test_estimate_line_count_extrapolates(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sizes, "_SAMPLE_BYTES", 1 << 21)
    content = "".join(f"{value}\n" for value in np.random.default_rng(0).random(300_000)).encode()
    (tmp_path / name).write_bytes(gzip.compress(content, 1) if name.endswith("gz") else content)
    assert sizes.estimate_line_count(tmp_path / name) == pytest.approx(300_000, rel=0.2)
