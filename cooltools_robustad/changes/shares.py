"""What each sample would hold of the pooled counts, if only its library differed.

Of the count n(i, j) of all samples together, sample s is expected to have the share

    a_s(i) a_s(j) g_s(j - i) / sum over t of a_t(i) a_t(j) g_t(j - i)

with its own bin factors a and its own decay g. Whatever the samples share cancels. Iterative
proportional fitting makes the expected counts of each diagonal, and the expected far counts of each
bin, equal the observed ones.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.band import Band
from ..core.jit import kernel, u
from .tuning import TUNING

_TINY = 1e-30


class Margins(NamedTuple):
    """All that the fit needs of one sample."""

    far_reads: np.ndarray  # of each bin
    by_diagonal: np.ndarray
    visibility: np.ndarray  # 1 on average, and 0 at masked bins

    @classmethod
    def of(cls, band: Band, far: range) -> "Margins":
        """The diagonals in `far` give the bin factors."""
        visibility = np.nan_to_num(1 / band.weights)
        visibility *= band.valid.sum() / (visibility.sum() or 1)
        far_reads = band.contacts_per_bin(far.start, far.stop)
        return cls(far_reads, band.diagonal_sums(band.width), visibility)


class Shares(NamedTuple):
    """The fitted model."""

    total: Band
    factors: np.ndarray  # (bin, sample)
    decays: np.ndarray  # (diagonal, sample)
    rates: np.ndarray  # each stored pixel's count, over the shares' denominator

    def expected(self, sample: int) -> Band:
        """The expected counts of one sample, on the pixels of the total."""
        total = self.total
        counts = np.empty_like(self.rates)
        factors = self.factors[:, sample].copy()
        _scale(total.starts, total.rows, self.rates, factors, self.decays[:, sample].copy(), counts)
        return replace(total, counts=counts)


def fit_shares(total: Band, margins: Sequence[Margins], far: range) -> Shares:
    """Fit the samples whose sum, in reads, is `total`."""
    far_reads, by_diagonal, prior = (np.stack(own, axis=1) for own in zip(*margins))
    factors = prior.astype(np.float32)
    decays = _ratio(by_diagonal, by_diagonal.sum(axis=1, keepdims=True)).astype(np.float32)
    rates = np.empty(len(total.counts), np.float32)

    def expect(low: int, high: int) -> tuple[np.ndarray, np.ndarray]:
        of_bins = np.zeros_like(factors)
        of_diagonals = np.zeros(decays.shape)
        pixels = total.starts, total.rows, total.counts
        _share_out(*pixels, factors, decays, low, high, of_bins, of_diagonals)
        return of_bins, _ratio(by_diagonal[low:high], of_diagonals[low:high])

    for _ in range(TUNING.n_steps):
        expected, shortfall = expect(far.start, far.stop)
        decays[far.start : far.stop] *= shortfall
        expected *= _ratio(far_reads.sum(axis=0), expected.sum(axis=0))  # as the decay just did
        from_prior = TUNING.prior_reads * _ratio(factors, prior)
        factors *= _ratio(far_reads + TUNING.prior_reads, expected + from_prior) ** TUNING.step
    for low, high in ((0, far.start), (far.stop, total.width)):
        decays[low:high] *= expect(low, high)[1]
    _set_rates(total.starts, total.rows, total.counts, factors, decays, rates)
    return Shares(total, factors, decays, rates)


def residual_squares(band: Band, expected: Band, total: Band, diagonals: np.ndarray) -> np.ndarray:
    """A sample's squared residuals, and their binomial expectation. The ratio is its dispersion."""
    sums = np.zeros(2)
    for k in diagonals:
        stored = slice(total.starts[k], total.starts[k + 1])
        mean = expected.counts[stored].astype(float)
        residuals = band.diagonal(k)[total.rows[stored]] - mean
        sums += residuals @ residuals, mean @ (1 - mean / total.counts[stored])
    return sums


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Zero where the denominator is."""
    return numerator / np.where(denominator > 0, denominator, np.inf)


@kernel
def _share_out(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    factors: np.ndarray,
    decays: np.ndarray,
    low: int,
    high: int,
    of_bins: np.ndarray,
    of_diagonals: np.ndarray,
) -> None:
    """Add up each sample's expected counts on diagonals `low` to `high`."""
    n_samples = factors.shape[1]
    for k in range(low, high):
        for p in range(starts[k], starts[k + 1]):
            i = u(rows[u(p)])
            j = u(rows[u(p)] + k)
            denominator = np.float32(_TINY)
            for s in range(n_samples):
                denominator += factors[i, u(s)] * factors[j, u(s)] * decays[u(k), u(s)]
            rate = counts[u(p)] / denominator
            for s in range(n_samples):
                share = rate * factors[i, u(s)] * factors[j, u(s)] * decays[u(k), u(s)]
                of_bins[i, u(s)] += share
                of_bins[j, u(s)] += share
                of_diagonals[u(k), u(s)] += share


@kernel
def _set_rates(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    factors: np.ndarray,
    decays: np.ndarray,
    rates: np.ndarray,
) -> None:
    for k in range(len(starts) - 1):
        for p in range(starts[k], starts[k + 1]):
            i = u(rows[u(p)])
            j = u(rows[u(p)] + k)
            denominator = np.float32(_TINY)
            for s in range(factors.shape[1]):
                denominator += factors[i, u(s)] * factors[j, u(s)] * decays[u(k), u(s)]
            rates[u(p)] = counts[u(p)] / denominator


@kernel
def _scale(
    starts: np.ndarray,
    rows: np.ndarray,
    rates: np.ndarray,
    factors: np.ndarray,
    decay: np.ndarray,
    out: np.ndarray,
) -> None:
    for k in range(len(starts) - 1):
        for p in range(starts[k], starts[k + 1]):
            i = rows[u(p)]
            out[u(p)] = rates[u(p)] * decay[k] * factors[u(i)] * factors[u(i + k)]
