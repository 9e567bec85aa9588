"""All that the page takes from one region, in one reading of each map. It runs in a worker."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.band import Band
from ..core.weights.stretches import typical_coverage
from ..io.maps.region_map import RegionMap, WeightChoice
from ..io.maps.resolution import density_of, near_width
from ..method import Settings
from .lineup import Shown
from .pyramid import cropped, encode_map
from .summing import BandSum

DOMAIN_FLANK = 0.5  # of its length, on each side
BOUNDARY_FLANK = 20  # bins
_DOMAIN_PIXELS = 40
_HEADROOM = 4 / 3  # the map is shown this far above the largest possible domain


class Quality(NamedTuple):
    """How well one region of one map is covered."""

    weights: str  # which were used, and why
    n_bins: int
    n_masked: int
    coverage: float  # a typical bin's near contacts
    density: float  # see `density_of`
    occupancy: float  # the share of near pixels that hold a read


class Picture(NamedTuple):
    """One region of a map that the page draws."""

    pyramid: dict[str, Any]
    pixels: str
    piles: tuple[np.ndarray, ...]  # of the domains and the boundaries, if wanted; see `pile`


class RegionSurvey(NamedTuple):
    """One region of all maps."""

    qualities: dict[tuple[str, ...], Quality]  # of each sample and each sum, by its members
    pictures: list[Picture | None]  # None for a map that lacks the chromosome
    has_data: np.ndarray  # for each bin, in any map that is drawn
    kept: slice  # the bins of the pictures


def shown_width(settings: Settings, n_bins: int) -> int:
    """How many diagonals of a region the page draws."""
    return min(max(round(settings.max_size * _HEADROOM), settings.near_width), n_bins)


def survey_region(
    part: RegionMap,
    parts: Mapping[str, RegionMap],
    maps: Sequence[Shown],
    settings: Settings,
    share: float,
    domains: np.ndarray,
    edges: np.ndarray,
    curve: np.ndarray | None,
) -> RegionSurvey:
    """Encode `maps` in a `share` of their budgets, and pile up `domains` and `edges`, in bins.

    `parts` has each sample's region, of which `part` is one. `curve` is the user's expected, which
    is for the stored weights.
    """
    qualities = {}
    pictures: list[Picture | None] = [None] * len(maps)
    has_data = np.zeros(part.region.n_bins, bool)
    numbers = {own.members: number for number, own in enumerate(maps)}
    for members, band, choice in _bands(parts, list(numbers), settings):
        qualities[members] = _quality(band, choice, settings)
        if members not in numbers:
            continue
        shown = maps[numbers[members]]
        decay = band.decay()
        if curve is not None and not choice.fault:
            decay = np.where(curve[: band.width] > 0, curve[: band.width], decay)
        piles = _piles(band, domains, edges, decay) if shown.is_piled else ()
        pictures[numbers[members]] = Picture(*encode_map(band, shown.budget * share, decay), piles)
        has_data |= band.valid & (band.contacts_per_bin(0, band.width) > 0)
    return _cut_to_data(RegionSurvey(qualities, pictures, has_data, slice(0, len(has_data))))


def _bands(
    parts: Mapping[str, RegionMap], groups: Sequence[tuple[str, ...]], settings: Settings
) -> Iterator[tuple[tuple[str, ...], Band, WeightChoice]]:
    """Each sample, and each sum as soon as it is whole, so that few are in memory at once."""
    waiting = {group: set(group) & set(parts) for group in groups if len(group) > 1}
    sums: dict[tuple[str, ...], BandSum] = {}
    in_sums = [name for group in waiting for name in group if name in parts]
    for name in dict.fromkeys([*in_sums, *parts]):
        part = parts[name]
        band, choice = part.band(shown_width(settings, part.region.n_bins), settings.ignore_diags)
        yield (name,), band, choice
        for group, unread in waiting.items():
            if name in unread:
                unread.remove(name)
                sums.setdefault(group, BandSum(band)).add(band)
                if not unread:
                    yield group, sums.pop(group).total(), WeightChoice("of the replicates")


def _quality(band: Band, choice: WeightChoice, settings: Settings) -> Quality:
    near_reads = band.reads_per_bin(near_width(settings.binsize))
    return Quality(
        weights=str(choice),
        n_bins=band.n_bins,
        n_masked=int((~band.valid).sum()),
        coverage=typical_coverage(near_reads),
        density=density_of(band, settings.binsize, near_reads),
        occupancy=band.occupancy(settings.near_width),
    )


def _cut_to_data(survey: RegionSurvey) -> RegionSurvey:
    """Without the region's empty ends, so that the page knows where the data stop."""
    bins = np.flatnonzero(survey.has_data)
    if not len(bins):
        return survey
    coarsest = max(own.pyramid["layers"][-1]["factor"] for own in survey.pictures if own)
    kept = slice(int(bins[0]) // coarsest * coarsest, int(bins[-1]) + 1)
    pictures = [
        own and Picture(*cropped(own.pyramid, own.pixels, kept), own.piles)
        for own in survey.pictures
    ]
    return survey._replace(pictures=pictures, kept=kept)


def _piles(
    band: Band, domains: np.ndarray, edges: np.ndarray, decay: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    middles = (np.arange(_DOMAIN_PIXELS) + 0.5) / _DOMAIN_PIXELS
    across = middles * (1 + 2 * DOMAIN_FLANK) - DOMAIN_FLANK
    start, end = domains.T[:, :, None]
    domain_bins = np.floor(start + across * (end - start)).astype(int)
    edge_bins = edges[:, None] + np.arange(-BOUNDARY_FLANK, BOUNDARY_FLANK)
    return pile(band, domain_bins, decay), pile(band, edge_bins, decay)


def pile(band: Band, bins: np.ndarray, decay: np.ndarray) -> np.ndarray:
    """The sum and the count of observed over expected, at all pairs of each row of `bins`."""
    first = np.minimum(bins[:, :, None], bins[:, None, :])
    second = np.maximum(bins[:, :, None], bins[:, None, :])
    is_known = (first >= 0) & (second < band.n_bins) & (second - first < band.width)
    rows = first[is_known]
    diagonals = second[is_known] - rows
    expected = decay[diagonals]
    counts = _counts_at(band, rows, diagonals)
    if band.holes is not None:
        counts += _counts_at(band.holes, rows, diagonals)
    observed = counts * band.weights[rows] * band.weights[rows + diagonals]
    ratios = np.full(first.shape, np.nan)
    ratios[is_known] = observed / np.where(expected > 0, expected, np.nan)
    return np.array([np.nansum(ratios, axis=0), np.isfinite(ratios).sum(axis=0)])


def _counts_at(band: Band, rows: np.ndarray, diagonals: np.ndarray) -> np.ndarray:
    """Pixels are stored by diagonal and then by row, so a binary search finds them."""
    stored = np.repeat(np.arange(band.width) * band.n_bins, np.diff(band.starts)) + band.rows
    wanted = diagonals * band.n_bins + rows
    at = np.searchsorted(stored, wanted)
    return np.where(np.append(stored, -1)[at] == wanted, np.append(band.counts, 0)[at], 0)
