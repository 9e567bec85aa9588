"""Profiles of peaks around groups of sites, against rotations of the sites.

A site is a row of ``chrom start end middle``. Its profile is centred on ``middle``, and a peak that
overlaps it tags it.
"""

from typing import NamedTuple

import bioframe
import numpy as np
import pandas as pd

from ..line import Line
from .rotations import rotations, shuffled_pvalue
from .site_rows import SiteRows

_STEP = 5000  # of a profile, in bp
_REACH = 100  # a profile's steps to each side
_CENTRE = 2  # steps up to this far from the boundary are the profile's centre
_FLANK = 80  # and those from this far are its flanks
_MOST_SHARING = 4  # boundaries of this many domains or more are one group
_MB = 1e6


class Groups(NamedTuple):
    """Sites, and the groups that they belong to."""

    column: str  # that names the groups in the result
    sites: pd.DataFrame
    masks: dict[str | int, np.ndarray]
    reach: int  # how far beyond a site a peak still tags it


def by_side(edges: pd.DataFrame, tolerance: int) -> Groups:
    """The distinct boundaries, by side. One between two domains is on both."""
    points = edges[["chrom", "start"]].drop_duplicates().sort_values(["chrom", "start"])
    masks: dict[str | int, np.ndarray] = {"both": np.ones(len(points), bool)}
    for side in ("left", "right"):
        masks[side] = _is_among(points, edges[edges["side"] == side])
    return Groups("side", _as_sites(points), masks, max(tolerance, 1))


def by_column(sites: SiteRows, column: str, chroms: list[str], tolerance: int) -> Groups:
    """The distinct boundaries, by the values that their rows have in a `column`."""
    numbers, labels = sites.groups(column)
    edges = sites.edges.assign(group=numbers[sites.table.index.get_indexer(sites.edges.index)])
    edges = edges[edges["chrom"].isin(chroms)]
    points = edges[["chrom", "start"]].drop_duplicates().sort_values(["chrom", "start"])
    masks: dict[str | int, np.ndarray] = {
        name: _is_among(points, edges[edges["group"] == number])
        for number, name in enumerate(labels)
    }
    return Groups("group", _as_sites(points), masks, max(tolerance, 1))


