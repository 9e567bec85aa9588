"""Pixels and weights from a Juicer .hic file."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import cooler
import numpy as np
import pandas as pd
from scipy import sparse

from ...errors import InputError, import_extra, reason
from ...genome import Genome
from .reader import Block, Column, Span, fingerprint_of

# A query decodes whole tiles, so few large ones are much faster. The file's size bounds the pixels
# of the first strip of rows, and those tell how many rows the next can have.
_STRIP_BYTES = 40e6
_STRIP_PIXELS = 16e6
_FEWEST_ROWS = 4000
_MOST_GROWTH = 4  # a strip may have been mostly gap
_FINGERPRINTED_PIXELS = 1000


def _hictkpy() -> Any:
    return import_extra("hictkpy", "hic")


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError) as error:
        raise InputError(
            f"Cannot read {path} as a .hic file; is it whole? ({reason(error)})"
        ) from error


@lru_cache(maxsize=2)
def _opened(path: str, binsize: int, *version_and_owner: int) -> Any:
    """Opening takes as long as reading a short chromosome. A file's cursor cannot be shared."""
    return _hictkpy().File(path, binsize)


def is_juicer(path: str) -> bool:
    """Whether a file starts as Juicer's do."""
    if not Path(path).is_file():
        return False
    with _reading(path), Path(path).open("rb") as file:
        return file.read(4) == b"HIC\0"


def stored_resolutions(path: str) -> list[int]:
    """The bin sizes in a file."""
    with _reading(path):
        return [int(size) for size in _hictkpy().MultiResFile(path).resolutions()]


class HicReader:
    """The `Reader` of one resolution of a .hic file."""

    has_every_bin = True

    def __init__(self, path: str, binsize: int) -> None:
        self.uri = str(Path(path).absolute())
        with _reading(self.uri):
            file = self._open(binsize)
            assembly = file.attributes().get("assembly")
            self.genome = Genome(dict(file.chromosomes()), binsize, assembly)

    def stored_bins(self, chrom: str) -> np.ndarray:
        """All of a chromosome's bins."""
        return np.arange(self.genome.bins_in(chrom))

    def _open(self, binsize: int | None = None) -> Any:
        status = Path(self.uri).stat()
        owner = os.getpid(), threading.get_ident()
        return _opened(self.uri, binsize or self.genome.binsize, status.st_ctime_ns, *owner)

    def column_names(self) -> list[str]:
        """The normalisations at this resolution."""
        with _reading(self.uri):
            return list(self._open().avail_normalizations())

    def column(self, name: str) -> Column:
        """One of `column_names`. The format's vectors are all divisive."""
        with _reading(self.uri):
            return Column(np.array(self._open().weights(name), float), divisive=True)

    def total(self) -> float:
        """The number of read pairs."""
        return float(self._open(max(stored_resolutions(self.uri))).fetch(count_type="float").sum())

    def fingerprint(self) -> str:
        """Of the shortest chromosomes at the coarsest resolution, so one for all resolutions."""
        sizes = self.genome.chromsizes
        counts = []
        with _reading(self.uri):
            file = self._open(max(stored_resolutions(self.uri)))
            for chrom in sorted(sizes, key=sizes.__getitem__):
                counts.append(file.fetch(chrom, count_type="float").to_coo().data)
                if sum(map(len, counts)) >= _FINGERPRINTED_PIXELS:
                    break
        return fingerprint_of(*counts)

    def _fetch(self, file: Any, *ranges: tuple[str, int, int]) -> sparse.csr_matrix:
        binsize = self.genome.binsize
        queries = [
            f"{chrom}\t{low * binsize}\t{min(high * binsize, self.genome.chromsizes[chrom])}"
            for chrom, low, high in ranges
        ]
        with _reading(self.uri):
            return file.fetch(*queries, count_type="float32", query_type="BED").to_coo().tocsr()

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Rows `low` to `high` of a chromosome, in order. It uses one thread."""
        file = self._open()
        n_bins = sum(map(self.genome.bins_in, self.genome.chromsizes))
        strip = max(int(n_bins * _STRIP_BYTES / Path(self.uri).stat().st_size), _FEWEST_ROWS)
        first = low
        while first < high:
            stop = min(first + strip, high)
            rows = self._fetch(file, (chrom, first, stop), (chrom, first, high))
            yield Block(
                rows.indptr.astype(np.int64),
                rows.indices.astype(np.int32, copy=False),
                rows.data.astype("f4", copy=False),
                low - first,
            )
            first = stop
            strip = int(strip * np.clip(_STRIP_PIXELS / max(rows.nnz, 1), 1, _MOST_GROWTH))

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""
        file = self._open()
        order = self.genome.order
        matrices = []
        for span in columns:
            if (order[span[0]], span[1]) < (order[rows[0]], rows[1]):
                matrices.append(sparse.coo_matrix((rows[2] - rows[1], span[2] - span[1])))
            else:
                pixels = self._fetch(file, rows, span)
                matrices.append(sparse.triu(pixels) if span == rows else pixels.tocoo())
        return matrices

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` that has no weights, and a copy of the pixels."""
        file, bins = (
            self._open(),
            cooler.binnify(pd.Series(self.genome.chromsizes), self.genome.binsize),
        )
        whole = [
            (chrom, 0, -(-size // self.genome.binsize))
            for chrom, size in self.genome.chromsizes.items()
        ]

        def chunks() -> Iterator[dict[str, np.ndarray]]:
            origin = 0
            for i, chrom in enumerate(whole):
                rows = sparse.hstack(
                    [self._fetch(file, chrom, other) for other in whole[i:]], "csr"
                ).tocoo()
                yield {
                    "bin1_id": rows.row + origin,
                    "bin2_id": rows.col + origin,
                    "count": rows.data,
                }
                origin += chrom[2]

        cooler.create_cooler(str(path), bins, chunks(), dtypes={"count": float}, ordered=True)
        return cooler.Cooler(str(path))
