"""Reading a map on other bins than it stores: coarser ones, or those that it was cut from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cooler
import numpy as np
import pandas as pd
from scipy import sparse

from ...core.jit import kernel, u
from .reader import Block, Column, Reader, Span, check_counts

_PIXELS_AT_ONCE = 10_000_000


class RegriddedReader:
    """A `Reader` with every bin of the genome, each `factor` times as long as those of `source`."""

    has_every_bin = True

    def __init__(self, source: Reader, factor: int) -> None:
        self._source = source
        self._factor = factor
        self.uri = source.uri
        self.genome = replace(source.genome, binsize=source.genome.binsize * factor)

    def stored_bins(self, chrom: str) -> np.ndarray:
        """All of a chromosome's bins."""
        return np.arange(self.genome.bins_in(chrom))

    def _targets(self, chrom: str) -> np.ndarray:
        """Our bin for each of the source's rows."""
        return self._source.stored_bins(chrom) // self._factor

    def _all_targets(self) -> np.ndarray:
        offsets = self.genome.offsets
        return np.concatenate([first + self._targets(chrom) for chrom, first in offsets.items()])

    def column_names(self) -> list[str]:
        """The source's columns. They do not apply to coarser bins."""
        return self._source.column_names() if self._factor == 1 else []

    def column(self, name: str) -> Column:
        """One of `column_names`, with NaN at the bins that the source lacks."""
        column = self._source.column(name)
        return column._replace(values=self.spread(column.values))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """A value for each of the source's rows, on our bins."""
        spread = np.full(self.genome.n_bins, np.nan)
        spread[self._all_targets()] = values
        return spread

    def total(self) -> float:
        """The number of read pairs."""
        return self._source.total()

    def fingerprint(self) -> str:
        """That of the stored map."""
        return self._source.fingerprint()

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Rows `low` to `high` of a chromosome, with only the columns of that range."""
        targets = self._targets(chrom)
        first, stop = np.searchsorted(targets, [low, high]).tolist()
        targets = np.r_[targets[first:stop], high] - low  # the last entry closes the last row
        # A row of ours may span two blocks of the source, so its sums are carried over.
        sums = np.zeros(high - low, np.float32)
        touched = np.empty(high - low, np.int32)
        n_touched = 0
        row = 0
        yield _empty_rows(targets[0])
        for block in self._source.blocks(chrom, first, stop, threads) if first < stop else ():
            check_counts(block, self.uri)
            n_rows = len(block.starts) - 1
            sizes = np.zeros(targets[row + n_rows] - targets[row] + 1, np.int64)
            columns = np.empty(len(block.counts) + n_touched, np.int32)
            counts = np.empty(len(columns), np.float32)
            n_touched = _merge_rows(
                *block, row, targets, sums, touched, n_touched, sizes[1:], columns, counts
            )
            starts = np.cumsum(sizes)
            yield Block(starts, columns[: starts[-1]], counts[: starts[-1]], 0)
            row += n_rows

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""
        stored = []
        targets = []
        for chrom, low, high in (rows, *columns):
            own = self._targets(chrom)
            first, stop = np.searchsorted(own, [low, high]).tolist()
            stored.append((chrom, first, stop))
            targets.append(own[first:stop] - low)
        found = self._source.rectangles(stored[0], stored[1:])
        return [
            sparse.coo_matrix(
                (own.data, (targets[0][own.row], bins[own.col])), (rows[2] - rows[1], high - low)
            )
            for own, bins, (_, low, high) in zip(found, targets[1:], columns)
        ]

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` with a copy of the pixels on our bins."""
        stored = self._source.stand_in(path.with_suffix(".source"))
        targets = self._all_targets()

        def chunks() -> Iterator[pd.DataFrame]:
            for first in range(0, max(stored.info["nnz"], 1), _PIXELS_AT_ONCE):
                pixels = stored.pixels()[first : first + _PIXELS_AT_ONCE]
                pixels = pixels[pixels["bin1_id"] <= pixels["bin2_id"]]
                moved = {column: targets[pixels[column]] for column in ("bin1_id", "bin2_id")}
                yield pixels.assign(**moved).groupby(list(moved), as_index=False)["count"].sum()

        regions = self.genome.chromosomes()
        spans = [(np.arange(r.n_bins), np.arange(r.n_bins) + 1) for r in regions]
        bins = self.genome.locate(regions, spans).drop(columns="region")
        cooler.create_cooler(str(path), bins, chunks(), dtypes={"count": float})
        return cooler.Cooler(str(path))


def _empty_rows(n_rows: int) -> Block:
    return Block(np.zeros(n_rows + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32), 0)


@kernel
def _merge_rows(
    starts: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    origin: int,
    first_row: int,
    targets: np.ndarray,
    sums: np.ndarray,
    touched: np.ndarray,
    n_touched: int,
    out_sizes: np.ndarray,
    out_columns: np.ndarray,
    out_counts: np.ndarray,
) -> int:
    """Add each stored row to `sums`, and write those out when the next row has another target.

    `touched` lists the `n_touched` columns at which `sums` is not zero. Returns their new number.
    """
    n_stored = len(targets) - 1
    written = 0
    for r in range(len(starts) - 1):
        i = first_row + r
        for p in range(starts[r], starts[r + 1]):
            j = columns[u(p)] - origin
            count = counts[u(p)]
            if i <= j < n_stored and count != 0:
                target = u(targets[u(j)])
                if sums[target] == 0:
                    touched[u(n_touched)] = target
                    n_touched += 1
                sums[target] += count
        if targets[i + 1] != targets[i]:
            for t in range(n_touched):
                out_columns[u(written + t)] = touched[t]
                out_counts[u(written + t)] = sums[u(touched[t])]
                sums[u(touched[t])] = 0
            out_sizes[targets[i] - targets[first_row]] = n_touched
            written += n_touched
            n_touched = 0
    return n_touched
