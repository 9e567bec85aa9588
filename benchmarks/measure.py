"""Wall time, CPU time and peak memory of a command, over all of its processes."""

import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

COOLTOOLS = Path(sys.executable).with_name("cooltools")
INSULATION_WINDOW = 100_000
REPEATS = 2  # of a headline case, whose quickest run counts


class Cost(NamedTuple):
    """Seconds, seconds and MB."""

    wall: float
    cpu: float
    memory: float

    def __str__(self) -> str:
        return f"{self.wall:.3g} s, {self.cpu:.3g} s CPU, {self.memory:.0f} MB"


_measured: defaultdict[str, list[Cost]] = defaultdict(list)


def _cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run(*words: object, env: Mapping[str, str] | None = None) -> Cost:
    """Run a command. Memory is the sum of resident sets, so shared pages count more than once."""
    with tempfile.TemporaryFile("w+") as log:
        cpu, start, peak = _cpu(), time.perf_counter(), 0
        process = psutil.Popen(list(map(str, words)), stdout=log, stderr=subprocess.STDOUT, env=env)
        family, ticks = [process], 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = family if ticks % 20 else [process, *process.children(recursive=True)]
                peak = max(
                    peak, sum(member.memory_info().rss for member in family if member.is_running())
                )
            ticks += 1
            time.sleep(0.01)
        cost = Cost(time.perf_counter() - start, _cpu() - cpu, peak / 1e6)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{words} failed:\n{log.read()[-2000:]}")
    return cost


def ours(words: str, repeats: int = 1) -> Cost:
    """The quickest of some runs of ``cooltools robustad WORDS``. Earlier runs are reused."""
    costs = _measured[words]
    while len(costs) < repeats:
        costs.append(run(COOLTOOLS, "robustad", *words.split()))
    return min(costs[:repeats])


@cache
def insulation(clr: str) -> Cost:
    """The peer of every command, on one map. It gets as many tries as ours do."""
    words = ["insulation", "-p", 2, clr, INSULATION_WINDOW, "-o", "insulation.tsv"]
    return min(run(COOLTOOLS, *words) for _ in range(REPEATS))


def seconds(function: Callable[[], object], repeats: int = 1) -> float:
    """The least wall time of some calls in this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
