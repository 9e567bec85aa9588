"""From a region's boundaries to its nested domains."""

import math
from functools import partial

import numpy as np

from ..core.band import Band
from ..core.boundaries.detection import DECIMALS
from ..core.boundaries.fine_bins import coarse_ends
from ..core.coarsening import coarsened
from ..core.domains.given import typical_score
from ..core.domains.nesting import Domains, nested_domains, ordered_ends, table_bytes
from ..core.domains.tallies import Tallies
from ..method import Settings
from ..runs.limits import check_memory

NO_DOMAINS = Domains(
    np.empty(0, int), np.empty(0, int), np.empty(0), np.empty(0), np.empty(0, bool)
)


def pair_boundaries(
    band: Band, left: np.ndarray, right: np.ndarray, settings: Settings, threads: int = 1
) -> Domains:
    """The nested domains between the given first and last bins, and the region's two ends."""
    starts, stops = _with_cuts(band, left, right + 1, settings)
    if not (len(starts) and len(stops)):
        return NO_DOMAINS
    edges, is_right = ordered_ends(starts, stops)
    is_cut = ~np.where(is_right, np.isin(edges, right + 1), np.isin(edges, left))

    factor = settings.coarsening
    on_grid = coarse_ends(edges, is_right, factor)
    is_crowded = abs(on_grid * factor - edges).max() > settings.tuning.most_crowding_bins * factor
    if factor == 1 or is_crowded or on_grid[-1] > math.ceil(band.n_bins / factor):
        return _nest(band, edges, is_right, is_cut, settings, threads)
    coarse = coarsened(band, factor, settings.coarse.max_size)
    found = _nest(coarse, on_grid, is_right, is_cut, settings.coarse, threads)
    start = edges[~is_right][np.searchsorted(on_grid[~is_right], found.start)]
    end = edges[is_right][np.searchsorted(on_grid[is_right], found.end)]
    fits = (end - start >= settings.min_size) & (end - start <= settings.max_size)
    return Domains(*(column[fits] for column in found._replace(start=start, end=end)))


def _with_cuts(
    band: Band, starts: np.ndarray, stops: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Add the edges at which the region's data begin and end, where a domain may be cut off."""
    bins = np.flatnonzero(band.valid)
    if settings.is_published or not len(bins):
        return starts, stops
    first = bins[0]
    last = bins[-1] + 1
    has_first = len(stops) > 0 and not (starts < first + settings.min_distance).any()
    has_last = len(starts) > 0 and not (stops > last - settings.min_distance).any()
    return np.r_[first, starts] if has_first else starts, np.r_[stops, last] if has_last else stops


def _nest(
    band: Band,
    edges: np.ndarray,
    is_right: np.ndarray,
    is_cut: np.ndarray,
    settings: Settings,
    threads: int,
) -> Domains:
    max_size = min(settings.max_size, band.n_bins)
    check_memory(table_bytes(edges, max_size), "`max_size` or the number of boundaries")
    tallies = Tallies(band, edges, is_right, settings.gamma, settings.drop_ties)
    typical = partial(typical_score, tallies, is_cut, settings.min_size, max_size)
    found = nested_domains(tallies, settings.domain_rule(typical, band.n_bins), is_cut, threads)
    return found._replace(
        score=found.score.round(DECIMALS), unmasked_score=found.unmasked_score.round(DECIMALS)
    )
