"""Move each tuned number, switch each optional rule off, and print how much the calls change.

Usage: sensitivity.py [PART...], of rules, numbers and armatus. A cell is the Jaccard index, on the
exact bins, with the calls of the tuned method: of boundaries, then of domains. "=" is no change.
The real maps are read from the folder ROBUSTAD_TEST_DATA, and are left out without it.
"""

import inspect
import math
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from printing import header, row

import cooltools_robustad as robustad
from cooltools_robustad.armatus import run as armatus_run
from cooltools_robustad.armatus.method import ArmatusMethod
from cooltools_robustad.armatus.tuning import ArmatusTuning
from cooltools_robustad.calling.region import BandCaller, band_width
from cooltools_robustad.core.tuning import Tuning
from cooltools_robustad.io.maps.contact_map import MapOptions, open_map
from cooltools_robustad.io.maps.region_map import RegionMap
from cooltools_robustad.io.panel.store import Panel
from cooltools_robustad.method import Method

Changes = Mapping[str, float]
Caller = Callable[[Changes], list[set]]  # from changed numbers to each kind of call

REAL = {
    "K562 5 kb": "scoreboard/K562_5kb.full.cool",
    "HFF 10 kb": "scoreboard/HFF_10kb.full.cool",
    "Fly 10 kb": "fly_10kb/S2.dm6.chr2L.cool",
}
SIMULATED: dict[str, dict[str, Any]] = {
    "Shallow": {"chromsizes": "chr1:30Mb", "resolution": 10_000, "depth": "30M"},
    "Very deep": {"chromsizes": "chr1:30Mb", "resolution": 10_000, "depth": "4G", "dots": 0.5},
    "1 kb": {"chromsizes": "chr1:10Mb", "resolution": 1000, "depth": "1G"},
    "50 kb": {"chromsizes": "chr1:100Mb", "resolution": 50_000},
}
PANEL_SAMPLES = 12
NEVER = 10**9  # a limit that nothing reaches
# The values at which each rule does nothing.
RULES: dict[str, Changes] = {
    "Block contrast": {"block_weight": 0},
    "Fewer rows on coarse maps": {"most_rows_length": NEVER},
    "Rank-sum": {"ranksum_weight": 0},
    "Dots": {"dot_weight": 0},
    "Dots' neighbours": {"dot_side_weight": 0},
    "Dots' cap": {"dot_spare_reads": NEVER},
    "Dots' least z": {"dot_least_z": 0},
    "Dots' knee": {"dot_knee_z": math.inf},
    "Dots' weight follows the map": {"undotted_ratio": -2 * NEVER, "dotted_ratio": -NEVER},
    "Shoulders": {"shoulder_share": 0},
    "Wide contrast": {"wide_max_window": 0},
    "Wide peaks' flanks": {"wide_flank_crossings": 10_000},
    "Summing fine bins": {"scored_binsize": 1},
    "More decoys for short windows": {"most_decoy_multiple": 1},
    "Floor's slope": {"floor_slope": 0},
    "Floor's least share": {"least_floor_share": 0},
    "Floor rises with the level": {"floor_per_level": 0},
    "Each end earns its domain": {"weaker_end_share": -1},
    "Near-copies collapse": {"near_copy_share": 1},
    "Visibility cap": {"most_visibility": NEVER},
    "Ripples": {"ripple_reads": NEVER},
    "Rescue discounts the far side": {"facing_share": 0, "felt_facing_share": 0},
}


@cache
def maps() -> dict[str, str]:
    """The file of each map, by its label."""
    folder = os.environ.get("ROBUSTAD_TEST_DATA")
    files = {label: f"{folder}/{name}" for label, name in REAL.items() if folder}
    for label, options in SIMULATED.items():
        files[label] = str(Path(f"{label}.cool").absolute())
        robustad.simulate(files[label], **options)
    return files


def first_region(file: str) -> tuple[RegionMap, int]:
    """A map's first chromosome, and its bin size."""
    contacts = open_map(file, MapOptions())
    return contacts.part(contacts.regions(None)[0]), contacts.genome.binsize


