"""From a region's boundaries to its nested domains."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ..core.band import Band
from ..core.boundaries.detection import DECIMALS
from ..core.boundaries.fine_bins import coarse_ends
from ..core.coarsening import coarsened
from ..core.domains import cuts
from ..core.domains.given import typical_score
from ..core.domains.nesting import Domains, nested_domains, ordered_ends, table_bytes
from ..core.domains.screen import Verdicts
from ..core.domains.tallies import Tallies
from ..method import Settings
from ..runs.limits import check_memory

NO_DOMAINS = Domains(
    np.empty(0, int), np.empty(0, int), np.empty(0), np.empty(0), np.empty(0, bool)
)


def pair_boundaries(
    band: Band,
    left: np.ndarray,
    right: np.ndarray,
    settings: Settings,
    threads: int = 1,
    verdicts: Verdicts | None = None,
) -> Domains:
    """The nested domains between the given first and last bins, and the region's two ends."""
    starts = left
    stops = right + 1
    if not settings.is_published:
        starts, stops = cuts.with_cuts(band, starts, stops, settings.min_distance)
    if not (len(starts) and len(stops)):
        return NO_DOMAINS
    edges, is_right = ordered_ends(starts, stops)
    is_cut = ~np.where(is_right, np.isin(edges, right + 1), np.isin(edges, left))
    nest = partial(_nest, is_right=is_right, is_cut=is_cut, threads=threads, verdicts=verdicts)
    found = _nest_on_scored_bins(band, edges, is_right, settings, nest)

    is_kept = np.ones(len(found.start), bool)
    lacks_left = ~np.isin(found.start, left)
    lacks_right = found.is_cut & ~lacks_left
    rule = settings.boundary_rule
    is_kept[lacks_right] = cuts.is_real(band, found.start[lacks_right], 0, rule)
    is_kept[lacks_left] = cuts.is_real(band, found.end[lacks_left] - 1, 1, rule)
    return found.subset(is_kept)


def _nest_on_scored_bins(
    band: Band,
    edges: np.ndarray,
    is_right: np.ndarray,
    settings: Settings,
    nest: Callable[[Band, np.ndarray, Settings], Domains],
) -> Domains:
    factor = settings.coarsening
    on_grid = coarse_ends(edges, is_right, factor)
    is_crowded = abs(on_grid * factor - edges).max() > settings.tuning.most_crowding_bins * factor
    if factor == 1 or is_crowded or on_grid[-1] > math.ceil(band.n_bins / factor):
        return nest(band, edges, settings)
    coarse = coarsened(band, factor, settings.coarse.max_size)
    found = nest(coarse, on_grid, settings.coarse)
    start = edges[~is_right][np.searchsorted(on_grid[~is_right], found.start)]
    end = edges[is_right][np.searchsorted(on_grid[is_right], found.end)]
    fits = (end - start >= settings.min_size) & (end - start <= settings.max_size)
    return found._replace(start=start, end=end).subset(fits)


def _nest(
    band: Band,
    edges: np.ndarray,
    settings: Settings,
    is_right: np.ndarray,
    is_cut: np.ndarray,
    threads: int,
    verdicts: Verdicts | None,
) -> Domains:
    max_size = min(settings.max_size, band.n_bins)
    check_memory(table_bytes(edges, max_size), "`max_size` or the number of boundaries")
    tallies = Tallies(band, edges, is_right, settings.gamma, settings.drop_ties)
    typical = partial(typical_score, tallies, is_cut, settings.min_size, max_size)
    rule = settings.domain_rule(typical, band.n_bins)
    found = nested_domains(tallies, rule, is_cut, threads, settings.screen, verdicts)
    return found._replace(
        score=found.score.round(DECIMALS), unmasked_score=found.unmasked_score.round(DECIMALS)
    )
