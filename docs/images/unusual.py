"""Draw the pictures of unusual.md. Run it in this folder."""

import tempfile
import warnings
from pathlib import Path

import cooler
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter

import cooltools_robustad as robustad

RNG = np.random.default_rng(0)
BIN = 10_000
N_BINS = 600
DISTANCE = abs(np.subtract.outer(np.arange(N_BINS), np.arange(N_BINS)))
DECAY = 1 / (DISTANCE + 1)


def means(depth: float, sizes: tuple[int, int] = (25, 70)) -> np.ndarray:
    """The mean counts of a map with touching domains."""
    edges = np.cumsum(np.random.default_rng(1).integers(*sizes, N_BINS))
    domain = np.searchsorted(edges, np.arange(N_BINS), "right")
    return depth * DECAY * np.where(domain[:, None] == domain, 2.2, 1)


def counts(rate: np.ndarray) -> np.ndarray:
    """One symmetric draw."""
    upper = np.triu(RNG.poisson(rate))
    return upper + np.triu(upper, 1).T


def draw(name: str, clr: cooler.Cooler, region: str, raw: bool = False, **options: str) -> None:
    """Call a map, and save a strip of it under its domains."""
    domains = robustad.call_tads(clr, **options).domains
    shown = {"clr_weight_name": "ones"} if raw else {"resolution": options.get("resolution")}
    figure, ax = plt.subplots(figsize=(7, 1.25), layout="constrained")
    reach = int(1.25 * (domains["end"] - domains["start"]).quantile(0.9))
    robustad.draw_map(clr, region, ax=ax, max_distance=reach, colorbar=False, **shown)
    for is_cut, rows in domains.groupby("is_cut"):
        robustad.draw_domains(
            rows, region, ax=ax, color="#0050A0", linestyle=":" if is_cut else "-"
        )
    ax.set(ylabel="", yticks=[], xlabel="Mb")
    figure.savefig(f"unusual-{name}.png", dpi=110)


def amplicon() -> cooler.Cooler:
    """A stretch with 40 copies, and a column that shows its raw counts."""
    copies = np.where((np.arange(N_BINS) >= 280) & (np.arange(N_BINS) < 360), 40, 1)
    clr = robustad.as_map(counts(means(25) * np.sqrt(np.outer(copies, copies))), "chr1", BIN)
    with clr.open("r+") as group:
        group["bins/ones"] = np.ones(N_BINS)
    return clr


def fragments(folder: str) -> cooler.Cooler:
    """Bins of random lengths."""
    ends = np.unique(np.r_[RNG.integers(1, N_BINS * BIN, 1600), N_BINS * BIN])
    starts = np.r_[0, ends[:-1]]
    middles = (starts + ends) // 2 // BIN
    size = (ends - starts) / BIN
    fold = (means(1) / DECAY)[np.ix_(middles, middles)]
    apart = abs(np.subtract.outer(starts + ends, starts + ends)) / 2 / BIN
    upper = np.triu(counts(150 * fold / (apart + 1) * np.outer(size, size)))
    rows, columns = np.nonzero(upper)
    pixels = pd.DataFrame({"bin1_id": rows, "bin2_id": columns, "count": upper[rows, columns]})
    path = str(Path(folder, "fragments.cool"))
    cooler.create_cooler(
        path, pd.DataFrame({"chrom": "chr1", "start": starts, "end": ends}), pixels
    )
    return cooler.Cooler(path)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    middle = "chr1:1Mb-5Mb"
    draw("amplicon", amplicon(), middle, raw=True)
    smooth = gaussian_filter(counts(means(40)) / DECAY, 1.5) * DECAY
    draw("smooth", robustad.as_map(smooth, "chr1", BIN), middle)
    fine = {"min_size": "5kb", "min_window": "5kb", "min_distance": "2kb", "max_window": "100kb"}
    draw(
        "deep",
        robustad.as_map(counts(means(900, (10, 41))), "chr1", 500),
        "chr1:50kb-200kb",
        **fine,
    )
    with tempfile.TemporaryDirectory() as scratch:
        draw("fragments", fragments(scratch), middle, resolution="10kb")
    window = np.log(counts(means(2000)) / DECAY / 2000)[165:365, 165:365]
    place = "chr1:1650kb-3650kb"
    draw("window", robustad.as_map(window, place, BIN, values="log_oe"), place)
