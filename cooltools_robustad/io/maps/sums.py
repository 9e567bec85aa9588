"""A sample that is the sum of several maps: sequencing runs, replicates or single cells.

Raw counts are added, one region at a time, so memory follows the sum and not the number of parts.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cooler
import numpy as np
import pandas as pd
from scipy import sparse

from ...errors import InputError, some
from ...genome import Genome
from ...uris import file_in, group_in
from .reader import Block, Column, Reader, Span, check_counts, fingerprint_of

_PIXELS_AT_ONCE = 4_000_000  # wait before they are added
_FINGERPRINTED = 8  # of the deepest parts; the others are known by their read pairs


@dataclass(frozen=True)
class MapSum:
    """Maps whose counts are to be added."""

    parts: tuple["cooler.Cooler | str | os.PathLike | MapSum", ...]


def name_of_sum(uris: Sequence[str]) -> str:
    """What to call a sum in messages."""
    if len({file_in(uri) for uri in uris}) == 1 and group_in(uris[0]).startswith("cells/"):
        return f"{len(uris)} cells of {file_in(uris[0])}"
    return f"the sum of {some(uris, 3)}"


class SumReader:
    """The `Reader` of the sum of `parts`, which have every bin of one grid."""

    has_every_bin = True

    def __init__(self, parts: Sequence[Reader]) -> None:
        self.parts = sorted(parts, key=lambda part: part.uri)  # so that order leaves no trace
        self.uri = name_of_sum([part.uri for part in self.parts])
        sizes: dict[str, int] = {}
        for genome in {id(part.genome): part.genome for part in parts}.values():
            sizes |= genome.chromsizes
        self.genome: Genome = replace(parts[0].genome, chromsizes=sizes)

    def stored_bins(self, chrom: str) -> np.ndarray:
        """All of a chromosome's bins."""
        return np.arange(self.genome.bins_in(chrom))

    def column_names(self) -> list[str]:
        """The parts' weights do not apply to their sum."""
        return []

    def column(self, name: str) -> Column:
        """There is none."""
        raise InputError(f"{self.uri} has no column {name}.")

    @cached_property
    def totals(self) -> np.ndarray:
        """The read pairs of each part."""
        return np.array([part.total() for part in self.parts])

    def total(self) -> float:
        """The number of read pairs."""
        return float(self.totals.sum())

    def fingerprint(self) -> str:
        """Of every part's read pairs, and of the deepest parts' own fingerprints."""
        deepest = np.argsort(-self.totals, kind="stable")[:_FINGERPRINTED]
        digests = sorted(self.parts[part].fingerprint() for part in deepest)
        return fingerprint_of(np.sort(self.totals), np.frombuffer("".join(digests).encode(), "u1"))

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Rows `low` to `high` of a chromosome, with only the columns of that range."""
        total = self._matrix(chrom, low, high, threads)
        yield Block(total.indptr.astype(np.int64), total.indices.astype(np.int32), total.data, 0)

    def _matrix(self, chrom: str, low: int, high: int, threads: int) -> sparse.csr_matrix:
        shape = (high - low, high - low)
        total = sparse.csr_matrix(shape, dtype=np.float32)
        for waiting in self._batches(chrom, low, high, threads):
            rows, columns, counts = map(np.concatenate, zip(*waiting))
            total = total + sparse.csr_matrix((counts, (rows, columns)), shape)
        return total

    def _batches(self, chrom: str, low: int, high: int, threads: int) -> Iterator[list[tuple]]:
        """The parts' upper triangles, as lists of (rows, columns, counts)."""
        waiting = []
        n_waiting = 0
        for part in self.parts:
            row = 0
            is_there = chrom in part.genome.chromsizes
            for block in part.blocks(chrom, low, high, threads) if is_there else ():
                check_counts(block, part.uri)
                sizes = np.diff(block.starts)
                rows = np.repeat(np.arange(row, row + len(sizes), dtype=np.int32), sizes)
                columns = block.columns - np.int32(block.origin)
                kept = np.flatnonzero((columns >= rows) & (columns < high - low))
                waiting.append((rows[kept], columns[kept], block.counts[kept]))
                row += len(sizes)
                n_waiting += len(kept)
                if n_waiting > _PIXELS_AT_ONCE:
                    yield waiting
                    waiting = []
                    n_waiting = 0
        if waiting:
            yield waiting

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""
        totals = [sparse.csr_matrix((rows[2] - rows[1], high - low)) for _, low, high in columns]
        for part in self.parts:
            totals = [total + own for total, own in zip(totals, part.rectangles(rows, columns))]
        return [total.tocoo() for total in totals]

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` with the summed pixels within each chromosome."""
        genome = self.genome
        regions = genome.chromosomes()

        def chunks() -> Iterator[pd.DataFrame]:
            for region in regions:
                total = self._matrix(region.chrom, 0, region.n_bins, 1).tocoo()
                first = np.int64(genome.offsets[region.chrom])
                bins = {"bin1_id": total.row + first, "bin2_id": total.col + first}
                yield pd.DataFrame({**bins, "count": total.data})

        spans = [(np.arange(r.n_bins), np.arange(r.n_bins) + 1) for r in regions]
        bins = genome.locate(regions, spans).drop(columns="region")
        cooler.create_cooler(str(path), bins, chunks(), dtypes={"count": float}, ordered=True)
        return cooler.Cooler(str(path))