def robustad_caller(file: str, scorer: str = "combined", panel: Panel | None = None) -> Caller:
    """Calls boundaries and domains, reading the map only once."""
    part, binsize = first_region(file)
    tuned = Method(scorer=scorer).resolve(binsize)
    read_band = cache(lambda width: part.band(width, tuned.ignore_diags)[0])
    tracks = None
    if panel is not None:
        tracks = panel.read(part.region, np.arange(PANEL_SAMPLES), np.ones(PANEL_SAMPLES))

    def call(changes: Changes) -> list[set]:
        settings = replace(tuned, tuning=Tuning(**changes))
        caller = BandCaller(settings, True, tracks, part.region.rng(settings.seed))
        calls, _ = caller.call(read_band(band_width(part, settings)))
        return [set(zip(*np.nonzero(calls.boundaries.called))), set(zip(*calls.domains[:2]))]

    return call


def armatus_caller(file: str) -> Caller:
    """Calls the consensus domains, with the command's defaults."""
    part, binsize = first_region(file)
    defaults = inspect.unwrap(robustad.call_multiscale).__kwdefaults__
    method = ArmatusMethod(**{name: defaults[name] for name in ArmatusMethod.__annotations__})

    def call(changes: Changes) -> list[set]:
        settings = replace(method.resolve(binsize), tuning=ArmatusTuning(**changes))
        found = armatus_run._call_region(part, settings)
        return [set(zip(found.start, found.end))]

    return call


@cache
def robustad_callers() -> dict[str, Caller]:
    """Each map with the default scorer, and a study that lacks some of its panel's domains."""
    simulate = partial(robustad.simulate, chromsizes="chr1:30Mb", resolution=10_000)
    related = [
        simulate(f"{i}.cool", sample=i + 1, drop=0.3, variation=0.2)[0]
        for i in range(PANEL_SAMPLES)
    ]
    panel = robustad.build_panel(related, "panel.h5")
    simulate("study.cool", depth="30M", drop=0.3)
    callers = {label: robustad_caller(file) for label, file in maps().items()}
    callers["Panel"] = robustad_caller("study.cool", panel=panel)
    callers["Panel, stripe"] = robustad_caller("study.cool", "stripe", panel)
    return callers


def moved(tuning: Tuning | ArmatusTuning) -> Iterator[tuple[str, Changes]]:
    """Each number a quarter down, then up. A whole one moves by at least 1."""
    for name, value in asdict(tuning).items():
        step = value / 4
        if type(tuning).__annotations__[name] is int:
            step = max(round(step), 1)
        for new in (value - step, value + step):
            yield f"`{name}` {value:g} to {new:g}", {name: new}


def jaccards(found: list[set], tuned: list[set]) -> str:
    """One cell."""
    if found == tuned:
        return "="
    return ", ".join(f"{len(a & b) / max(len(a | b), 1):.2f}" for a, b in zip(found, tuned))


def compare(title: str, callers: Mapping[str, Caller], variants: Mapping[str, Changes]) -> None:
    """Print a row per variant, and a column per map."""
    tuned = {label: call({}) for label, call in callers.items()}
    header(title, *callers)
    row("Calls", *(", ".join(str(len(kind)) for kind in calls) for calls in tuned.values()))
    for name, changes in variants.items():
        row(name, *(jaccards(call(changes), tuned[label]) for label, call in callers.items()))


def rules() -> None:
    """Without each optional rule."""
    compare("Without", robustad_callers(), RULES)


def numbers() -> None:
    """With each of RobusTAD's numbers moved."""
    compare("Number", robustad_callers(), dict(moved(Tuning())))


def armatus() -> None:
    """With each of Armatus' numbers moved."""
    callers = {label: armatus_caller(file) for label, file in maps().items() if label != "1 kb"}
    variants = dict(moved(ArmatusTuning())) | {"No balancing error": {"balancing_error": 0.0}}
    compare("Armatus", callers, variants)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (rules, numbers, armatus):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part()
