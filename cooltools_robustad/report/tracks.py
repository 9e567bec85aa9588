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
from .study import Study, with_conditions

_SCORE_STEP = 1 / 128  # finer than the panel's pixels
_MOST_EXACT_STRENGTHS = 1_000_000  # about 3 MB; more are rounded to two decimals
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
    "changed_in": "Changed in",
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
    per_bin: dict[tuple[str, int], np.ndarray]  # by the track's name and the region's number
    genes: pd.DataFrame | None

    def packed_over(self, kept: Mapping[int, slice]) -> dict[str, str]:
        """All items, with the tracks of each region cut to its `kept` bins, if it has any."""
        return self.packed | {
            f"{name}-{number}": pack_track(values[kept.get(number, slice(None))])
            for (name, number), values in self.per_bin.items()
        }


def pack_tracks(
    results: Results,
    study: Study | None,
    genome: Genome,
    genes: Table | None,
    signals: Mapping[str, Table],
    loops: Table | None,
) -> Tracks:
    """Read and pack all but the maps."""
    packed, columns = _pack_sites(results, study)
    packed |= {kind: pack_table(table) for kind, table in results.variants.items()}
    view = results.record.view
    drawn = list(dict.fromkeys(region.chrom for region in view))
    gene_table = None
    if genes is not None:
        gene_table = _genes(genes, genome)
        warn_if_absent(label(genes, "The table of genes"), gene_table["chrom"].unique(), drawn)
        packed["genes"] = pack_table(gene_table)
    if loops is not None:
        table = _loops(loops, genome)
        warn_if_absent(label(loops, "The table of loops"), table["chrom"].unique(), drawn)
        packed["loops"] = pack_table(table)

    per_bin: dict[tuple[str, int], np.ndarray] = {}
    if results.scores is not None:
        scores = np.rint(results.scores[SCORES].to_numpy(float) / _SCORE_STEP) * _SCORE_STEP
        by_region = rows_in_regions(results.scores, view, genome.binsize)
        for number, (rows, bins) in enumerate(by_region):
            for side, track in zip(SIDES, spread(scores[rows], bins, view[number].n_bins, np.nan)):
                per_bin[side, number] = track
    for rank, source in enumerate(signals.values()):
        signal = Track(source)
        if not any(signal.stored_name(region.chrom) for region in view):
            check_names(signal.chroms, drawn, signal.name, "the run")
        for number, region in enumerate(view):
            start = genome.start_of(region)
            end = start + region.n_bins * genome.binsize
            means = signal_in(signal, region.chrom, start, end, region.n_bins)
            per_bin[f"signal-{rank}", number] = means
    return Tracks(packed, list(signals), columns, per_bin, gene_table)


def _pack_sites(
    results: Results, study: Study | None
) -> tuple[dict[str, str], dict[str, list[tuple[str, str]]]]:
    """The domains and the boundaries, with any samples' strengths; and the columns to show."""
    tables = with_conditions(results, study) if study else (results.domains, results.boundaries)
    packed = {}
    columns = {}
    for kind, table in zip(("domains", "boundaries"), tables):
        shown = [name for name in _LABELS if name in table]
        packed[kind] = pack_table(table.filter(["chrom", "start", "end", *shown, "absent_in"]))
        columns[kind] = [("place", "Place")]
        if kind == "domains":
            columns[kind].append(("length", "Length"))
        if study and "change" not in table:
            shown.remove("changed_in")
        columns[kind] += [(name, _LABELS[name]) for name in shown]
        if study:
            strengths = results.strengths(table)
            if strengths.size > _MOST_EXACT_STRENGTHS:
                strengths = strengths.round(2)
            packed[f"strengths-{kind}"] = pack_table(strengths)
    return packed, columns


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
