"""Pairing the calls of a saved table into domains."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..genome import Genome
from ..io.maps.contact_map import MapLike
from ..io.tables.bins import (
    CALLS,
    binsize_of,
    check_bins,
    read_boundaries,
    regions_of,
    rows_in_regions,
)
from ..io.tables.boundaries import is_insulation
from ..io.tables.intervals import Table, label, on_genome
from ..io.tables.reading import Columns
from ..record import RunRecord
from ..runs.limits import check_run
from ..runs.outcomes import report_weights
from ..runs.plan import Request, Run, region_facts
from ..runs.workers import Task
from .region import pair_region
from .saved_tables import verified_method
from .tables import domains_table


def pair_table(clr: MapLike, source: Table, request: Request, *, columns: Columns) -> pd.DataFrame:
    """The domains between the calls of `source`."""
    name = label(source, "The boundaries table")
    table = read_boundaries(source, columns=columns)
    is_listed = "is_listed" in table
    record = None if is_listed else RunRecord.find(source, table)
    is_plain = "is_insulation" in table and not is_insulation(table)  # rows of any length
    binsize = None if is_plain else binsize_of(table) or None
    run = Run.plan(clr, request, record, binsize=binsize)
    table = on_genome(table, run.genome.chromsizes, name, run.contacts.uri)
    if is_listed and not (is_insulation(table) and binsize == run.genome.binsize):
        table = _on_bins(table, run.genome)
    else:
        check_bins(table, run.genome, name, run.contacts.uri)
    if request.view is None:
        view = record.view if record and record.view else regions_of(table, run.genome)
        run = replace(run, regions=[r for r in view if r.chrom in run.genome.chromsizes])

    left, right = (rows_in_regions(table[table[c]], run.regions, run.genome.binsize) for c in CALLS)
    calls = {
        region: {"left": np.unique(first), "right": np.unique(last)}
        for region, (_, first), (_, last) in zip(run.regions, left, right)
        if len(first) or len(last)
    }
    method = request.method
    if calls and record is None and not (method.scorer or method.preset):
        shortest = min(calls, key=lambda region: region.n_bins)
        method = verified_method(table, name, run.contacts, shortest, method)
        run = Run.plan(clr, replace(request, method=method), binsize=run.genome.binsize)
        run = replace(run, regions=list(calls))
    check_run(list(calls), run.settings, run.workers, with_domains=True)

    shared = {"settings": run.settings, "whole_bins": "is_insulation" in table}
    tasks = [Task(run.contacts.part(region), own | shared) for region, own in calls.items()]
    results = dict(zip(calls, run.workers.map(pair_region, tasks)))
    choices = {region: choice for region, (_, _, choice) in results.items()}
    report_weights(run.contacts, choices)
    found = [own for own, _, _ in results.values()]
    domains = domains_table(run.genome, list(calls), found, [own for _, own, _ in results.values()])
    facts = {
        region.name: region_facts(region, weights=str(choice), domains=len(own.start))
        for region, (own, _, choice) in results.items()
    }
    panel = record.panel if record else None
    run.record("domains", choices.values(), panel=panel, regions=facts).attach(domains)
    return domains


def _on_bins(table: pd.DataFrame, genome: Genome) -> pd.DataFrame:
    """The calls of a list as bins of the map: that inside each edge, or that at each middle."""
    calls = table[table[CALLS].any(axis=1) & table["chrom"].isin(list(genome.chromsizes))]
    half_bin = genome.binsize // 2
    if "is_insulation" in calls:
        inside = (calls["start"] + calls["end"]) // 2
    else:
        inside = (calls["start"] + half_bin).where(calls[CALLS[0]], calls["end"] - half_bin)
    lengths = calls["chrom"].map(genome.chromsizes).astype(np.int64)
    phase = genome.phase_of(calls["chrom"])
    start = (inside.clip(0, lengths - 1) - phase) // genome.binsize * genome.binsize + phase
    bins = calls.filter(["chrom", *CALLS, "is_insulation"])
    return bins.assign(start=start, end=np.minimum(start + genome.binsize, lengths))
