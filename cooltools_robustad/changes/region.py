"""One region of several samples: their common sites, and each sample's strength there.

Each map is read once. Its band then waits in a temporary file, so that memory holds only a few.
"""

import os
import pickle
from collections.abc import Sequence
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np

from ..calling.region import band_width, too_empty
from ..core.band import Band
from ..core.dispersion import own_dispersion, shared_squares
from ..core.pooling import Pool, reads_by_visibility
from ..core.strength import boundary_strength, domain_strength
from ..core.weights.far_coverage import FarCoverage, offsets
from ..io.maps.region_map import NO_READS, RegionMap, WeightChoice
from ..method import Settings
from .common_sites import NO_SITES, Sites, call_sites

_MOST_WEIGHT = 2  # a sample counts in the pool for at most this many times the median one
_DISPERSION_DIAGONALS = 12
SHIFTS = (-1, 0, 1)


class Measured(NamedTuple):
    """One sample in one region."""

    # As (strength, its variance in reads, the offset of its visibility, that one's variance; site).
    boundaries: np.ndarray
    domains: np.ndarray
    squares: tuple[float, float]  # see `shared_squares`
    by_shift: np.ndarray  # the boundaries' total strength, with the sites moved by each of SHIFTS
    gaps: np.ndarray  # the runs of bins that it lacks and another sample has
    choice: WeightChoice


class RegionCohort(NamedTuple):
    """The result in one region."""

    sites: Sites
    samples: list[Measured]
    skip_reason: str = ""


class _Shelf:
    """Arrays in a temporary file. It has no name, so even a killed process leaves nothing."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[object, int] = {}

    def __setitem__(self, key: object, item: Any) -> None:
        self._places[key] = self._file.seek(0, os.SEEK_END)
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)

    def __getitem__(self, key: object) -> Any:
        self._file.seek(self._places[key])
        return pickle.load(self._file)


def measure_region(
    part: RegionMap,
    parts: Sequence[RegionMap | None],
    groups: Sequence[Sequence[int]],
    settings: Settings,
    sites: Sites | None,
) -> RegionCohort:
    """Call the sites, unless they are given, and measure them in each of `parts`.

    `part` is any of them. A sample whose map lacks the chromosome is None. `groups` list the
    samples of each condition.
    """
    width = band_width(part, settings)
    if sites is not None:
        width = max(
            settings.near_width + 1,
            settings.strength_rule.max_window + 1,
            (sites.end - sites.start).max(initial=0),
        )
    with TemporaryFile() as file:
        shelf = _Shelf(file)
        choices = []
        depths = []
        for sample, own in enumerate(parts):
            band, shelf[f"far{sample}"], choice = _read(own, part, width, settings)
            shelf[sample] = band
            choices.append(choice)
            depths.append(band.counts.sum(dtype=float) / band.one_read())
        scales = _pool_scales(np.array(depths))
        pooled = _pool_groups(shelf, groups, scales)
        why = too_empty(pooled, WeightChoice("" if any(depths) else NO_READS), settings)
        if sites is None:
            own_bands = _GroupBands(shelf, groups)
            sites = NO_SITES if why else call_sites(pooled, own_bands, part, settings)
        samples = [
            _measure(shelf[sample], shelf[f"far{sample}"], pooled, scale, sites, settings, choice)
            for sample, (scale, choice) in enumerate(zip(scales, choices))
        ]
    return RegionCohort(sites, samples, why)


def _read(
    own: RegionMap | None, part: RegionMap, width: int, settings: Settings
) -> tuple[Band, FarCoverage, WeightChoice]:
    if own is None:
        band = Band.empty(part.region.n_bins, width, settings.ignore_diags)
        return band, FarCoverage(band.weights, band.weights), WeightChoice(NO_READS)
    reading = replace(own, threads=part.threads).read(width)
    band, choice = own.as_band(reading, width, settings.ignore_diags)
    reads, balanced = reading.far_coverage(settings.near_width)
    return band, FarCoverage(reads / band.one_read(), balanced), choice


def _pool_scales(depths: np.ndarray) -> np.ndarray:
    """Plain sums keep the choice of sites independent of the differences, so scale few samples."""
    most = _MOST_WEIGHT * np.median(depths[depths > 0]) if depths.any() else 1
    return most / np.maximum(depths, most)


def _pool_groups(shelf: _Shelf, groups: Sequence[Sequence[int]], scales: np.ndarray) -> Band:
    """The sum of all samples. That of each group of several goes on the shelf."""
    everything = Pool()
    for group in groups:
        pool = Pool()
        for sample in group:
            band = shelf[sample]
            pool.add(band, scales[sample] / band.one_read())
        if len(group) > 1:
            shelf[f"group{group[0]}"] = pool.band()
        everything.add(pool.band())
    return everything.band()


class _GroupBands(Sequence[Band]):
    """Each group's band in turn, as often as needed."""

    def __init__(self, shelf: _Shelf, groups: Sequence[Sequence[int]]) -> None:
        self._shelf = shelf
        self._keys = [group[0] if len(group) == 1 else f"group{group[0]}" for group in groups]

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: Any) -> Any:
        return self._shelf[self._keys[index]]


