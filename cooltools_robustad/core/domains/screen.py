"""Which pairs of ends are plainly no domain, before any two pixels are compared.

A domain's outer corner holds more contacts than cross either of its ends at the same distances. For
each pair, both are differences of running sums.
"""

import numpy as np

from .rule import Screen
from .tallies import Tallies

_CORNER = 2 / 3  # the diagonals beyond this share of a pair's length are its corner
_SAME_END = 3  # bins by which a resample may move an end


class Verdicts:
    """The screen of the first map that it sees, for that map's resamples to share."""

    def __init__(self) -> None:
        self._n_bins = 0
        self._starts = self._stops = self._passed = np.empty(0, np.int64)

    def covers(self, n_bins: int) -> bool:
        """Whether it has seen a map of these bins."""
        return n_bins == self._n_bins

    def keep(self, n_bins: int, starts: np.ndarray, stops: np.ndarray) -> None:
        """Remember the pairs that passed, if it has none yet."""
        if not self._n_bins:
            self._n_bins = n_bins
            self._starts, self._stops = np.unique(starts), np.unique(stops)
            self._passed = np.sort(starts * n_bins + stops)

    def passes(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Which pairs have both ends at those of a pair that passed."""
        if not len(self._passed):
            return np.zeros(len(starts), bool)
        own_starts, own_stops = _nearest(self._starts, starts), _nearest(self._stops, stops)
        is_near = np.maximum(abs(own_starts - starts), abs(own_stops - stops)) <= _SAME_END
        pairs = own_starts * self._n_bins + own_stops
        return is_near & (_nearest(self._passed, pairs) == pairs)


def _nearest(known: np.ndarray, values: np.ndarray) -> np.ndarray:
    return known[np.searchsorted(known[:-1] + known[1:], 2 * values)]


def plausible_pairs(
    tallies: Tallies, reach: int, max_size: int, screen: Screen, verdicts: Verdicts | None = None
) -> np.ndarray:
    """At ``[i, j - i]``, whether ends i and j could be a domain. Short pairs always could."""
    edges, is_right = tallies.edges, tallies.is_right
    first = np.arange(len(edges))[:, None]
    last = first + np.arange(reach)
    is_pair = last < len(edges)
    last = np.minimum(last, len(edges) - 1)
    sizes = edges[last] - edges[first]
    is_pair &= ~is_right[first] & is_right[last] & (sizes <= max_size)

    i, step = np.nonzero(is_pair & (sizes > screen.least_size))
    if not len(i):
        return is_pair
    j = i + step
    verdicts = verdicts or Verdicts()
    if verdicts.covers(tallies.band.n_bins):
        passes = verdicts.passes(edges[i], edges[j])
    else:
        passes = _has_corner(tallies, i, j, screen.least_ratio)
        verdicts.keep(tallies.band.n_bins, edges[i[passes]], edges[j[passes]])
    is_pair[i, step] = passes
    return is_pair


def _has_corner(tallies: Tallies, i: np.ndarray, j: np.ndarray, least_ratio: float) -> np.ndarray:
    """Whether each pair's corner is bright enough, or cannot be judged."""
    high = np.minimum(tallies.edges[j] - tallies.edges[i], tallies.band.width)
    low = (_CORNER * high).astype(int)
    totals = tallies.running_sums(np.r_[i, j, i, j], np.r_[high, high, low, low])
    under_high, under_low = np.split(totals, 2, axis=2)
    by_row, by_column = (under_high - under_low).swapaxes(0, 1)
    row_i, row_j = np.split(by_row, 2, axis=1)
    column_i, column_j = np.split(by_column, 2, axis=1)
    crossing = np.fmax(_mean_between(column_i, row_i), _mean_between(column_j, row_j))
    return ~(_mean_between(row_i, column_j) < least_ratio * crossing)


def _mean_between(first_cut: np.ndarray, second_cut: np.ndarray) -> np.ndarray:
    """Observed over expected between two cuts, from their running sums."""
    ratios, n_pixels = second_cut - first_cut
    return ratios / np.where(n_pixels > 0, n_pixels, np.nan)
