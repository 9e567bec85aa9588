"""Peaks that pass the FDR, but only lie on the slope of something else."""

import numpy as np

from ..band import Band
from ..strength import boundary_strength
from ..weights.balancing import fit_to_decay
from .rule import BoundaryRule


def drop_shoulders(scores: np.ndarray, qvalues: np.ndarray, band: Band, rule: BoundaryRule) -> None:
    """Take the peaks that pass, but are far weaker than the median one, off the candidates.

    In a very deep map, the ripples that balancing leaves beat any shuffled map, and may be the
    majority. So there a peak's vote for the median falls with its strength.
    """
    tuning = rule.tuning
    sides, bins = np.nonzero(qvalues <= rule.fdr)
    if not len(bins):
        return
    heights = scores[sides, bins]
    typical = np.median(heights)
    is_made_by_end = np.zeros(len(bins), bool)
    if _is_very_deep(band, rule):
        strength, is_made_by_end = _strengths(band, bins, sides, rule)
        votes = np.minimum(np.nan_to_num(strength) / tuning.full_vote_strength, 1) ** 2
        order = np.argsort(heights)
        typical = heights[order[np.searchsorted(np.cumsum(votes[order]), votes.sum() / 2)]]
    share = tuning.smooth_shoulder_share if band.blur else tuning.shoulder_share
    is_dropped = is_made_by_end | (heights < share * typical)
    qvalues[sides[is_dropped], bins[is_dropped]] = np.nan


def _is_very_deep(band: Band, rule: BoundaryRule) -> bool:
    reads = band.counts[: band.starts[min(rule.max_window, band.width)]].sum() / band.one_read()
    needed = rule.tuning.ripple_reads * band.valid.sum()
    if band.blur or reads <= needed:
        return False
    # Whole multiples add no depth.
    common_factor = np.gcd.reduce(band.sampled_counts().astype(np.int64))
    return bool(reads > needed * common_factor)


def _strengths(
    band: Band, bins: np.ndarray, sides: np.ndarray, rule: BoundaryRule
) -> tuple[np.ndarray, np.ndarray]:
    """Each peak's strength, and whether it fades under weights that allow for ends and gaps."""
    near = band.piece(0, band.n_bins, rule.max_window + 1)
    balanced = boundary_strength(near, bins, sides, rule.stripe)
    again = boundary_strength(near.with_weights(fit_to_decay(near)), bins, sides, rule.stripe)
    has_moved = balanced.value - again.value > again.error(band.one_read())
    has_faded = again.value < rule.tuning.cut_kept_share * balanced.value
    is_faint = abs(again.value) < rule.tuning.cut_least_z * again.error(band.one_read())
    return balanced.value, has_moved & has_faded & is_faint
