"""One region of several samples: their common sites, and each sample's strength there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np
from scipy import special

from ..calling.region import band_width, too_empty, too_short
from ..core.band import Band
from ..core.dispersion import own_dispersion
from ..core.pooling import with_holes_of
from ..core.strength import Strength
from ..core.weights.balancing import marginals
from ..io.maps.region_map import NO_READS, RegionMap, WeightChoice
from ..io.maps.spool import with_common_weights
from ..method import Settings
from .common_sites import NO_SITES, Sites, call_alone, call_sites, is_near
from .coverage import coverage_steps, gaps_of
from .edges import Peaks, edge_contrast, edge_deviations, scan
from .measuring import Pooled, boundary_strengths, domain_strengths, shift_gains
from .shares import Margins, Shares, fit_shares, residual_squares
from .shelf import Shelf
from .tuning import TUNING


class Grouping(NamedTuple):
    """What a worker needs to know of the design."""

    members: list[list[int]]  # the samples of each condition, else of each time, else each alone
    contrasts: np.ndarray  # (contrast, sample); the first ones mark the groups, in their order
    has_conditions: bool
    is_tested: bool
    of_cells: bool  # the samples share the weights of their sum, and every group is called alone
    order: list[int]  # by the samples' contents, so that the order given leaves no trace


class Measured(NamedTuple):
    """One sample in one region. Variances are those of Poisson counts."""

    boundaries: Strength
    edges: Strength  # at the boundaries
    domains: Strength
    quiet_edges: Strength  # far from any boundary
    steps: np.ndarray  # in coverage, at the boundaries
    squares: np.ndarray  # see `residual_squares`
    shift_gains: np.ndarray
    gaps: np.ndarray  # see `gaps_of`
    choice: WeightChoice


class Found(NamedTuple):
    """A region's sites, and where they came from."""

    sites: Sites
    is_called: np.ndarray  # false at a boundary that is only a peak of change
    is_scanned: np.ndarray  # chosen for its change, unlike the calls on the pool
    n_scanned: int  # the edges that were looked at
    of_groups: dict[int, Sites]  # the calls on each group that was called alone


class RegionCohort(NamedTuple):
    """The result in one region."""

    found: Found
    samples: list[Measured]
    weights: np.ndarray  # of the sum
    skip_reason: str = ""


class _Reads(NamedTuple):
    """Each bin's reads in the whole region, masked or not."""

    everywhere: np.ndarray
    far: np.ndarray  # beyond the window, where domains add little
    choice: WeightChoice


def measure_region(
    part: RegionMap,
    parts: Sequence[RegionMap | None],
    grouping: Grouping,
    settings: Settings,
    sites: Sites | None,
) -> RegionCohort:
    """Call the sites, unless they are given, and measure them in each of `parts`.

    `part` is any of them. A sample whose map lacks the chromosome is None.
    """
    width = max(band_width(part, settings), _far_diagonals(settings).stop)
    if sites is not None:
        width = max(width, (sites.end - sites.start).max(initial=0))
    order = grouping.order
    places = np.argsort(order)
    members = [sorted(places[group].tolist()) for group in grouping.members]
    grouping = grouping._replace(members=members, contrasts=grouping.contrasts[:, order])
    parts = [parts[own] for own in order]
    with TemporaryFile() as file:
        weights = None
        if grouping.of_cells:
            parts, weights = with_common_weights(list(filter(None, parts)), file)
        region = _Region.read(parts, part, width, weights, settings, Shelf(file))
        result = region.measure(grouping, sites)
    return result._replace(samples=[result.samples[place] for place in places])


