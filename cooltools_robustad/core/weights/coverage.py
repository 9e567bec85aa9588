"""Whether weights flatten a region's coverage.

Each bin's coverage is summed twice, over its even and over its odd diagonals. The two sums share
the bin's bias and have independent counting noise, so their covariance measures the bias alone.
"""

import numpy as np

from ..decoy import stretches_of
from ..jit import kernel, u
from .balancing import IGNORE_DIAGS
from .tuning import TUNING

_RAW, _WEIGHTED = 0, 1
_NEAREST = 2  # the slot of the first diagonals; 0 and 1 are for the even and odd ones after them


class Coverage:
    """The raw and the weighted coverage of a region's bins, summed as its rows are read."""

    def __init__(self, weights: np.ndarray) -> None:
        self._weights = np.nan_to_num(weights, nan=0)
        self._sums = np.zeros((3, len(weights), 2))  # [slot, bin, raw or weighted]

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

    def _summed(self, kind: int, n_slots: int) -> np.ndarray:
        return self._sums[:n_slots, :, kind].sum(axis=0)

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
        bins = np.flatnonzero(self._weights > 0)
        bins = stretches_of(bins, TUNING.sampled_bins / max(len(bins), 1), TUNING.sampled_stretches)
        sums = self._sums[..., kind].take(bins, axis=1)
        if kind == _WEIGHTED:
            sums = sums * self._weights[bins]
        halves = sums[:_NEAREST]
        with_nearest = halves + sums[_NEAREST:] / 2
        if kind == _RAW:
            return _shared_spread(halves, between_neighbours)
        return min(_shared_spread(own, between_neighbours) for own in (halves, with_nearest))


def _shared_spread(halves: np.ndarray, between_neighbours: bool) -> float:
    """A lower bound on the standard deviation that the logs of two rows have in common."""
    is_used = (halves[0] > 0) & (halves[1] > 0)
    if is_used.sum() < TUNING.fewest_bins:
        return 0.0
    logs = [np.log(half[is_used]) for half in halves]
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
    n_bins = len(weights)
    for r in range(len(starts) - 1):
        i = first_row + r
        own_weight = weights[i]
        raw = weighted = odd_raw = odd_weighted = 0.0  # of the row, past the nearest
        for p in range(starts[r], starts[r + 1]):
            j = columns[u(p)] - origin
            if u(j - i) >= u(n_bins - i):  # below the diagonal, the difference wraps around
                continue
            count = np.float64(counts[u(p)])
            if not 0 < count < np.inf:
                continue
            own_share = count * weights[u(j)]
            if j - i < IGNORE_DIAGS:
                sums[_NEAREST, u(i), _RAW] += count
                sums[_NEAREST, u(i), _WEIGHTED] += own_share
                if j > i:
                    sums[_NEAREST, u(j), _RAW] += count
                    sums[_NEAREST, u(j), _WEIGHTED] += count * own_weight
                continue
            parity = u((j - i) & 1)
            raw += count
            weighted += own_share
            odd_raw += count * np.float64(parity)
            odd_weighted += own_share * np.float64(parity)
            sums[parity, u(j), _RAW] += count
            sums[parity, u(j), _WEIGHTED] += count * own_weight
        sums[0, i, _RAW] += raw - odd_raw
        sums[0, i, _WEIGHTED] += weighted - odd_weighted
        sums[1, i, _RAW] += odd_raw
        sums[1, i, _WEIGHTED] += odd_weighted
