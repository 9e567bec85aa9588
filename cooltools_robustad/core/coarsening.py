"""A band on coarser bins."""

import math
from dataclasses import replace

import numpy as np

from .band import Band
from .jit import kernel, u

_MOST_MISSING = 0.5  # a coarse pixel with a greater share of holes is a hole


def coarsened(band: Band, factor: int, width: int) -> Band:
    """Sum squares of `factor` bins, on as many of the first `width` diagonals as `band` fills.

    A coarse bin's visibility, which is one over its weight, is the sum of its bins'.
    """
    n_bins = -(-band.n_bins // factor)
    is_whole = band.width >= band.n_bins
    width = min(width, n_bins if is_whole else band.width // factor)
    counts = np.zeros((width, n_bins), np.float32)
    coarse_bin = (np.arange(band.n_bins) // factor).astype(np.int32)
    _sum_squares(band.starts, band.rows, band.counts, coarse_bin, factor, counts)
    if band.holes is not None:
        missing = np.zeros_like(counts)
        shares = np.full(len(band.holes.rows), factor**-2.0, np.float32)
        _sum_squares(band.holes.starts, band.holes.rows, shares, coarse_bin, factor, missing)
        counts /= np.where(missing > _MOST_MISSING, np.nan, 1 - missing)
    visibility = np.bincount(coarse_bin, np.nan_to_num(1 / band.weights), n_bins)
    weights = 1 / np.where(visibility > 0, visibility, np.nan)
    ignore_diags = -(-(band.ignore_diags - 1) // factor) + 1  # any that lost a pixel
    blur = math.hypot(1, band.blur / factor) if band.blur else 0.0  # a bin's own width is the least
    return replace(Band.from_dense(counts, weights, ignore_diags), blur=blur)


@kernel
def _sum_squares(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    coarse_bin: np.ndarray,
    factor: int,
    out: np.ndarray,
) -> None:
    for k in range(min(len(starts) - 1, len(out) * factor)):
        for p in range(starts[k], starts[k + 1]):
            row = coarse_bin[u(rows[u(p)])]
            diagonal = coarse_bin[u(rows[u(p)] + k)] - row
            if diagonal < len(out):
                out[u(diagonal), u(row)] += counts[u(p)]
