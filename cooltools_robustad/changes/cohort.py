"""Common sites and their strength in every sample, with the tests that the sample sheet allows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..calling.region import too_short
from ..calling.saved_tables import record_of
from ..calling.tables import hierarchy_columns, named_intervals
from ..core.boundaries.detection import DECIMALS
from ..core.weights.far_coverage import corrections
from ..errors import Notice, require, some, warn
from ..genome import Genome, Region
from ..io.maps.contact_map import ContactMap, open_alike
from ..io.maps.view import view_regions
from ..io.tables.bins import SIDES
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..record import RunRecord
from ..runs.limits import check_run
from ..runs.outcomes import report_weights, skipped
from ..runs.plan import Request, Run, map_record, region_facts
from ..runs.workers import Task
from .common_sites import Sites
from .given_sites import GivenSites
from .quality import sample_tables
from .region import SHIFTS, RegionCohort, measure_region
from .significance import ChangeRule, Design, test_sites

_NOTABLE_RATIO = 1.15  # between two groups' overall strengths


class Cohort(NamedTuple):
    """The tables of a cohort."""

    boundaries: pd.DataFrame
    domains: pd.DataFrame
    samples: pd.DataFrame
    similarity: pd.DataFrame


def analyse_cohort(
    sheet: pd.DataFrame,
    request: Request,
    rule: ChangeRule,
    *,
    sites: Table | None,
    columns: Columns,
) -> tuple[Cohort, RunRecord]:
    """The tables for the samples of `sheet`, and the record of the run."""
    design = Design(sheet)
    run, maps, genome = _open_maps(sheet, request, record_of(sites))
    given = None if sites is None else GivenSites.read(sites, columns, genome)
    view = view_regions(request.view, genome, run.contacts.uri)
    reasons = {region: too_short(region, run.settings) for region in view}
    own_sites: Mapping[Region, Sites | None]
    if given is None:
        own_sites = {region: None for region in view if not reasons[region]}
    else:
        own_sites = given.place(genome, view, run)
        reasons = {}
    check_run(list(own_sites), run.settings, run.workers, with_domains=True)

    groups = _groups(sheet, design, [contacts.uri for contacts in maps])
    tasks = []
    for region, placed in own_sites.items():
        parts = [m.part(region) if region.chrom in m.genome.chromsizes else None for m in maps]
        shared = {"parts": parts, "groups": groups, "settings": run.settings, "sites": placed}
        tasks.append(Task(next(filter(None, parts)), shared))
    results = dict(zip(own_sites, run.workers.map(measure_region, tasks)))
    for sample, contacts in enumerate(maps):
        report_weights(contacts, {r: own.samples[sample].choice for r, own in results.items()})

    dispersions = _dispersions(list(results.values()), len(maps))
    frames = given.frames() if given else _site_frames(genome, results)
    tables = []
    for kind, frame in zip(("boundaries", "domains"), frames):
        strengths, errors = _strengths(results, kind, dispersions)
        if given is not None:
            strengths, errors = (given.in_order(kind, own) for own in (strengths, errors))
        if kind == "boundaries":
            facts = {"depth": [m.pairs for m in maps], "dispersion": dispersions.round(3)}
            by_shift = [[own.by_shift for own in result.samples] for result in results.values()]
            totals = np.reshape(by_shift, (-1, len(maps), len(SHIFTS))).sum(axis=0)
            samples, similarity = sample_tables(sheet, strengths, errors, facts, totals)
        tests = test_sites(strengths, errors, design, rule)
        tables.append(_site_table(frame, sheet["sample"], strengths, errors, tests))

    reasons |= {region: own.skip_reason for region, own in results.items()}
    record = map_record(
        dict(zip(sheet["sample"], maps)),
        "cohort",
        run.settings.in_bp() | asdict(rule),
        [own.choice for result in results.values() for own in result.samples],
        null="replicates" if design.has_replicates else "counting noise",
        regions={region.name: region_facts(region) for region in results if not reasons[region]},
        untested=_untested_regions(genome, results, sheet),
        overall_change=_overall_change(samples, design, rule),
        **skipped({region: why for region, why in reasons.items() if why}),
    )
    boundaries, domains = tables
    if boundaries.empty and given is None:
        warn("The maps have no boundaries. If they are too sparse, try a coarser `resolution`.")
    if "effect" in boundaries or "trend" in boundaries:
        _warn_of_counting_noise(design, rule)
    return Cohort(boundaries, domains, samples, similarity), record


def _open_maps(
    sheet: pd.DataFrame, request: Request, upstream: RunRecord | None
) -> tuple[Run, list[ContactMap], Genome]:
    """All maps at one resolution, the coarsest that any needs; and all their chromosomes."""
    maps = open_alike(list(sheet["path"]), request.map_options, upstream, request.workers.pool)
    run = Run.over(maps[0], replace(request, view=None), upstream)
    sizes = dict(run.genome.chromsizes)
    for contacts in maps[1:]:
        sizes = sizes | dict(contacts.genome.chromsizes)
    return run, maps, replace(run.genome, chromsizes=sizes)


def _groups(sheet: pd.DataFrame, design: Design, uris: Sequence[str]) -> list[list[int]]:
    """The samples of each condition and time, or each alone; by path, so order leaves no trace."""
    factors = [name for name in ("condition", "time") if name in design.factors]
    members = sheet.groupby(factors or "sample").indices.values()
    groups = [sorted(group.tolist(), key=uris.__getitem__) for group in members]
    for group in groups:
        is_distinct = len({uris[sample] for sample in group}) == len(group)
        require(is_distinct, "A map cannot be its own replicate. Give it once.")
    return sorted(groups, key=lambda group: uris[group[0]])


def _dispersions(results: Sequence[RegionCohort], n_samples: int) -> np.ndarray:
    """One for each sample, over all regions. Counts cannot vary less than Poisson ones."""
    squares = [[own.squares for own in result.samples] for result in results]
    observed, expected = np.reshape(squares, (-1, n_samples, 2)).sum(axis=0).T
    return np.maximum(observed / np.where(expected > 0, expected, np.inf), 1)


def _strengths(
    results: Mapping[Region, RegionCohort], kind: str, dispersions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The strengths of the boundaries or the domains, and their errors, as (site, sample)."""
    by_region = [[getattr(own, kind) for own in result.samples] for result in results.values()]
    measured = np.concatenate([np.empty((len(dispersions), 4, 0)), *by_region], axis=2)
    value, variance, offset, offset_variance = measured.transpose(1, 0, 2)
    offset = np.where(np.isfinite(value), offset, np.nan)
    change, added_variance = corrections(offset, offset_variance * dispersions[:, None])
    errors = np.sqrt(variance * dispersions[:, None] + added_variance)
    return (value + change).T.round(DECIMALS), errors.T.round(DECIMALS)


