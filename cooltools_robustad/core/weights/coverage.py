"""Whether weights flatten a region's coverage.

Each bin's coverage is summed twice, over its even and over its odd diagonals. The two sums share
the bin's bias and have independent counting noise, so their covariance measures the bias alone.
"""

import numpy as np

from ..jit import kernel, u
from .balancing import IGNORE_DIAGS
from .tuning import TUNING

_RAW, _WEIGHTED = 0, 1
_NEAREST = 2  # the slot of the first diagonals; 0 and 1 are for the even and odd ones after them


class Coverage:
    """The raw and the weighted coverage of a region's bins, summed as its rows are read."""

    def __init__(self, weights: np.ndarray) -> None:
        self._weights = np.nan_to_num(weights, nan=0)
        self._sums = np.zeros((len(weights), 3, 2))  # [bin, slot, raw or weighted]

    def add(
        self, starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, origin: int, row: int
    ) -> None:
        """Add a block of rows from `row` on, whose columns count from `origin`."""
        _add_rows(starts, columns, counts, origin, row, self._weights, self._sums)

    @property
    def has_reads(self) -> np.ndarray:
        """Which bins have any contact within the region."""
        return self._summed(_RAW, _NEAREST + 1) > 0

    @property
    def weights(self) -> np.ndarray:
        """The weights, with NaN at the bins that have no contact too."""
        return np.where(self.has_reads & (self._weights > 0), self._weights, np.nan)

    @property
    def raw(self) -> np.ndarray:
        """Each bin's coverage, as balancing counts it."""
        return self._summed(_RAW, _NEAREST)

    @property
    def balanced(self) -> np.ndarray:
        """The same, weighted."""
        return self._summed(_WEIGHTED, _NEAREST) * self._weights

    def _summed(self, kind: int, n_slots: int) -> np.ndarray:
        return np.einsum("ij->i", self._sums[:, :n_slots, kind])

    def is_weighted(self) -> bool:
        """Whether the bins that have a weight hold a fair share of the reads."""
        reads = self._summed(_RAW, _NEAREST + 1)
        return bool(reads[self._weights > 0].sum() >= TUNING.least_covered * reads.sum())

    def is_flat(self) -> bool:
        """Whether the weighted coverage is the same all along the region."""
        return self._bias(_WEIGHTED, between_neighbours=False) <= TUNING.flat

    def is_unbiased(self) -> bool:
        """Whether the weights remove the differences between neighbouring bins.

        Smooth differences are left out, since domains, compartments and a view's edges make them.
        """
        left = self._bias(_WEIGHTED, between_neighbours=True)
        raw = self._bias(_RAW, between_neighbours=True)
        return not any(left > bias and left > share * raw for bias, share in TUNING.too_much_bias)

    def _bias(self, kind: int, between_neighbours: bool) -> float:
        """The lesser bias without and with the first diagonals, which some programs balance."""
        sums = self._sums[self._weights > 0, :, kind]
        if kind == _WEIGHTED:
            sums = sums * self._weights[self._weights > 0, None]
        halves = sums[:, :_NEAREST]
        with_nearest = halves + sums[:, _NEAREST:] / 2
        if kind == _RAW:
            return _shared_spread(halves, between_neighbours)
        return min(_shared_spread(own, between_neighbours) for own in (halves, with_nearest))


def _shared_spread(halves: np.ndarray, between_neighbours: bool) -> float:
    """A lower bound on the standard deviation that the logs of two columns have in common."""
    is_used = (halves[:, 0] > 0) & (halves[:, 1] > 0)
    if is_used.sum() < TUNING.fewest_bins:
        return 0.0
    logs = [np.log(half[is_used]) for half in halves.T]
    if between_neighbours:
        even, odd = (np.diff(half) / np.sqrt(2) for half in logs)
    else:
        even, odd = (half - half.mean() for half in logs)
    # The covariance is the variance of the mean less that of the half difference.
    shared = _clipped_squares((even + odd) / 2)
    noise = _clipped_squares((even - odd) / 2)
    error = (shared - noise).std() / np.sqrt(len(even))
    return float(np.sqrt(max((shared - noise).mean() - TUNING.standard_errors * error, 0)))


def _clipped_squares(values: np.ndarray) -> np.ndarray:
    squares = values**2
    return np.minimum(squares, np.quantile(squares, TUNING.outlier_quantile))


@kernel
def _add_rows(
    starts: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    origin: int,
    first_row: int,
    weights: np.ndarray,
    sums: np.ndarray,
) -> None:
    """The weighted sums still lack their own bin's weight."""
    for r in range(len(starts) - 1):
        i = first_row + r
        own_weight = weights[i]
        raw = weighted = odd_raw = odd_weighted = 0.0  # of the row, beyond the first diagonals
        for p in range(starts[r], starts[r + 1]):
            j = columns[u(p)] - origin
            count = np.float64(counts[u(p)])
            if not (i <= j < len(weights) and 0 < count < np.inf):
                continue
            if j - i < IGNORE_DIAGS:
                slot = u(_NEAREST)
                sums[u(i), slot, _RAW] += count
                sums[u(i), slot, _WEIGHTED] += count * weights[u(j)]
            else:
                slot = u((j - i) & 1)
                is_odd = np.float64((j - i) & 1)
                raw += count * (1 - is_odd)
                weighted += count * weights[u(j)] * (1 - is_odd)
                odd_raw += count * is_odd
                odd_weighted += count * weights[u(j)] * is_odd
            if j > i:
                sums[u(j), slot, _RAW] += count
                sums[u(j), slot, _WEIGHTED] += count * own_weight
        sums[i, 0, _RAW] += raw
        sums[i, 0, _WEIGHTED] += weighted
        sums[i, 1, _RAW] += odd_raw
        sums[i, 1, _WEIGHTED] += odd_weighted
