"""Maps whose bins are restriction fragments, or are uneven for another reason.

A fragment is cut into *pieces* at the edges of the fixed bins, and each of its reads is dealt to
one piece at random, by their lengths. So no bin is left empty, as by midpoints, and counts stay
whole and independent, as they would not if they were divided. Contacts within a fragment are not
measured, so the pixels between its pieces are missing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import cooler
import numpy as np
import pandas as pd
from scipy import sparse

from ...core.jit import kernel, u
from ...errors import InputError
from .cool import CoolReader
from .reader import Block, Column, Span, check_counts

_SIZES = (100, 200, 250, 500, 1000, 2000, 2500, 4000, 5000, 10_000, 20_000, 25_000, 40_000, 50_000)
_SLIVER = 0.005  # of a bin: a fragment that overhangs by no more, as FAN-C's do by 1 bp, is not cut
_EVEN_SHARE = 0.9
_LEAST_SIZE_SHARE = 0.9  # of the fragment at the median base; finer bins would repeat each other


class Pieces(NamedTuple):
    """Those of fragment f are ``first[f]:first[f + 1]``."""

    first: np.ndarray
    bins: np.ndarray
    share: np.ndarray  # of what this piece and its fragment's later ones hold


def cut_fragments(start: np.ndarray, end: np.ndarray, binsize: int, n_bins: int) -> Pieces:
    """The pieces of a chromosome's fragments."""
    end = np.minimum(end, np.r_[start[1:], end[-1:]])  # neighbours may overlap by a base
    sliver = int(_SLIVER * binsize)
    low = ((start + sliver) // binsize).clip(0, n_bins - 1)
    high = np.maximum((end - 1 - sliver) // binsize, low).clip(0, n_bins - 1)
    first = np.r_[0, np.cumsum(high - low + 1)]
    fragment = np.repeat(np.arange(len(start)), high - low + 1)
    bins = low[fragment] + np.arange(first[-1]) - first[fragment]
    piece_start = np.maximum(start[fragment], bins * binsize)
    share = ((bins + 1) * binsize - piece_start) / np.maximum(end[fragment] - piece_start, 1)
    share[first[1:] - 1] = 1
    return Pieces(first, np.maximum.accumulate(bins), share)


@dataclass(frozen=True)
class FragmentOpener:
    """Opens uneven bins at one size."""

    source: CoolReader
    binsize: int

    def __call__(self) -> "FragmentReader":
        """The reader."""
        return FragmentReader(self.source, self.binsize)


def fragment_openers(source: CoolReader) -> dict[int, FragmentOpener]:
    """The sizes that suit the fragments. Bins that are even but for a base have just their own."""
    sizes = source.genome.chromsizes
    start, end = source.stored_spans(max(sizes, key=sizes.__getitem__))
    lengths = end - start if len(start) else np.ones(1)
    typical = float(np.median(lengths))
    if np.mean(abs(lengths - typical) <= 1) > _EVEN_SHARE:
        suitable = [max(int(float(f"{typical:.3g}")), 1)]
    else:
        ordered = np.sort(lengths)
        at_median_base = ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]
        least = _LEAST_SIZE_SHARE * at_median_base
        suitable = [size for size in _SIZES if size >= least] or [_SIZES[-1]]
    return {size: FragmentOpener(source, size) for size in suitable}


class FragmentReader:
    """A `Reader` whose stored rows are pieces. Several may lie in one bin."""

    has_every_bin = False

    def __init__(self, source: CoolReader, binsize: int) -> None:
        self._source = source
        self.uri = source.uri
        self.genome = replace(source.genome, binsize=binsize)

    def _pieces(self, chrom: str) -> Pieces:
        spans = self._source.stored_spans(chrom)
        return cut_fragments(*spans, self.genome.binsize, self.genome.bins_in(chrom))

    def stored_bins(self, chrom: str) -> np.ndarray:
        """The bin of each piece."""
        return self._pieces(chrom).bins

    def column_names(self) -> list[str]:
        """None: the fragments' weights do not apply to bins."""
        return []

    def column(self, name: str) -> Column:
        """There is none."""
        raise KeyError(name)

    def total(self) -> float:
        """The number of read pairs."""
        return self._source.total()

    def fingerprint(self) -> str:
        """That of the stored map."""
        return self._source.fingerprint()

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Pieces `low` to `high` of a chromosome, in order. The dealing is the same each time."""
        pieces = self._pieces(chrom)
        n_pieces = np.diff(pieces.first)
        row = int(np.searchsorted(pieces.first, low, "right")) - 1
        stop = int(np.searchsorted(pieces.first, high))
        first_row = row
        for block in self._source.blocks(chrom, row, stop, threads):
            check_counts(block, self.uri)
            n_rows = len(block.starts) - 1
            origin = block.origin - first_row
            own = pieces.first[row : row + n_rows + 1]
            starts = np.zeros(own[-1] - own[0] + 1, np.int64)
            room = _room(block.starts, block.columns, origin, row, n_pieces)
            columns = np.empty(room, np.int32)
            counts = np.empty(room, np.float32)
            _deal(*block[:3], origin, row, pieces.first, pieces.share, starts, columns, counts)
            starts = starts[max(low - own[0], 0) : min(high, own[-1]) - own[0] + 1]
            kept = slice(starts[0], starts[-1])
            yield Block(starts - starts[0], columns[kept], counts[kept], low)
            row += n_rows

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""
        raise InputError(f"{self.uri} has uneven bins. Bin its pairs at one size to rearrange it.")

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` with a bin for each piece, and the pixels within chromosomes."""
        n_pieces = {chrom: len(self.stored_bins(chrom)) for chrom in self.genome.chromsizes}
        n_pieces = {chrom: n for chrom, n in n_pieces.items() if n}

        def chunks() -> Iterator[dict[str, np.ndarray]]:
            origin = 0
            for chrom, n in n_pieces.items():
                row = origin
                for starts, columns, counts, _ in self.blocks(chrom, 0, n, 1):
                    rows = row + np.repeat(np.arange(len(starts) - 1), np.diff(starts))
                    pixels = {"bin1_id": rows, "bin2_id": columns + origin, "count": counts}
                    yield {name: own[~np.isnan(counts)] for name, own in pixels.items()}
                    row += len(starts) - 1
                origin += n

        bins = cooler.binnify(pd.Series(n_pieces), 1)
        cooler.create_cooler(str(path), bins, chunks(), dtypes={"count": float}, ordered=True)
        return cooler.Cooler(str(path))


@kernel
def _room(
    starts: np.ndarray, columns: np.ndarray, origin: int, first_row: int, n_pieces: np.ndarray
) -> int:
    """The most pixels of pieces that these rows can give."""
    room = 0
    for r in range(len(starts) - 1):
        room += n_pieces[first_row + r] ** 2
        for p in range(starts[r], starts[r + 1]):
            j = u(columns[u(p)] - origin)  # a negative one becomes huge
            if j < u(len(n_pieces)):
                room += n_pieces[first_row + r] * n_pieces[j]
    return room


@kernel
def _part_of(count: np.float32, share: float) -> np.float32:
    """The reads that fall in a piece. Values that are not whole reads are divided."""
    if share >= 1 or count == 0:
        return count
    if count == 1:
        return np.float32(np.random.random() < share)  # noqa: NPY002 (numba's own generator)
    if count == np.floor(count) and count < 2**24:
        return np.float32(np.random.binomial(np.int64(count), share))  # noqa: NPY002
    return np.float32(count * share)


@kernel
def _deal(
    starts: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    origin: int,
    first_row: int,
    first: np.ndarray,
    share: np.ndarray,
    out_starts: np.ndarray,
    out_columns: np.ndarray,
    out_counts: np.ndarray,
) -> None:
    """Deal each pixel's reads to its row's pieces, and then to its column's."""
    np.random.seed(first_row)  # noqa: NPY002
    left = counts.copy()
    written = 0
    for r in range(len(starts) - 1):
        i = first_row + r
        for piece in range(first[i], first[i + 1]):
            for other in range(piece + 1, first[i + 1]):
                out_columns[u(written)] = other
                out_counts[u(written)] = np.nan
                written += 1
            for p in range(starts[r], starts[r + 1]):
                j = columns[u(p)] - origin
                if j == i and piece == first[i]:
                    out_columns[u(written)] = piece
                    out_counts[u(written)] = counts[u(p)]
                    written += 1
                if not i < j < len(first) - 1:
                    continue
                reads = _part_of(left[u(p)], share[u(piece)])
                left[u(p)] -= reads
                for other in range(first[u(j)], first[u(j + 1)]):
                    if reads == 0:
                        break
                    part = _part_of(reads, share[u(other)])
                    reads -= part
                    if part != 0:
                        out_columns[u(written)] = other
                        out_counts[u(written)] = part
                        written += 1
            out_starts[piece - first[first_row] + 1] = written
