"""Writing the report."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require
from ..genome import Genome, Region
from ..io.maps.bridge import expected_curves
from ..io.maps.contact_map import ContactMap
from ..io.maps.formats import Maps
from ..io.maps.resolution import near_width
from ..io.staging import staged
from ..io.tables.intervals import Table, named_tables
from ..plots.style import LEVEL_COLOURS, SIDE_COLOURS
from ..runs.workers import Task, Workers
from . import charts, findings
from .depth import DepthTrial, try_depths
from .page import plotly_script, render
from .results import Results
from .survey import Survey, survey_region
from .tracks import Tracks, pack_tracks

_PAGE_BYTES = 24_000_000  # for all but the text and the charts; most mail takes 25 MB
_LEAST_MAP_BYTES = 4_000_000
_PILED_SITES = 3000
_TRIAL_BINS = 40_000
_MOST_TRIALS = 20
_FIRST_VIEW_BINS = 500


@takes_aliases
@shared_parameters
def write_report(
    clr: Maps,
    prefix: str | os.PathLike,
    output: str | os.PathLike,
    *,
    genes: Table | None = None,
    signal: Table | Sequence[Table] | Mapping[str, Table] | None = None,
    loops: Table | None = None,
    expected: Table | None = None,
    title: str | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    force: bool = False,
    aliases: Aliases | None = None,
) -> Path:
    """Write one HTML page that opens offline: a browser, checks of the calls, and the methods.

    Parameters
    ----------
    clr : cooler.Cooler, path, or a list of them
        The map that was called, or those that were summed. For ``diff`` and ``cohort``, any of
        their maps: the record names the others.
    prefix : path
        Where the command ``call``, ``diff`` or ``cohort`` saved its results.
    output : path
        The page.
    genes : DataFrame or path, optional
        Genes to draw and to search, as BED, GTF or GFF.
    signal : path, DataFrame, or a list or dict of them, optional
        bigWig or bedGraph tracks. A dict's keys name them.
    loops : DataFrame or path, optional
        Loops to mark on the map, as BEDPE.
    title : str, optional
        The heading; by default, the last part of `prefix`.
    {shared}

    Returns
    -------
    pathlib.Path
        `output`.
    """
    workers = Workers(nproc, executor, progress)
    results = Results.read(os.fspath(prefix))
    require(
        expected is None or results.command == "call",
        f"`expected` is of one map, and a page of '{results.command}' shows several. Leave it out.",
    )
    maps = results.open_maps(clr, workers)
    signals = {} if signal is None else named_tables(signal, "Signal")
    inputs = [
        clr,
        *results.record.inputs.values(),
        *(own.parts for own in results.record.maps),
        *results.files,
        genes,
        loops,
        expected,
        *signals.values(),
    ]
    with staged(output, inputs=inputs, force=force) as (path,):
        first = next(iter(maps.values()))
        genome = Genome(
            results.record.chromsizes, results.record.binsize, None, first.genome.phases
        )
        tracks = pack_tracks(results, genome, genes, signals, loops)
        taken = len(plotly_script()) + sum(map(len, tracks.packed.values()))
        budget = max(_PAGE_BYTES - taken, _LEAST_MAP_BYTES) / len(maps)
        surveys = {
            name: _survey(own, results, budget, expected, workers) for name, own in maps.items()
        }
        trials = _try_depths(first, results, workers) if results.command == "call" else {}

        packed = dict(tracks.packed)
        for side, by_region in enumerate(surveys.values()):
            packed |= {f"map-{side}-{number}": own.pixels for number, own in by_region.items()}
        page = render(
            title=title or Path(prefix).name,
            results=results,
            record=results.record,
            settings=results.record.settings,
            near=near_width(genome.binsize) * genome.binsize,
            maps=[
                findings.map_facts(n, maps[n], list(surveys[n].values()), results.settings)
                for n in maps
            ],
            domains=findings.domain_facts(results.domains),
            depth=findings.depth_facts(trials),
            changes=findings.change_facts(results),
            piled=_PILED_SITES,
            index=_index(results, genome, tracks, surveys),
            packed=packed,
        )
        path.write_text(page, encoding="utf-8")
    return Path(output)


def _survey(
    contacts: ContactMap, results: Results, budget: float, expected: Table | None, workers: Workers
) -> dict[int, Survey]:
    """Each region that the map has, by its number in the view. They share `budget` by length."""
    view = results.record.view
    total = sum(region.n_bins for region in view)
    domains = _spread_sample(results.domains)
    boundaries = _spread_sample(results.boundaries)
    if "side" in boundaries:
        edges = boundaries["start"].where(boundaries["side"] != "right", boundaries["end"])
        boundaries = boundaries.assign(start=edges, end=edges)
    settings = results.settings
    curves = expected_curves(expected, contacts, view)
    tasks = {}
    for number, region in enumerate(view):
        if region.chrom in contacts.genome.chromsizes:
            keywords = {
                "settings": settings,
                "curve": curves.get(region),
                "budget": budget * region.n_bins / total,
                "domains": _in_bins(domains, region, contacts.genome),
                "edges": _in_bins(boundaries, region, contacts.genome)[:, 0],
            }
            tasks[number] = Task(contacts.part(region), keywords)
    return dict(zip(tasks, workers.map(survey_region, list(tasks.values()))))


def _spread_sample(sites: pd.DataFrame) -> pd.DataFrame:
    rows = np.linspace(0, len(sites) - 1, min(len(sites), _PILED_SITES))
    return sites.iloc[rows.round().astype(int)]


def _in_bins(sites: pd.DataFrame, region: Region, genome: Genome) -> np.ndarray:
    """The start and end of each of the region's sites, in its own bins."""
    spans = sites.loc[sites["chrom"] == region.chrom, ["start", "end"]].to_numpy(float)
    bins = np.rint((spans - genome.start_of(region)) / genome.binsize).astype(int)
    return bins[(bins[:, 0] >= 0) & (bins[:, 1] <= region.n_bins)]


