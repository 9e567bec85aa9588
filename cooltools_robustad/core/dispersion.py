"""How much more than Poisson counts a map's pixels vary, as PCR duplicates make them.

Neighbouring counts should differ by noise alone, so one's share of their total is compared with a
binomial one.
"""

import numpy as np

from .band import Band
from .jit import kernel, u
from .smoothness import smooth_dispersion

_SAMPLED_DIAGONALS = 12


def own_dispersion(band: Band, width: int) -> float:
    """From neighbours along the first `width` diagonals.

    Their true difference adds a term that grows with the count, so the estimates of several
    diagonals are extended to a count of zero. Neighbours in a smooth map share their noise.
    """
    if band.blur:
        return smooth_dispersion(band)
    visibility = np.nan_to_num(1 / band.weights)
    first = max(band.ignore_diags, 2)
    farthest = max(min(width, band.width, band.n_bins // 2) - 1, first)
    points = []
    for k in np.unique(np.linspace(first, farthest, _SAMPLED_DIAGONALS).astype(int)):
        if k < min(band.width, band.n_bins - 1):
            counts = band.diagonal(k)
            expected = visibility[:-k] * visibility[k:]
            points.append(_squares(counts[:-1], counts[1:], expected[:-1], expected[1:]))
    squares, variance, n_pairs = np.reshape(points, (-1, 3)).T
    is_used = variance > 0
    if is_used.sum() < 2:
        return band.one_read()
    ratio = squares[is_used] / variance[is_used]
    weight = np.sqrt(np.minimum(variance, n_pairs)[is_used]) / np.maximum(ratio, ratio.mean() / 10)
    design = np.c_[np.ones(len(ratio)), variance[is_used] / n_pairs[is_used]]
    fit = np.linalg.lstsq(
        design * np.nan_to_num(weight)[:, None], np.nan_to_num(ratio * weight), rcond=None
    )[0]
    return float(np.clip(fit[0], band.one_read(), max(np.median(ratio), band.one_read())))


@kernel
def _squares(
    a: np.ndarray, b: np.ndarray, expected_a: np.ndarray, expected_b: np.ndarray
) -> tuple[float, float, float]:
    """Sum (a - n p)^2 and n p (1 - p) over the pairs, and count them. NaN counts are missing."""
    squares = variance = n_pairs = 0.0
    for i in range(len(a)):
        total = a[u(i)] + b[u(i)]
        if expected_a[i] * expected_b[i] > 0 and total >= 0:
            share = expected_a[i] / (expected_a[i] + expected_b[i])
            squares += (a[i] - total * share) ** 2
            variance += total * share * (1 - share)
            n_pairs += 1
    return squares, variance, n_pairs
