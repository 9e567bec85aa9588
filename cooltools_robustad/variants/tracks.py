"""Genes, peaks and signal, carried from the reference onto rearranged contigs."""

import numpy as np
import pandas as pd

from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.reading import read_peaks
from ..io.tables.track import Track, name_among, warn_if_absent
from .segments import lift

_PLACE = ["chrom", "start", "end"]
_BED6 = [*_PLACE, "name", "score", "strand"]
_BED12 = [*_BED6, "thickStart", "thickEnd", "itemRgb", "blockCount", "blockSizes", "blockStarts"]
_BED_BLANKS = {"name": ".", "score": 0, "strand": "."}


def carry_genes(source: Table, segments: pd.DataFrame) -> pd.DataFrame:
    """BED12, with a row for each piece of a gene that the segments hold."""
    genes = read_genes(source)
    genes = genes.assign(gene=genes.index)
    segments = _as_named_in(genes, segments, label(source, "The table of genes"))
    pieces = _in_order(lift(genes[[*_PLACE, "name", "strand", "gene"]], segments))
    exons = _in_order(lift(_exons(genes.loc[pieces["gene"].unique()]), segments))
    exons_of = dict(list(exons.groupby(["chrom", "gene"])))
    rows = []
    for piece in pieces.itertuples():
        own = exons_of.get((piece.chrom, piece.gene), exons[:0])
        own = own[(own["start"] >= piece.start) & (own["end"] <= piece.end)]
        bed6 = (piece.chrom, piece.start, piece.end, piece.name or ".", 0, piece.strand or ".")
        rows.append((*bed6, piece.start, piece.end, 0, *_blocks(piece.start, piece.end, own)))
    return pd.DataFrame(rows, columns=_BED12).astype({"start": np.int64, "end": np.int64})


def carry_peaks(source: Table, segments: pd.DataFrame) -> pd.DataFrame:
    """BED6. A peak in a reversed segment changes strand."""
    peaks = read_peaks(source, "The peaks")
    segments = _as_named_in(peaks, segments, label(source, "The table of peaks"))
    bed = peaks.reindex(columns=_BED6).astype(dict.fromkeys(_BED_BLANKS, object))
    for column, blank in _BED_BLANKS.items():
        bed[column] = bed[column].where(bed[column].notna(), blank)
    return _in_order(lift(bed, segments))[_BED6]


def carry_signal(source: Table, segments: pd.DataFrame) -> pd.DataFrame:
    """A bedGraph. Of a bigWig, only the segments are read."""
    track = Track(source)
    segments = _as_named_in(track.extents(), segments, track.name)
    pieces = []
    for row, segment in enumerate(segments.itertuples()):
        values = track.rows(segment.ref_chrom, segment.ref_start, segment.ref_end)
        pieces.append(lift(values, segments.iloc[[row]]))
    columns = [*_PLACE, "value"]
    if not pieces:
        return pd.DataFrame(columns=columns)
    return _in_order(pd.concat(pieces))[columns]


def _as_named_in(track: pd.DataFrame, segments: pd.DataFrame, name: str) -> pd.DataFrame:
    """The segments on the chromosomes that `track` has, under its names for them."""
    has = list(track["chrom"].unique())
    wanted = segments["ref_chrom"].astype(str)
    if len(wanted):
        warn_if_absent(name, has, list(wanted.unique()))
    names = {chrom: name_among(chrom, has) for chrom in wanted.unique()}
    return segments.assign(ref_chrom=wanted.map(names)).dropna(subset="ref_chrom")


def _exons(genes: pd.DataFrame) -> pd.DataFrame:
    """A row for each exon. A gene that lists none is one."""
    rows = []
    for gene in genes.itertuples():
        exons = list(zip(gene.exon_starts, gene.exon_ends)) or [(gene.start, gene.end)]
        rows += [(gene.chrom, start, end, gene.gene) for start, end in exons]
    table = pd.DataFrame(rows, columns=[*_PLACE, "gene"])
    return table.astype({"start": np.int64, "end": np.int64})


def _blocks(start: int, end: int, exons: pd.DataFrame) -> tuple[int, str, str]:
    """BED12's last columns. Blocks must reach both ends, so a cut intron ends in one of 1 bp."""
    blocks = list(zip(exons["start"], exons["end"]))
    if not blocks or blocks[0][0] > start:
        blocks.insert(0, (start, start + 1))
    if blocks[-1][1] < end:
        blocks.append((end - 1, end))
    sizes = "".join(f"{high - low}," for low, high in blocks)
    offsets = "".join(f"{low - start}," for low, _ in blocks)
    return len(blocks), sizes, offsets


def _in_order(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(_PLACE, ignore_index=True)
