"""Measure calls against planted domains and between halves of real maps; print Markdown tables.

Usage: accuracy.py [PART...]. The real maps are read from the folder ROBUSTAD_TEST_DATA.
"""

import os
import sys
import tempfile
import warnings
from functools import partial

import cooler
import numpy as np
import pandas as pd
import scipy.stats
from printing import header, row

import cooltools_robustad as robustad
from cooltools_robustad.method import SCORERS
from cooltools_robustad.record import RunRecord
from cooltools_robustad.simulation.maps import recovery

GENOME = "chr1:90Mb,chr2:60Mb"
BIN = 5000
CHANGED = ["weaker", "stronger"]
simulate = partial(robustad.simulate, force=True)


def errors(
    table: pd.DataFrame, truth: pd.DataFrame, flag: str = "boundary"
) -> tuple[np.ndarray, np.ndarray]:
    """Each call's distance in bins to a planted end of its side, and to one of either side."""
    found = []
    for side, column in (("left", "start"), ("right", "end")):
        for chrom, calls in table[table[f"is_{side}_{flag}"]].groupby("chrom", observed=True):
            planted = truth[truth["chrom"] == chrom]
            ends = planted[column].to_numpy(), planted[["start", "end"]].to_numpy().ravel()
            found.append(
                [abs(calls[column].to_numpy()[:, None] - e).min(axis=1) / BIN for e in ends]
            )
    return tuple(np.concatenate([np.empty((2, 0)), *found], axis=1))


def scorers() -> None:
    """What a nominal FDR of 5% delivers."""
    header(
        "Pairs",
        "Scorer",
        "Calls",
        "Over 1 bin off",
        "Over 15 bins off",
        "Domain F1",
        "Calls without domains",
    )
    for depth in ("15M", "62M", "250M", "1G", "4G"):
        clr, truth = simulate("map.cool", GENOME, depth=depth, seed=11)
        flat, _ = simulate("flat.cool", GENOME, depth=depth, seed=11, drop=1, bias=0.6)
        for scorer in SCORERS:
            table, domains = robustad.call_tads(clr, scorer=scorer)
            off, null = (
                errors(table, truth)[0],
                robustad.call_boundaries(flat, scorer=scorer).filter(like="_boundary"),
            )
            shares = (f"{(off > bins).sum() / max(len(off), 1):.0%}" for bins in (1, 15))
            row(
                depth,
                scorer,
                len(off),
                *shares,
                f"{recovery(domains, truth, BIN)[2]:.2f}",
                null.to_numpy().sum(),
            )


def panels() -> None:
    """Exact-bin F1 with a panel of 12, and its rescues in a study that lacks half the domains."""
    related = [
        simulate(f"{i}.cool", GENOME, sample=i, drop=0.1, variation=0.2)[0] for i in range(1, 13)
    ]
    header(
        "Panel", "Pairs", "No panel", "Refined", "Rescued", "Rescues", "False", "At no end at all"
    )
    for scorer in ("combined", "ranksum"):
        panel = robustad.build_panel(related, f"{scorer}.h5", scorer=scorer)
        for depth in ("30M", "62M", "250M", "1G"):
            clr, truth = simulate("map.cool", GENOME, depth=depth)
            runs = ({}, {"panel": panel, "rescue": False}, {"panel": panel})
            f1 = [f"{recovery(robustad.call_tads(clr, **run)[1], truth)[2]:.2f}" for run in runs]
            half, truth = simulate("map.cool", GENOME, depth=depth, drop=0.5)
            off = errors(robustad.call_boundaries(half, panel=panel), truth, "rescued")
            row(scorer, depth, *f1, len(off[0]), *((bins > 1).sum() for bins in off))


def resolutions() -> None:
    """Domain F1, within one bin, at each resolution of a 1 kb map; and what auto picks."""
    sizes = (2000, 5000, 10_000, 20_000, 40_000, 80_000)
    header("Pairs", *(f"{size // 1000} kb" for size in sizes), "auto")
    for depth in ("15M", "62M", "250M", "1G", "4G"):
        clr, truth = simulate("map.cool", "chr1:60Mb", resolution=1000, depth=depth, seed=7)
        found = [robustad.call_tads(clr, resolution=size)[1] for size in sizes]
        f1 = [f"{recovery(domains, truth, size)[2]:.2f}" for domains, size in zip(found, sizes)]
        chosen = RunRecord.of(robustad.call_boundaries(clr, resolution="auto")).binsize
        row(depth, *f1, f"{chosen // 1000} kb")


