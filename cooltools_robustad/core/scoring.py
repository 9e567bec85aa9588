"""Scores of given domains, which may cross or repeat."""

from collections.abc import Iterator

import numpy as np

from .band import Band
from .nesting import domain_score, marks
from .tallies import Tallies


def score_intervals(
    band: Band, start: np.ndarray, end: np.ndarray, gamma: float, drop_ties: bool, expected: np.ndarray
) -> np.ndarray:
    """Rows of masked score, unmasked score and mean observed / expected, for half-open runs of bins.

    `expected` has a value per diagonal, NaN for those to leave out.
    """
    edges, is_right = marks(start, end)
    tallies = Tallies(band, edges, is_right, gamma, drop_ties)
    order = 2 * edges + ~is_right
    spans = np.c_[np.searchsorted(order, 2 * start + 1), np.searchsorted(order, 2 * end)]
    spans, which = np.unique(spans * [1, -1], axis=0, return_inverse=True)
    spans[:, 1] *= -1  # by rising first mark, then falling last
    used = expected[: band.width] > 0
    ratios = band.balanced() / np.repeat(np.where(used, expected[: band.width], np.inf), np.diff(band.starts))
    ratios_before = np.r_[0, np.cumsum(ratios)]
    out, work = np.empty((len(spans), 3)), np.empty(band.width, np.int64)
    for row, (first, last) in enumerate(spans.tolist()):
        span, size = edges[first : last + 1], edges[last] - edges[first]
        left, right = np.empty((2, len(span), size), np.int64)
        tallies.fill(first, first, last, left)
        tallies.fill(last, first, last, right)
        children = np.array([*_covering(spans[row + 1 : np.searchsorted(spans[:, 0], last)], last)], np.int64)
        for column, nested in enumerate((children.reshape(-1, 2) - first, np.empty((0, 2), np.int64))):
            out[row, column] = domain_score(left, right, span, nested, work)
        low, high, n_valid = tallies.inside(first, last)
        out[row, 2] = (ratios_before[high] - ratios_before[low]).sum() / (n_valid[used[:size]].sum() or np.nan)
    return out[which.ravel()]


def _covering(later: np.ndarray, limit: int) -> Iterator[tuple[int, int]]:
    """The outermost of the sorted spans that end by `limit`, and, reversed, what two of them share."""
    reached = -1
    for first, last in later.tolist():
        if reached < last <= limit:
            yield first, last
            if first < reached:
                yield reached, first
            reached = last
