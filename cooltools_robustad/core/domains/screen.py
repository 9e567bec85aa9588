"""Which pairs of ends are plainly no domain, before any two pixels are compared.

A domain's outer corner holds more contacts than cross either of its ends at the same distances. For
each pair, both are differences of running sums.
"""

import numpy as np

from .tallies import Tallies

_CORNER = 2 / 3  # the diagonals beyond this share of a pair's length are its corner


def plausible_pairs(
    tallies: Tallies, reach: int, max_size: int, least_size: float, least_ratio: float
) -> np.ndarray:
    """At ``[i, j - i]``, whether ends i and j could be a domain. Short pairs always could."""
    edges, is_right = tallies.edges, tallies.is_right
    first = np.arange(len(edges))[:, None]
    last = first + np.arange(reach)
    is_pair = last < len(edges)
    last = np.minimum(last, len(edges) - 1)
    sizes = edges[last] - edges[first]
    is_pair &= ~is_right[first] & is_right[last] & (sizes <= max_size)

    i, step = np.nonzero(is_pair & (sizes > least_size))
    if not len(i):
        return is_pair
    j = i + step
    high = np.minimum(sizes[i, step], tallies.band.width)
    low = (_CORNER * high).astype(int)
    totals = tallies.running_sums(np.r_[i, j, i, j], np.r_[high, high, low, low])
    under_high, under_low = np.split(totals, 2, axis=2)
    by_row, by_column = (under_high - under_low).swapaxes(0, 1)
    row_i, row_j = np.split(by_row, 2, axis=1)
    column_i, column_j = np.split(by_column, 2, axis=1)
    crossing = np.fmax(_mean_between(column_i, row_i), _mean_between(column_j, row_j))
    is_pair[i, step] = ~(_mean_between(row_i, column_j) < least_ratio * crossing)
    return is_pair


def _mean_between(first_cut: np.ndarray, second_cut: np.ndarray) -> np.ndarray:
    """Observed over expected between two cuts, from their running sums."""
    ratios, n_pixels = second_cut - first_cut
    return ratios / np.where(n_pixels > 0, n_pixels, np.nan)
