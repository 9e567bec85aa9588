"""The common sites of one region of a cohort."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..calling.pairing import pair_boundaries
from ..calling.region import BandCaller, RegionCalls
from ..core.band import Band
from ..core.boundaries.detection import find_boundaries
from ..io.maps.region_map import RegionMap
from ..method import Settings
from .edges import edge_contrast
from .tuning import TUNING


class Sites(NamedTuple):
    """Boundaries and domains, in bins from the start of a region."""

    bins: np.ndarray
    sides: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, calls: RegionCalls) -> "Sites":
        """The calls of one map."""
        bins, sides = np.nonzero(calls.boundaries.called.T)
        return cls(bins, sides, calls.domains.start, calls.domains.end)

    @property
    def edges(self) -> np.ndarray:
        """The edge of each boundary."""
        return self.bins + self.sides

    @property
    def is_cut(self) -> np.ndarray:
        """Which domains have an end that is none of the boundaries."""
        has_left = np.isin(self.start, self.bins[self.sides == 0])
        return ~(has_left & np.isin(self.end - 1, self.bins[self.sides == 1]))

    def found_in(self, other: "Sites", slack: int) -> tuple[np.ndarray, np.ndarray]:
        """Which boundaries, and which domains, `other` has too, give or take `slack` bins."""
        has_boundary = np.zeros(len(self.bins), bool)
        for side in (0, 1):
            is_own = self.sides == side
            has_boundary[is_own] = is_near(
                self.bins[is_own], other.bins[other.sides == side], slack
            )
        is_alike = abs(self.start[:, None] - other.start) <= slack
        is_alike &= abs(self.end[:, None] - other.end) <= slack
        return has_boundary, is_alike.any(axis=1)


NO_SITES = Sites(*np.empty((4, 0), np.int64))


def slack_of(settings: Settings) -> int:
    """How many bins may part two calls of one boundary."""
    return TUNING.same_site_bins * settings.coarsening


def nearest(places: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each place, the nearest of `others`; infinite if there are none."""
    padded = np.r_[-np.inf, np.sort(others), np.inf]
    after = np.searchsorted(padded, places)
    below, above = padded[after - 1], padded[after]
    return np.where(places - below <= above - places, below, above)


def is_near(places: np.ndarray, others: np.ndarray, slack: int) -> np.ndarray:
    """Which places lie within `slack` of any of `others`."""
    return abs(nearest(places, others) - places) <= slack


def call_alone(band: Band, part: RegionMap, settings: Settings) -> RegionCalls:
    """What `call` finds in one group's map."""
    rng = part.region.rng(settings.seed)
    return BandCaller(settings, True, None, rng, part.threads).call(band)[0]


def call_sites(
    pooled: Band,
    of_groups: Mapping[int, Sites],
    changing: np.ndarray,
    part: RegionMap,
    settings: Settings,
) -> tuple[Sites, np.ndarray]:
    """The calls on the pool, and each group's own at the `changing` edges, which a pool dilutes.

    Also returns which boundaries are the pool's.
    """
    slack = slack_of(settings)
    block = edge_contrast(settings.max_window).inside
    rng = part.region.rng(settings.seed)
    of_pool = find_boundaries(pooled, settings.boundary_rule, rng, None, part.threads)[0].called
    called = of_pool.copy()
    for own in of_groups.values():
        for side, calls in enumerate(called):
            bins = own.bins[(own.sides == side) & is_near(own.edges, changing, block)]
            is_taken = is_near(bins, np.flatnonzero(calls), max(settings.min_distance - 1, slack))
            calls[bins[~is_taken]] = True
    bins, sides = np.nonzero(called.T)
    left, right = bins[sides == 0], bins[sides == 1]
    found = pair_boundaries(pooled, left, right, settings, part.threads)

    # A group's domains may cross those of another, so one hierarchy cannot hold them all.
    spans = [np.c_[found.start, found.end]]
    for own in of_groups.values():
        ends = np.c_[own.start, own.end]
        common = np.c_[nearest(own.start, left), nearest(own.end, right + 1)]
        is_kept = is_near(ends, changing, slack).any(axis=1)
        is_kept &= (abs(common - ends) <= slack).all(axis=1) & (common[:, 0] < common[:, 1])
        spans.append(common[is_kept].astype(np.int64))
    start, end = np.unique(np.concatenate(spans) * [1, -1], axis=0).T
    return Sites(bins, sides, start, -end), of_pool[sides, bins]
