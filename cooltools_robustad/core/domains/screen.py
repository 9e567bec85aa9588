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
    totals = tallies.running_sums()

    def mean_between(of_column: np.ndarray, of_row: np.ndarray) -> np.ndarray:
        """Observed over expected, from the row cut of one end to the column cut of another."""
        by_row, by_column = totals[:, 0], totals[:, 1]
        upper = by_column[:, of_column, high] - by_column[:, of_column, low]
        ratios, n_pixels = abs(upper - by_row[:, of_row, high] + by_row[:, of_row, low])
        return ratios / np.where(n_pixels > 0, n_pixels, np.nan)

    crossing = np.fmax(mean_between(i, i), mean_between(j, j))
    is_pair[i, step] = ~(mean_between(j, i) < least_ratio * crossing)
    return is_pair
