"""The columns that say where features lie among domains and boundaries."""

from typing import Any

import numpy as np
import pandas as pd

from ..calling.tables import interval_names
from ..io.tables.coordinates import anchors_of, has_breakends, has_unknown_anchor
from ..line import Line
from .domains import primary_rows
from .search import NONE, Spans, first_holder, highest_between, nearest_point

_CHANGES = {"change": ["stronger", "weaker"], "trend": ["rising", "falling", "transient"]}
_TEST_COLUMNS = ("change", "effect", "qvalue", "event", "specific_to", "trend", "time_effect")

Columns = dict[str, Any]


def is_pairs(features: pd.DataFrame) -> bool:
    """Whether each row has two anchors."""
    return len(anchors_of(features)) > 1


def is_tested(domains: pd.DataFrame) -> bool:
    """Whether the domains were tested for a change."""
    return any(column in domains for column in _CHANGES)


def changed_rows(table: pd.DataFrame) -> np.ndarray:
    """Which domains or boundaries were found to change."""
    is_changed = np.zeros(len(table), bool)
    for column, changes in _CHANGES.items():
        if column in table:
            is_changed |= table[column].isin(changes).to_numpy()
    return is_changed


def annotation_columns(
    features: pd.DataFrame,
    domains: pd.DataFrame,
    ends: pd.DataFrame,
    tolerance: int,
    tested: pd.DataFrame | None = None,
    flank: int = 0,
) -> pd.DataFrame:
    """The added columns of `annotate_features`.

    `ends` has ``chrom position strength``. `tested` has boundaries, with ``chrom position`` and
    the results of their tests; those that changed are sought within `flank` of each feature.
    """
    start, end = _extents(features)
    points = ends if tested is None else pd.concat([ends, tested[["chrom", "position"]]])
    longest = np.concatenate([end, domains["end"], points["position"]]).max(initial=0)
    chroms = pd.Index(sorted({*domains["chrom"].unique(), *points["chrom"].unique()}), object)
    # With such gaps, no boundary of another chromosome is as near as one of a feature's own.
    line = Line(chroms, 0, longest, gap=2 * int(longest) + tolerance + 1)
    length = end - start
    start = line.place_values(features["chrom"], start)
    end = start + length

    rows = np.flatnonzero((start >= 0) & _has_one_chromosome(features))
    rows = rows[np.argsort(start[rows])]
    spans = Spans(start[rows], end[rows])

    columns = _domain_columns(spans, domains, line, is_pairs(features))
    columns |= _boundary_columns(spans, ends, line, tolerance, is_pairs(features))
    if is_tested(domains):
        columns |= _change_columns(spans, domains, line)
    if tested is not None:
        columns |= _changed_boundary_columns(spans, tested, line, flank)
    if has_breakends(features):
        columns["boundaries_crossed"] = columns["boundaries_spanned"].copy()
        columns["boundaries_crossed"][~_is_breakend_pair(features)[rows]] = pd.NA
    span_of_row = np.full(len(features), NONE)
    span_of_row[rows] = np.arange(len(rows))
    return pd.DataFrame({name: _take(values, span_of_row) for name, values in columns.items()})


def _is_breakend_pair(variants: pd.DataFrame) -> np.ndarray:
    return ((variants["sv_type"] == "BND") & variants["chrom2"].notna()).to_numpy(bool)


def _has_one_chromosome(features: pd.DataFrame) -> np.ndarray:
    """False for a pair on two chromosomes, or with an unknown anchor."""
    if has_breakends(features):
        is_cis = (features["chrom1"] == features["chrom2"]).fillna(False).to_numpy(bool)
        return is_cis | ~_is_breakend_pair(features)
    if is_pairs(features):
        is_cis = features["chrom"].to_numpy() == features["chrom2"].to_numpy()
        return is_cis & ~has_unknown_anchor(features).to_numpy()
    return np.ones(len(features), bool)


def _extents(features: pd.DataFrame) -> Spans:
    """The bases that each row covers: at least one, and for a pair those from middle to middle."""
    start = features["start"].to_numpy(np.int64)
    end = features["end"].to_numpy(np.int64)
    if has_breakends(features):
        is_pair = _is_breakend_pair(features)
        bases = features.loc[is_pair, ["start1", "start2"]].to_numpy(np.int64)
        start, end = start.copy(), end.copy()
        start[is_pair], end[is_pair] = bases.min(axis=1), bases.max(axis=1) + 1
    if not is_pairs(features):
        return Spans(start, np.maximum(end, start + 1))
    first = (start + end) // 2
    second = (features["start2"] + features["end2"]).to_numpy(np.int64) // 2
    return Spans(np.minimum(first, second), np.maximum(first, second) + 1)


