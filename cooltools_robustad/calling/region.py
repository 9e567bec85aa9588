"""One region's trip: pixels, band, scores, peaks, panel, nested domains. It runs in a worker."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from ..core.band import Band
from ..core.boundaries.detection import DECIMALS, Boundaries, Null, best_edges, find_boundaries
from ..core.boundaries.refinement import PanelTracks, Refinement, refine, rescue
from ..core.dispersion import own_dispersion
from ..core.domains.nesting import Domains
from ..core.domains.screen import Verdicts
from ..core.strength import Strength, boundary_strength, domain_strength
from ..core.threads import together
from ..core.weights.stretches import typical_coverage
from ..genome import Region
from ..io.maps.region_map import NO_READS, RegionMap, WeightChoice
from ..io.maps.resolution import density_of, near_width
from ..method import Settings
from ..runs.outcomes import NO_WEIGHTS
from ..runs.panel_selection import PanelSelection
from ..units import format_length
from .pairing import NO_DOMAINS, pair_boundaries
from .resampling import boundaries_held, domains_held, resamples_of

NO_STRENGTHS = np.empty((2, 0))


class Stability(NamedTuple):
    """The share of resamples that hold each call."""

    boundaries: np.ndarray  # (side, bin); NaN away from calls
    domains: np.ndarray

    @classmethod
    def none(cls, n_bins: int) -> "Stability":
        """For a region that was not called."""
        return cls(np.full((2, n_bins), np.nan), np.empty(0))


class RegionCalls(NamedTuple):
    """The result in one region."""

    boundaries: Boundaries
    refinement: Refinement | None = None
    domains: Domains = NO_DOMAINS
    choice: WeightChoice | None = None
    skip_reason: str = ""
    stability: Stability | None = None
    boundary_strength: np.ndarray = NO_STRENGTHS
    domain_strength: np.ndarray = NO_STRENGTHS
    coverage: float = 0.0  # a typical bin's near contacts
    density: float = 0.0  # see `density_of`

    @property
    def n_bins(self) -> int:
        """Length of the region."""
        return len(self.boundaries.is_bad)


def too_short(region: Region, settings: Settings) -> str:
    """Why a region is too short to call, if it is."""
    if region.n_bins <= settings.max_window:
        return (
            f"no longer than `max_window` ({format_length(settings.max_window * settings.binsize)})"
        )
    if region.n_bins <= 2 * settings.min_window:
        return "no longer than twice `min_window`"
    return ""


def too_empty(band: Band, choice: WeightChoice, settings: Settings) -> str:
    """Why a region that was read cannot be called, if it cannot."""
    if choice.used == NO_READS:
        return NO_READS
    if band.valid.sum() <= max(settings.max_window, 2 * settings.min_window):
        return NO_WEIGHTS
    return ""


def band_width(part: RegionMap, settings: Settings, with_domains: bool = True) -> int:
    """How many diagonals a region's windows, and its domains, can reach."""
    reaches = [settings.near_width, settings.boundary_rule.reach]
    if with_domains:
        reaches.append(settings.max_size)
    return max(settings.max_window + 1, min(max(reaches), part.region.n_bins))


def call_region(
    part: RegionMap,
    settings: Settings,
    with_domains: bool,
    panel: PanelSelection | None = None,
    resamples: int = 0,
) -> RegionCalls:
    """Read a region once, and call it and each of its `resamples`."""
    band, choice = part.band(band_width(part, settings, with_domains), settings.ignore_diags)
    if why := too_empty(band, choice, settings):
        return RegionCalls(Boundaries.none(~band.valid), choice=choice, skip_reason=why)
    tracks = panel.read(part.region) if panel else None
    rng = part.region.rng(settings.seed)
    caller = BandCaller(settings, with_domains, tracks, rng, part.threads, Verdicts())
    calls, null = caller.call(band)
    stability = caller.stability(band, calls, null, resamples) if resamples else None
    steps = [
        lambda: _domain_strength(band, calls.domains),
        lambda: _call_strength(band, calls, settings),
        lambda: own_dispersion(band, settings.near_width),
        lambda: band.reads_per_bin(near_width(settings.binsize)),
    ]
    of_domains, of_calls, dispersion, near_reads = together(steps, part.threads)
    return calls._replace(
        choice=choice,
        coverage=typical_coverage(near_reads),
        density=density_of(band, settings.binsize, near_reads),
        stability=stability,
        boundary_strength=_with_errors(of_calls, dispersion),
        domain_strength=_with_errors(of_domains, dispersion),
    )


