"""The tables and tracks that the page shows beside the map."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..chromosomes import check_names
from ..genome import Genome
from ..io.tables.bins import SCORES, SIDES, rows_in_regions, spread
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.reading import read_pairs
from ..io.tables.track import Track, signal_in, warn_if_absent
from .packing import pack_table, pack_track
from .results import Results

_SCORE_STEP = 1 / 128  # finer than the panel's pixels
# The columns to show, if a table has them.
_LABELS = {
    "side": "Side",
    "level": "Level",
    "is_primary": "Primary",
    "score": "Score",
    "strength": "Strength",
    "mean_a": "Strength in a",
    "mean_b": "Strength in b",
    "effect": "Effect",
    "qvalue": "q-value",
    "change": "Change",
    "event": "Event",
    "specific_to": "Stands out in",
    "time_effect": "Effect over time",
    "time_qvalue": "Trend's q-value",
    "trend": "Trend",
    "stability": "Stability",
    "support": "Panel samples",
}


class Tracks(NamedTuple):
    """Packed items by name, and what the page calls the signals and each table's columns."""

    packed: dict[str, str]
    signals: list[str]
    columns: dict[str, list[tuple[str, str]]]


def pack_tracks(
    results: Results,
    genome: Genome,
    genes: Table | None,
    signals: Mapping[str, Table],
    loops: Table | None,
) -> Tracks:
    """Read and pack all but the maps."""
    packed = {}
    columns = {}
    for kind, table in (("domains", results.domains), ("boundaries", results.boundaries)):
        shown = [name for name in _LABELS if name in table]
        packed[kind] = pack_table(table[["chrom", "start", "end", *shown]])
        place = [("place", "Place")]
        if kind == "domains":
            place.append(("length", "Length"))
        columns[kind] = [*place, *((name, _LABELS[name]) for name in shown)]
    view = results.record.view
    drawn = list(dict.fromkeys(region.chrom for region in view))
    if genes is not None:
        table = _genes(genes, genome)
        warn_if_absent(label(genes, "The table of genes"), table["chrom"].unique(), drawn)
        packed["genes"] = pack_table(table)
    if loops is not None:
        table = _loops(loops, genome)
        warn_if_absent(label(loops, "The table of loops"), table["chrom"].unique(), drawn)
        packed["loops"] = pack_table(table)

    if results.scores is not None:
        scores = np.rint(results.scores[SCORES].to_numpy(float) / _SCORE_STEP) * _SCORE_STEP
        by_region = rows_in_regions(results.scores, view, genome.binsize)
        for number, (rows, bins) in enumerate(by_region):
            for side, track in zip(SIDES, spread(scores[rows], bins, view[number].n_bins, np.nan)):
                packed[f"{side}-{number}"] = pack_track(track)
    for rank, source in enumerate(signals.values()):
        signal = Track(source)
        if not any(signal.stored_name(region.chrom) for region in view):
            check_names(signal.chroms, drawn, signal.name, "the run")
        for number, region in enumerate(view):
            start = genome.start_of(region)
            end = start + region.n_bins * genome.binsize
            means = signal_in(signal, region.chrom, start, end, region.n_bins)
            packed[f"signal-{rank}-{number}"] = pack_track(means)
    return Tracks(packed, list(signals), columns)


def _genes(source: Table, genome: Genome) -> pd.DataFrame:
    """Exons count from their gene's start, which takes fewer digits."""
    genes = read_genes(source, known=list(genome.chromsizes))
    exons = [
        (np.c_[gene.exon_starts, gene.exon_ends] - gene.start).tolist()
        for gene in genes.itertuples()
    ]
    genes = genes[["chrom", "start", "end", "name", "strand"]]
    return genes.assign(exons=pd.Series(exons, genes.index, dtype=object))


def _loops(source: Table, genome: Genome) -> pd.DataFrame:
    """Each loop within a chromosome, from the middle of one anchor to that of the other."""
    pairs = read_pairs(source, "The loops", known=list(genome.chromsizes))
    pairs = pairs[(pairs["chrom"] == pairs["chrom2"]) & pairs["chrom"].isin(genome.chromsizes)]
    one = (pairs["start"] + pairs["end"]) // 2
    other = (pairs["start2"] + pairs["end2"]) // 2
    return pairs[["chrom"]].assign(start=np.minimum(one, other), end=np.maximum(one, other))
