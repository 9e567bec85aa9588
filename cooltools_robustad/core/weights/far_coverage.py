"""What balancing does to a site's strength, as far contacts show it.

Balancing takes the extra contacts of a domain for its bins' bias. When a domain is lost, the
weights there rise, which hides part of the loss and makes the neighbouring boundaries look weaker
too. Far contacts hardly feel domains, so their balanced coverage shows by how much.
"""

from typing import NamedTuple

import numpy as np

_MOST_SHARE = 0.8  # of an offset that is applied, since far contacts have a structure of their own
_USUAL_VARIANCE = 0.05  # of true offsets; a noisier estimate is shrunk


class FarCoverage(NamedTuple):
    """Each bin's contacts beyond the scale of most domains."""

    reads: np.ndarray
    balanced: np.ndarray  # NaN at masked bins


def offsets(far: FarCoverage, inside: np.ndarray, flanks: np.ndarray) -> np.ndarray:
    """The log2 ratio of far coverage inside each site to that beside it, and its variance.

    `inside` and `flanks` are runs of bins, as (run, start or end, site). The ratio is NaN where
    either has no reads.
    """
    is_valid = np.isfinite(far.balanced)
    before = np.pad(
        np.cumsum([far.reads * is_valid, np.nan_to_num(far.balanced), is_valid], axis=1),
        ((0, 0), (1, 0)),
    )

    def totals(runs: np.ndarray) -> np.ndarray:
        runs = runs.clip(0, len(is_valid))
        reads, balanced, n_bins = abs(before[:, runs[:, 1]] - before[:, runs[:, 0]]).sum(axis=1)
        return np.where((reads >= 1) & (balanced > 0), [reads, balanced, n_bins], np.nan)

    reads, balanced, n_bins = np.stack([totals(inside), totals(flanks)], axis=1)
    means = balanced / n_bins
    return np.array([np.log2(means[0] / means[1]), (1 / reads).sum(axis=0) / np.log(2) ** 2])


def corrections(offset: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What to add to each strength and to its variance. The arrays are (sample, site).

    Only the differences between samples are corrected, so a site's mean strength stays.
    """
    is_known = np.isfinite(offset)
    weights = np.where(is_known, 1 / variance, 0)
    total = np.maximum(weights.sum(axis=0), 1e-9)
    share = _MOST_SHARE * _USUAL_VARIANCE / (_USUAL_VARIANCE + is_known.sum(axis=0) / total)
    share *= is_known.sum(axis=0) > 1
    centre = (weights * np.nan_to_num(offset)).sum(axis=0) / total
    return np.nan_to_num(share * (centre - offset)), np.nan_to_num(share**2 * variance)
