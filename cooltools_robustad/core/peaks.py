"""Candidate boundaries: the local maxima of a score track."""

import numpy as np

from .jit import kernel


def find_peaks(scores: np.ndarray, distance: int) -> np.ndarray:
    """Bins of the positive local maxima, at least `distance` apart, the higher one winning.

    This is the rule of ``scipy.signal.find_peaks``, which takes longer to import than a chromosome takes
    to call. Bins without a score are stepped over, so a slope that runs into a gap is no peak.
    """
    bins = np.flatnonzero(~np.isnan(scores))
    track = scores[bins]
    changes = np.flatnonzero(track[1:] != track[:-1])
    rises = track[changes + 1] > track[changes]
    tops = np.flatnonzero(rises[:-1] & ~rises[1:])
    peaks = bins[(changes[tops] + 1 + changes[tops + 1]) // 2]  # the middle of a plateau
    peaks = peaks[scores[peaks] > 0]
    return peaks[keep_apart(peaks, scores[peaks], distance)]


def keep_apart(bins: np.ndarray, priority: np.ndarray, distance: int) -> np.ndarray:
    """Which of the sorted `bins` are left once each, best first, has removed those within `distance`."""
    keep = np.ones(len(bins), bool)
    _suppress(bins, np.argsort(-priority, kind="stable"), distance, keep)
    return keep


@kernel
def _suppress(bins: np.ndarray, order: np.ndarray, distance: int, keep: np.ndarray) -> None:
    for i in order:
        if keep[i]:
            for step in (-1, 1):
                j = i + step
                while 0 <= j < len(bins) and abs(bins[j] - bins[i]) < distance:
                    keep[j] = False
                    j += step
