"""What lies at each boundary and in each domain: genes, peaks and signal."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

from ..io.tables.intervals import Table
from ..io.tables.signal import integral_of, is_bigwig, read_values
from ..io.tables.track import Track
from ..line import Line

INWARD = {"left": "+", "right": "-"}
_DECIMALS = 6
Integral = Callable[[np.ndarray], np.ndarray]


def start_sites(genes: pd.DataFrame) -> pd.DataFrame:
    """Each gene as its first base."""
    first = genes["start"].where(genes["strand"] != "-", genes["end"] - 1)
    return genes.assign(start=first, end=first + 1)


def gene_names(genes: pd.DataFrame) -> np.ndarray:
    """A gene with no name is known by its place."""
    places = genes["chrom"].astype(str) + ":" + genes["start"].astype(str)
    return genes["name"].where(genes["name"] != "", places).to_numpy(object)


def overlaps(windows: pd.DataFrame, others: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The row numbers of each overlapping pair, by window and then from left to right.

    bioframe does this too, but takes longer to import than a genome takes to describe.
    """
    if windows.empty or others.empty:
        return np.empty(0, int), np.empty(0, int)
    windows = windows.assign(start=windows["start"].clip(0))
    line = Line.covering([windows, others], gap=2)
    low, high = (line.place(windows, edge) for edge in ("start", "end"))
    start, end = (line.place(others, edge) for edge in ("start", "end"))
    order = np.argsort(start, kind="stable")
    first = np.searchsorted(np.maximum.accumulate(end[order]), low, "right")
    sizes = (np.searchsorted(start[order], high) - first).clip(0)
    window = np.repeat(np.arange(len(low)), sizes)
    other = order[first[window] + np.arange(len(window)) - (np.cumsum(sizes) - sizes)[window]]
    reaches = end[other] > low[window]
    return window[reaches], other[reaches]


def listed(rows: np.ndarray, names: np.ndarray, n_rows: int) -> list[str | None]:
    """For each row, its distinct `names` joined by commas. `rows` is sorted."""
    limits = np.searchsorted(rows, np.arange(n_rows + 1)).tolist()
    all_names = names.tolist()
    runs = zip(limits, limits[1:])
    return [",".join(dict.fromkeys(all_names[low:high])) or None for low, high in runs]


def around(points: pd.DataFrame, reach: int) -> pd.DataFrame:
    """The intervals within `reach` of `points`; at least one base to each side."""
    reach = max(reach, 1)
    return points[["chrom"]].assign(start=points["start"] - reach, end=points["end"] + reach)


def genes_in(windows: pd.DataFrame, genes: pd.DataFrame) -> dict[str, Iterable]:
    """``n_genes genes``: those that overlap each window."""
    window, gene = overlaps(windows, genes)
    return {
        "n_genes": np.bincount(window, minlength=len(windows)),
        "genes": listed(window, gene_names(genes)[gene], len(windows)),
    }


def nearest_genes(points: pd.DataFrame, genes: pd.DataFrame) -> dict[str, Iterable]:
    """``nearest_gene gene_distance``. The distance is 0 within a gene."""
    names = np.full(len(points), None)
    distances = np.full(len(points), np.nan)
    of_genes = genes.groupby("chrom", observed=True).indices
    all_names = gene_names(genes)
    for chrom, rows in points.groupby("chrom", observed=True).indices.items():
        if chrom not in of_genes:
            continue
        own = of_genes[chrom][np.argsort(genes["start"].to_numpy()[of_genes[chrom]], kind="stable")]
        start, end = genes[["start", "end"]].to_numpy()[own].T
        at = points["start"].to_numpy()[rows]
        is_farthest = end == np.maximum.accumulate(end)
        farthest_so_far = np.maximum.accumulate(np.where(is_farthest, np.arange(len(own)), 0))
        after = np.searchsorted(start, at, "right")
        choices = np.array([farthest_so_far[(after - 1).clip(0)], after.clip(0, len(own) - 1)])
        gaps = np.maximum(start[choices] - at, at - end[choices]).clip(0)
        names[rows] = all_names[own[choices[gaps.argmin(axis=0), np.arange(len(at))]]]
        distances[rows] = gaps.min(axis=0)
    return {"nearest_gene": names, "gene_distance": pd.array(distances, "Int64")}


def peaks_at(
    points: pd.DataFrame, sides: dict[str, np.ndarray], peaks: pd.DataFrame, tolerance: int
) -> dict[str, Iterable]:
    """``count``; with stranded peaks, ``strands``, and whether one points ``inward`` on a side."""
    point, peak = overlaps(around(points, tolerance), peaks)
    columns: dict[str, Iterable] = {"count": np.bincount(point, minlength=len(points))}
    if "strand" not in peaks or not peaks["strand"].isin(list(INWARD.values())).any():
        return columns
    strands = peaks["strand"].to_numpy(object)[peak]
    has = {side: np.isin(np.arange(len(points)), point[strands == INWARD[side]]) for side in INWARD}
    seen = np.array([None, "+", "-", "both"])[has["left"] + 2 * has["right"]]
    is_inward = np.any([has[side] & is_on_side for side, is_on_side in sides.items()], axis=0)
    return columns | {"strands": seen, "inward": is_inward}


class Means:
    """A track's mean over any intervals. A gap counts as 0, and a missing value is left out."""

    def __init__(self, source: Table, name: str, chroms: list[str]) -> None:
        self._sums: dict[str, Integral] = {}
        self._missing: dict[str, Integral] = {}
        if is_bigwig(source):
            track = Track(source)
            for chrom in chroms:
                if stored := track.stored_name(chrom):
                    self._sums[chrom] = partial(track.integral, stored)
            return
        table = read_values(source, name, known=chroms or None)
        for chrom, rows in table.groupby("chrom", observed=True):
            is_missing = rows["value"].isna()
            self._sums[chrom] = partial(integral_of, rows[~is_missing])
            self._missing[chrom] = partial(integral_of, rows[is_missing].assign(value=1))

    @property
    def chroms(self) -> list[str]:
        """Those that the track has."""
        return list(self._sums)

    def over(self, windows: pd.DataFrame) -> np.ndarray:
        """NaN where nothing is known."""
        means = np.full(len(windows), np.nan)
        for chrom, rows in windows.groupby("chrom", observed=True).indices.items():
            if chrom not in self._sums:
                continue
            ends = windows[["start", "end"]].to_numpy()[rows].clip(0)
            edges, places = np.unique(ends, return_inverse=True)
            known = edges - self._missing.get(chrom, np.zeros_like)(edges)
            start, end = places.reshape(-1, 2).T
            sums = self._sums[chrom](edges)
            length = known[end] - known[start]
            means[rows] = (sums[end] - sums[start]) / np.where(length >= 1, length, np.nan)
        return means.round(_DECIMALS)