def fine_bins() -> None:
    """Domains with both ends within 5 kb of a planted one's, at Micro-C resolutions."""
    header("Bins", "Pairs", "Precision", "Recall")
    for size in (1000, 2000):
        for depth in ("250M", "1G"):
            clr, truth = simulate("map.cool", "chr1:100Mb", resolution=size, depth=depth, seed=11)
            precision, recall, _ = recovery(robustad.call_tads(clr)[1], truth, 5000)
            row(f"{size // 1000} kb", depth, f"{precision:.2f}", f"{recall:.2f}")


def halves() -> None:
    """Split each real map's reads in two, and call each half with 20 resamples."""
    header("Map", "Domain Jaccard", "Primary Jaccard", "Stable domains", "They recur", "AUC")
    results = {}
    for name in ("K562_5kb", "HFF_10kb", "GM12878_10kb"):
        clr = cooler.Cooler(f"{os.environ['ROBUSTAD_TEST_DATA']}/scoreboard/{name}.full.cool")
        pixels = clr.pixels()[:]
        first = np.random.default_rng(0).binomial(pixels["count"], 0.5)
        calls = []
        for counts in (first, pixels["count"] - first):
            half = pixels.assign(count=counts).query("count > 0")
            cooler.create_cooler("half.cool", clr.bins()[["chrom", "start", "end"]][:], half)
            calls.append(robustad.call_tads("half.cool", resamples=20)[1])
        results[name] = pd.concat(
            own.assign(
                recurs=held(own, other, clr.binsize),
                primary_recurs=held(own, other[other["is_primary"]], clr.binsize),
            )
            for own, other in (calls, calls[::-1])
        )
    for name, both in (results | {"Pooled": pd.concat(results.values())}).items():
        shares = both["recurs"].mean(), both["primary_recurs"][both["is_primary"]].mean()
        stable = both["recurs"][both["stability"] >= 0.9]
        groups = [both["stability"][both["recurs"] == flag] for flag in (True, False)]
        auc = scipy.stats.mannwhitneyu(*groups).statistic / len(groups[0]) / len(groups[1])
        jaccards = (f"{share / (2 - share):.2f}" for share in shares)
        row(name, *jaccards, f"{len(stable)} of {len(both)}", f"{stable.mean():.0%}", f"{auc:.2f}")


def held(own: pd.DataFrame, other: pd.DataFrame, binsize: int) -> np.ndarray:
    """Which domains of one chromosome have one among the others within a bin."""
    ends = [table[["start", "end"]].to_numpy() for table in (own, other)]
    return (abs(ends[0][:, None] - ends[1]) <= binsize).all(axis=2).any(axis=1)


def ends(table: pd.DataFrame, slack: tuple[int, ...] = (0,)) -> set:
    """The side, chromosome and position of each boundary, or of both ends of each domain."""
    found = set()
    for side, column in (("left", "start"), ("right", "end")):
        rows = table[table["side"] == side] if "side" in table else table
        places = zip(rows["chrom"], rows[column])
        found |= {(side, chrom, at + step) for chrom, at in places for step in slack}
    return found


def changes() -> None:
    """``diff`` between conditions that are the same, and with a fifth of the domains deleted."""

    def condition(first: int, **options: object) -> tuple[list, pd.DataFrame]:
        made = [
            simulate(f"{i}.cool", GENOME, sample=i, condition=1, seed=5, **options)
            for i in (first, first + 1)
        ]
        return [clr for clr, _ in made], made[0][1]

    a, before = condition(0)
    fewer, after = condition(2, drop=0.2)
    same, _ = condition(4)
    shallow, _ = condition(6, depth="31M")
    near = (-BIN, 0, BIN)
    lost = ends(before) - ends(after)
    touched = ends(before[~before["name"].isin(after["name"])], near)
    header("Maps", "Flagged, no change", "The same at 8:1", "Lost boundaries found", "False share")
    for name, first, n in (
        ("1 v 1", a[:1], 1),
        ("2 v 2", a, 2),
        ("1 and 31M v 1", [a[0], shallow[1]], 1),
    ):
        null = [pd.concat(robustad.diff_tads(first, b[:n]))["change"] for b in (same, shallow)]
        table = robustad.diff_tads(first, fewer[:n])[0]
        flagged = table[table["change"].isin(CHANGED)]
        found = len(lost & ends(flagged[flagged["effect"] < 0], near)) / len(lost)
        false = len(ends(flagged) - touched) / len(flagged)
        counts = (f"{own.isin(CHANGED).sum()} of {len(own)}" for own in null)
        row(name, *counts, f"{found:.0%}", f"{false:.0%}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (scorers, resolutions, fine_bins, panels, halves, changes):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part()
