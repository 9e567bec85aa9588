"""A map under another pipeline's names and lengths of its chromosomes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import cooler
import numpy as np
from scipy import sparse

from ...genome import Genome, Layout
from .reader import Block, Column, Reader, Span
from .regrid import RegriddedReader


class RespelledReader:
    """The rows of `source`, whose chromosomes are those of `chromsizes`, in the same order.

    A length may differ by under a bin, so a last bin may be lacking, or be merged with its
    neighbour.
    """

    has_every_bin = False

    def __init__(self, source: Reader, chromsizes: Mapping[str, int]) -> None:
        self._source = source
        self._own_names = dict(zip(chromsizes, source.genome.chromsizes))
        self.uri = source.uri
        phases = source.genome.phases
        self.genome = replace(
            source.genome,
            chromsizes=dict(chromsizes),
            phases={name: phases[own] for name, own in self._own_names.items() if own in phases},
        )

    def stored_bins(self, chrom: str) -> np.ndarray:
        """Which bin of the chromosome each stored row is."""
        bins = self._source.stored_bins(self._own_names[chrom])
        return np.minimum(bins, self.genome.bins_in(chrom) - 1)

    def column_names(self) -> list[str]:
        """The source's columns."""
        return self._source.column_names()

    def column(self, name: str) -> Column:
        """One of `column_names`."""
        return self._source.column(name)

    def total(self) -> float:
        """The number of read pairs."""
        return self._source.total()

    def fingerprint(self) -> str:
        """That of the stored map."""
        return self._source.fingerprint()

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Stored rows `low` to `high` of a chromosome, in order."""
        return self._source.blocks(self._own_names[chrom], low, high, threads)

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""
        own = [(self._own_names[chrom], low, high) for chrom, low, high in (rows, *columns)]
        return self._source.rectangles(own[0], own[1:])

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` with the stored bins and pixels."""
        return self._source.stand_in(path)


def spelled_as(reader: Reader, genome: Genome, whose: str) -> Reader:
    """`reader`, with the names and lengths of `genome`, that of `whose`, if it can have them."""
    if reader.genome is genome:
        return reader
    names = Layout.of(genome).match(Layout.of(reader.genome), reader.uri, whose)
    sizes = {}
    for chrom, size in reader.genome.chromsizes.items():
        name = names.get(chrom, chrom)
        sizes[name] = genome.chromsizes.get(name, size)
    if sizes == reader.genome.chromsizes:
        return reader
    return RegriddedReader(RespelledReader(reader, sizes), 1)
