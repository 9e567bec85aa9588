"""Scores of given domains, which may cross or repeat."""

from collections.abc import Iterator

import numpy as np

from ..band import Band
from .nesting import domain_score, end_keys, ordered_ends
from .tallies import Tallies

_NO_CHILDREN = np.empty((0, 2), np.int64)


def score_intervals(
    band: Band,
    start: np.ndarray,
    end: np.ndarray,
    gamma: float,
    drop_ties: bool,
    expected: np.ndarray | None = None,
) -> np.ndarray:
    """Score half-open runs of bins, each without the pixels of the others that it holds.

    Parameters
    ----------
    band
        The map.
    start, end
        The domains.
    gamma, drop_ties
        As for the boundary scores.
    expected
        A value per diagonal, NaN for those to leave out.

    Returns
    -------
    np.ndarray
        A row per domain: masked score, unmasked score, and mean observed / expected (NaN without
        `expected`).
    """
    edges, is_right = ordered_ends(start, end)
    tallies = Tallies(band, edges, is_right, gamma, drop_ties)
    keys = end_keys(edges, is_right)
    firsts = np.searchsorted(keys, end_keys(start, False))
    lasts = np.searchsorted(keys, end_keys(end, True))
    # A span is a first and a last end. The distinct ones go by rising first, then falling last.
    spans, which = np.unique(np.c_[firsts, -lasts], axis=0, return_inverse=True)
    spans[:, 1] *= -1

    out = np.full((len(spans), 3), np.nan)
    first_child, children = children_of(spans)
    for row, (first, last) in enumerate(spans.tolist()):
        own = children[first_child[row] : first_child[row + 1]] - first
        out[row, :2] = _scores_of(tallies, first, last, own, _NO_CHILDREN)
    if expected is not None:
        out[:, 2] = _mean_ratios(band, tallies, spans, expected[: band.width])
    return out[which.ravel()]


def typical_score(tallies: Tallies, is_cut: np.ndarray, min_size: int, max_size: int) -> float:
    """The median score of the simplest domains: those from a left end to the very next end."""
    sizes = np.diff(tallies.edges)
    is_pair = ~tallies.is_right[:-1] & tallies.is_right[1:]
    is_pair &= (sizes >= min_size) & (sizes <= max_size) & ~(is_cut[:-1] & is_cut[1:])
    is_whole = is_pair & ~is_cut[:-1] & ~is_cut[1:]
    firsts = np.flatnonzero(is_whole if is_whole.any() else is_pair)
    scores = [_scores_of(tallies, first, first + 1, _NO_CHILDREN)[0] for first in firsts.tolist()]
    return max(float(np.median(scores)), 0.0) if scores else 0.0


def _scores_of(tallies: Tallies, first: int, last: int, *masks: np.ndarray) -> list[float]:
    """The score of the domain between two ends, without each set of children in turn."""
    edges = tallies.edges[first : last + 1]
    size = edges[-1] - edges[0]
    left, right = np.empty((2, len(edges), size), np.int64)
    tallies.fill(first, first, last, left)
    tallies.fill(last, first, last, right)
    work = np.empty(size, np.int64)
    return [domain_score(left, right, edges, children, work) for children in masks]


def _mean_ratios(
    band: Band, tallies: Tallies, spans: np.ndarray, expected: np.ndarray
) -> np.ndarray:
    """Mean observed / expected over the valid pixels of each span."""
    is_used = expected > 0
    divisors = np.where(is_used, expected, np.inf)
    ratios = band.balanced() / np.repeat(divisors, np.diff(band.starts))
    sum_before = np.r_[0, np.cumsum(ratios)]
    means = np.full(len(spans), np.nan)
    for row, (first, last) in enumerate(spans):
        low, high, n_valid = tallies.inside(first, last)
        n_pixels = n_valid[is_used[: len(low)]].sum()
        if n_pixels:
            means[row] = (sum_before[high] - sum_before[low]).sum() / n_pixels
    return means


def children_of(spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What to mask in each of the distinct `spans`, which go by rising start and falling end.

    Those of span i are ``children[first_child[i]:first_child[i + 1]]``, as from `_covering`.
    """
    listed = spans.tolist()
    stops = np.searchsorted(spans[:, 0], spans[:, 1]).tolist()
    children: list[tuple[int, int]] = []
    first_child = [0]
    for row, (_, last) in enumerate(listed):
        children.extend(_covering(listed[row + 1 : stops[row]], last))
        first_child.append(len(children))
    return np.array(first_child), np.array(children, np.int64).reshape(-1, 2)


def _covering(later: list[list[int]], limit: int) -> Iterator[tuple[int, int]]:
    """The outermost sorted spans that stop by `limit`, and, reversed, what two of them share."""
    reached = -1
    for first, last in later:
        if reached < last <= limit:
            yield first, last
            if first < reached:
                yield reached, first
            reached = last
