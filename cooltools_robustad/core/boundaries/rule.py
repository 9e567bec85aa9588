"""How boundaries are found: the options, and the shapes that they give. Lengths are in bins."""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

from ..tuning import Tuning
from .scorers import SCORERS, Traits


class Contrast(NamedTuple):
    """Rows inside a boundary against the nearest rows that cross it, over a range of windows."""

    inside: int
    crossing: int
    min_window: int
    max_window: int


@dataclass(frozen=True)
class WideRule:
    """How the soft edges of large domains are found."""

    factor: int  # the bins in one coarse bin
    contrast: Contrast  # in coarse bins
    clearance: int  # the least distance to a call of the same side
    snap: int  # how far a call may lie from its wide peak

    @property
    def reach(self) -> int:
        """The diagonals that the contrast reads."""
        return (self.contrast.max_window + 1) * self.factor


@dataclass(frozen=True)
class BoundaryOptions:
    """The settings that scorers read. `Settings` and `BoundaryRule` both inherit every field."""

    binsize: int
    preset: str
    scorer: str
    min_window: int
    max_window: int
    min_distance: int  # between calls of one side
    gamma: float  # the least ratio at which one pixel beats another
    ties: str
    fdr: float
    tuning: Tuning

    @property
    def traits(self) -> Traits:
        """Those of the scorer."""
        return SCORERS[self.scorer]

    @property
    def is_published(self) -> bool:
        """Whether the preset is a published method, which none of our additions may change."""
        return self.preset != "default"

    @property
    def most_visibility(self) -> float:
        """Of a bin, in multiples of the median one's."""
        return math.inf if self.is_published else self.tuning.most_visibility

    @property
    def drop_ties(self) -> bool:
        """Whether tied pairs are left out of a score's denominator."""
        return self.ties == "drop"


@dataclass(frozen=True)
class BoundaryRule(BoundaryOptions):
    """How bins are scored, and how peaks are tested."""

    stripe: Contrast
    block: Contrast
    wide: WideRule | None
    coarse: "BoundaryRule | None"  # the rule for the bins that are scored, if those are coarser

    @classmethod
    def of(cls, options: BoundaryOptions, coarse: "BoundaryRule | None" = None) -> "BoundaryRule":
        """The options, with the shapes that they give."""
        return cls(
            **{field.name: getattr(options, field.name) for field in fields(BoundaryOptions)},
            stripe=_stripe(options),
            block=_block(options),
            wide=_wide(options) if options.traits.has_wide_contrast else None,
            coarse=coarse,
        )

    @property
    def coarsening(self) -> int:
        """The bins that are scored as one."""
        return self.coarse.binsize // self.binsize if self.coarse else 1

    @property
    def reach(self) -> int:
        """The diagonals that the scores read."""
        if self.coarse is not None:
            return self.coarse.reach * self.coarsening
        return max(self.max_window + 1, self.wide.reach if self.wide else 0)

    @property
    def strength(self) -> Contrast:
        """The pixels that a boundary's strength compares."""
        tuning = self.tuning
        window = max(tuning.strength_window // self.binsize, self.block.max_window)
        crossing = _bins_in(tuning.strength_crossing_rows, self)
        return self.stripe._replace(crossing=crossing, max_window=min(window, self.max_window))

    @property
    def decoy_bins(self) -> int:
        """The decoy scores wanted from a region, over both sides."""
        tuning = self.tuning
        if not self.traits.has_unit_from_decoys:
            return tuning.decoy_bins
        cheapness = max(tuning.costly_window_bins // self.max_window, 1) ** 2
        return tuning.decoy_bins * min(cheapness, tuning.most_decoy_multiple)

    @property
    def facing_share(self) -> float:
        """How much rescue discounts the far side of an edge."""
        if self.traits.feels_far_side:
            return self.tuning.felt_facing_share
        return self.tuning.facing_share


def _stripe(options: BoundaryOptions) -> Contrast:
    inside = _bins_in(options.tuning.stripe_inside_rows, options)
    crossing = _bins_in(options.tuning.stripe_crossing_rows, options)
    return Contrast(inside, crossing, options.min_window, options.max_window)


def _block(options: BoundaryOptions) -> Contrast:
    tuning = options.tuning
    inside = _bins_in(tuning.block_inside_rows, options)
    crossing = _bins_in(tuning.block_crossing_rows, options)
    near = max(
        tuning.near_window // options.binsize, tuning.least_near_window_bins, options.min_window
    )
    return Contrast(inside, crossing, options.min_window, min(near, options.max_window))


def _bins_in(rows: int, options: BoundaryOptions) -> int:
    tuning = options.tuning
    row = tuning.most_row_length / options.binsize
    if not options.is_published:
        row = min(row, tuning.row_share * options.min_window)
    bins_per_row = max(round(row), 1)
    most = max(tuning.most_rows_length // options.binsize, tuning.least_rows_bins)
    return min(rows * bins_per_row, most)


def _wide(options: BoundaryOptions) -> WideRule | None:
    """None if the bins are too coarse for it, or the user's windows reach as far."""
    tuning = options.tuning
    binsize = options.binsize
    factor = max(tuning.wide_binsize // binsize, 1)
    lengths = (
        tuning.wide_inside,
        tuning.wide_crossing,
        tuning.wide_min_window,
        tuning.wide_max_window,
    )
    contrast = Contrast(*(round(bp / factor / binsize) for bp in lengths))
    if contrast.inside == 0 or contrast.max_window * factor <= options.max_window:
        return None
    clearance = max(tuning.wide_clearance // binsize, options.min_distance + 1)
    return WideRule(factor, contrast, clearance, snap=max(tuning.wide_snap // binsize, 1))
