"""Candidate boundaries: the local maxima of a score track."""

import numpy as np

from ..jit import kernel


def find_peaks(scores: np.ndarray, distance: int) -> np.ndarray:
    """Bins of the positive local maxima, at least `distance` apart, the higher one winning.

    This is the rule of ``scipy.signal.find_peaks``, which takes longer to import than a chromosome
    takes to call. Bins without a score are stepped over, so a slope into a gap is no peak.
    """
    bins = np.flatnonzero(~np.isnan(scores))
    track = scores[bins]
    steps = np.flatnonzero(track[1:] != track[:-1])
    rises = track[steps + 1] > track[steps]
    tops = np.flatnonzero(rises[:-1] & ~rises[1:])  # a step up whose next step is down
    plateau_first = steps[tops] + 1
    plateau_last = steps[tops + 1]
    peaks = bins[(plateau_first + plateau_last) // 2]
    peaks = peaks[scores[peaks] > 0]
    return peaks[keep_apart(peaks, scores[peaks], distance)]


def keep_apart(bins: np.ndarray, priority: np.ndarray, distance: int) -> np.ndarray:
    """Which sorted `bins` stay once each, best first, has removed those nearer than `distance`."""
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


def scorable(valid: np.ndarray, min_window: int) -> np.ndarray:
    """Valid bins for which half of the smallest window, on either side, is valid too."""
    valid_before = np.r_[0, np.cumsum(np.pad(valid, min_window))]
    in_window = valid_before[min_window:] - valid_before[:-min_window]
    upstream = in_window[: len(valid)]
    downstream = in_window[min_window + 1 :]
    return valid & (2 * np.minimum(upstream, downstream) >= min_window)


def discounted(scores: np.ndarray, share: float) -> np.ndarray:
    """Left and right scores, each less a `share` of any excess on the other side of its edge.

    Balancing makes the plain stretch beside a domain look like a weak domain too.
    """
    left, right = scores
    facing = np.array([np.r_[np.nan, right[:-1]], np.r_[left[1:], np.nan]])
    return scores - share * np.fmax(facing - scores, 0)
