"""The common sites of one region of a cohort."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..calling.pairing import pair_boundaries
from ..core.band import Band
from ..core.boundaries.contrasts import Counts
from ..core.boundaries.detection import find_boundaries
from ..core.boundaries.peaks import find_peaks, keep_apart, scorable
from ..core.boundaries.scorers.stripe import stripe_z
from ..core.strength import boundary_strength
from ..core.tuning import TUNING
from ..io.maps.region_map import RegionMap
from ..method import Settings

_OWN_SITE_Z = 6.8  # the stripe z of one group's clear boundary, which a decoy seldom reaches
_ABSENT_Z = 3  # a group lacks a boundary that is weaker than another group's by this many errors,
_ABSENT_SHARE = 0.5  # and by this factor
_MOST_PAIRED_GROUPS = 8
_OWN_SIZE_SHARE = 0.5  # of `max_size`: the largest domain that is looked for in one group alone


class Sites(NamedTuple):
    """Boundaries and domains, in bins from the start of a region."""

    bins: np.ndarray
    sides: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @property
    def is_cut(self) -> np.ndarray:
        """Which domains have an end that is none of the boundaries."""
        has_left = np.isin(self.start, self.bins[self.sides == 0])
        return ~(has_left & np.isin(self.end - 1, self.bins[self.sides == 1]))


NO_SITES = Sites(*np.empty((4, 0), np.int64))


def call_sites(pooled: Band, groups: Sequence[Band], part: RegionMap, settings: Settings) -> Sites:
    """The calls on the pool, and the clear ones of any group that the pool dilutes."""
    rng = part.region.rng(settings.seed)
    called = find_boundaries(pooled, settings.boundary_rule, rng)[0].called
    if len(groups) > 1:
        _add_own_boundaries(called, groups, settings)
    bins, sides = np.nonzero(called.T)
    found = pair_boundaries(pooled, bins[sides == 0], bins[sides == 1], settings, part.threads)
    spans = [np.c_[found.start, found.end]]
    if 1 < len(groups) <= _MOST_PAIRED_GROUPS:
        spans += _own_domains(bins, sides, groups, settings)
    start, end = np.unique(np.concatenate(spans) * [1, -1], axis=0).T
    return Sites(bins, sides, start, -end)


def _add_own_boundaries(called: np.ndarray, groups: Sequence[Band], settings: Settings) -> None:
    rule = settings.boundary_rule
    near = replace(rule, stripe=rule.stripe._replace(max_window=rule.block.max_window))
    best = np.full(called.shape, np.nan)
    is_clear = np.zeros(called.shape, bool)
    for band in groups:
        z = stripe_z(Counts.of(band, rule.block.max_window + 1, rule.most_visibility), near)
        z = np.where(scorable(band.valid, rule.min_window), z, np.nan)
        best = np.fmax(best, z)
        is_clear |= (z >= _OWN_SITE_Z) & ~_is_shoulder(z, rule.block.inside)
    for calls, track, is_clear_here in zip(called, best, is_clear):
        peaks = find_peaks(track, rule.min_distance)
        bins = np.union1d(peaks[is_clear_here[peaks]], np.flatnonzero(calls))
        priority = np.where(calls[bins], np.inf, track[bins])
        calls[bins[keep_apart(bins, priority, rule.min_distance)]] = True


def _is_shoulder(z: np.ndarray, reach: int) -> np.ndarray:
    """Which bins score far less than one within `reach`, whose block of rows lifts them too."""
    padded = np.pad(np.nan_to_num(z), [(0, 0), (reach, reach)])
    highest_nearby = sliding_window_view(padded, 2 * reach + 1, axis=1).max(axis=2)
    return z < TUNING.shoulder_share * highest_nearby


def _own_domains(
    bins: np.ndarray, sides: np.ndarray, groups: Sequence[Band], settings: Settings
) -> list[np.ndarray]:
    """Each group's domains that have an end which another group lacks.

    Such domains may cross those of other groups, so one hierarchy cannot hold them all.
    """
    measured = [boundary_strength(band, bins, sides, settings.strength_rule) for band in groups]
    value = np.array([own.value for own in measured])
    variance = np.array([own.variance for own in measured])
    errors = np.sqrt(variance + variance[:, None])
    is_weaker = (value - value[:, None] > _ABSENT_Z * errors) & (
        value[:, None] < _ABSENT_SHARE * value
    )
    is_absent = is_weaker.any(axis=1) | np.isnan(value)
    max_size = max(int(_OWN_SIZE_SHARE * settings.max_size), settings.min_size)
    spans = []
    for group, lacks in enumerate(is_absent):
        is_own = ~lacks & is_absent.any(axis=0)
        own_places = np.r_[-np.inf, bins[is_own], np.inf]
        after = np.searchsorted(own_places, bins)
        distance = np.minimum(own_places[after] - bins, bins - own_places[after - 1])
        is_used = ~lacks & (distance <= max_size)
        if not is_used.any():
            continue
        left = bins[is_used & (sides == 0)]
        right = bins[is_used & (sides == 1)]
        found = pair_boundaries(groups[group], left, right, replace(settings, max_size=max_size))
        starts_at_own = np.isin(found.start, bins[is_own & (sides == 0)])
        stops_at_own = np.isin(found.end - 1, bins[is_own & (sides == 1)])
        spans.append(np.c_[found.start, found.end][starts_at_own | stops_at_own])
    return spans
