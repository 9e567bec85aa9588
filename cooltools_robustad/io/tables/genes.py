"""The gene model: one row per gene, whatever the format."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from .gene_formats.bed import read_bed
from .gene_formats.exports import export_layout, read_export
from .gene_formats.gff import gff_separator, read_gff
from .gene_formats.lines import Line, numbered_lines
from .gene_formats.transcript import Transcript
from .intervals import Known, Table, label, on_genome, read_table

COLUMNS = ["chrom", "start", "end", "name", "strand", "exon_starts", "exon_ends"]
_TOP_ROWS = 50  # from which the format is told
_GFF_COLUMNS = ["chrom", "source", "feature", "start", "end", "score", "strand", "frame"]


def read_genes(source: Table, *, known: Known = None) -> pd.DataFrame:
    """Read one row per gene.

    Transcripts that share a name and a strand, and overlap, are one gene, whose exons are the
    union of theirs. Copies of a gene stay apart.

    Parameters
    ----------
    source : DataFrame or path
        GTF, GFF3, genePred, refFlat, a table from UCSC or BioMart, or BED.
    known : collection of str, optional
        Chromosome names to match. Genes on other chromosomes are left out.

    Returns
    -------
    DataFrame
        ``chrom start end name strand exon_starts exon_ends``. The last two hold arrays, in bp;
        they are empty if the file does not give exons.
    """
    name = label(source, "The genes")
    rows = [_gene(transcripts) for transcripts in _by_gene(_transcripts(source, name))]
    genes = pd.DataFrame(rows, columns=COLUMNS).astype({"start": np.int64, "end": np.int64})
    genes = on_genome(genes, known, name)
    if known:
        genes = genes[genes["chrom"].isin(list(known))]
    return genes.sort_values(["chrom", "start", "end"], ignore_index=True)


def _transcripts(source: Table, name: str) -> Iterable[Transcript]:
    """Parse `source` as the format that its first lines show."""
    lines = _lines_of(source) if isinstance(source, pd.DataFrame) else numbered_lines(source)
    top = _top(lines)
    if separator := gff_separator(top):
        return read_gff(chain(top, lines), top, separator, name)
    if layout := export_layout(top):
        return read_export(chain(top, lines), layout, name)
    return read_bed(read_table(source, name), name)


def _top(lines: Iterator[Line]) -> list[Line]:
    """The opening comments, which may list thousands of contigs, and the first rows."""
    top = []
    for line in lines:
        top.append(line)
        if not line[1].startswith("#"):
            break
    return [*top, *islice(lines, _TOP_ROWS)]


def _lines_of(frame: pd.DataFrame) -> Iterator[Line]:
    """A dataframe as the file that it came from. The starts of a bedframe count from 0."""
    header = ["\t".join(map(str, frame.columns))]
    if {"chrom", "start", "end", "feature", "attributes"} <= set(frame):
        frame = frame.reindex(columns=[*_GFF_COLUMNS, "attributes"]).astype(object).fillna(".")
        frame = frame.assign(start=frame["start"] + 1, source=".", score=".", frame=".")
        header = []
    rows = ("\t".join(map(str, row)) for row in frame.itertuples(index=False))
    return enumerate(chain(header, rows), 1)


def _by_gene(transcripts: Iterable[Transcript]) -> Iterator[list[Transcript]]:
    """Runs of namesakes that overlap. Rows without a name stay apart."""
    run: list[Transcript] = []
    reached = 0
    for transcript in sorted(transcripts, key=lambda own: own[:5]):
        is_namesake = run and transcript.name and transcript[:3] == run[0][:3]
        if run and not (is_namesake and transcript.start < reached):
            yield run
            run = []
            reached = 0
        run.append(transcript)
        reached = max(reached, transcript.end)
    if run:
        yield run


def _gene(transcripts: list[Transcript]) -> tuple[object, ...]:
    first = transcripts[0]
    end = max(transcript.end for transcript in transcripts)
    exons = {pair for own in transcripts for pair in zip(own.exons[::2], own.exons[1::2])}
    return first.chrom, first.start, end, first.name, first.strand, *_union(exons)


def _union(exons: Iterable[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of the stretches that `exons` cover."""
    starts: list[int] = []
    ends: list[int] = []
    for start, end in sorted(exons):
        if ends and start <= ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return np.array(starts, np.int64), np.array(ends, np.int64)