def _take(values: Any, rows: np.ndarray) -> Any:
    """`values` at `rows`, and missing where a row is `NONE`."""
    return pd.api.extensions.take(values, rows, allow_fill=True)


def _places(domains: pd.DataFrame, line: Line) -> Spans:
    return Spans(line.place(domains, "start"), line.place(domains, "end"))


def _smallest_first(places: Spans) -> np.ndarray:
    return np.lexsort((places.start, places.end - places.start))


def _domain_columns(spans: Spans, domains: pd.DataFrame, line: Line, pairs: bool) -> Columns:
    places = _places(domains, line)
    smallest_first = _smallest_first(places)
    preferences = {
        "shared_domain" if pairs else "innermost_domain": smallest_first,
        "primary_domain": smallest_first[np.isin(smallest_first, primary_rows(domains))],
        "outermost_domain": np.lexsort((places.start, places.start - places.end)),
    }
    names = pd.Categorical(interval_names(domains))
    return {
        column: _take(names, first_holder(spans, places, preferred))
        for column, preferred in preferences.items()
    }


def _change_columns(spans: Spans, domains: pd.DataFrame, line: Line) -> Columns:
    is_changed = changed_rows(domains)
    places = _places(domains, line)
    smallest_first = _smallest_first(places)
    holder = first_holder(spans, places, smallest_first[is_changed[smallest_first]])
    columns = {"changed_domain": _take(pd.Categorical(interval_names(domains)), holder)}
    for column in _TEST_COLUMNS:
        if column in domains:
            columns[f"domain_{column}"] = _take(domains[column].array, holder)
    return columns


def _changed_boundary_columns(
    spans: Spans, tested: pd.DataFrame, line: Line, flank: int
) -> Columns:
    changed = tested[changed_rows(tested)]
    points = line.place(changed, "position")
    order = np.argsort(points, kind="stable")
    changed = changed.iloc[order]
    nearest, distance = _nearest_on_chromosome(spans, points[order], line)
    nearest = np.where(distance <= flank, nearest, NONE)
    columns = {"changed_boundary": _take(pd.array(changed["position"], "Int64"), nearest)}
    for column in _TEST_COLUMNS:
        if column in changed:
            columns[f"boundary_{column}"] = _take(changed[column].array, nearest)
    return columns


def _boundary_columns(
    spans: Spans, ends: pd.DataFrame, line: Line, tolerance: int, pairs: bool
) -> Columns:
    placed = line.place(ends, "position")
    strongest_at = ends["strength"].astype(float).groupby(placed).max()
    points = strongest_at.index.to_numpy(np.int64)
    strength = strongest_at.to_numpy()
    position = pd.array(line.positions(points), "Int64")

    columns = {}
    if not pairs:
        nearest, distance = _nearest_on_chromosome(spans, points, line)
        columns["nearest_boundary"] = _take(position, nearest)
        columns["boundary_distance"] = pd.array(distance, "Int64")

    low = np.searchsorted(points, spans.start, "right")
    high = np.searchsorted(points, spans.end, "left")
    count = _count_boundaries(points, low, high, tolerance)
    strongest = highest_between(strength, low, high)
    columns["boundaries_crossed" if pairs else "boundaries_spanned"] = pd.array(count, "Int64")
    columns["strongest_boundary"] = _take(position, strongest)
    columns["strongest_strength"] = _take(strength, strongest)
    return columns


def _nearest_on_chromosome(
    spans: Spans, points: np.ndarray, line: Line
) -> tuple[np.ndarray, np.ndarray]:
    """`nearest_point`, if that is on the span's own chromosome."""
    nearest, gap = nearest_point(spans, points)
    is_found = gap <= (line.high - line.low).max(initial=0)
    return np.where(is_found, nearest, NONE), np.where(is_found, gap, np.nan)


def _count_boundaries(
    points: np.ndarray, low: np.ndarray, high: np.ndarray, tolerance: int
) -> np.ndarray:
    """The boundaries in each ``points[low:high]``. Neighbours within `tolerance` are one."""
    boundary_of_point = np.cumsum(np.diff(points, prepend=points[:1]) > tolerance)
    count = np.zeros(len(low), np.int64)
    rows = np.flatnonzero(high > low)
    count[rows] = boundary_of_point[high[rows] - 1] - boundary_of_point[low[rows]] + 1
    return count
