"""All that the page takes from one region of one map, in one reading. It runs in a worker."""

from typing import Any, NamedTuple

import numpy as np

from ..core.band import Band
from ..core.weights.stretches import typical_coverage
from ..io.maps.region_map import RegionMap
from ..io.maps.resolution import density_of, near_width
from ..method import Settings
from .pyramid import encode_map

DOMAIN_FLANK = 0.5  # of its length, on each side
BOUNDARY_FLANK = 20  # bins
_DOMAIN_PIXELS = 40
_HEADROOM = 4 / 3  # the map is shown this far above the largest possible domain


class Survey(NamedTuple):
    """One region of one map."""

    pyramid: dict[str, Any]
    pixels: str
    weights: str  # which were used, and why
    n_bins: int
    n_masked: int
    coverage: float  # a typical bin's near contacts
    density: float  # see `density_of`
    occupancy: float  # the share of near pixels that hold a read
    domain_pile: np.ndarray  # (sum or count, row, column) of observed over expected
    boundary_pile: np.ndarray


def survey_region(
    part: RegionMap,
    settings: Settings,
    budget: float,
    domains: np.ndarray,
    edges: np.ndarray,
    curve: np.ndarray | None,
) -> Survey:
    """Encode a region's map in `budget` bytes, and pile up `domains` and `edges`, given in bins.

    `curve` is the user's expected, which is for the stored weights.
    """
    reach = max(round(settings.max_size * _HEADROOM), settings.near_width)
    band, choice = part.band(min(reach, part.region.n_bins), settings.ignore_diags)
    decay = band.decay()
    if curve is not None and not choice.fault:
        decay = np.where(curve[: band.width] > 0, curve[: band.width], decay)
    pyramid, pixels = encode_map(band, budget, decay)

    middles = (np.arange(_DOMAIN_PIXELS) + 0.5) / _DOMAIN_PIXELS
    across = middles * (1 + 2 * DOMAIN_FLANK) - DOMAIN_FLANK
    start, end = domains.T[:, :, None]
    domain_bins = np.floor(start + across * (end - start)).astype(int)
    edge_bins = edges[:, None] + np.arange(-BOUNDARY_FLANK, BOUNDARY_FLANK)
    near_reads = band.reads_per_bin(near_width(settings.binsize))
    return Survey(
        pyramid=pyramid,
        pixels=pixels,
        weights=str(choice),
        n_bins=band.n_bins,
        n_masked=int((~band.valid).sum()),
        coverage=typical_coverage(near_reads),
        density=density_of(band, settings.binsize, near_reads),
        occupancy=band.occupancy(settings.near_width),
        domain_pile=pile(band, domain_bins, decay),
        boundary_pile=pile(band, edge_bins, decay),
    )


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
