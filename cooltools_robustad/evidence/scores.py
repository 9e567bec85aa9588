"""Scoring given domains on a map."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import defaults
from ..calling.region import band_width
from ..calling.tables import hierarchy_columns, interval_names
from ..core.boundaries.detection import DECIMALS
from ..core.dispersion import own_dispersion
from ..core.domains.given import score_intervals
from ..core.strength import domain_strength
from ..errors import warn
from ..genome import Region
from ..io.maps.bridge import expected_curves
from ..io.maps.contact_map import MapLike
from ..io.maps.region_map import RegionMap, WeightChoice
from ..io.tables.bins import read_insulation
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_domains
from ..method import Settings, check_limit
from ..record import RunRecord
from ..runs.nearest_bins import nearest_bins, rows_by_region
from ..runs.outcomes import report_weights
from ..runs.plan import Request, Run
from ..runs.workers import Task
from ..units import format_length
from .kinds import tag

_EXPECTED_IGNORES = 2  # diagonals, as in cooltools
_COLUMNS = ("score", "unmasked_score", "mean_oe", "strength", "strength_se")


def score_table(
    clr: MapLike,
    source: Table,
    request: Request,
    *,
    columns: Columns,
    expected: Table | None,
    insulation: Table | None,
) -> pd.DataFrame:
    """The domains of `source`, with their scores."""
    name = label(source, "The domains")
    table = read_domains(source, name, columns=columns)
    run = Run.plan(clr, request, RunRecord.find(source, table))
    table = read_domains(table, name, known=run.genome.chromsizes)
    if request.method.max_size is None:
        run = replace(
            run, settings=replace(run.settings, max_size=defaults.Evidence.max_scored_bins)
        )
    start, end = nearest_bins(table, run.genome, name, run.contacts.uri)
    scores, choices = _score_rows(table, start, end, run, expected)
    report_weights(run.contacts, choices)
    _explain_unmeasured(table, start, end, np.isnan(scores[:, 0]), run)

    if "name" not in table or table["name"].isna().any() or table["name"].duplicated().any():
        table = table.rename(columns={"name": "input_name"})
        table.insert(3, "name", interval_names(table))
    if "input_score" not in table:
        table = table.rename(columns={"score": "input_score"})
    measures = dict(zip(_COLUMNS, scores.T))
    strengths = {name: measures.pop(name) for name in _COLUMNS[-2:]}
    table = table.assign(**measures, **hierarchy_columns(table), **strengths)
    if insulation is not None:
        _add_insulation(table, {"left": start, "right": end - 1}, insulation, run)
    run.record("score", choices.values()).attach(table)
    return tag(table, "score")


def _score_rows(
    table: pd.DataFrame, start: np.ndarray, end: np.ndarray, run: Run, expected: Table | None
) -> tuple[np.ndarray, dict[Region, WeightChoice]]:
    settings = run.settings
    size = end - start
    is_long = size > settings.max_size
    if is_long.any():
        limit = format_length(settings.max_size * settings.binsize)
        warn(f"{is_long.sum()} domains are over `max_size` ({limit}), and get nan.")
    fits = (size >= 2) & ~is_long
    by_region = rows_by_region(table, start, end, run.regions)
    by_region = {region: rows[fits[rows]] for region, rows in by_region.items() if fits[rows].any()}
    check_limit("max_size", size[fits].max(initial=0), settings.binsize)

    curves = expected_curves(expected, run.contacts, list(by_region))
    tasks = []
    for region, rows in by_region.items():
        own = {"start": start[rows] - region.low, "end": end[rows] - region.low}
        curve = curves.get(region)
        tasks.append(Task(run.contacts.part(region), own | {"curve": curve, "settings": settings}))
    scores = np.full((len(table), len(_COLUMNS)), np.nan)
    results = dict(zip(by_region, run.workers.map(_score_region, tasks)))
    for region, (own, _) in results.items():
        scores[by_region[region]] = own
    return scores, {region: choice for region, (_, choice) in results.items()}


def _explain_unmeasured(
    table: pd.DataFrame, start: np.ndarray, end: np.ndarray, is_unmeasured: np.ndarray, run: Run
) -> None:
    """If most domains got no score, count them by the first reason that holds."""
    if 2 * is_unmeasured.sum() <= len(table):
        return
    is_outside = np.ones(len(table), bool)
    for rows in rows_by_region(table, start, end, run.regions).values():
        is_outside[rows] = False
    reasons = {
        f"are under 2 bins of {format_length(run.settings.binsize)}": end - start < 2,
        "are over `max_size`": end - start > run.settings.max_size,
        "lie within no region of the map or the view": is_outside,
    }
    masked = "lie mostly on masked bins, where the map has too few reads at this `resolution`"
    why = pd.Series(np.select(list(reasons.values()), list(reasons), masked)[is_unmeasured])
    counts = "; ".join(f"{n} {reason}" for reason, n in why.value_counts().items())
    warn(f"{is_unmeasured.sum()} of {len(table)} domains cannot be measured: {counts}.")


def _score_region(
    part: RegionMap,
    start: np.ndarray,
    end: np.ndarray,
    curve: np.ndarray | None,
    settings: Settings,
) -> tuple[np.ndarray, WeightChoice]:
    """The `_COLUMNS` of runs of bins."""
    width = max(int((end - start).max()), band_width(part, settings, with_domains=False))
    band, choice = part.band(width, settings.ignore_diags)
    if curve is None or choice.fault:  # a given curve is for the stored weights
        curve = band.decay()
        curve[:_EXPECTED_IGNORES] = np.nan
    scores = score_intervals(band, start, end, settings.gamma, settings.drop_ties, curve)
    strength = domain_strength(band, start, end)
    error = strength.error(own_dispersion(band, settings.near_width))
    scores = np.c_[scores, strength.value, error]
    valid_before = band.valid_before()
    is_mostly_masked = 2 * (valid_before[end] - valid_before[start]) < end - start
    scores[is_mostly_masked] = np.nan
    return scores.round(DECIMALS), choice


def _add_insulation(
    table: pd.DataFrame, bins: Mapping[str, np.ndarray], source: Table, run: Run
) -> None:
    track = read_insulation(source, run.genome, run.contacts.uri)
    track = track.drop_duplicates(["chrom", "start"]).set_index(["chrom", "start"])
    track = track.filter(like="log2_insulation_score_")
    for side, at in bins.items():
        starts = at * run.genome.binsize + run.genome.phase_of(table["chrom"])
        places = pd.MultiIndex.from_arrays([table["chrom"], starts])
        for column, values in track.reindex(places).items():
            table[f"{side}_{column}"] = values.to_numpy()