def _call_strength(band: Band, calls: RegionCalls, settings: Settings) -> Strength:
    """The strength of each call, in the order of ``np.nonzero``.

    A call that a panel moved is measured where the study has it, as its q-value is.
    """
    sides, bins = np.nonzero(calls.boundaries.called)
    if calls.refinement is not None:
        bins = bins - calls.refinement.shift[sides, bins].astype(int)
    return boundary_strength(band, bins, sides, settings.strength_rule)


def _domain_strength(band: Band, domains: Domains) -> Strength:
    if not len(domains.start):
        return Strength(*NO_STRENGTHS)
    return domain_strength(band, domains.start, domains.end)


def _with_errors(strength: Strength, dispersion: float) -> np.ndarray:
    """The values and their standard errors, as two rows."""
    return np.array([strength.value, strength.error(dispersion)]).round(DECIMALS)


class BandCaller(NamedTuple):
    """The steps from a band to its calls."""

    settings: Settings
    with_domains: bool
    panel: list[PanelTracks] | None
    rng: np.random.Generator
    threads: int = 1
    verdicts: Verdicts | None = None  # if given, later bands share the screen of the first

    def call(self, band: Band, null: Null | None = None) -> tuple[RegionCalls, Null | None]:
        """The calls, and the decoys that they were tested against."""
        settings = self.settings
        rule = settings.boundary_rule
        found, null = find_boundaries(band, rule, self.rng, null, self.threads)
        refinement = None
        if self.panel is not None:
            radius = settings.panel_radius
            refinement = refine(found, self.panel, radius)
            if settings.rescue and null is not None:
                rescue(found, refinement, null.tracks, self.panel, radius, rule)
        domains = NO_DOMAINS
        if self.with_domains:
            left, right = map(np.flatnonzero, found.called)
            domains = pair_boundaries(band, left, right, settings, self.threads, self.verdicts)
        return RegionCalls(found, refinement, domains), null

    def stability(
        self, band: Band, calls: RegionCalls, null: Null | None, resamples: int
    ) -> Stability:
        """The resamples share the map's decoys and its screen."""
        if band.blur:  # it has no reads to draw again
            unknown = np.full(len(calls.domains.start), np.nan)
            return Stability.none(band.n_bins)._replace(domains=unknown)
        boundaries = np.zeros(calls.boundaries.called.shape)
        domains = np.zeros(len(calls.domains.start))
        for drawn in islice(resamples_of(band, self.rng), resamples):
            again, _ = self.call(drawn, null)
            boundaries += boundaries_held(again.boundaries.called)
            domains += domains_held(*calls.domains[:2], *again.domains[:2])
        boundaries[~calls.boundaries.called] = np.nan
        return Stability(*((held / resamples).round(DECIMALS) for held in (boundaries, domains)))


def pair_region(
    part: RegionMap, left: np.ndarray, right: np.ndarray, settings: Settings, whole_bins: bool
) -> tuple[Domains, np.ndarray, WeightChoice]:
    """The domains between given calls, and their strengths.

    With `whole_bins`, each call is a bin with an edge to choose.
    """
    band, choice = part.band(band_width(part, settings), settings.ignore_diags)
    if whole_bins:
        found, _ = find_boundaries(band, settings.boundary_rule, part.region.rng(settings.seed))
        edges = best_edges(found.scores, left, settings.min_distance)
        left = edges[edges < band.n_bins]
        right = edges[edges > 0] - 1
    domains = pair_boundaries(band, left, right, settings, part.threads)
    dispersion = own_dispersion(band, settings.near_width)
    return domains, _with_errors(_domain_strength(band, domains), dispersion), choice