def _is_among(points: pd.DataFrame, edges: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(points).isin(
        pd.MultiIndex.from_frame(edges[["chrom", "start"]])
    )


def by_sharing(domains: pd.DataFrame, tolerance: int) -> Groups:
    """The distinct boundaries, by the number of domains that start or end there."""
    distinct = domains[["chrom", "start", "end"]].drop_duplicates()
    ends = pd.concat([distinct, distinct.assign(start=distinct["end"])])
    points = ends.groupby(["chrom", "start"], as_index=False, observed=True).size()
    n_domains = points["size"].clip(upper=_MOST_SHARING).to_numpy()
    masks: dict[str | int, np.ndarray] = {n: n_domains == n for n in range(1, _MOST_SHARING + 1)}
    return Groups("n_domains", _as_sites(points), masks, max(tolerance, 1))


def by_place(domains: pd.DataFrame) -> Groups:
    """The stretches that domains cover, and the gaps between them."""
    covered = domains[["chrom", "start", "end"]]
    if len(covered):
        covered = bioframe.merge(covered, min_dist=None)[["chrom", "start", "end"]]
    following = covered.groupby("chrom", observed=True)["start"].shift(-1, fill_value=0)
    gaps = covered.assign(start=covered["end"], end=following).query("end > start")
    sites = pd.concat([covered, gaps], ignore_index=True)
    is_gap = np.arange(len(sites)) >= len(covered)
    sites["middle"] = (sites["start"] + sites["end"]) // 2
    return Groups("place", sites, {"domain": ~is_gap, "gap": is_gap}, 0)


def _as_sites(points: pd.DataFrame) -> pd.DataFrame:
    return points[["chrom", "start"]].assign(end=points["start"], middle=points["start"])


class _Counter:
    """Counts one set of peaks around the sites, wherever their middles are put."""

    def __init__(self, peaks: pd.DataFrame, groups: Groups, line: Line) -> None:
        starts = line.place(peaks, "start")
        ends = line.place(peaks, "end")
        self._middles = np.sort((starts + ends) // 2)
        self._starts = np.sort(starts)
        self._ends = np.sort(ends)
        sites = groups.sites
        self._low, self._high = line.limits(sites)
        self._before = (sites["middle"] - sites["start"]).to_numpy(np.int64) + groups.reach
        self._after = (sites["end"] - sites["middle"]).to_numpy(np.int64) + groups.reach
        self._members = np.array(list(groups.masks.values()), float)

    def _mean(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each group, the sum of its sites' `values` over that of their `weights`."""
        return _ratio(self._members @ values, self._members @ weights)

    def _between(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._middles, end) - np.searchsorted(self._middles, start)

    def per_step(self, at: np.ndarray, *runs: tuple[int, int]) -> np.ndarray:
        """Each group's peaks per step in these runs of steps, less the steps off a chromosome."""
        origin = at - _STEP // 2  # of step 0
        first_inside = -((origin - self._low) // _STEP)
        last_inside = (self._high - origin) // _STEP - 1
        n_peaks = np.zeros(len(at))
        n_steps = np.zeros(len(at))
        for first, last in runs:
            low = np.maximum(first, first_inside)
            high = np.maximum(np.minimum(last, last_inside) + 1, low)
            n_peaks += self._between(origin + low * _STEP, origin + high * _STEP)
            n_steps += high - low
        return self._mean(n_peaks, n_steps)

    def measures(self, at: np.ndarray) -> dict[str, np.ndarray]:
        """Each group's summary."""
        centre = self.per_step(at, (-_CENTRE, _CENTRE))
        flanks = self.per_step(at, (-_REACH, -_FLANK), (_FLANK, _REACH))
        start = np.maximum(at - self._before, self._low - 1)
        end = np.minimum(at + self._after, self._high + 1)
        is_tagged = np.searchsorted(self._starts, end) > np.searchsorted(self._ends, start, "right")
        return {
            "centre": centre,
            "fold_change": _ratio(centre, flanks) - 1,
            "tagged_share": self._mean(is_tagged, np.ones(len(at))),
        }

    def per_mb(self, at: np.ndarray) -> np.ndarray:
        """Each group's peaks per Mb of its sites."""
        inside = self._between(at - self._before, at + self._after)
        return _MB * self._mean(inside, self._before + self._after)


def _ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / np.where(b > 0, b, np.nan)


def peak_profiles(groups: Groups, peaks: pd.DataFrame, *, shuffles: int, seed: int) -> pd.DataFrame:
    """The table of `peak_enrichment`."""
    line = Line.covering([groups.sites, peaks], gap=groups.reach + 2)
    at = line.place(groups.sites, "middle")
    steps = np.arange(-_REACH, _REACH + 1)
    profiles: dict[str | int, list[pd.DataFrame]] = {name: [] for name in groups.masks}
    for strand, on_strand in _by_strand(peaks).items():
        counter = _Counter(on_strand, groups, line)
        observed = counter.measures(at)
        per_step = np.array([counter.per_step(at, (step, step)) for step in steps.tolist()])
        moves = rotations(
            line, groups.sites, "middle", grid=groups.reach, shuffles=shuffles, seed=seed
        )
        draws = [counter.measures(moved) for moved in moves]
        for i, (name, mask) in enumerate(groups.masks.items()):
            null = {
                key: pd.Series([draw[key][i] for draw in draws], dtype=float) for key in observed
            }
            columns = {
                groups.column: name,
                "strand": strand,
                "n_boundaries": mask.sum(),
                "fold_change": observed["fold_change"][i],
                "tagged_share": observed["tagged_share"][i],
                "offset": steps * _STEP,
                "peaks_per_boundary": per_step[:, i],
                "fold_change_shuffled": null["fold_change"].mean(),
                "tagged_share_shuffled": null["tagged_share"].mean(),
                "pvalue": shuffled_pvalue(
                    observed["centre"][i], null["centre"].dropna().to_numpy()
                ),
            }
            if groups.column == "place":
                columns["peaks_per_mb"] = counter.per_mb(at)[i]
            profiles[name].append(pd.DataFrame(columns))
    return pd.concat([part for parts in profiles.values() for part in parts], ignore_index=True)


def _by_strand(peaks: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """All the peaks, and those of each strand that has some."""
    sets = {"any": peaks}
    for strand in "+-":
        if "strand" in peaks and (peaks["strand"] == strand).any():
            sets[strand] = peaks[peaks["strand"] == strand]
    return sets
