"""The two-condition case of a cohort, with what happened to each site."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import require
from ..evidence.overlaps import ENDS
from ..io.maps.contact_map import MapLike
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..runs.plan import Request
from .cohort import analyse_cohort
from .events import boundary_shifts, domain_events
from .significance import ChangeRule

_ABSENT_SHARE = 0.5  # a changed site is absent where it has under this share of its other strength
_SHIFT_REACH = 150_000
_SHIFT_BINS = 4


class Changes(NamedTuple):
    """The tables of `diff_tads`."""

    boundaries: pd.DataFrame
    domains: pd.DataFrame


def compare_conditions(
    a: MapLike | Sequence[MapLike],
    b: MapLike | Sequence[MapLike],
    request: Request,
    rule: ChangeRule,
    *,
    sites: Table | None,
    columns: Columns,
) -> Changes:
    """The common boundaries and domains, tested for a change from a to b."""
    rows = []
    for condition, maps in (("a", a), ("b", b)):
        maps = maps if isinstance(maps, Sequence) and not isinstance(maps, str) else [maps]
        require(maps, "Give at least one map for each condition.")
        rows += [(f"{condition}{i}", path, condition) for i, path in enumerate(maps, 1)]
    sheet = pd.DataFrame(rows, columns=["sample", "path", "condition"])
    cohort, record = analyse_cohort(sheet, request, rule, sites=sites, columns=columns)
    boundaries = cohort.boundaries
    domains = cohort.domains

    boundaries["event"] = _boundary_events(boundaries, record.binsize)
    domains["event"] = _domain_events(domains, boundaries, record.binsize)
    tables = [_as_diff(table, list(sheet["sample"])) for table in (boundaries, domains)]
    replace(record, command="diff").attach(*tables)
    return Changes(*tables)


def _as_diff(table: pd.DataFrame, samples: Sequence[str]) -> pd.DataFrame:
    """A cohort's table with the names and the order of a diff's columns."""
    table = table.rename(columns={f"strength_{name}": f"score_{name}" for name in samples})
    table = table.drop(columns=["strength", "specific_to"])
    new = ["event", "mean_a", "mean_b", *(f"se_{name}" for name in samples)]
    return table[[*table.columns.drop(new), *new]]


def _is_absent(table: pd.DataFrame, side: str) -> np.ndarray:
    """Which sites the test shows to be so much weaker on one `side` that they are not there."""
    other, change = ("b", "stronger") if side == "a" else ("a", "weaker")
    is_faint = table[f"mean_{side}"] < _ABSENT_SHARE * table[f"mean_{other}"]
    return ((table["change"] == change) & is_faint).to_numpy()


def _boundary_events(table: pd.DataFrame, binsize: int) -> np.ndarray:
    lost = np.flatnonzero(_is_absent(table, "b"))
    gained = np.flatnonzero(_is_absent(table, "a"))
    reach = max(_SHIFT_REACH, _SHIFT_BINS * binsize)
    moved_from, moved_to = boundary_shifts(table.iloc[lost], table.iloc[gained], reach)
    events = np.full(len(table), None)
    events[lost] = "lost"
    events[gained] = "gained"
    events[lost[moved_from]] = events[gained[moved_to]] = "shifted"
    return events


def _domain_events(table: pd.DataFrame, boundaries: pd.DataFrame, binsize: int) -> np.ndarray:
    """A side has a domain unless the tests show that it lacks the domain or one of its ends."""
    rows = {}
    for side in "ab":
        absent = boundaries[_is_absent(boundaries, side)]
        is_absent = _is_absent(table, side).copy()
        for name, edge in ENDS.items():
            ends = pd.MultiIndex.from_frame(absent.loc[absent["side"] == name, ["chrom", edge]])
            is_absent |= pd.MultiIndex.from_frame(table[["chrom", edge]]).isin(ends)
        rows[side] = ~is_absent
    only_a = np.flatnonzero(rows["a"] & ~rows["b"])
    only_b = np.flatnonzero(rows["b"] & ~rows["a"])
    in_a = np.flatnonzero(rows["a"])
    in_b = np.flatnonzero(rows["b"])
    of_a, of_b = domain_events(table.iloc[in_a], table.iloc[in_b], binsize)
    events = np.full(len(table), None)
    events[only_a] = of_a.event[np.searchsorted(in_a, only_a)]
    events[only_b] = of_b.event[np.searchsorted(in_b, only_b)]
    events[events == "shared"] = None
    return events
