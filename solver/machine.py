"""The cores and memory that this process may use, within any container's limits."""

import os
import re
import resource
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path

MEGABYTE = 10**6
PROCESS_BYTES = 100 * MEGABYTE  # what one of Caddie's processes holds between searches

_LEAST_SHARE = 64 * MEGABYTE  # Golf needs no more, so no setting can stop it from being solved.
_CONTAINER_SHARE = 0.9
_MACHINE_SHARE = 0.75  # The rest is for other programs, or under `ulimit` for stacks and libraries.

_ROOT = Path("/")
# The files of cgroup version 2, then of version 1.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
_MEMORY_FILES = (("memory.max", "memory.current"), ("memory.limit_in_bytes", "memory.usage_in_bytes"))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(ceil(quota / period) for _, quota, period in _limits("cpu", _QUOTA_FILES))])


@cache
def usable_memory() -> float:
    """The bytes that Caddie may plan on. This does not vary with what is free, so neither does what is too hard."""
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    containers = (_CONTAINER_SHARE * limit for _, limit, _ in _limits("memory", _MEMORY_FILES))
    return min([_MACHINE_SHARE * physical, *_ulimits(), *containers])


def memory_share(searches: int = 1, processes: int = 1, total: float | None = None) -> float:
    """The bytes for each of so many searches that run at once, in so many processes, within a `total`."""
    return max(((total or usable_memory()) - processes * PROCESS_BYTES) / searches, _LEAST_SHARE)


def free_memory() -> float:
    """The bytes that could be had at this moment."""
    import psutil

    rooms = (limit - used + _droppable(group) for group, limit, used in _limits("memory", _MEMORY_FILES))
    return max(min([psutil.virtual_memory().available, *rooms, *_ulimits()]), 0)


def _ulimits() -> Iterator[float]:
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return (_MACHINE_SHARE * limit for limit in limits if limit != resource.RLIM_INFINITY)


def _droppable(group: Path) -> int:
    """Cached files count as used, but give way."""
    with suppress(OSError):
        return max(map(int, re.findall(r"inactive_file (\d+)", (group / "memory.stat").read_text())), default=0)
    return 0


def _limits(controller: str, versions: tuple[tuple[str, ...], ...]) -> Iterator[tuple[Path, int, int]]:
    for group in _groups(controller):
        for names in versions:
            with suppress(OSError, ValueError):  # the other version, or "max"
                limit, other = (int(word) for name in names for word in (group / name).read_text().split())
                if limit > 0:
                    yield group, limit, other


def _groups(controller: str) -> Iterator[Path]:
    """This process's cgroup and those above it. A container sees its own as the topmost."""
    with suppress(OSError):  # not Linux
        for line in (_ROOT / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (_ROOT / "sys/fs/cgroup" / controllers / each for each in (own, *own.parents))
