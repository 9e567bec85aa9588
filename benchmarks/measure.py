"""Wall time, CPU time and peak memory of a command, over all of its processes."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

COOLTOOLS = Path(sys.executable).with_name("cooltools")
INSULATION_WINDOW = 100_000
_ROUNDS = 3


class Cost(NamedTuple):
    """Seconds, seconds and MB."""

    wall: float
    cpu: float
    memory: float

    def __str__(self) -> str:
        return f"{self.wall:.3g} s, {self.cpu:.3g} s CPU, {self.memory:.0f} MB"


Measure = TypeVar("Measure", Cost, float)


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


def run_ours(words: str, env: Mapping[str, str] | None = None) -> Cost:
    """Run ``cooltools robustad WORDS``."""
    return run(COOLTOOLS, "robustad", *words.split(), env=env)


def run_insulation(clr: str) -> Cost:
    """Run the peer of every command."""
    return run(COOLTOOLS, "insulation", "-p", 2, clr, INSULATION_WINDOW, "-o", "insulation.tsv")


ours = cache(run_ours)  # these two run once for the same words
insulation = cache(run_insulation)


def in_turns(*runs: Callable[[], Measure]) -> list[Measure]:
    """The median of each run. They take turns, since a shared machine's speed drifts."""
    rounds = [[own() for own in runs] for _ in range(_ROUNDS)]
    return [statistics.median_low(own) for own in zip(*rounds)]


def seconds(function: Callable[[], object], repeats: int = 1) -> float:
    """The least wall time of some calls in this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
