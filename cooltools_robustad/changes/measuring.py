"""One sample's strength at the common sites: the pool's, plus its own departure from it."""

from typing import NamedTuple

import numpy as np

from ..core.band import Band
from ..core.boundaries.rule import BoundaryRule, Contrast
from ..core.strength import Strength, boundary_strength, domain_strength
from .common_sites import Sites
from .edges import edge_contrast
from .tuning import TUNING

SHIFTS = (-1, 1)


class Pooled(NamedTuple):
    """The strengths in the sum of all samples."""

    boundaries: np.ndarray
    is_stripe: np.ndarray  # measured as a call is, since blocks show nothing there
    edges: np.ndarray  # of the blocks that an edge's test compares, over both sides
    domains: np.ndarray

    @classmethod
    def of(cls, total: Band, sites: Sites, rule: BoundaryRule) -> "Pooled":
        """Measure `total`."""
        blocks, stripes = (
            boundary_strength(total, sites.bins, sites.sides, own).value for own in _contrasts(rule)
        )
        is_stripe = (blocks <= 0) & (stripes > blocks)
        sides = np.repeat([0, 1], len(sites.bins))
        bins = np.tile(sites.edges, 2) - sides
        of_sides = boundary_strength(total, bins, sides, edge_contrast(rule.max_window)).value
        return cls(
            np.where(is_stripe, stripes, blocks),
            is_stripe,
            np.nan_to_num(of_sides).reshape(2, -1).mean(axis=0),
            domain_strength(total, sites.start, sites.end).value,
        )


def _contrasts(rule: BoundaryRule) -> tuple[Contrast, Contrast]:
    """Blocks of rows, which are half as noisy; and the thin stripe of a call's strength."""
    return rule.block._replace(crossing=rule.block.inside), rule.strength


def boundary_strengths(
    band: Band,
    expected: Band,
    far_reads: np.ndarray,
    sites: Sites,
    pooled: Pooled,
    rule: BoundaryRule,
) -> Strength:
    """With the error of the bin factors, which rest on `far_reads`."""
    value, variance = np.empty((2, len(sites.bins)))
    for contrast, is_own in zip(_contrasts(rule), (~pooled.is_stripe, pooled.is_stripe)):
        bins, sides = sites.bins[is_own], sites.sides[is_own]
        value[is_own], variance[is_own] = boundary_strength(band, bins, sides, contrast, expected)
        edges, way = bins + sides, 1 - 2 * sides
        inside = _reads_between(far_reads, edges, edges + way * contrast.inside)
        crossing = _reads_between(far_reads, edges, edges - way * contrast.crossing)
        variance[is_own] += _factor_variance(inside, crossing)
    return Strength(pooled.boundaries + value, variance)


def domain_strengths(
    band: Band, expected: Band, far_reads: np.ndarray, sites: Sites, pooled: Pooled
) -> Strength:
    """With the error of the bin factors, which rest on `far_reads`."""
    value, variance = domain_strength(band, sites.start, sites.end, expected)
    flank = (sites.end - sites.start + 1) // 2
    inside = _reads_between(far_reads, sites.start, sites.end)
    around = _reads_between(far_reads, sites.start - flank, sites.end + flank) - inside
    return Strength(pooled.domains + value, variance + _factor_variance(inside, around))


def _reads_between(far_reads: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The number of reads whose noise would equal that of the factors, which the prior damps."""
    before = np.r_[0, np.cumsum(far_reads)]
    ends = np.clip([one, other], 0, len(far_reads))
    reads = abs(np.subtract(*before[ends]))
    return (reads + TUNING.prior_reads * abs(np.subtract(*ends))) ** 2 / np.maximum(reads, 1)


def _factor_variance(*reads: np.ndarray) -> np.ndarray:
    return TUNING.factor_noise * (1 / np.maximum(reads, 1)).sum(axis=0) / np.log(2) ** 2


def shift_gains(band: Band, sites: Sites, rule: Contrast) -> np.ndarray:
    """What the boundaries gain by each of `SHIFTS`: (shift, the sum or the sum of squares)."""
    moved = np.add.outer((0, *SHIFTS), sites.bins).clip(0, band.n_bins - 1)
    value = boundary_strength(band, moved.ravel(), np.tile(sites.sides, len(moved)), rule).value
    value = value.reshape(moved.shape)
    gains = np.nan_to_num(value[1:] - value[0])
    return np.c_[gains.sum(axis=1), (gains**2).sum(axis=1)]
