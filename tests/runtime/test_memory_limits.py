import psutil
import pytest

from distmem.runtime import memory_limits
from distmem.runtime.memory_limits import get_available_memory

MEGABYTE = 1_000_000


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (  # v2, where a batch scheduler limits an ancestor
            "0::/job/step",
            {
                "job/step": {"memory.max": "max", "memory.current": 1, "memory.stat": "inactive_file 0"},
                "job": {"memory.max": 9000, "memory.current": 8000, "memory.stat": "active_file 4\ninactive_file 30"},
            },
        ),
        (  # v1, where a container mounts its own group as the root
            "5:cpu:/other\n4:memory:/docker/abc\n0::/",
            {
                "memory": {
                    "memory.limit_in_bytes": 9000,
                    "memory.usage_in_bytes": 8000,
                    "memory.stat": "inactive_file 1\ntotal_inactive_file 34",
                }
            },
        ),
    ],
)
def test_available_memory_honours_cgroup_limit(tmp_path, monkeypatch, membership, files):
    (tmp_path / "cgroup").write_text(membership + "\n")
    for directory, contents in files.items():
        (tmp_path / directory).mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (tmp_path / directory / name).write_text(f"{content}\n")
    monkeypatch.setattr(memory_limits, "_CGROUP_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory_limits, "_CGROUP_ROOT", tmp_path)
    assert get_available_memory() == 9000 - 8000 + 34


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux enforces the limit")
def test_available_memory_honours_address_space_limit():
    process = psutil.Process()
    limits = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 200 * MEGABYTE, limits[1]))
    try:
        available = get_available_memory()
    finally:
        process.rlimit(psutil.RLIMIT_AS, limits)
    assert available == pytest.approx(200 * MEGABYTE, rel=0.1)
