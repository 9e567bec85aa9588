"""Domains that the end of a region cuts off. Only their other end is a boundary."""

import numpy as np

from ..band import Band
from ..boundaries.rule import BoundaryRule
from ..dispersion import own_dispersion
from ..strength import boundary_strength
from ..weights.balancing import fit_to_decay


def with_cuts(
    band: Band, starts: np.ndarray, stops: np.ndarray, min_distance: int
) -> tuple[np.ndarray, np.ndarray]:
    """Add the edges at which the region's data begin and end, unless a boundary is there."""
    bins = np.flatnonzero(band.valid)
    if not len(bins):
        return starts, stops
    first = bins[0]
    last = bins[-1] + 1
    adds_first = len(stops) > 0 and not (starts < first + min_distance).any()
    adds_last = len(starts) > 0 and not (stops > last - min_distance).any()
    if adds_first:
        starts = np.r_[first, starts]
    if adds_last:
        stops = np.r_[stops, last]
    return starts, stops


def is_real(band: Band, bins: np.ndarray, side: int, rule: BoundaryRule) -> np.ndarray:
    """Which boundaries of one `side`, all near one end of the region, are not made by that end.

    Balancing brightens the corner at an end, which in a deep map passes for a domain. So each is
    measured again under weights that allow for the end.
    """
    if not len(bins):
        return np.empty(0, bool)
    contrast = rule.stripe._replace(inside=rule.block.inside)
    reach = 2 * contrast.max_window
    low = max(bins.min() - reach, 0)
    piece = band.piece(low, min(bins.max() + reach, band.n_bins), contrast.max_window + 1)
    sites = bins - low, np.full(len(bins), side)
    as_balanced = boundary_strength(piece, *sites, contrast)
    again = boundary_strength(piece.with_weights(fit_to_decay(piece)), *sites, contrast)
    error = again.error(own_dispersion(piece, piece.width))
    tuning = rule.tuning
    least = np.maximum(tuning.cut_least_z * error, tuning.cut_kept_share * as_balanced.value)
    return again.value >= least
