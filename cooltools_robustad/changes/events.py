"""What became of the domains and boundaries of one table in another."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .matching import Events, classify, mutual_nearest

EVENTS = ("shared", "shifted", "split", "merged", "lost", "gained", "untested")


def domain_events(a: pd.DataFrame, b: pd.DataFrame, tolerance: int) -> tuple[Events, Events]:
    """The class and the partners of each row of two bedframes, in the rows' order.

    A split domain of `a` and its unshared pieces in `b` are all ``split``; a merged domain of `b`
    and its unshared pieces in `a` are all ``merged``. Partners are listed from left to right.
    """
    ends_a = a[["start", "end"]].to_numpy(dtype=np.int64)
    ends_b = b[["start", "end"]].to_numpy(dtype=np.int64)
    of_a = Events.unmatched(len(a), "lost")
    of_b = Events.unmatched(len(b), "gained")
    for rows_a, rows_b in _common_groups(a, b, ["chrom"], order=["start", "end"]):
        found_a, found_b = classify(ends_a[rows_a], ends_b[rows_b], tolerance)
        for row, event, partners in zip(rows_a, *found_a):
            of_a.mark(row, event, rows_b[partners])
        for row, event, partners in zip(rows_b, *found_b):
            of_b.mark(row, event, rows_a[partners])
    return of_a, of_b


def boundary_shifts(
    lost: pd.DataFrame, gained: pd.DataFrame, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """The row numbers of lost and gained boundaries that pair up as shifts.

    The two of a pair are of one ``side``, each other's nearest, and at most `reach` bp apart.
    """
    starts_lost = lost["start"].to_numpy(dtype=np.int64)
    starts_gained = gained["start"].to_numpy(dtype=np.int64)
    sources: list[int] = []
    targets: list[int] = []
    for rows_lost, rows_gained in _common_groups(lost, gained, ["chrom", "side"], order=["start"]):
        i, j = mutual_nearest(starts_lost[rows_lost], starts_gained[rows_gained], reach)
        sources.extend(rows_lost[i])
        targets.extend(rows_gained[j])
    return np.array(sources, dtype=np.int64), np.array(targets, dtype=np.int64)


def _common_groups(
    a: pd.DataFrame, b: pd.DataFrame, keys: list[str], order: list[str]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The row numbers of each group that both tables have, sorted by `order`."""
    groups_a = _groups(a, keys, order)
    groups_b = _groups(b, keys, order)
    for key in sorted(groups_a.keys() & groups_b.keys()):
        yield groups_a[key], groups_b[key]


def _groups(table: pd.DataFrame, keys: list[str], order: list[str]) -> dict[tuple, np.ndarray]:
    rows = table[keys + order].astype(dict.fromkeys(keys, str)).reset_index(drop=True)
    rows = rows.sort_values(order, kind="stable")
    return {key: group.index.to_numpy() for key, group in rows.groupby(keys)}
