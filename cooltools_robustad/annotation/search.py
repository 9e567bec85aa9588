"""Searching many spans at once, on one line along which all chromosomes lie.

A join would list every domain or boundary under every span. These keep one answer per span.
"""

from typing import NamedTuple

import numpy as np

NONE = -1  # in place of a row number


class Spans(NamedTuple):
    """Half-open intervals on the line."""

    start: np.ndarray
    end: np.ndarray


def first_holder(spans: Spans, domains: Spans, preferred: np.ndarray) -> np.ndarray:
    """For each span, the first of the `preferred` rows of `domains` that holds all of it.

    The spans are sorted by start, so those that start within a domain are one slice.
    """
    low = np.searchsorted(spans.start, domains.start)
    high = np.searchsorted(spans.start, domains.end)
    rows = preferred[(high > low)[preferred]][::-1]
    holder = np.full(len(spans.start), NONE)
    for row, starts_within in zip(rows.tolist(), map(slice, low[rows], high[rows])):
        holder[starts_within][spans.end[starts_within] <= domains.end[row]] = row
    return holder


def highest_between(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The index of the highest number in each ``values[low:high]``; the first on a tie.

    Two windows whose width is a power of two cover any slice, so only such windows are searched.
    """
    by_value = np.argsort(-values, kind="stable")  # NaN comes last
    best_in_window = np.argsort(by_value)  # as ranks, for the window that starts at each index
    best = np.full(len(low), len(values))
    count = high - low
    width = 1
    while width <= count.max(initial=0):
        rows = np.flatnonzero((width <= count) & (count < 2 * width))
        best[rows] = np.minimum(best_in_window[low[rows]], best_in_window[high[rows] - width])
        best_in_window = np.minimum(best_in_window[:-width], best_in_window[width:])
        width *= 2
    index_by_rank = np.where(np.isnan(values[by_value]), NONE, by_value)
    return np.append(index_by_rank, NONE)[best]


def nearest_point(spans: Spans, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index of the sorted point nearest to each span, the leftmost on a tie, and the gap."""
    padded = np.r_[-np.inf, points, np.inf]
    following = np.searchsorted(points, spans.start)
    gap_before = spans.start - padded[following]
    gap_after = (padded[following + 1] - spans.end).clip(0)
    return following - (gap_before <= gap_after), np.minimum(gap_before, gap_after)
