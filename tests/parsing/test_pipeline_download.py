"""Test downloading the default pipeline."""

import pytest

from distmem import PipelineError
from distmem.parsing import pipeline


def test_failed_download_leaves_no_files(tmp_path, monkeypatch):
    async def fail_download(*_):
        raise OSError("no route")

    monkeypatch.setattr("rattler.package_streaming.download_and_extract", fail_download)
    monkeypatch.setattr(pipeline, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(pipeline, "find_spec", lambda _: None)
    with pytest.raises(PipelineError, match=r"no route.*`model`"):
        pipeline.find_pipeline()
    assert not list(tmp_path.iterdir())
