"""Running Armatus over a map."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..calling.tables import named_intervals
from ..core.band import Pixels
from ..errors import require, warn
from ..io.maps.contact_map import MapLike, MapOptions, open_map
from ..io.maps.region_map import NO_READS, RegionMap, WeightChoice
from ..io.maps.view import View
from ..runs.limits import check_memory
from ..runs.outcomes import report_weights, skipped
from ..runs.plan import map_record, region_facts
from ..runs.workers import Task, Workers
from . import recurrence, significance
from .consensus import consensus_of
from .method import ArmatusMethod, ArmatusSettings

_MOST_CELLS = 10**12
_BYTES_PER_SOLUTION = 44.0  # for each bin, in the tables of the recurrence
_BYTES_PER_GAMMA = 40.0


class Multiscale(NamedTuple):
    """The tables of `call_multiscale`."""

    consensus: pd.DataFrame
    ensemble: pd.DataFrame


class _RegionResult(NamedTuple):
    """A region's whole ensemble, and the columns of the consensus domains that pass the FDR."""

    ensemble: np.ndarray
    start: np.ndarray
    end: np.ndarray
    persistence: np.ndarray
    qvalue: np.ndarray
    choice: WeightChoice


def call_scales(
    clr: MapLike, view_df: View | None, reading: MapOptions, method: ArmatusMethod, workers: Workers
) -> Multiscale:
    """The consensus and the ensemble."""
    contacts = open_map(clr, reading, pool=workers.pool)
    settings = method.resolve(contacts.genome.binsize)
    least_bins = settings.min_samples + settings.min_size - 1
    view = contacts.regions(view_df)
    regions = [region for region in view if region.n_bins >= least_bins]
    _check_size(max((region.n_bins for region in regions), default=0), settings)

    tasks = [Task(contacts.part(region), {"settings": settings}) for region in regions]
    results = workers.map(_call_region, tasks)
    found = [result.ensemble for result in results]
    choices = {region: result.choice for region, result in zip(regions, results)}
    report_weights(contacts, choices)
    if not any(map(len, found)):
        warn(
            f"No domains: a region needs contacts and at least {least_bins} bins. "
            "Lower `min_samples` for short ones."
        )
    consensus = named_intervals(contacts.genome, regions, [(r.start, r.end) for r in results])
    consensus.insert(4, "persistence", np.concatenate([[], *(r.persistence for r in results)]))
    consensus["qvalue"] = np.concatenate([[], *(r.qvalue for r in results)])
    ensemble = named_intervals(contacts.genome, regions, [(d["start"], d["end"]) for d in found])
    solutions = np.concatenate([np.empty(0, recurrence.ENSEMBLE), *found])
    for position, column in enumerate(("gamma", "rank", "quality", "weight"), 4):
        ensemble.insert(position, column, solutions[column])

    facts = {
        region.name: region_facts(region, weights=str(choices[region]), domains=len(own.start))
        for region, own in zip(regions, results)
        if choices[region].used != NO_READS
    }
    too_short = f"under {least_bins} bins, which `min_samples` needs"
    reasons = {r: NO_READS if r in choices else too_short for r in view if r.name not in facts}
    record = map_record(
        {"": contacts},
        "armatus",
        settings.in_bp(),
        choices.values(),
        regions=facts,
        **skipped(reasons),
    )
    record.attach(consensus, ensemble)
    return Multiscale(consensus, ensemble)


def _check_size(n_bins: int, settings: ArmatusSettings) -> None:
    require(
        n_bins * min(n_bins, settings.max_size or n_bins) <= _MOST_CELLS,
        f"A region has {n_bins} bins; without a `max_size`, the limit is {_MOST_CELLS**0.5:.0f}. "
        "Set a lower `max_size`.",
    )
    per_gamma = _BYTES_PER_SOLUTION * settings.top_k + _BYTES_PER_GAMMA
    check_memory(n_bins * len(settings.gammas) * per_gamma, "`top_k` or the number of gammas")


def _call_region(part: RegionMap, settings: ArmatusSettings) -> _RegionResult:
    width = min(settings.max_size or part.region.n_bins, part.region.n_bins)
    reading = part.read(width)
    found = _ensemble(reading.pixels, reading.weights, width, settings)
    start, end, persistence = consensus_of(found)

    reach = min(settings.ignore_diags + settings.tuning.reach_bins, width)
    band, choice = part.as_band(reading, reach, settings.ignore_diags)
    call_decoy = partial(_call_decoy, width=reach, settings=settings)
    rng = part.region.rng(settings.seed)
    qvalue = significance.domain_qvalues(band, start, end, call_decoy, rng, settings.tuning)
    kept = qvalue <= (settings.fdr or 1)
    return _RegionResult(found, start[kept], end[kept], persistence[kept], qvalue[kept], choice)


def _call_decoy(
    pixels: Pixels, width: int, settings: ArmatusSettings
) -> tuple[np.ndarray, np.ndarray]:
    """Start and end of the consensus domains in balanced `pixels`, up to `width` bins long."""
    settings = replace(settings, min_size=min(settings.min_size, width), min_samples=1)
    weights = np.ones(len(pixels.starts) - 1)
    start, end, _ = consensus_of(_ensemble(pixels, weights, width, settings))
    return start, end


def _ensemble(
    pixels: Pixels, weights: np.ndarray, width: int, settings: ArmatusSettings
) -> np.ndarray:
    matrix = recurrence.Columns.from_pixels(
        pixels,
        weights,
        width,
        settings.ignore_diags,
        settings.transform == "log",
        settings.preset == "reference",
    )
    gammas = np.array(settings.gammas)
    return recurrence.ensemble(
        matrix, gammas, settings.top_k, settings.min_size, settings.min_samples
    )
