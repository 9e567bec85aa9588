"""The headline costs, each beside the one that it is judged by."""

import cProfile
import os
import pstats
import tempfile
import time
from functools import partial

import commands
import cooler
import cooltools
import inputs
from measure import COOLTOOLS, INSULATION_WINDOW, REPEATS, Cost, insulation, ours, run, seconds
from printing import Rows

import cooltools_robustad as robustad

COLUMNS = ("Case", "Ours", "Beside", "Ratio")


def _call(name: str) -> Cost:
    return ours(f"call {inputs.contact_map(name)} -p 2 -o {name}", REPEATS)


def _call_with(words: str) -> Cost:
    return ours(f"call {words} -p 2 -o other", REPEATS)


def _beside(cost: Cost, what: str, other: Cost) -> list[object]:
    return [cost, f"{what}: {other}", cost.wall / other.wall]


def _beside_insulation(cost: Cost, name: str) -> list[object]:
    return _beside(cost, "insulation", insulation(inputs.contact_map(name)))


def _plain(name: str) -> list[object]:
    return _beside_insulation(_call(name), name)


def _resampled() -> list[object]:
    cost = _call_with(f"{inputs.contact_map('large')} --resamples 20")
    return _beside_insulation(cost, "large")


def _hic(name: str) -> list[object]:
    return _beside(_call_with(f"{inputs.hic(name)} --resolution 5kb"), "cooler", _call(name))


def _unbalanced() -> list[object]:
    return _beside(_call_with(inputs.unbalanced("large")), "balanced", _call("large"))


def _armatus() -> list[object]:
    return _beside_insulation(commands.cost("large", "armatus"), "large")


def _first_call() -> list[object]:
    words = ["call", inputs.contact_map("small"), "-p", 2, "-o", "other"]
    with tempfile.TemporaryDirectory() as folder:
        empties = [os.environ | {"NUMBA_CACHE_DIR": f"{folder}/{i}"} for i in range(REPEATS)]
        cost = min(run(COOLTOOLS, "robustad", *words, env=empty) for empty in empties)
    return _beside(cost, "later calls", _call("small"))


def _function() -> list[object]:
    clr = cooler.Cooler(inputs.contact_map("small"))
    own = seconds(lambda: robustad.call_tads(clr), REPEATS)
    other = seconds(lambda: cooltools.insulation(clr, [INSULATION_WINDOW]), REPEATS)
    return [f"{own:.3g} s", f"insulation: {other:.3g} s", own / other]


def _inflating() -> list[object]:
    """With one process there are no threads, so the profile sees all of the work."""
    clr = inputs.contact_map("large")
    with cProfile.Profile(time.process_time) as profile:
        robustad.call_tads(clr)
    stats = pstats.Stats(profile).get_stats_profile()
    inflating = stats.func_profiles["<built-in method zlib_ng.zlib_ng.decompress>"].tottime
    return [
        f"{inflating:.3g} s CPU",
        f"all: {stats.total_tt:.3g} s CPU",
        inflating / stats.total_tt,
    ]


def rows() -> Rows:
    """The table of targets."""
    return {
        "`call`, large": partial(_plain, "large"),
        "`call`, deep": partial(_plain, "deep"),
        "`call`, small": partial(_plain, "small"),
        "`call`, fine": lambda: [_call("fine")],  # insulation takes many minutes at 1 kb
        "`call --resamples 20`, large": _resampled,
        "`call`, long, .hic without weights": partial(_hic, "long"),
        "`call`, large, no weights": _unbalanced,
        "`armatus`, large": _armatus,
        "First `call`, small": _first_call,
        "`call_tads`, small": _function,
        "Inflating in `call_tads`, large": _inflating,
    }


def _beside_release(name: str, program: str) -> list[object]:
    """Beside another release's `call` on the large map."""
    words = ["robustad", "call", inputs.contact_map("large"), "-p", 2, "-o", "earlier"]
    earlier = min(run(program, *words) for _ in range(REPEATS))
    return _beside(_call(name), "that release, large", earlier)


def genome_rows(release: str | None) -> Rows:
    """The cases whose maps take minutes to make. `release` is the cooltools of another release."""
    table = {
        "`call`, genome-2G": partial(_plain, "genome-2G"),
        "`call`, large, .hic without weights": partial(_hic, "large"),
        "`call`, genome-1kb": lambda: [_call("genome-1kb")],
    }
    for name in ("large", "genome-1kb") if release else ():
        table[f"`call`, {name}"] = partial(_beside_release, name, release)
    return table
