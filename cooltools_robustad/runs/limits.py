"""What is too large to try. docs/troubleshooting.md states these limits."""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

import numpy as np

from ..core.domains.nesting import table_bytes
from ..errors import require
from ..genome import Region
from ..method import Settings, check_limit
from .workers import Workers

_MOST_REGION_BINS = 10_000_000
_BASE_BYTES = 300e6
_BYTES_PER_PIXEL = 12.0  # of the dense layers that a scorer holds
_USUAL_SPACING = 80_000  # between domain ends, in a deep human map
_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")


def memory_limit() -> float:
    """The lesser of the machine's memory and the job's or container's, for all processes."""
    if sys.platform == "win32":
        return math.inf
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for file in _cgroup_limit_files():
        with suppress(OSError, ValueError):  # absent, or "max"
            limits.append(int(file.read_text()))
    return min(limit for limit in limits if limit > 0)


def address_space_limit() -> float:
    """What ``ulimit -v`` allows each process."""
    if sys.platform == "win32":
        return math.inf
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return limit if limit > 0 else math.inf


def _cgroup_limit_files() -> Iterator[Path]:
    """The limits of this process's cgroup and of those above it. SLURM sets one on the job."""
    if not _OWN_CGROUPS.exists():
        return
    for line in _OWN_CGROUPS.read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        own = PurePosixPath(name.lstrip("/"))
        for group in (own, *own.parents):
            if not controllers:  # version 2
                yield _CGROUP_ROOT / group / "memory.max"
            elif "memory" in controllers.split(","):
                yield _CGROUP_ROOT / "memory" / group / "memory.limit_in_bytes"


def check_memory(needed: float, lower: str, processes: int = 1) -> None:
    """Refuse work that needs `needed` bytes in each process, if there is not that much."""
    if address_space_limit() < memory_limit() / processes:
        processes = 1  # each one meets its own limit first
    total = (_BASE_BYTES + needed) * processes
    limit = memory_limit() if processes > 1 else min(memory_limit(), address_space_limit())
    if processes > 1:
        lower += " or `nproc`"
    require(
        total <= limit,
        f"This would need about {total / 1e9:.1f} GB of memory, and there is {limit / 1e9:.1f} GB. "
        f"Lower {lower}, or use a coarser resolution.",
    )


def check_run(
    regions: Sequence[Region], settings: Settings, workers: Workers, with_domains: bool
) -> None:
    """Refuse, before any work, settings that are past the limits or would exhaust the memory."""
    n_bins = max((region.n_bins for region in regions), default=0)
    require(
        n_bins <= _MOST_REGION_BINS,
        f"A region has {n_bins} bins; the limit is {_MOST_REGION_BINS}. "
        "Split it with `view_df`, or use coarser bins.",
    )
    check_limit("max_window", min(settings.max_window, n_bins), settings.binsize)
    if with_domains:
        check_limit("max_size", min(settings.max_size, n_bins), settings.binsize)
    if not regions or workers.executor is not None:
        return
    processes = min(workers.nproc, len(regions))
    n_bins //= settings.coarsening
    settings = settings.coarse
    window = min(settings.max_window, n_bins)
    check_memory(_BYTES_PER_PIXEL * n_bins * window, "`max_window`", processes)
    if with_domains:
        usual_ends = np.arange(0, n_bins, max(_USUAL_SPACING // settings.binsize, 2))
        needed = table_bytes(usual_ends, min(settings.max_size, n_bins))
        check_memory(needed, "`max_size`", processes)
