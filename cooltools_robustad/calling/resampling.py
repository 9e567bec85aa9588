"""How often a call recurs when a map's reads are drawn again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from ..core.band import Band
from ..core.jit import kernel, u

_TOLERANCE = 1  # bins
# Most counts are small and whole. For those, a table is ten times as fast as numpy's generator.
_TABLED_MEANS = 32
_QUANTILES = 8192  # it divides 2^16, so that 16 random bits pick one evenly


def resamples_of(band: Band, rng: np.random.Generator) -> Iterator[Band]:
    """Endless bands, with each count drawn again from a Poisson distribution of that mean."""
    one_read = band.one_read()
    means = band.counts / np.float32(one_read)
    is_rare = (means >= _TABLED_MEANS) | (means != np.rint(means))
    rare_means = means[is_rare]
    tabled = np.where(is_rare, _TABLED_MEANS, means).astype(np.uint8)
    while True:
        draws = rng.bit_generator.random_raw(len(means) // 4 + 1).view(np.uint16)
        randomness = (rng.poisson(rare_means), _poisson_quantiles(), draws)
        starts = np.zeros_like(band.starts)
        rows = np.empty_like(band.rows)
        reads = np.empty_like(band.counts)
        _redraw(band.starts, band.rows, tabled, *randomness, starts, rows, reads)
        counts = reads[: starts[-1]]
        counts *= one_read
        yield replace(band, starts=starts, rows=rows[: starts[-1]], counts=counts)


def boundaries_held(called: np.ndarray) -> np.ndarray:
    """Which bins of each side have a call within the tolerance."""
    padded = np.pad(called, ((0, 0), (_TOLERANCE, _TOLERANCE)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * _TOLERANCE + 1, axis=1)
    return windows.max(axis=2)


def domains_held(
    start: np.ndarray, end: np.ndarray, other_start: np.ndarray, other_end: np.ndarray
) -> np.ndarray:
    """Which domains have one among the others with both ends within the tolerance."""
    slack = np.arange(-_TOLERANCE, _TOLERANCE + 1)
    near = ((start[:, None, None] + slack[:, None]) << 32) + end[:, None, None] + slack
    return np.isin(near, (other_start << 32) + other_end).sum(axis=(1, 2)) > 0


@cache
def _poisson_quantiles() -> np.ndarray:
    """Evenly spaced quantiles for each small whole mean, as (mean, quantile)."""
    levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    steps = np.arange(1, 3 * _TABLED_MEANS)
    table = np.empty((_TABLED_MEANS, _QUANTILES), np.uint8)
    for mean, row in enumerate(table):
        chances = np.exp(-mean) * np.cumprod(np.r_[1, mean / steps])
        row[:] = np.searchsorted(np.cumsum(chances), levels)
    return table


@kernel
def _redraw(
    starts: np.ndarray,
    rows: np.ndarray,
    means: np.ndarray,
    rare_reads: np.ndarray,
    quantiles: np.ndarray,
    draws: np.ndarray,
    out_starts: np.ndarray,
    out_rows: np.ndarray,
    out_reads: np.ndarray,
) -> None:
    """Look up each pixel's draw, or past the table take the next of `rare_reads`. Drop zeros."""
    kept = n_rare = 0
    for k in range(len(starts) - 1):
        for p in range(starts[k], starts[k + 1]):
            if means[u(p)] == _TABLED_MEANS:
                reads = rare_reads[n_rare]
                n_rare += 1
            else:
                reads = np.int64(quantiles[u(means[u(p)]), u(draws[u(p)] % _QUANTILES)])
            out_rows[u(kept)] = rows[u(p)]
            out_reads[u(kept)] = reads
            kept += reads > 0
        out_starts[k + 1] = kept
