"""Places that the user names, by position or by gene, and whether a map has data there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..chromosomes import matching_names
from ..errors import require, some, warn
from ..genome import Genome, Region, RegionLike, is_interval
from ..io.maps.contact_map import ContactMap
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from .window import Window

Highlights: TypeAlias = RegionLike | Sequence[RegionLike]
_FLANK_BINS = 100  # on each side of a gene: enough for the domains that hold it


@dataclass(frozen=True)
class Places:
    """Finds regions and genes on a genome."""

    genome: Genome
    genes: Table | None

    @cached_property
    def gene_table(self) -> pd.DataFrame:
        """The genes on the genome's chromosomes, read once."""
        if self.genes is None:
            return pd.DataFrame(columns=["chrom", "start", "end", "name"])
        return read_genes(self.genes, known=list(self.genome.chromsizes))

    def window(self, region: RegionLike) -> Window:
        """A region as it is, or a gene with its surroundings."""
        place = self._find(region)
        if not self._is_gene(region):
            return place
        flank = _FLANK_BINS * self.genome.binsize
        size = self.genome.chromsizes[place.chrom]
        return Window(place.chrom, max(place.start - flank, 0), min(place.end + flank, size))

    def marks(self, region: RegionLike, highlight: Highlights) -> dict[str, Window]:
        """What to highlight, by name. A gene that serves as the region is among them."""
        window = self.window(region)
        wanted = [region] if self._is_gene(region) else []
        marks = {}
        for own in [*wanted, *_as_list(highlight)]:
            chrom, start, end = place = self._find(own)
            position = f"{chrom}:{start:,}-{end:,}"
            if chrom == window.chrom and start < window.end and end > window.start:
                marks[own if isinstance(own, str) else position] = place
            else:
                warn(f"The highlight {own} lies outside the plot, at {position}.")
        return marks

    def _is_gene(self, region: RegionLike) -> bool:
        sizes = self.genome.chromsizes
        if self.genes is None or not isinstance(region, str) or region in sizes:
            return False
        return not is_interval(region) and not matching_names([region], sizes, "The region")

    def _find(self, region: RegionLike) -> Window:
        if not self._is_gene(region):
            return Window.parse(region, self.genome)
        copies = self._named(str(region))
        places = [f"{own.chrom}:{own.start}-{own.end}" for own in copies.itertuples()]
        require(len(places) == 1, f"Several genes are called {region}. Give one: {some(places)}.")
        chrom, start, end = copies[["chrom", "start", "end"]].iloc[0]
        size = self.genome.chromsizes[chrom]
        require(
            start < size,
            f"{region} lies at {places[0]}, where the map has no data. It covers {chrom}:0-{size}.",
        )
        return Window(chrom, int(start), int(min(end, size)))

    def _named(self, name: str) -> pd.DataFrame:
        """The genes of that name; failing that, those that differ only in case."""
        names = self.gene_table["name"]
        is_named = names == name
        if not is_named.any():
            is_named = names.str.lower() == name.lower()
        require(
            is_named.any(),
            f"{name!r} is neither a chromosome of the map nor a gene that "
            f"{label(self.genes, 'the table of genes')} has on one. "
            f"The map covers {some(self.genome.chromsizes)}.",
        )
        return self.gene_table[is_named]


def _as_list(highlight: Highlights) -> list:
    """A tuple with a number in it is one region."""
    if isinstance(highlight, str) or any(isinstance(own, Real) for own in highlight):
        return [highlight]
    return list(highlight)


def warn_if_empty(contacts: ContactMap, window: Window) -> None:
    """Say what the map covers, if it has no contacts in the window."""
    genome = contacts.genome
    chrom, start, end = window
    if _has_contacts(contacts, genome.region(chrom, start, end, chrom)):
        return
    whole = genome.region(chrom, 0, genome.chromsizes[chrom], chrom)
    blocks = contacts.reader.blocks(chrom, whole.low, whole.high, 1)
    filled = np.flatnonzero(np.concatenate([[], *(np.diff(own.starts) for own in blocks)]))
    if len(filled):
        first, last = genome.start_of(whole) + (filled[[0, -1]] + [0, 1]) * genome.binsize
        covered = f"On {chrom}, it covers {first:,}-{min(last, genome.chromsizes[chrom]):,}."
    else:
        names = [own.chrom for own in genome.chromosomes() if _has_contacts(contacts, own)]
        covered = f"It covers {some(names) or 'nothing'}."
    warn(f"{contacts.uri} has no data at {chrom}:{start:,}-{end:,}. {covered}")


def _has_contacts(contacts: ContactMap, bins: Region) -> bool:
    blocks = contacts.reader.blocks(bins.chrom, bins.low, bins.high, 1)
    return any(block.counts.any() for block in blocks)
