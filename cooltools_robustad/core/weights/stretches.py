"""Stretches of unusual coverage: those outside a capture, and those that weights leave out."""

import numpy as np

from .tuning import TUNING


def typical_coverage(reads: np.ndarray) -> float:
    """The median coverage, without the empty bins and those outside a capture."""
    counted = reads[(reads > 0) & ~is_uncaptured(reads)]
    return float(np.median(counted)) if len(counted) else 0.0


def is_uncaptured(reads: np.ndarray) -> np.ndarray:
    """The bins outside the target of a capture experiment; none in an ordinary map.

    They have too few reads to call, and outnumber the rest, so cooler's filters take them for
    normal. Left in, they would dilute every decoy, and noise in the target would pass for
    boundaries.
    """
    if not reads.any():
        return reads > 0
    ordered = np.sort(reads)
    at_median_read = ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]
    is_faint = (reads > 0) & (reads < TUNING.faint_share * at_median_read)
    are_many = is_faint.sum() > TUNING.many_bins * np.count_nonzero(reads)
    return is_faint & (are_many and np.median(reads[is_faint]) < TUNING.enough_to_call)


def is_left_out(reads: np.ndarray, has_weight: np.ndarray, binsize: int) -> np.ndarray:
    """The bins of long stretches that have reads but no weights, as a lost copy often has."""
    length = max(TUNING.stretch // binsize, TUNING.stretch_bins)
    if len(reads) < length or not has_weight.any():
        return np.zeros(len(reads), bool)
    fair = max(TUNING.fair_coverage * np.median(reads[has_weight]), TUNING.enough_to_call)
    is_lacking = ~has_weight & (reads >= fair)
    before = np.r_[0, np.cumsum(is_lacking)]
    starts_stretch = before[length:] - before[:-length] >= TUNING.stretch_share * length
    if not starts_stretch.any():
        return np.zeros(len(reads), bool)
    return is_lacking & (np.convolve(starts_stretch, np.ones(length)) > 0)