def _try_depths(
    contacts: ContactMap, results: Results, workers: Workers
) -> dict[Region, DepthTrial]:
    """Call a few regions again: those whose coverage is most typical of the genome's."""
    facts = results.record.regions
    view = [r for r in results.record.view if r.chrom in contacts.genome.chromsizes]
    coverage = {region: facts[region.name].get("coverage", 0) for region in view}
    typical = np.median(np.repeat(list(coverage.values()), [region.n_bins for region in view]))
    chosen: list[Region] = []
    for region in sorted(view, key=lambda region: abs(coverage[region] - typical)):
        if sum(own.n_bins for own in chosen) < _TRIAL_BINS and len(chosen) < _MOST_TRIALS:
            chosen.append(region)
    chosen.sort(key=view.index)
    tasks = [Task(contacts.part(region), {"settings": results.settings}) for region in chosen]
    trials = zip(chosen, workers.map(try_depths, tasks))
    return {region: trial for region, trial in trials if trial is not None}


def _index(
    results: Results, genome: Genome, tracks: Tracks, surveys: Mapping[str, Mapping[int, Survey]]
) -> dict[str, Any]:
    """What the page's scripts must know before they unpack anything."""
    chroms = dict.fromkeys(region.chrom for region in results.record.view)
    regions = []
    for number, region in enumerate(results.record.view):
        pyramids = [own[number].pyramid if number in own else None for own in surveys.values()]
        place = {"chrom": region.chrom, "start": genome.start_of(region), "bins": region.n_bins}
        regions.append(place | {"number": number, "pyramids": pyramids})
    return {
        "binsize": genome.binsize,
        "chromosomes": [(chrom, genome.chromsizes[chrom]) for chrom in chroms],
        "regions": regions,
        "maps": list(surveys),
        "signals": tracks.signals,
        "columns": tracks.columns,
        "first": _first_view(results, genome),
        "colours": {
            "levels": LEVEL_COLOURS,
            "sides": SIDE_COLOURS,
            "changes": charts.CHANGE_COLOURS,
            "trends": charts.TREND_COLOURS,
            "diverging": charts.DIVERGING,
        },
    }


def _first_view(results: Results, genome: Genome) -> dict[str, Any]:
    """Around the surest change, or else the first region's middle domain."""
    region = results.record.view[0]
    chrom = region.chrom
    middle = genome.start_of(region) + region.n_bins * genome.binsize // 2
    sites = results.domains[results.domains["chrom"] == chrom]
    sites = sites.iloc[len(sites) // 2 :]
    if "pvalue" in results.boundaries:
        sites = results.boundaries.dropna(subset="pvalue").sort_values("pvalue")
    if len(sites):
        chrom = sites["chrom"].iloc[0]
        middle = int(sites["start"].iloc[0])
    half = _FIRST_VIEW_BINS * genome.binsize // 2
    return {"chrom": chrom, "start": middle - half, "end": middle + half}
