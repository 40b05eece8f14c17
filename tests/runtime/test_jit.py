from pathlib import Path

import distmem
from distmem.runtime.jit import compile_kernel


def test_kernel_runs_without_writable_cache_directory(monkeypatch):
    def deny_write(*_, **__):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("tempfile.TemporaryFile", deny_write)  # numba's test of each candidate directory
        kernel = compile_kernel()(lambda number: number + 1)
    assert kernel(1) == 2
    assert kernel.stats.cache_path is None


def test_every_kernel_uses_the_shared_decorator():
    sources = Path(distmem.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if "cache=True" in path.read_text(encoding="utf-8")] == ["jit.py"]
