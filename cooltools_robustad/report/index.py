"""What the page's scripts must know before they unpack anything."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..errors import some
from ..genome import Genome
from ..plots.style import LEVEL_COLOURS, SIDE_COLOURS
from ..record import RunRecord
from . import charts
from .lineup import Lineup
from .results import Results
from .study import Study
from .survey import RegionSurvey
from .tracks import Tracks

_FIRST_VIEW_BINS = 500


def page_index(
    results: Results,
    study: Study | None,
    genome: Genome,
    tracks: Tracks,
    lineup: Lineup,
    surveys: Mapping[int, RegionSurvey],
) -> dict[str, Any]:
    """The index. Its regions are cut to where some map has data."""
    view = results.record.view
    regions = []
    for number, survey in surveys.items():
        if survey.has_data.any():
            start = genome.start_of(view[number]) + survey.kept.start * genome.binsize
            bins = survey.kept.stop - survey.kept.start
            place = {"chrom": view[number].chrom, "start": start, "bins": bins}
            pyramids = [own and own.pyramid for own in survey.pictures]
            regions.append(place | {"number": number, "pyramids": pyramids})
    chroms = dict.fromkeys(region.chrom for region in view)
    first = _first_view(results, genome, regions)
    return {
        "binsize": genome.binsize,
        "assembly": assembly_of(results.record),
        "chromosomes": [(chrom, genome.chromsizes[chrom]) for chrom in chroms],
        "regions": regions,
        "maps": [{"label": own.label, "condition": own.condition} for own in lineup.maps],
        "halves": lineup.halves,
        "study": study and study.described(),
        "signals": tracks.signals,
        "columns": tracks.columns,
        "first": first,
        "geneExample": _gene_example(tracks.genes, results, genome, surveys, first),
        "colours": {
            "levels": LEVEL_COLOURS,
            "sides": SIDE_COLOURS,
            "changes": charts.CHANGE_COLOURS,
            "trends": charts.TREND_COLOURS,
            "diverging": charts.DIVERGING,
        },
    }


def assembly_of(record: RunRecord) -> str | None:
    """The assembly that the map names, if it names one."""
    return None if record.assembly in (None, "", "unknown") else record.assembly


def view_in_words(record: RunRecord, genome: Genome) -> str | None:
    """The regions of the run, unless it was given the whole genome."""
    places = []
    for region in record.view:
        if region.n_bins == genome.bins_in(region.chrom):
            places.append(region.chrom)
        else:
            start = genome.start_of(region)
            end = min(start + region.n_bins * genome.binsize, genome.chromsizes[region.chrom])
            places.append(f"{region.chrom}:{start:,}-{end:,}")
    if {*places, *record.skipped_regions} >= set(genome.chromsizes):
        return None
    return some(places)


def surest_change(boundaries: pd.DataFrame) -> pd.DataFrame:
    """The row with the lowest p-value, or no row."""
    pvalues = boundaries.filter(["pvalue", "time_pvalue"]).min(axis=1).dropna()
    return boundaries.loc[pvalues.sort_values().index[:1]]


def _first_view(results: Results, genome: Genome, regions: list[dict[str, Any]]) -> dict[str, Any]:
    """Around the surest change, or else the first region's middle domain."""
    chrom, middle = results.record.view[0].chrom, 0
    if regions:
        chrom = regions[0]["chrom"]
        middle = regions[0]["start"] + regions[0]["bins"] * genome.binsize // 2
    sites = surest_change(results.boundaries)
    if sites.empty:
        sites = results.domains[results.domains["chrom"] == chrom]
        sites = sites.iloc[len(sites) // 2 :]
    if len(sites):
        chrom = sites["chrom"].iloc[0]
        middle = int(sites["start"].iloc[0])
    half = _FIRST_VIEW_BINS * genome.binsize // 2
    return {"chrom": chrom, "start": middle - half, "end": middle + half}


def _gene_example(
    genes: pd.DataFrame | None,
    results: Results,
    genome: Genome,
    surveys: Mapping[int, RegionSurvey],
    first: Mapping[str, Any],
) -> str | None:
    """The gene nearest the first view that lies on data, and whose name is its own."""
    if genes is None:
        return None
    genes = genes.dropna(subset="name").drop_duplicates("name", keep=False)
    middles = (genes["start"] + genes["end"]) // 2
    view = results.record.view
    for number in sorted(surveys, key=lambda own: view[own].chrom != first["chrom"]):
        region = view[number]
        own = middles[genes["chrom"] == region.chrom]
        bins = (own - genome.start_of(region)) // genome.binsize
        own = own[bins.isin(surveys[number].has_data.nonzero()[0])]
        if len(own):
            nearest = (own - (first["start"] + first["end"]) // 2).abs().idxmin()
            return str(genes.loc[nearest, "name"])
    return None
