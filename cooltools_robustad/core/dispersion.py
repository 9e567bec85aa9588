"""How much more than Poisson counts a map's pixels vary, as PCR duplicates make them.

Both estimates take pairs of counts that should differ by noise alone, and compare one's share of
their total with a binomial one.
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
            points.append(_squares(counts[:-1], counts[1:], expected[:-1], expected[1:], False))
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


def shared_squares(
    band: Band, scale: float, pooled: Band, rest: np.ndarray, diagonals: np.ndarray
) -> tuple[float, float]:
    """The squared deviations of a map's share of each pixel, and their Poisson expectation.

    The ratio of the two is the dispersion, in reads. `pooled` holds `scale` times the map, and
    other maps whose visibility is `rest`.
    """
    totals = np.zeros(3)
    own = np.nan_to_num(1 / band.weights)
    one_read = band.one_read()
    for k in diagonals:
        counts = band.diagonal(k)
        others = np.maximum(pooled.diagonal(k) - scale * counts, 0)
        totals += _squares(
            counts / one_read, others, own[:-k] * own[k:], rest[:-k] * rest[k:], True
        )
    return totals[0], totals[1]


@kernel
def _squares(
    a: np.ndarray, b: np.ndarray, expected_a: np.ndarray, expected_b: np.ndarray, rescale: bool
) -> tuple[float, float, float]:
    """Sum (a - n p)^2 and n p (1 - p) over the pairs, and count them. NaN counts are missing.

    With `rescale`, the two expectations are first scaled to their own totals.
    """
    reads_a = reads_b = exposure_a = exposure_b = 0.0
    for i in range(len(a) if rescale else 0):
        if expected_a[i] * expected_b[i] > 0 and a[i] + b[i] >= 0:
            reads_a += a[i]
            reads_b += b[i]
            exposure_a += expected_a[i]
            exposure_b += expected_b[i]
    odds = (reads_b / exposure_b) / (reads_a / exposure_a) if rescale else 1.0
    squares = variance = n_pairs = 0.0
    for i in range(len(a) if 0 < odds < np.inf else 0):
        total = a[u(i)] + b[u(i)]
        if expected_a[i] * expected_b[i] > 0 and total >= 0:
            share = expected_a[i] / (expected_a[i] + odds * expected_b[i])
            squares += (a[i] - total * share) ** 2
            variance += total * share * (1 - share)
            n_pairs += 1
    return squares, variance, n_pairs
