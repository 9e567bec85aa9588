"""Between fine bins and the coarser ones that they are scored on.

A pixel of a 1 kb map holds too few reads to be ranked, and the rank-sum costs the square of the
window. So such a map is scored and paired on coarse bins, and only placed on its own.
"""

import numpy as np

from ..band import Band
from ..jit import summing_kernel, u
from .rule import BoundaryRule

_FAR = -1e6  # the evidence for an edge that the facing peak cannot move to


def place_peaks(band: Band, is_peak: np.ndarray, rule: BoundaryRule) -> np.ndarray:
    """The fine bin that stands for each coarse one, as (side, coarse bin).

    A peak goes to the sharpest edge within a coarse bin of it. A left and a right peak that face
    each other are one edge, and are placed together.
    """
    factor = rule.coarsening
    sharpness = _sharpness(band, rule.tuning.placing_flank_bins * factor, rule.block.max_window)
    n_coarse = is_peak.shape[1]
    coarse_edges = np.arange(n_coarse) + np.array([[0], [1]])
    edges = coarse_edges * factor
    peaks = [own[flags] for own, flags in zip(edges, is_peak)]
    partners = [_facing(peaks[0], peaks[1], factor), _facing(peaks[1], peaks[0], factor)]
    for side in range(2):
        partner = partners[side][:, None]
        near = peaks[side][:, None] + np.arange(1 - factor, factor)
        near = near.clip(side, band.n_bins - 1 + side)
        partners_say = np.where(abs(near - partner) < factor, sharpness[1 - side, near], _FAR)
        evidence = sharpness[side, near] + np.where(partner >= 0, partners_say, 0)
        evidence[~band.valid[near - side]] = -np.inf
        edges[side, is_peak[side]] = near[np.arange(len(near)), evidence.argmax(axis=1)]
    return edges - np.array([[0], [1]])


def _facing(edges: np.ndarray, others: np.ndarray, distance: int) -> np.ndarray:
    """For each edge, the one of `others` within `distance` of it, or -1."""
    following = np.append(others, -1)[np.searchsorted(others, edges - distance)]
    return np.where(following <= edges + distance, following, -1)


def _sharpness(band: Band, flank: int, window: int) -> np.ndarray:
    """A binomial z for each side of each edge: the bins inside it against those outside it.

    A bin inside a left edge has more contacts downstream, and one inside a right edge upstream.
    """
    visibility = np.nan_to_num(1 / band.weights)
    window = min(window, band.width)
    observed, expected = np.zeros((2, 2, band.n_bins))
    _sum_both_ways(band.starts, band.rows, band.counts, visibility, window, observed, expected)

    def flanks(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        before = np.cumsum(np.pad(values, ((0, 0), (flank + 1, flank))), axis=1)
        sums = before[:, flank:] - before[:, :-flank]
        upstream = sums[:, :-flank]
        downstream = sums[:, flank:]
        return np.array([downstream[0], upstream[1]]), upstream + downstream

    inside, both = flanks(observed)
    exposure_inside, exposure = flanks(expected)
    share = exposure_inside / np.where(exposure > 0, exposure, np.inf)
    variance = both * share * (1 - share)
    return (inside - both * share) / np.sqrt(np.maximum(variance, 0) + band.one_read())


@summing_kernel
def _sum_both_ways(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    visibility: np.ndarray,
    window: int,
    observed: np.ndarray,
    expected: np.ndarray,
) -> None:
    """Each bin's contacts within `window`, as (downstream or upstream, bin)."""
    n = len(visibility)
    for k in range(1, min(window, n)):
        reads = exposure = 0.0
        for p in range(starts[k], starts[k + 1]):
            observed[0, u(rows[u(p)])] += counts[u(p)]
            observed[1, u(rows[u(p)] + k)] += counts[u(p)]
            reads += counts[u(p)]
        for i in range(n - k):
            exposure += visibility[i] * visibility[u(i + k)]
        decay = reads / exposure if reads else 0.0
        for i in range(n - k):
            expected[0, i] += decay * visibility[i] * visibility[u(i + k)]
        for i in range(n - k):
            expected[1, u(i + k)] += decay * visibility[i] * visibility[u(i + k)]


def interpolated(track: np.ndarray, bins: np.ndarray, factor: int, n_bins: int) -> np.ndarray:
    """A coarse track on the fine bins: straight lines between its values, which lie at `bins`."""
    is_scored = ~np.isnan(track)
    if not is_scored.any():
        return np.full(n_bins, np.nan)
    fine = np.interp(np.arange(n_bins), bins[is_scored], track[is_scored])
    return np.where(np.repeat(is_scored, factor)[:n_bins], fine, np.nan)


def coarse_ends(edges: np.ndarray, is_right: np.ndarray, factor: int) -> np.ndarray:
    """The nearest coarse edges that keep the ends of `ordered_ends` distinct and in order."""
    may_touch = is_right[:-1] & ~is_right[1:]
    least = np.r_[0, np.cumsum(~may_touch)]
    nearest = (edges + factor // 2) // factor
    return np.maximum.accumulate(nearest - least) + least