def _site_frames(
    genome: Genome, results: Mapping[Region, RegionCohort]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    regions = list(results)
    sites = [result.sites for result in results.values()]
    boundaries = genome.locate(regions, [(own.bins, own.bins + 1) for own in sites])
    sides = np.concatenate([np.empty(0, int), *(own.sides for own in sites)])
    boundaries = boundaries.astype({"chrom": str, "region": str})
    boundaries["side"] = np.array(SIDES)[sides]
    domains = named_intervals(genome, regions, [(own.start, own.end) for own in sites])
    is_cut = np.concatenate([np.empty(0, bool), *(own.is_cut for own in sites)])
    return boundaries, domains.assign(**hierarchy_columns(domains), is_cut=is_cut)


def _site_table(
    sites: pd.DataFrame,
    names: Sequence[str],
    strengths: np.ndarray,
    errors: np.ndarray,
    tests: Mapping[str, np.ndarray],
) -> pd.DataFrame:
    measured = {f"strength_{name}": own for name, own in zip(names, strengths.T)}
    measured |= {f"se_{name}": own for name, own in zip(names, errors.T)}
    mean = pd.DataFrame(strengths).mean(axis=1).to_numpy().round(DECIMALS)
    added = pd.DataFrame({"strength": mean, **measured, **tests, "region": sites["region"]})
    return pd.concat([sites.drop(columns="region"), added], axis=1)


def _untested_regions(
    genome: Genome,
    results: Mapping[Region, RegionCohort],
    sheet: pd.DataFrame,
) -> dict[str, list[str]]:
    """For each sample that lacks a stretch where others have sites, those stretches."""
    found: dict[str, list[str]] = {}
    for region, result in results.items():
        for name, own in zip(sheet["sample"], result.samples):
            bins = np.sort(result.sites.bins[np.isnan(own.boundaries[0])])
            low, high = own.gaps.T
            has_sites = np.searchsorted(bins, high) > np.searchsorted(bins, low)
            gaps = named_intervals(genome, [region], [(low[has_sites], high[has_sites])])
            if len(gaps):
                found.setdefault(name, []).extend(gaps["name"])
    if found:
        parts = [f"{name} has no usable reads in {some(gaps, 3)}" for name, gaps in found.items()]
        warn(f"{some(parts, 4)}. Sites there cannot be measured in it; is that a deletion?")
    return found


def _overall_change(samples: pd.DataFrame, design: Design, rule: ChangeRule) -> dict[str, float]:
    """Each group's overall strength relative to the first group's. A large change is reported."""
    factor = next((name for name in ("condition", "time") if name in design.factors), None)
    if factor is None:
        return {}
    scales = samples.groupby(factor, sort=factor == "time")["relative_strength"].mean()
    scales = (scales / scales.iloc[0]).round(3)
    if scales.max() > _NOTABLE_RATIO * scales.min():
        listed = some((f"{level}: {scale:.2f}" for level, scale in scales.items()), 8)
        next_step = (
            "The tests are of what lies beyond it" if rule.relative else "`relative` removes it"
        )
        warn(
            f"Most boundaries change together; their relative strength by {factor} is {listed}. "
            f"That may be biology or protocol. {next_step}.",
            Notice,
        )
    return {str(level): float(scale) for level, scale in scales.items()}


def _warn_of_counting_noise(design: Design, rule: ChangeRule) -> None:
    if not design.has_replicates:
        warn(
            "With one map per condition, the p-values allow for counting noise alone, not for "
            f"variation between replicates. A change also needs an effect of {rule.min_effect}."
        )
