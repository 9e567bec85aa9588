"""The tables of a cohort's boundaries and domains, from its regions' results."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np
import pandas as pd
from scipy import special

from ..calling.tables import hierarchy_columns, named_intervals
from ..core.boundaries.detection import DECIMALS
from ..core.strength import Strength
from ..genome import Genome, Region
from ..io.tables.bins import SIDES
from ..method import Settings
from .common_sites import slack_of
from .coverage import is_copy_edge
from .design import Design
from .edges import edge_contrast
from .given_sites import GivenSites
from .linear_model import inflation, joined
from .pools import Pools
from .quality import register_shifts
from .region import Found, Measured, RegionCohort, dispersions
from .significance import ChangeRule, FactorTest, Observations
from .site_events import Tested, add_events, largest_within
from .summary import has_changed
from .tuning import TUNING

_KINDS = ("boundaries", "domains")
_STEP_DECIMALS = 3


@dataclass
class Measurements:
    """The results of all regions, joined in the order of the tables' rows."""

    genome: Genome
    settings: Settings
    design: Design
    results: Mapping[Region, RegionCohort]
    given: GivenSites | None
    pools: Pools | None = None  # of cells. They are then the samples of `design`

    def _total(self, pick: Callable[[Measured], np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
        values = [[pick(own) for own in result.samples] for result in self.results.values()]
        return np.reshape(values, (-1, len(self.design.sheet), *shape)).sum(axis=0)

    @cached_property
    def dispersions(self) -> np.ndarray:
        """One for each sample."""
        return dispersions(self._total(lambda own: own.squares, (2,)))

    @cached_property
    def shifts(self) -> np.ndarray:
        """By how many bins each sample is out of register. Cells of one file cannot be."""
        if self.pools:
            return np.zeros(len(self.design.sheet), int)
        return register_shifts(self._total(lambda own: own.shift_gains, (2, 2)))

    def _in_order(self, kind: str | None, parts: list[np.ndarray], n_columns: int) -> np.ndarray:
        rows = np.concatenate([np.empty((0, n_columns)), *parts])
        return self.given.in_order(kind, rows) if self.given and kind else rows

    def _by_sample(self, kind: str | None, pick: Callable[[Measured], np.ndarray]) -> np.ndarray:
        parts = [np.stack([*map(pick, own.samples)], axis=1) for own in self.results.values()]
        return self._in_order(kind, parts, len(self.design.sheet))

    def strengths(self, kind: str | None, pick: Callable[[Measured], Strength]) -> Strength:
        """As (site, sample), with variances that allow for dispersion."""
        variances = self._by_sample(kind, lambda own: pick(own).variance) * self.dispersions
        values = self._by_sample(kind, lambda own: pick(own).value)
        if self.pools:
            variances *= inflation(values, variances, self.pools.members)
        return Strength(values, variances)

    def shown(self, kind: str) -> Strength:
        """The strengths of the boundaries or the domains, with a sample's pools joined."""
        strengths = self.strengths(kind, attrgetter(kind))
        return Strength(*joined(*strengths, self.pools.members)) if self.pools else strengths

    def flags(self, pick: Callable[[Found], np.ndarray]) -> np.ndarray:
        """One for each boundary. A given one that lies outside the view has none set."""
        parts = [pick(own.found)[:, None] for own in self.results.values()]
        return self._in_order("boundaries", parts, 1)[:, 0] == 1

    @cached_property
    def is_called(self) -> np.ndarray:
        """Which boundaries are more than a peak of change."""
        return ~self.flags(lambda found: ~found.is_called)

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The first columns of the two tables."""
        if self.given:
            return self.given.frames()
        regions = list(self.results)
        sites = [result.found.sites for result in self.results.values()]
        boundaries = self.genome.locate(regions, [(own.bins, own.bins + 1) for own in sites])
        sides = np.concatenate([np.empty(0, int), *(own.sides for own in sites)])
        boundaries = boundaries.astype({"chrom": str, "region": str})
        boundaries["side"] = np.array(SIDES)[sides]
        domains = named_intervals(self.genome, regions, [(own.start, own.end) for own in sites])
        is_cut = np.concatenate([np.empty(0, bool), *(own.is_cut for own in sites)])
        return boundaries, domains.assign(**hierarchy_columns(domains), is_cut=is_cut)

    def observations(self, kind: str) -> Observations:
        """What the tests may use: nothing of a sample that is out of register, or too shallow."""
        is_usable = self.pools.is_usable if self.pools else self.shifts == 0

        def usable(rows: str | None, pick: Callable[[Measured], Strength]) -> Strength:
            value, variance = self.strengths(rows, pick)
            return Strength(np.where(is_usable, value, np.nan), variance)

        quiet = usable(None, lambda own: own.quiet_edges)
        if kind == "domains":
            domains = usable(kind, lambda own: own.domains)
            return Observations(domains, domains, quiet, np.zeros(len(domains.value), bool), 0)
        return Observations(
            strengths=usable(kind, lambda own: own.boundaries),
            edges=usable(kind, lambda own: own.edges),
            quiet_edges=quiet,
            is_scanned=self.flags(lambda found: found.is_scanned),
            n_scanned=sum(own.found.n_scanned for own in self.results.values()),
        )

    def found_in_conditions(self, kind: str) -> np.ndarray:
        """Whether each condition's own calls hold each site, as (site, condition).

        Where nothing changes clearly, the conditions were not called alone, and have every site.
        """
        conditions = range(len(self.design.conditions))
        parts = []
        for result in self.results.values():
            sites, of_groups = result.found.sites, result.found.of_groups
            slack = slack_of(self.settings)
            found = [sites.found_in(of_groups.get(own, sites), slack) for own in conditions]
            parts.append(np.stack([own[_KINDS.index(kind)] for own in found], axis=1))
        return self._in_order(kind, parts, len(conditions)) == 1

    def steps_by(self, factor: str) -> np.ndarray:
        """The mean step in coverage at each boundary, as (site, level)."""
        levels = self.design.factors[factor]
        return self._by_sample("boundaries", lambda own: own.steps) @ levels / levels.sum(axis=0)


def site_tables(
    measured: Measurements, names: pd.Series, rule: ChangeRule
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The boundaries and the domains, with every test that the design allows."""
    design = measured.design
    tables = []
    tested = []
    for kind, frame in zip(_KINDS, measured.frames()):
        columns = _strength_columns(measured.shown(kind), names)
        seen = measured.observations(kind)
        comparison = None
        if "condition" in design.factors:
            of_conditions, comparison = FactorTest(seen, design, "condition", rule).of_conditions()
            columns |= of_conditions
        if "time" in design.factors:
            columns |= FactorTest(seen, design, "time", rule).of_time()
        added = pd.DataFrame({**columns, "region": frame["region"]})
        tables.append(pd.concat([frame.drop(columns="region"), added], axis=1))
        if comparison is not None:
            tested.append(Tested(tables[-1], comparison, measured.found_in_conditions(kind)))

    boundaries, domains = tables
    boundaries["is_called"] = measured.is_called
    if design.tested:
        steps = measured.steps_by(design.tested[0])
        step = tested[0].comparison.effect(steps) if tested else steps[:, -1] - steps[:, 0]
        _add_copy_edges(boundaries, domains, step)
    if tested:
        add_events(tested[0], tested[1], design.conditions, rule, measured.genome.binsize)
    reach = TUNING.echo_blocks * edge_contrast(measured.settings.max_window).inside
    reach *= measured.genome.binsize
    return _without_idle_peaks(boundaries, reach, rule), domains


def _without_idle_peaks(boundaries: pd.DataFrame, reach: int, rule: ChangeRule) -> pd.DataFrame:
    """A peak stays if it has changed, and is not the echo of a larger change within `reach`.

    Being a peak overstates its effect by about one error, so it must pass `min_effect` by that.
    """
    changed = boundaries[has_changed(boundaries)]
    sizes = changed.filter(["effect", "time_effect"]).abs().max(axis=1).to_numpy(float)
    is_largest = sizes >= largest_within(changed, changed, sizes, -reach)
    z = -special.ndtri(changed.filter(["pvalue", "time_pvalue"]).min(axis=1).to_numpy(float) / 2)
    is_clear = is_largest & (sizes - sizes / z >= rule.min_effect)
    is_kept = boundaries["is_called"] | boundaries.index.isin(changed.index[is_clear])
    return boundaries[is_kept].reset_index(drop=True)


def _strength_columns(strengths: Strength, names: pd.Series) -> dict[str, np.ndarray]:
    values = strengths.value.round(DECIMALS)
    errors = strengths.error(1).round(DECIMALS)
    return {
        "strength": pd.DataFrame(values).mean(axis=1).to_numpy().round(DECIMALS),
        **{f"strength_{name}": own for name, own in zip(names, values.T)},
        **{f"se_{name}": own for name, own in zip(names, errors.T)},
    }


def _add_copy_edges(boundaries: pd.DataFrame, domains: pd.DataFrame, step: np.ndarray) -> None:
    """A domain is at the edge of a copy-number step if any boundary from end to end is."""
    is_at_edge = is_copy_edge(step, step[boundaries["is_called"]])
    boundaries["coverage_step"] = step.round(_STEP_DECIMALS)
    boundaries["is_at_copy_edge"] = is_at_edge
    flagged = boundaries[is_at_edge]
    domains["is_at_copy_edge"] = largest_within(domains, flagged, np.ones(len(flagged)), 0) > 0
