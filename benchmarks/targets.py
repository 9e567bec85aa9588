"""The headline costs, each beside the one that it is judged by."""

import cProfile
import os
import pstats
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial

import cooler
import cooltools
import inputs
from measure import INSULATION_WINDOW, Cost, in_turns, run, run_insulation, run_ours, seconds
from printing import Rows

import cooltools_robustad as robustad

COLUMNS = ("Case", "Ours", "Beside", "Ratio")


def _call(clr: str, options: str = "") -> Callable[[], Cost]:
    return partial(run_ours, f"call {clr} {options} -p 2 -o called")


def _beside(what: str, cost: Cost, other: Cost) -> list[object]:
    return [cost, f"{what}: {other}", cost.wall / other.wall]


def _beside_insulation(name: str) -> list[object]:
    clr = inputs.contact_map(name)
    return _beside("insulation", *in_turns(_call(clr), partial(run_insulation, clr)))


@cache
def _large_costs() -> dict[str, Cost]:
    """The cases on the large map share their turns, as insulation takes long there."""
    clr = inputs.contact_map("large")
    runs = {
        "call": _call(clr),
        "unbalanced": _call(inputs.unbalanced("large")),
        "insulation": partial(run_insulation, clr),
        "armatus": partial(run_ours, f"armatus {clr} -p 2 -o multiscale"),
        "resampled": _call(clr, "--resamples 20"),
    }
    return dict(zip(runs, in_turns(*runs.values())))


def _large(case: str) -> list[object]:
    return _beside("insulation", _large_costs()[case], _large_costs()["insulation"])


def _hic(name: str) -> list[object]:
    both = _call(inputs.hic(name), "--resolution 5kb"), _call(inputs.contact_map(name))
    return _beside("cooler", *in_turns(*both))


def _first_call() -> list[object]:
    words = f"call {inputs.contact_map('small')} -p 2 -o called"

    def first() -> Cost:
        with tempfile.TemporaryDirectory() as empty:
            return run_ours(words, os.environ | {"NUMBA_CACHE_DIR": empty})

    return _beside("later calls", *in_turns(first, partial(run_ours, words)))


def _function() -> list[object]:
    clr = cooler.Cooler(inputs.contact_map("small"))
    own, other = in_turns(
        lambda: seconds(lambda: robustad.call_tads(clr)),
        lambda: seconds(lambda: cooltools.insulation(clr, [INSULATION_WINDOW])),
    )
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
        "`call`, large": partial(_large, "call"),
        "`call`, large, no weights": partial(_large, "unbalanced"),
        "`call --resamples 20`, large": partial(_large, "resampled"),
        "`armatus`, large": partial(_large, "armatus"),
        "`call`, deep": partial(_beside_insulation, "deep"),
        "`call`, small": partial(_beside_insulation, "small"),
        # Insulation takes many minutes at 1 kb.
        "`call`, fine": lambda: in_turns(_call(inputs.contact_map("fine"))),
        "`call`, long, .hic without weights": partial(_hic, "long"),
        "First `call`, small": _first_call,
        "`call_tads`, small": _function,
        "Inflating in `call_tads`, large": _inflating,
    }


def _beside_release(name: str, program: str) -> list[object]:
    """Beside another release's `call` on the large map."""
    words = ["robustad", "call", inputs.contact_map("large"), "-p", 2, "-o", "earlier"]
    both = _call(inputs.contact_map(name)), partial(run, program, *words)
    return _beside("that release, large", *in_turns(*both))


def genome_rows(release: str | None) -> Rows:
    """The cases whose maps take minutes to make. `release` is the cooltools of another release."""
    table = {
        "`call`, genome-2G": partial(_beside_insulation, "genome-2G"),
        "`call`, large, .hic without weights": partial(_hic, "large"),
        "`call`, genome-1kb": lambda: in_turns(_call(inputs.contact_map("genome-1kb"))),
    }
    for name in ("large", "genome-1kb") if release else ():
        table[f"`call`, {name}"] = partial(_beside_release, name, release)
    return table
