"""The pieces of the reference that make up each rearranged contig."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..annotation.contents import overlaps
from ..errors import require
from ..genome import Genome
from .tuning import TUNING

_FLIPPED = {"+": "-", "-": "+"}


class Segment(NamedTuple):
    """Bins `low` to `high` of a chromosome."""

    chrom: str
    low: int
    high: int
    strand: str
    is_joined: bool = True  # to the one before; if not, sequence between them was left out

    @property
    def n_bins(self) -> int:
        """Its length."""
        return self.high - self.low

    @property
    def bins(self) -> np.ndarray:
        """Its bins of the reference, in the contig's order."""
        return np.arange(self.low, self.high)[:: 1 if self.strand == "+" else -1]

    def first(self, n_bins: int) -> "Segment":
        """At most its first `n_bins` on the contig."""
        if self.strand == "+":
            return self._replace(high=min(self.low + n_bins, self.high))
        return self._replace(low=max(self.high - n_bins, self.low))

    def last(self, n_bins: int) -> "Segment":
        """At most its last `n_bins` on the contig."""
        mirrored = self._replace(strand=_FLIPPED[self.strand]).first(n_bins)
        return mirrored._replace(strand=self.strand)


class Contig(NamedTuple):
    """One variant's rearranged sequence, or the `reason` why it has none."""

    name: str
    segments: list[Segment]
    reason: str = ""

    @property
    def starts(self) -> np.ndarray:
        """Where each segment starts, and the last ends, in bins."""
        return np.cumsum([0, *(own.n_bins for own in self.segments)])


def contigs_of_variants(variants: pd.DataFrame, genome: Genome, reach: int) -> list[Contig]:
    """A contig for each row of `read_structural`, with `reach` bins on each side of a junction."""
    contigs = []
    for name, variant in zip(_distinct_names(variants["name"]), variants.itertuples()):
        if variant.reason:
            contigs.append(Contig(name, [], variant.reason))
            continue
        ends = [(variant.chrom1, variant.pos1), (variant.chrom2, variant.pos2)]
        if fault := _off_genome(ends, genome):
            contigs.append(Contig(name, [], fault))
            continue
        first, second = (_edge(genome, chrom, at) for chrom, at in ends)
        one, other = str(variant.chrom1), str(variant.chrom2)
        if one == other and second - first < TUNING.least_segment:
            contigs.append(Contig(name, [], "too small for the bins"))
            continue
        strands = variant.strand1 + variant.strand2
        after = Segment(other, second, genome.bins_in(other), "+")
        if one == other and strands in ("++", "--"):
            segments = [Segment(one, 0, first, "+"), Segment(one, first, second, "-"), after]
        elif one == other and strands == "-+":  # both copies map to the same bins
            middle = (first + second) // 2
            segments = [Segment(one, middle, second, "+"), Segment(one, first, middle, "+")]
        else:
            before = Segment(one, 0, first, "+")
            if strands[0] == "-":
                before = Segment(one, first, genome.bins_in(one), "-")
            segments = [before, after if strands[1] == "-" else Segment(other, 0, second, "-")]
        contigs.append(_contig(name, segments, reach))
    return list(_without_repeats(contigs))


def contigs_of_segments(table: pd.DataFrame, genome: Genome, reach: int, name: str) -> list[Contig]:
    """A contig for each ``name`` in a user's list of oriented segments."""
    require(
        "strand" in table and table["strand"].isin(list(_FLIPPED)).all(),
        f"{name} must give each segment a strand, + or -.",
    )
    events = table.groupby(
        table.get("name", pd.Series("event", table.index)).astype(str), sort=False
    )
    contigs = []
    for event, (_, rows) in zip(_distinct_names(pd.Series(list(events.groups))), events):
        fault = _off_genome(list(zip(rows["chrom"], rows["end"])), genome)
        if fault or len(rows) < 2:
            contigs.append(Contig(event, [], fault or "only one segment"))
            continue
        segments = [
            Segment(chrom, _edge(genome, chrom, start), _edge(genome, chrom, end), strand)
            for chrom, start, end, strand in rows[["chrom", "start", "end", "strand"]].to_numpy()
        ]
        contigs.append(_contig(event, segments, reach))
    return contigs


