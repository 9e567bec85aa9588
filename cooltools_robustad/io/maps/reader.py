"""What a contact map's format must provide. To add one, write a `Reader` and list it in formats."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

import cooler
import numpy as np
from scipy import sparse

from ...errors import require
from ...genome import Genome

TRUSTED = "robustad-trusted"  # the attribute of weights that the user vouched for


Span: TypeAlias = tuple[str, int, int]  # stored rows of a chromosome, from the first to the stop


class Block(NamedTuple):
    """Consecutive rows of the stored matrix."""

    starts: np.ndarray  # int64, one more than there are rows, from 0
    columns: np.ndarray  # int32
    counts: np.ndarray  # float32
    origin: int  # the column of the region's first bin


class Column(NamedTuple):
    """A column of weights over all stored bins, and what the file says about it."""

    values: np.ndarray
    divisive: bool | None = None
    converged: bool = True
    is_cis: bool = False  # balanced within each chromosome, ignoring two diagonals
    is_trusted: bool = False


class Reader(Protocol):
    """Reads one resolution of a map. It holds no open file, so it can be sent to a worker."""

    uri: str
    genome: Genome
    has_every_bin: bool  # of `genome`; a cropped map lacks some

    def stored_bins(self, chrom: str) -> np.ndarray:
        """Which bin of the chromosome each stored row is."""

    def column_names(self) -> list[str]:
        """The bin columns that may hold weights."""

    def column(self, name: str) -> Column:
        """One of `column_names`."""

    def total(self) -> float:
        """The number of read pairs."""

    def fingerprint(self) -> str:
        """Tells this map's counts from another's, without reading them all."""

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Stored rows `low` to `high` of a chromosome, in order."""

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` with the stored bins and pixels, and no weights."""


def fingerprint_of(*parts: np.ndarray) -> str:
    """A hash of some numbers, whatever types they were stored in."""
    numbers = np.nan_to_num(np.concatenate(parts).astype("<f8"), nan=-1)
    return hashlib.sha256(numbers.tobytes()).hexdigest()[:16]


def check_counts(block: Block, uri: str) -> None:
    """Refuse values that cannot be contacts."""
    require(
        not (block.counts < 0).any(),
        f"{uri} has negative values. Use counts, not logarithms or differences.",
    )