def _measure(
    band: Band,
    far: FarCoverage,
    pooled: Band,
    scale: float,
    sites: Sites,
    settings: Settings,
    choice: WeightChoice,
) -> Measured:
    moved = np.add.outer(SHIFTS, sites.bins).clip(0, band.n_bins - 1).ravel()
    sides = np.tile(sites.sides, len(SHIFTS))
    value, variance = boundary_strength(band, moved, sides, settings.strength_rule)
    value = value.reshape(len(SHIFTS), -1)
    unmoved = SHIFTS.index(0)
    lacks = np.r_[False, pooled.valid & ~band.valid, False]
    gaps = np.flatnonzero(np.diff(lacks)).reshape(-1, 2)
    edge = sites.bins + sites.sides
    rows = (1 - 2 * sites.sides) * settings.strength_rule.inside
    flank = (sites.end - sites.start) // 2
    flanks = [(sites.start - flank, sites.start), (sites.end, sites.end + flank)]
    domains = domain_strength(band, sites.start, sites.end)
    return Measured(
        boundaries=np.vstack(
            [
                value[unmoved],
                variance.reshape(len(SHIFTS), -1)[unmoved] * band.one_read(),
                offsets(far, np.array([(edge, edge + rows)]), np.array([(edge, edge - rows)])),
            ]
        ),
        domains=np.vstack(
            [
                domains.value,
                domains.variance * band.one_read(),
                offsets(far, np.array([(sites.start, sites.end)]), np.array(flanks)),
            ]
        ),
        squares=_squares(band, pooled, scale / band.one_read(), settings),
        by_shift=np.nansum(value[:, np.isfinite(value).all(axis=0)], axis=1),
        gaps=gaps[gaps[:, 1] - gaps[:, 0] >= settings.min_window],
        choice=choice,
    )


def _squares(band: Band, pooled: Band, scale: float, settings: Settings) -> tuple[float, float]:
    """Against the other samples where they have reads, and else by the sample's own pixels."""
    rest = np.nan_to_num(1 / pooled.weights) - scale * reads_by_visibility(band)
    rest[rest < 1e-6 * np.nan_to_num(1 / pooled.weights)] = 0
    first = max(settings.ignore_diags, 2)
    last = min(settings.strength_rule.max_window, band.width - 1, band.n_bins - 1)
    diagonals = np.unique(np.linspace(first, last, _DISPERSION_DIAGONALS).astype(int))
    squares, variance = shared_squares(band, scale, pooled, rest, diagonals[diagonals <= last])
    if variance > 0 or not len(band.counts):
        return squares, variance
    return own_dispersion(band, settings.near_width) / band.one_read(), 1.0