def _edge(genome: Genome, chrom: str, position: int) -> int:
    edge = round((position - genome.phases.get(chrom, 0)) / genome.binsize)
    return min(max(edge, 0), genome.bins_in(chrom))


def _off_genome(ends: list[tuple], genome: Genome) -> str:
    for chrom, position in ends:
        if chrom not in genome.chromsizes:
            return f"the map has no {chrom}"
        if position > genome.chromsizes[chrom]:
            return f"beyond the end of {chrom}"
    return ""


def _contig(name: str, segments: list[Segment], reach: int) -> Contig:
    """Keep what lies within `reach` of a junction."""
    if min(own.n_bins for own in segments) < TUNING.least_segment:
        return Contig(name, [], "too small for the bins")
    kept = [segments[0].last(reach)]
    for own in segments[1:-1]:
        if own.n_bins > 2 * reach:
            kept += [own.first(reach), own.last(reach)._replace(is_joined=False)]
        else:
            kept.append(own)
    kept.append(segments[-1].first(reach))
    for one, other in pairwise(sorted(kept)):
        if one.chrom == other.chrom and other.low < one.high:
            return Contig(
                name, [], "it uses a stretch twice, and the map cannot tell the copies apart"
            )
    return Contig(name, kept)


def _distinct_names(names: pd.Series) -> list[str]:
    """Names that can be a chromosome's, also in a region like ``name:0-100``."""
    taken: dict[str, None] = {}
    for name in names.astype(str):
        name = stem = re.sub(r"[\s:,]", "_", name).lstrip("#") or "variant"
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}_{number}"
        taken[name] = None
    return list(taken)


def _without_repeats(contigs: list[Contig]) -> Iterator[Contig]:
    """Callers list both junctions of an inversion, which give one contig."""
    seen: dict[tuple, str] = {}
    for contig in contigs:
        first = seen.setdefault(tuple(contig.segments), contig.name)
        is_repeat = contig.segments and first != contig.name
        yield Contig(contig.name, [], f"the same as {first}") if is_repeat else contig


def segments_table(contigs: list[Contig], genome: Genome) -> pd.DataFrame:
    """``chrom start end`` on each contig, and ``ref_chrom ref_start ref_end strand``."""
    size = genome.binsize
    rows = []
    for contig in contigs:
        for start, own in zip(contig.starts.tolist(), contig.segments):
            first = own.low * size + genome.phases.get(own.chrom, 0)
            place = contig.name, start * size, (start + own.n_bins) * size
            rows.append((*place, own.chrom, first, first + own.n_bins * size, own.strand))
    columns = ["chrom", "start", "end", "ref_chrom", "ref_start", "ref_end", "strand"]
    numbers = dict.fromkeys(["start", "end", "ref_start", "ref_end"], np.int64)
    return pd.DataFrame(rows, columns=columns).astype(numbers)


def lift(table: pd.DataFrame, segments: pd.DataFrame) -> pd.DataFrame:
    """The rows of a bedframe, cut to the `segments` and moved onto their contigs."""
    places = ["chrom", "start", "end"]
    sources = segments[[f"ref_{own}" for own in places]].set_axis(places, axis=1)
    segment, row = overlaps(sources, table)
    moved = table.iloc[row].reset_index(drop=True)
    own = segments.iloc[segment].reset_index(drop=True)
    low = np.maximum(moved["start"], own["ref_start"]) - own["ref_start"]
    high = np.minimum(moved["end"], own["ref_end"]) - own["ref_start"]
    is_forward = own["strand"] == "+"
    moved["chrom"] = own["chrom"]
    moved["start"] = np.where(is_forward, own["start"] + low, own["end"] - high)
    moved["end"] = np.where(is_forward, own["start"] + high, own["end"] - low)
    if "strand" in moved:
        moved["strand"] = moved["strand"].where(is_forward, moved["strand"].replace(_FLIPPED))
    return moved.iloc[np.lexsort((moved["start"], segment))].reset_index(drop=True)
