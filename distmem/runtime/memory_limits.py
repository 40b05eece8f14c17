"""Measure how much memory this process can allocate, under the limits of a container, a batch scheduler or `ulimit`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")


class _CgroupLayout(NamedTuple):
    """The file names of one cgroup version's memory controller."""

    mount: str  # below `_CGROUP_ROOT`
    limit_file: str
    usage_file: str
    page_cache_keys: tuple[str, ...]  # in memory.stat


_CGROUP_V1 = _CgroupLayout(
    "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
)
_CGROUP_V2 = _CgroupLayout("", "memory.max", "memory.current", ("active_file", "inactive_file"))


def get_available_memory() -> int:
    """Get the amount of memory that this process can still allocate.

    Returns:
        The bytes left under the tightest of the machine's memory, the cgroup limits and the resource limits.
    """
    headrooms = [psutil.virtual_memory().available, *_read_cgroup_headroom(), *_read_rlimit_headroom()]
    return max(0, min(headrooms))


def _read_cgroup_headroom() -> Iterator[int]:
    """Yield the bytes left in this process's memory cgroup and in each ancestor that has a limit."""
    try:
        memberships = _CGROUP_MEMBERSHIP.read_text().splitlines()
    except OSError:  # not Linux
        return
    for membership in memberships:
        _, controllers, name = membership.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        layout = _CGROUP_V1 if controllers else _CGROUP_V2
        group = Path(name.lstrip("/"))
        for ancestor in (group, *group.parents):
            # A container may mount its own group as the root, and the limit of an unlimited v2 group is "max".
            with suppress(OSError, ValueError):
                yield _read_group_headroom(_CGROUP_ROOT / layout.mount / ancestor, layout)


def _read_group_headroom(directory: Path, layout: _CgroupLayout) -> int:
    """Return the group's limit minus its usage. The page cache counts as free, since the kernel reclaims it."""
    limit = int((directory / layout.limit_file).read_text())
    usage = int((directory / layout.usage_file).read_text())
    statistics = dict(line.split() for line in (directory / "memory.stat").read_text().splitlines())
    page_cache = sum(int(statistics.get(key, 0)) for key in layout.page_cache_keys)
    return limit - usage + page_cache


def _read_rlimit_headroom() -> Iterator[int]:
    """Yield the bytes left under `ulimit -v` and `ulimit -d`, where they are set and enforced."""
    if not psutil.LINUX:
        return
    process = psutil.Process()
    usage = process.memory_info()
    for resource, used in ((psutil.RLIMIT_AS, usage.vms), (psutil.RLIMIT_DATA, usage.data)):
        soft_limit, _ = process.rlimit(resource)
        if soft_limit != psutil.RLIM_INFINITY:
            yield soft_limit - used
