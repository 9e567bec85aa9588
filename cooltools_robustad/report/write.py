"""Writing the report."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path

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
from ..runs.workers import Task, Workers
from . import findings
from .comparisons import change_facts
from .depth import DepthTrial, try_depths
from .index import assembly_of, page_index, surest_change, view_in_words
from .lineup import Lineup, Shown, line_up
from .page import plotly_script, render
from .pyramid import least_bytes
from .results import Results, file_name
from .study import Study
from .survey import RegionSurvey, shown_width, survey_region
from .tracks import Tracks, pack_tracks

_PAGE_BYTES = 24_000_000  # for all but the text and the charts; most mail takes 25 MB
_LEAST_MAP_BYTES = 4_000_000
_PILED_SITES = 3000
_TRIAL_BINS = 40_000
_MOST_TRIALS = 20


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
        Where the command ``call``, ``rearrange``, ``diff`` or ``cohort`` saved its results.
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
        study = Study.of(results)
        tracks = pack_tracks(results, study, genome, genes, signals, loops)
        taken = len(plotly_script()) + sum(map(len, tracks.packed_over({}).values()))
        lineup = _line_up(results, study, maps, max(_PAGE_BYTES - taken, _LEAST_MAP_BYTES))
        surveys = _survey(maps, lineup, results, genome, expected, workers)
        trials = {} if study else _try_depths(first, results, workers)
        trust = findings.trust_facts(maps, lineup, list(surveys.values()), trials, results)
        page = render(
            title=title or Path(prefix).name,
            results=results,
            record=results.record,
            settings=results.record.settings,
            study=study,
            assembly=assembly_of(results.record),
            view=view_in_words(results.record, genome),
            left_out=lineup.left_out,
            near=near_width(genome.binsize) * genome.binsize,
            domains=findings.domain_facts(results.domains),
            depth=findings.depth_facts(trials),
            changes=study and change_facts(results, study),
            piled=_PILED_SITES,
            index=page_index(results, study, genome, tracks, lineup, surveys),
            packed=_packed(tracks, surveys),
            **trust,
        )
        path.write_text(page, encoding="utf-8")
    return Path(output)


def _line_up(
    results: Results, study: Study | None, maps: Mapping[str, ContactMap], budget: float
) -> Lineup:
    if study is None:
        return Lineup([Shown(name, None, (name,), budget=budget) for name in maps], [0])
    labels = {name: name for name in maps}
    if results.command == "diff":
        labels = {name: f"{name}: {file_name(own.source)}" for name, own in maps.items()}
    settings = results.settings
    sizes = [region.n_bins for region in results.record.view]
    least = sum(least_bytes(size, shown_width(settings, size)) for size in sizes)
    changed_in = next(iter(surest_change(results.boundaries).get("changed_in", [])), None)
    return line_up(study, labels, str(changed_in), budget, least)


def _survey(
    maps: Mapping[str, ContactMap],
    lineup: Lineup,
    results: Results,
    genome: Genome,
    expected: Table | None,
    workers: Workers,
) -> dict[int, RegionSurvey]:
    """Each region that some map has, by its number in the view. They share bytes by length."""
    view = results.record.view
    total = sum(region.n_bins for region in view)
    domains = _spread_sample(results.domains)
    boundaries = _spread_sample(results.boundaries)
    if "side" in boundaries:
        edges = boundaries["start"].where(boundaries["side"] != "right", boundaries["end"])
        boundaries = boundaries.assign(start=edges, end=edges)
    settings = results.settings
    curves = expected_curves(expected, next(iter(maps.values())), view)
    tasks = {}
    for number, region in enumerate(view):
        parts = {n: m.part(region) for n, m in maps.items() if region.chrom in m.genome.chromsizes}
        if parts:
            keywords = {
                "parts": parts,
                "maps": lineup.maps,
                "settings": settings,
                "curve": curves.get(region),
                "share": region.n_bins / total,
                "domains": _in_bins(domains, region, genome),
                "edges": _in_bins(boundaries, region, genome)[:, 0],
            }
            tasks[number] = Task(next(iter(parts.values())), keywords)
    return dict(zip(tasks, workers.map(survey_region, list(tasks.values()))))


def _packed(tracks: Tracks, surveys: Mapping[int, RegionSurvey]) -> dict[str, str]:
    packed = tracks.packed_over({number: own.kept for number, own in surveys.items()})
    for number, survey in surveys.items():
        for rank, picture in enumerate(survey.pictures):
            if picture is not None:
                packed[f"map-{rank}-{number}"] = picture.pixels
    return packed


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
