"""Balancing one region's pixels in memory, with cooler's filters."""

import numpy as np

from ..band import Band, Pixels
from ..jit import kernel, summing_kernel, u

# cooler's defaults.
IGNORE_DIAGS = 2
_MIN_NNZ = 10
_MAD_MAX = 5
_TOLERANCE = 1e-5  # the variance of the row sums
_MOST_STEPS = 200
# Dividing by the whole row sum overshoots where neighbours share a bias. This takes 6 to 9 steps.
_STEP_POWER = 0.7
_DECAY_STEPS = 10
_ANY_DISTANCE = 2**31 - 1


def flatten(pixels: Pixels, initial: np.ndarray) -> np.ndarray:
    """Weights that give every row a sum of 1, by iterative correction from `initial` ones."""
    weights = np.nan_to_num(initial, nan=0)
    for _ in range(_MOST_STEPS):
        sums = row_sums(pixels, weights)
        is_covered = sums > 0
        if not is_covered.any():
            return np.full(len(weights), np.nan)
        scale = sums[is_covered].mean()
        excess = np.where(is_covered, sums / scale, np.inf)
        weights = weights / np.sqrt(scale) / excess**_STEP_POWER
        if excess[is_covered].var() < _TOLERANCE:
            break
    return np.where(weights > 0, weights, np.nan)


def marginals(pixels: Pixels, reach: int = _ANY_DISTANCE) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's number of non-zero pixels, and its coverage, on the first `reach` diagonals."""
    nonzero, coverage = np.zeros((2, len(pixels.starts) - 1))
    _count_pixels(*pixels, reach, nonzero, coverage)
    return nonzero, coverage


def passes_filters(nonzero: np.ndarray, coverage: np.ndarray, most_cutoff: float) -> np.ndarray:
    """The bins that cooler keeps: enough non-zero pixels, and a log coverage near the median.

    One with `most_cutoff` of the median coverage is near enough, however even the others are.
    """
    if not coverage.any():
        return coverage > 0
    logs = np.log(coverage[coverage > 0])
    deviation = np.median(abs(logs - np.median(logs)))
    cutoff = np.exp(np.median(logs)) * min(np.exp(-_MAD_MAX * deviation), most_cutoff)
    return (nonzero >= _MIN_NNZ) & (coverage >= cutoff * (1 - 1e-12))


def row_sums(pixels: Pixels, weights: np.ndarray) -> np.ndarray:
    """The balanced coverage. Masked bins have a weight of 0."""
    sums = np.zeros(len(weights))
    _multiply(*pixels, weights, sums)
    return weights * sums


@kernel
def _count_pixels(
    starts: np.ndarray,
    diagonals: np.ndarray,
    counts: np.ndarray,
    reach: int,
    nonzero: np.ndarray,
    coverage: np.ndarray,
) -> None:
    for i in range(len(coverage)):
        n_in_row = 0
        in_row = 0.0
        for p in range(starts[i], starts[i + 1]):
            if IGNORE_DIAGS <= diagonals[u(p)] < reach and counts[u(p)] > 0:
                j = u(i + diagonals[u(p)])
                nonzero[j] += 1
                coverage[j] += counts[u(p)]
                n_in_row += 1
                in_row += counts[u(p)]
        nonzero[i] += n_in_row
        coverage[i] += in_row


@summing_kernel
def _multiply(
    starts: np.ndarray,
    diagonals: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """The symmetric matrix times `weights`, in one pass over its upper triangle."""
    for i in range(len(weights)):
        own = weights[i]
        in_row = 0.0
        for p in range(starts[i], starts[i + 1]):
            if diagonals[u(p)] >= IGNORE_DIAGS and counts[u(p)] > 0:
                j = u(i + diagonals[u(p)])
                in_row += counts[u(p)] * weights[j]
                out[j] += counts[u(p)] * own
        out[i] += in_row


def fit_to_decay(band: Band) -> np.ndarray:
    """Weights under which each bin has the contacts that the decay predicts from its partners.

    Balancing gives every bin the same coverage, so it brightens those near an end, which have half
    the partners. These weights do not.
    """
    reads = band.reads_per_bin(band.width) * band.one_read()
    visibility = np.nan_to_num(1 / band.weights)
    on_diagonal = band.diagonal_sums(band.width)
    for _ in range(_DECAY_STEPS):
        padded = np.pad(visibility, (0, band.width - 1))
        exposure = np.correlate(padded, visibility)
        decay = on_diagonal / np.where(exposure > 0, exposure, np.inf)
        reach = band.width - 1
        partners = np.convolve(visibility, np.r_[decay[:0:-1], decay])[reach : reach + band.n_bins]
        expected = visibility * partners
        visibility *= (reads / np.where(expected > 0, expected, np.inf)) ** _STEP_POWER
    return 1 / np.where(visibility > 0, visibility, np.nan)
