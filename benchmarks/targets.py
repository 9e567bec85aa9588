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
from measure import COOLTOOLS, INSULATION_WINDOW, Cost, insulation, ours, run, seconds
from printing import Rows

import cooltools_robustad as robustad

COLUMNS = ("Case", "Ours", "Beside", "Ratio")
_REPEATS = 2


def _call(name: str) -> Cost:
    return ours(f"call {inputs.contact_map(name)} -p 2 -o {name}", _REPEATS)


def _call_with(words: str) -> Cost:
    return ours(f"call {words} -p 2 -o other", _REPEATS)


def _beside(cost: Cost, what: str, other: Cost) -> list[object]:
    return [cost, f"{what}: {other}", cost.wall / other.wall]


def _beside_insulation(cost: Cost, name: str) -> list[object]:
    return _beside(cost, "insulation", insulation(inputs.contact_map(name)))


def _plain(name: str) -> list[object]:
    return _beside_insulation(_call(name), name)


def _resampled() -> list[object]:
    """Run once, as it is the slowest target."""
    cost = ours(f"call {inputs.contact_map('large')} --resamples 20 -p 2 -o other")
    return _beside_insulation(cost, "large")


def _hic() -> list[object]:
    return _beside(_call_with(inputs.hic("long")), "cooler", _call("long"))


def _hic_beside_unbalanced() -> list[object]:
    """The .hic file has no weights, so this leaves the format as the only difference."""
    cooler_cost = _call_with(inputs.unbalanced("long"))
    return _beside(_call_with(inputs.hic("long")), "cooler without weights", cooler_cost)


def _unbalanced() -> list[object]:
    return _beside(_call_with(inputs.unbalanced("large")), "balanced", _call("large"))


def _armatus() -> list[object]:
    return _beside_insulation(commands.cost("large", "armatus"), "large")


def _beside_call(label: str) -> list[object]:
    return _beside(commands.cost("large", label), "`call`", _call("large"))


def _first_call() -> list[object]:
    words = ["call", inputs.contact_map("small"), "-p", 2, "-o", "other"]
    with tempfile.TemporaryDirectory() as empty:
        cost = run(COOLTOOLS, "robustad", *words, env=os.environ | {"NUMBA_CACHE_DIR": empty})
    return _beside(cost, "later calls", _call("small"))


def _function() -> list[object]:
    clr = cooler.Cooler(inputs.contact_map("small"))
    own = seconds(lambda: robustad.call_tads(clr), _REPEATS)
    other = seconds(lambda: cooltools.insulation(clr, [INSULATION_WINDOW]), _REPEATS)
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
        "`call`, long, .hic without weights": _hic,
        "`call`, long, .hic, neither with weights": _hic_beside_unbalanced,
        "`call`, large, no weights": _unbalanced,
        "`armatus`, large": _armatus,
        "`refine`, large": partial(_beside_call, "refine"),
        "`export --format bigbed`, large": partial(_beside_call, "export --format bigbed"),
        "`panel add`, large": partial(_beside_call, "panel add"),
        "First `call`, small": _first_call,
        "`call_tads`, small": _function,
        "Inflating in `call_tads`, large": _inflating,
    }


def genome_1kb_rows() -> Rows:
    """The largest case, run once."""
    return {
        "`call`, genome-1kb": lambda: [
            ours(f"call {inputs.contact_map('genome-1kb')} -p 2 -o other")
        ]
    }