@dataclass
class _Region:
    """The samples of a region, read and fitted."""

    part: RegionMap
    settings: Settings
    shelf: Shelf
    reads: list[_Reads]
    margins: list[Margins]
    shares: Shares

    @classmethod
    def read(
        cls,
        parts: Sequence[RegionMap | None],
        part: RegionMap,
        width: int,
        weights: np.ndarray | None,
        settings: Settings,
        shelf: Shelf,
    ) -> "_Region":
        """Read each map once. Given `weights` take the place of its own."""
        far = _far_diagonals(settings)
        samples = range(len(parts))
        reads = []
        margins = []
        for sample, own in zip(samples, parts):
            band, own_reads = _read(own, part, width, weights, settings)
            shelf[sample] = band
            reads.append(own_reads)
            margins.append(Margins.of(band, far))
        total = shelf.total(samples)
        for sample in samples if total.holes else []:
            shelf[sample] = band = with_holes_of(total, shelf[sample])
            margins[sample] = Margins.of(band, far)
        return cls(part, settings, shelf, reads, margins, fit_shares(total, margins, far))

    def measure(self, grouping: Grouping, given: Sites | None) -> RegionCohort:
        """Scan the edges, settle on the sites, and measure them."""
        settings = self.settings
        total = self.shares.total
        why = too_empty(total, WeightChoice("" if len(total.counts) else NO_READS), settings)
        samples = range(len(self.reads))
        edges, squares = zip(*map(self._edges_of, samples))
        if why or too_short(self.part.region, settings):
            found = _as_given(NO_SITES if given is None else given, {})
        elif given is not None:
            groups = range(
                len(grouping.members) if grouping.has_conditions or grouping.of_cells else 0
            )
            found = _as_given(given, {own: self._call(grouping.members[own]) for own in groups})
        else:
            found = self._find(edges, squares, grouping)

        edge_rule = edge_contrast(settings.max_window)
        pooled = Pooled.of(total, found.sites, settings.boundary_rule)
        quiet = np.arange(0, total.n_bins, 2 * edge_rule.inside)
        quiet = quiet[~is_near(quiet, found.sites.edges[found.is_called], edge_rule.inside)]
        all_reads = np.sum([own.everywhere for own in self.reads], axis=0)
        measured = [
            self._measure(sample, found, pooled, edges[sample], quiet, own, all_reads)
            for sample, own in zip(samples, squares)
        ]
        return RegionCohort(found, measured, total.weights, why)

    def _edges_of(self, sample: int) -> tuple[Strength, np.ndarray]:
        """A sample's deviation at every edge, and the squares that give its dispersion."""
        settings = self.settings
        band = self.shelf[sample]
        expected = self.shares.expected(sample)
        last = min(settings.boundary_rule.block.max_window, band.n_bins - 1)
        spread = np.linspace(max(settings.ignore_diags, 2), last, TUNING.dispersion_diagonals)
        diagonals = np.unique(spread[spread <= last].astype(int))
        squares = residual_squares(band, expected, self.shares.total, diagonals)
        if band.blur:  # neighbouring pixels share their noise, which no residual shows
            squares[0] = squares[1] * own_dispersion(band, settings.near_width) / band.one_read()
        value, variance = edge_deviations(band, expected, edge_contrast(settings.max_window))
        return Strength(value.astype(np.float32), variance.astype(np.float32)), squares

    def _call(self, samples: Sequence[int]) -> Sites:
        return Sites.of(call_alone(self.shelf.total(samples), self.part, self.settings))

    def _find(
        self, edges: Sequence[Strength], squares: Sequence[np.ndarray], grouping: Grouping
    ) -> Found:
        settings = self.settings
        values, variances = map(np.array, zip(*edges))
        variances *= dispersions(np.array(squares))[:, None]
        peaks = scan(
            values, variances, grouping.contrasts, edge_contrast(settings.max_window).inside
        )
        least_z = TUNING.scan_z if grouping.is_tested else TUNING.lone_site_z
        n_scanned = int((np.isfinite(values).sum(axis=0) > 1).sum())
        by_chance = 2 * special.ndtr(-peaks.heights.max(initial=0)) * n_scanned
        is_changing = grouping.has_conditions and by_chance <= TUNING.most_chance_peaks
        calls_all = is_changing or grouping.of_cells
        of_groups = {
            group: self._call(members)
            for group, members in enumerate(grouping.members)
            if calls_all or (not grouping.has_conditions and (peaks.z[group] >= least_z).any())
        }
        changing = peaks.edges[peaks.heights >= least_z]
        sites, is_of_pool = call_sites(self._pool(), of_groups, changing, self.part, settings)
        found = Found(sites, np.ones_like(is_of_pool), ~is_of_pool, n_scanned, of_groups)
        return _with_peaks(found, peaks, settings.coarsening) if grouping.is_tested else found

    def _pool(self) -> Band:
        """Plain sums keep the choice of sites independent of the differences, so few are scaled."""
        depths = np.array([own.by_diagonal.sum() for own in self.margins])
        most = TUNING.most_weight * np.median(depths[depths > 0])
        if depths.max() <= most:
            return self.shares.total
        return self.shelf.total(range(len(depths)), most / np.maximum(depths, most))

    def _measure(
        self,
        sample: int,
        found: Found,
        pooled: Pooled,
        edges: Strength,
        quiet: np.ndarray,
        squares: np.ndarray,
        all_reads: np.ndarray,
    ) -> Measured:
        settings = self.settings
        band = self.shelf[sample]
        expected = self.shares.expected(sample)
        sites = found.sites
        far_reads = self.margins[sample].far_reads
        reads = self.reads[sample]
        rule = settings.boundary_rule
        at_calls = boundary_strengths(band, expected, far_reads, sites, pooled, rule)
        is_lacking = self.shares.total.valid & ~band.valid
        of_others = all_reads - reads.everywhere
        at_edges = Strength(pooled.edges + edges.value[sites.edges], edges.variance[sites.edges])
        return Measured(
            boundaries=Strength(*np.where(found.is_called, at_calls, at_edges)),
            edges=at_edges,
            domains=domain_strengths(band, expected, far_reads, sites, pooled),
            quiet_edges=Strength(edges.value[quiet], edges.variance[quiet]),
            steps=coverage_steps(reads.far, sites.edges, settings.max_window),
            squares=squares,
            shift_gains=shift_gains(band, sites, settings.strength_rule),
            gaps=gaps_of(is_lacking, reads.everywhere, of_others, settings.min_window),
            choice=reads.choice,
        )


