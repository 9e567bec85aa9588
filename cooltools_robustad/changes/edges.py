"""How much more every edge between two bins insulates in one sample than in the pool.

On each diagonal, a block of rows on either side of the edge is compared with the block that crosses
it, in observed over expected counts. Diagonals and sides are pooled as in `core.strength`. An error
in the bin factors lifts one side as much as it lowers the other, so it cancels.
"""

from typing import NamedTuple

import numpy as np

from ..core.band import Band
from ..core.boundaries.peaks import find_peaks
from ..core.boundaries.rule import Contrast
from ..core.jit import kernel, u
from ..core.strength import PSEUDOCOUNT, Strength
from .tuning import TUNING


class Peaks(NamedTuple):
    """The edges at which samples differ most."""

    edges: np.ndarray
    z: np.ndarray  # (contrast, peak)

    @property
    def heights(self) -> np.ndarray:
        """The largest z of each, whatever its sign."""
        return abs(self.z).max(axis=0, initial=0)


def edge_contrast(window: int) -> Contrast:
    """The pixels that an edge's test compares."""
    rows = max(round(TUNING.rows_share * window), TUNING.least_rows)
    return Contrast(rows, rows, window, window)


def edge_deviations(band: Band, expected: Band, rule: Contrast) -> Strength:
    """Of each edge, from the one before the first bin to the one after the last."""
    rows = rule.inside
    sums = np.zeros((4, band.n_bins + 1))
    pixels = band.starts, band.rows, band.counts, expected.starts, expected.rows, expected.counts
    _sum_edges(*pixels, rows, min(rule.max_window + 1, band.width), sums)
    valid_before = np.pad(band.valid_before(), rows, "edge")
    in_block = valid_before[rows:] - valid_before[:-rows]
    is_measurable = (2 * np.minimum(in_block[rows:], in_block[:-rows]) >= rows) & (sums[2] > 0)
    inside, crossing, spread, overlap = np.where(is_measurable, sums, np.nan)
    value = np.log2((inside + PSEUDOCOUNT) / (crossing + PSEUDOCOUNT))
    return Strength(value, (spread + 2 * overlap) / spread**2 / np.log(2) ** 2)


def scan(values: np.ndarray, variances: np.ndarray, contrasts: np.ndarray, rows: int) -> Peaks:
    """The peaks of any contrast's z. The arrays are (sample, edge) and (contrast, sample)."""
    weights = np.nan_to_num(1 / variances)
    total = np.maximum(weights.sum(axis=0), 1e-9)
    weighted = weights * np.nan_to_num(values)
    centres = contrasts @ weights / total
    scores = contrasts @ weighted - centres * weighted.sum(axis=0)
    information = contrasts**2 @ weights - centres**2 * total
    z = scores / np.sqrt(np.where(information > 1e-6 * total, information, np.inf))
    heights = abs(z).max(axis=0)
    edges = find_peaks(heights, rows + 1)
    edges = edges[heights[edges] >= TUNING.scan_z]
    return Peaks(edges, z[:, edges])


@kernel
def _sum_edges(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    expected_starts: np.ndarray,
    expected_rows: np.ndarray,
    expected_counts: np.ndarray,
    block: int,
    width: int,
    out: np.ndarray,
) -> None:
    """The numerator, the denominator, their spread, and the covariance of the two sides."""
    n_edges = out.shape[1]
    margin = width + block  # of empty rows at both ends, so that no block needs clipping
    observed = np.empty(n_edges + 2 * margin)
    expected = np.empty(n_edges + 2 * margin)
    for k in range(1, width):
        _totals_before(starts[k], starts[k + 1], rows, counts, margin, observed)
        low, high = expected_starts[k], expected_starts[k + 1]
        _totals_before(low, high, expected_rows, expected_counts, margin, expected)
        crossing = min(block, k)
        _add_sides(observed, expected, margin, k, block, crossing, out[0], out[1], out[2], out[3])


@kernel
def _totals_before(
    low: int, high: int, rows: np.ndarray, counts: np.ndarray, margin: int, out: np.ndarray
) -> None:
    out.fill(0)
    for p in range(low, high):
        out[u(rows[u(p)] + margin + 1)] = counts[u(p)]
    total = 0.0
    for i in range(len(out)):
        total += out[u(i)]
        out[u(i)] = total


@kernel
def _add_sides(
    observed: np.ndarray,
    expected: np.ndarray,
    margin: int,
    k: int,
    block: int,
    crossing: int,
    numerator: np.ndarray,
    denominator: np.ndarray,
    spread: np.ndarray,
    overlap: np.ndarray,
) -> None:
    """On diagonal `k`, the pixels that cross an edge are its rows from `first` to `after`."""
    shared = max(2 * crossing - k, 0)  # the crossing rows that both sides use
    for edge in range(len(spread)):
        after = margin + edge
        first = after - k
        left_in = expected[u(after + block)] - expected[u(after)]
        left_across = expected[u(after)] - expected[u(after - crossing)]
        right_in = expected[u(first)] - expected[u(first - block)]
        right_across = expected[u(first + crossing)] - expected[u(first)]
        per_left = 1 / (left_in + left_across + 1e-12)
        per_right = 1 / (right_in + right_across + 1e-12)
        left_share = left_in * per_left
        right_share = right_in * per_right
        numerator[u(edge)] += (
            observed[u(after + block)] - observed[u(after)]
        ) * left_across * per_left + (
            observed[u(first)] - observed[u(first - block)]
        ) * right_across * per_right
        denominator[u(edge)] += (
            observed[u(after)] - observed[u(after - crossing)]
        ) * left_share + (observed[u(first + crossing)] - observed[u(first)]) * right_share
        spread[u(edge)] += left_across * left_share + right_across * right_share
        both = expected[u(after - crossing + shared)] - expected[u(after - crossing)]
        overlap[u(edge)] += both * left_share * right_share
