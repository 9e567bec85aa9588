"""Mean contact frequency within and between domains, over a whole map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..io.maps.contact_map import MapLike
from ..io.maps.region_map import RegionMap, WeightChoice
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_domains, read_peaks
from ..method import Settings, check_limit
from ..record import RunRecord
from ..runs.nearest_bins import nearest_bins, rows_by_region
from ..runs.outcomes import report_weights
from ..runs.plan import Request, Run
from ..runs.workers import Task
from .distance_sums import frequency_sums
from .kinds import tag


def frequency_table(
    clr: MapLike, source: Table, request: Request, *, columns: Columns
) -> pd.DataFrame:
    """One row per distance, and per gamma if `source` is an ensemble."""
    name = label(source, "The domains")
    table = read_peaks(source, name, columns=columns)
    run = Run.plan(clr, request, RunRecord.find(source, table))
    binsize = run.genome.binsize
    check_limit("max_size", run.settings.max_size, binsize)
    is_ensemble = {"gamma", "rank"} <= set(table) and len(table) > 0
    sets = dict(list(table[table["rank"] == 1].groupby("gamma"))) if is_ensemble else {0: table}

    spans: dict[Any, list] = {}
    none = np.empty((2, 0), int)
    for place, own in enumerate(sets.values()):
        own = read_domains(own, name, known=run.genome.chromsizes)
        start, end = nearest_bins(own, run.genome, name, run.contacts.uri)
        by_region = rows_by_region(own, start, np.maximum(end, start + 1), run.regions)
        for region, rows in by_region.items():
            by_set = spans.setdefault(region, [none] * len(sets))
            by_set[place] = np.array([start[rows], end[rows]]) - region.low
    tasks = [
        Task(run.contacts.part(region), {"spans": own, "settings": run.settings})
        for region, own in spans.items()
    ]
    results = run.workers.map(_sum_region, tasks)
    report_weights(run.contacts, {region: choice for region, (_, choice) in zip(spans, results)})

    totals = np.zeros((len(sets), 2, 2, run.settings.max_size))
    for sums, _ in results:
        totals[..., : sums.shape[-1]] += sums
    parts = []
    for gamma, (sums, counts) in zip(sets, totals):
        between, within = sums / np.where(counts > 0, counts, np.nan)
        n_between, n_within = counts.astype(int)
        means = {
            "distance": np.arange(len(within)) * binsize,
            "within": within,
            "between": between,
            "n_within": n_within,
            "n_between": n_between,
        }
        rows = pd.DataFrame(means)
        if is_ensemble:
            rows.insert(0, "gamma", gamma)
        parts.append(rows[counts.sum(axis=0) > 0])
    return tag(pd.concat(parts, ignore_index=True), "frequency")


def _sum_region(
    part: RegionMap, spans: Sequence[np.ndarray], settings: Settings
) -> tuple[np.ndarray, WeightChoice]:
    band, choice = part.band(min(settings.max_size, part.region.n_bins), settings.ignore_diags)
    return np.array([frequency_sums(band, *own) for own in spans]), choice
