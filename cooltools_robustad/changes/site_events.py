"""What happened to the sites that changed. Every event rests on a test."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..io.tables.bins import SIDES
from .events import boundary_shifts, domain_events
from .significance import ChangeRule, Comparison, baselines
from .tuning import TUNING


class Tested(NamedTuple):
    """A table of sites with the columns of the test between conditions."""

    table: pd.DataFrame
    comparison: Comparison
    is_found: np.ndarray  # (site, condition): whether the condition's own map has the call


class _Pair(NamedTuple):
    """One kind of site, in a condition and in its baseline. Arrays are (before or after, site)."""

    table: pd.DataFrame
    is_open: np.ndarray  # whether a site can take an event of this condition
    is_found: np.ndarray
    is_weaker: np.ndarray  # significantly so
    is_faint: np.ndarray  # significantly weaker, and by far

    @classmethod
    def of(cls, sites: Tested, names: list[str], condition: int, rule: ChangeRule) -> "_Pair":
        table = sites.table
        means = table[[f"mean_{name}" for name in names]].to_numpy()
        baseline = baselines(np.isfinite(means), np.full(len(table), condition), rule)
        strengths = np.array([(np.nan_to_num(means) * baseline).sum(axis=1), means[:, condition]])
        is_found = [(sites.is_found * baseline).sum(axis=1) >= 0.5, sites.is_found[:, condition]]
        is_own = (table["changed_in"] == names[condition]).to_numpy(bool)
        is_open = (is_own | table["changed_in"].isna()) & ~table["is_at_copy_edge"]
        is_open = (is_open & (table["change"] != "untested")).to_numpy(bool)
        is_weaker = np.array([table["change"] == own for own in ("stronger", "weaker")], bool)
        is_weaker &= is_open
        is_faint = is_weaker & (strengths < TUNING.absent_share * strengths[::-1])
        return cls(table, is_open, np.array(is_found), is_weaker, is_faint)


def add_events(
    boundaries: Tested, domains: Tested, names: list[str], rule: ChangeRule, binsize: int
) -> None:
    """Add ``event`` to both tables, and name its condition in ``changed_in``."""
    tables = boundaries.table, domains.table
    events = [np.full(len(table), None) for table in tables]
    has_reference = rule.reference is not None or len(names) == 2
    for condition in range(has_reference, len(names)):
        of_boundaries, of_domains = (
            _Pair.of(sites, names, condition, rule) for sites in (boundaries, domains)
        )
        is_absent = of_boundaries.is_faint & ~of_boundaries.is_found
        is_absent &= boundaries.table["is_called"].to_numpy()
        first = _boundary_events(boundaries.table, is_absent, binsize)
        second = _domain_events(
            of_domains, boundaries.table.assign(event=first), is_absent, binsize
        )
        for table, so_far, own in zip(tables, events, (first, second)):
            has_event = pd.notna(own)
            so_far[has_event] = own[has_event]
            table["changed_in"] = np.where(has_event, names[condition], table["changed_in"])
    for table, own in zip(tables, events):
        table["event"] = own


def _boundary_events(table: pd.DataFrame, is_absent: np.ndarray, binsize: int) -> np.ndarray:
    gained, lost = map(np.flatnonzero, is_absent)
    reach = max(TUNING.shift_reach, TUNING.least_shift_bins * binsize)
    moved_from, moved_to = boundary_shifts(table.iloc[lost], table.iloc[gained], reach)
    events = np.full(len(table), None)
    events[lost] = "lost"
    events[gained] = "gained"
    events[lost[moved_from]] = events[gained[moved_to]] = "shifted"
    return events


def _domain_events(
    domains: _Pair, boundaries: pd.DataFrame, lacks_boundary: np.ndarray, binsize: int
) -> np.ndarray:
    """A side lacks a domain that it does not call, and that is faint there or lacks an end."""
    table = domains.table
    lacks_end = np.array([_has_end_in(table, boundaries[own]) for own in lacks_boundary])
    is_there = domains.is_found | ~(domains.is_faint | lacks_end)
    before, after = map(np.flatnonzero, is_there)
    events = np.full(len(table), None)
    for rows, other, found in zip(
        (before, after),
        is_there[::-1],
        domain_events(table.iloc[before], table.iloc[after], binsize),
    ):
        events[rows[~other[rows]]] = found.event[~other[rows]]
    events[events == "shared"] = None
    events[(events == "gained") & ~domains.is_weaker[0]] = None
    events[(events == "lost") & ~domains.is_weaker[1]] = None

    # A domain need not vanish to be split. If it holds both kinds, the larger change decides.
    new, gone = (
        _largest_inside(table, boundaries[boundaries["event"] == event], binsize) * own
        for event, own in zip(("gained", "lost"), is_there)
    )
    events[new > gone] = "split"
    events[gone > new] = "merged"
    events[~domains.is_open] = None
    return events


def _has_end_in(domains: pd.DataFrame, boundaries: pd.DataFrame) -> np.ndarray:
    has_end = np.zeros(len(domains), bool)
    for side, edge in zip(SIDES, ("start", "end")):
        ends = pd.MultiIndex.from_frame(boundaries.loc[boundaries["side"] == side, ["chrom", edge]])
        has_end |= pd.MultiIndex.from_frame(domains[["chrom", edge]]).isin(ends)
    return has_end


def _largest_inside(domains: pd.DataFrame, boundaries: pd.DataFrame, binsize: int) -> np.ndarray:
    """The largest effect among the boundaries that lie well inside each domain, or else 0."""
    margin = (TUNING.same_site_bins + 1) * binsize
    return largest_within(domains, boundaries, boundaries["effect"].abs().to_numpy(), margin)


def largest_within(
    domains: pd.DataFrame, boundaries: pd.DataFrame, values: np.ndarray, margin: int
) -> np.ndarray:
    """The largest of `values` at the boundaries at least `margin` inside each domain, or else 0."""
    largest = np.zeros(len(domains))
    edges = np.where(boundaries["side"] == "left", boundaries["start"], boundaries["end"])
    of_domains = domains.groupby("chrom", observed=True).indices
    for chrom, own in boundaries.groupby("chrom", observed=True).indices.items():
        rows = of_domains.get(chrom, [])
        start, end = domains[["start", "end"]].to_numpy()[rows].T[:, :, None]
        is_inside = (edges[own] >= start + margin) & (edges[own] <= end - margin)
        largest[rows] = (is_inside * values[own]).max(axis=1)
    return largest
