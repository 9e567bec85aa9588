"""Common sites and their strength in every sample, with the tests that the sample sheet allows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..calling.region import too_short
from ..calling.saved_tables import record_of
from ..core.strength import Strength
from ..errors import require, some, warn
from ..genome import Genome, Region
from ..io.maps.contact_map import ContactMap, open_alike, open_map
from ..io.maps.view import view_regions
from ..io.maps.weights import raw_weighting
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..record import RunRecord
from ..runs.limits import check_run
from ..runs.outcomes import report_weights, skipped
from ..runs.plan import Request, Run, map_record, region_facts
from ..runs.workers import Task
from . import notices
from .common_sites import Sites
from .design import Design
from .given_sites import GivenSites
from .pools import Pools
from .quality import sample_tables
from .region import Grouping, measure_region
from .significance import ChangeRule
from .site_tables import Measurements, site_tables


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
    sites: Table | None,
    columns: Columns,
    pools: Pools | None = None,
) -> tuple[Cohort, RunRecord, Measurements]:
    """The tables for the samples of `sheet`, the record of the run, and all that was measured."""
    design = shown = Design.checked(sheet, rule.reference)
    run, recorded, genome = _open_maps(sheet, request, record_of(sites))
    if pools is None:
        maps = recorded
        notices.suggest_pooling(maps)
        grouping = _grouping(design, [contacts.reader.fingerprint() for contacts in maps], False)
    else:
        design = Design(pools.sheet, shown.conditions)
        raw = [raw_weighting(genome.n_bins, is_trusted=True)]  # until their sum is balanced
        opened = (open_map(path, run.contacts.options) for path in pools.sheet["path"])
        maps = [replace(contacts, weightings=raw) for contacts in opened]
        grouping = _grouping(design, list(pools.sheet["sample"]), True)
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

    tasks = []
    for region, placed in own_sites.items():
        parts = [m.part(region) if region.chrom in m.genome.chromsizes else None for m in maps]
        shared = {"parts": parts, "grouping": grouping, "settings": run.settings, "sites": placed}
        tasks.append(Task(next(filter(None, parts)), shared))
    results = dict(zip(own_sites, run.workers.map(measure_region, tasks)))
    for sample, contacts in enumerate([] if pools else maps):
        report_weights(contacts, {r: own.samples[sample].choice for r, own in results.items()})

    measured = Measurements(genome, run.settings, design, results, given, pools)
    boundaries, domains = site_tables(measured, sheet["sample"], rule)
    at_calls = Strength(*(own[measured.is_called] for own in measured.shown("boundaries")))
    members = pools.members if pools else np.eye(len(sheet))
    dispersions = measured.dispersions @ members / members.sum(axis=0)
    facts = {"depth": [own.pairs for own in recorded], "dispersion": dispersions.round(3)}
    shifts = measured.shifts[members.argmax(axis=0)]
    samples, similarity = sample_tables(shown, at_calls, facts, shifts)

    reasons |= {region: own.skip_reason for region, own in results.items()}
    has_replicates = notices.has_replicates(design) if design.tested else design.has_replicates
    if len(design.conditions) == 2 or rule.reference is not None:
        rule = replace(rule, reference=design.conditions[0])
    record = map_record(
        dict(zip(sheet["sample"], recorded)),
        "cohort",
        run.settings.in_bp() | asdict(rule),
        [own.choice for result in results.values() for own in result.samples],
        null="replicates" if has_replicates else "counting noise",
        regions={region.name: region_facts(region) for region in results if not reasons[region]},
        untested={} if pools else notices.untested_stretches(genome, results, sheet["sample"]),
        overall_change=notices.overall_change(samples, shown, rule),
        **skipped({region: why for region, why in reasons.items() if why}),
    )
    if boundaries.empty and given is None:
        warn("The maps have no boundaries. If they are too sparse, try a coarser `resolution`.")
    notices.say_limits(design)
    return Cohort(boundaries, domains, samples, similarity), record, measured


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


def _grouping(design: Design, fingerprints: Sequence[str], of_cells: bool) -> Grouping:
    sheet = design.sheet
    if design.tested:
        is_copy = sheet[design.tested].assign(map=fingerprints).duplicated(keep=False)
        require(
            not is_copy.any(),
            f"A map cannot be its own replicate, and {some(sheet['sample'][is_copy])} hold the "
            "same counts. Give each map once.",
        )
    levels = [design.factors[name].T for name in design.tested] or [np.eye(len(sheet))]
    trend = [design.progress] if "time" in design.factors else []
    return Grouping(
        members=[np.flatnonzero(level).tolist() for level in levels[0]],
        contrasts=np.vstack([*levels, *trend]).astype(np.float32),
        has_conditions="condition" in design.factors,
        is_tested=bool(design.tested),
        of_cells=of_cells,
        order=np.argsort(fingerprints, kind="stable").tolist(),
    )