def dispersions(squares: np.ndarray) -> np.ndarray:
    """From each sample's `residual_squares`. Counts cannot vary less than Poisson ones."""
    observed, expected = squares.T
    return np.maximum(observed / np.where(expected > 0, expected, np.inf), 1)


def _far_diagonals(settings: Settings) -> range:
    window = settings.max_window
    return range(round(TUNING.far_share * window), round(TUNING.far_windows * window))


def _read(
    own: RegionMap | None,
    part: RegionMap,
    width: int,
    weights: np.ndarray | None,
    settings: Settings,
) -> tuple[Band, _Reads]:
    """The band is in reads, whatever the unit of the file."""
    if own is None:
        none = np.zeros(part.region.n_bins)
        band = Band.empty(len(none), width, settings.ignore_diags)
        return band, _Reads(none, none, WeightChoice(NO_READS))
    reading = replace(own, threads=part.threads).read(width)
    if weights is not None:  # the clumps of a few cells would pass for smoothing
        own, reading = replace(own, adapts=False), reading._replace(weights=weights)
    band, choice = own.as_band(reading, width, settings.ignore_diags)
    far = np.maximum(reading.raw - marginals(reading.pixels, settings.max_window)[1], 0)
    one_read = band.one_read()
    if one_read != 1:
        band = replace(band, counts=band.counts / np.float32(one_read))
    return band, _Reads(reading.raw / one_read, far / one_read, choice)


def _as_given(sites: Sites, of_groups: dict[int, Sites]) -> Found:
    is_called = np.ones(len(sites.bins), bool)
    return Found(sites, is_called, ~is_called, 0, of_groups)


def _with_peaks(found: Found, peaks: Peaks, slack: int) -> Found:
    """Add the peaks of change over `slack` bins from any boundary, as the bin after each."""
    sites = found.sites
    edges = peaks.edges[~is_near(peaks.edges, sites.edges, slack)]
    bins = np.r_[sites.bins, edges]
    sides = np.r_[sites.sides, np.zeros_like(edges)]
    order = np.lexsort((sides, bins))
    is_added = np.ones(len(edges), bool)
    return found._replace(
        sites=sites._replace(bins=bins[order], sides=sides[order]),
        is_called=np.r_[found.is_called, ~is_added][order],
        is_scanned=np.r_[found.is_scanned, is_added][order],
    )
