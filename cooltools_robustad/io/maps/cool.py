"""Pixels and weights from a cooler."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import cooler
import h5py
import numpy as np
from scipy import sparse

from ...core.threads import in_order
from ...core.weights.balancing import IGNORE_DIAGS
from ...errors import InputError, reason, require, some
from ...genome import Genome
from ...uris import group_in
from ..hdf5 import Runs, open_runs
from .cool_bins import read_genome
from .reader import TRUSTED, Block, Column, Span, check_counts, fingerprint_of

BLOCK_PIXELS = 400_000
_SAMPLED_RUNS = 5
_RUN_PIXELS = 2000


def find_coolers(uri: str) -> dict[int, str]:
    """The URI of each bin size in a file, or in the group that ``path::group`` names."""
    path, group_name = cooler.util.parse_cooler_uri(uri)
    path = str(Path(path).absolute())
    try:
        with h5py.File(path, "r") as file:
            found = _coolers_in(file[group_name]) if group_name in file else {}
            if not found:
                others = _coolers_in(file)
                hint = f" It has: {some(others, 30)}." if others else ""
                raise InputError(f"{path} has no cooler at {group_name!r}.{hint}")
    except (OSError, KeyError) as error:
        raise _unreadable(path, error) from error
    require(
        len(set(found.values())) == len(found),
        f"{path} holds several maps of one resolution. Add ::GROUP to its name: {some(found, 30)}.",
    )
    return {binsize: f"{path}::{name}" for name, binsize in found.items()}


def _coolers_in(group: h5py.Group, name: str = "", depth: int = 4) -> dict[str, int]:
    """The bin size of each cooler at or under `group`."""
    name = name or group.name
    if not isinstance(group, h5py.Group) or depth == 0:
        return {}
    if "pixels/bin2_id" in group and "bins/start" in group:
        stated = group.attrs.get("bin-size")
        widths = group["bins/end"][:1] - group["bins/start"][:1]
        steps = np.diff(group["bins/start"][:2])
        if (
            isinstance(stated, int | np.integer)
            and (steps == stated).all()
            and (widths <= stated).all()
        ):
            return {name: int(stated)}
        return {name: read_genome(group, name)[0].binsize}
    found: dict[str, int] = {}
    for child in group:
        found |= _coolers_in(group.get(child), f"{name.rstrip('/')}/{child}", depth - 1)
    return found


def _unreadable(path: str, error: Exception) -> InputError:
    return InputError(f"Cannot read {path} as a cooler; is it whole, and HDF5? ({reason(error)})")


class CoolReader:
    """The `Reader` of one cooler."""

    def __init__(self, clr: cooler.Cooler | str) -> None:
        if not isinstance(clr, str):
            clr = f"{Path(clr.filename).absolute()}::{clr.root}"  # a worker may start elsewhere
        self._path, self._root = cooler.util.parse_cooler_uri(clr)
        self.uri = clr.removesuffix("::/")
        self.genome: Genome
        try:
            with self._open() as group:
                self.genome, self.has_every_bin = read_genome(group, self.uri)
                self._first_rows = group["indexes/chrom_offset"][:]
        except (OSError, KeyError) as error:
            raise _unreadable(self.uri, error) from error

    def sibling(self, uri: str) -> "CoolReader":
        """Another group of this file that has the same bins, which are not read again."""
        other = copy.copy(self)
        other._root = f"/{group_in(uri)}"
        other.uri = f"{self._path}::{other._root}"
        return other

    @contextmanager
    def _open(self) -> Iterator[h5py.Group]:
        with h5py.File(self._path, "r") as file:
            yield file[self._root]

    def _runs(self, share: float, *names: str) -> AbstractContextManager[list[Runs]]:
        return open_runs(self._path, [f"{self._root.rstrip('/')}/{name}" for name in names], share)

    def stored_bins(self, chrom: str) -> np.ndarray:
        """Which bin of the chromosome each stored row is."""
        if self.has_every_bin:
            return np.arange(self.genome.bins_in(chrom))
        return self.stored_spans(chrom)[0] // self.genome.binsize

    def stored_spans(self, chrom: str) -> tuple[np.ndarray, np.ndarray]:
        """Where each stored row starts and ends."""
        first, stop = self._first_rows[self.genome.order[chrom] :][:2]
        with self._open() as group:
            start, end = (group["bins"][name][first:stop] for name in ("start", "end"))
        return start.astype(np.int64), end.astype(np.int64)

    def column_names(self) -> list[str]:
        """The bin columns that may hold weights."""
        with self._open() as group:
            numeric = (name for name, column in group["bins"].items() if column.dtype.kind in "fiu")
            return [name for name in numeric if name not in ("chrom", "start", "end")]

    def column(self, name: str) -> Column:
        """One of `column_names`."""
        with self._open() as group:
            stored = group["bins"][name]
            facts = stored.attrs
            divisive = facts.get("divisive_weights")
            return Column(
                values=stored[:].astype(float),
                divisive=None if divisive is None else bool(divisive),
                converged=bool(np.all(facts.get("converged", True))),
                is_cis=bool(facts.get("cis_only")) and facts.get("ignore_diags") == IGNORE_DIAGS,
                is_trusted=bool(facts.get(TRUSTED)),
            )

    def total(self) -> float:
        """The number of read pairs, which are those of the upper triangle."""
        with self._open() as group:
            stated = group.attrs.get("sum", -1)
            is_square = group.attrs.get("storage-mode") in ("square", b"square")
            if stated >= 0 and not is_square:  # it may be absent, NaN, or wrapped around in 32 bits
                return float(stated)
            pixels = group["pixels"]
            total = 0.0
            for first in range(0, len(pixels["count"]), BLOCK_PIXELS):
                block = slice(first, first + BLOCK_PIXELS)
                counts = pixels["count"][block]
                if is_square:
                    counts = counts[pixels["bin1_id"][block] <= pixels["bin2_id"][block]]
                total += float(counts[np.isfinite(counts)].sum(dtype=float))
        return total

    def fingerprint(self) -> str:
        """Of the number of pixels, and of a few runs of them from all along the file."""
        try:
            with self._open() as group:
                columns = group["pixels/bin2_id"], group["pixels/count"]
                n_pixels = len(columns[0])
                firsts = np.linspace(0, max(n_pixels - _RUN_PIXELS, 0), _SAMPLED_RUNS).astype(int)
                runs = [own[first : first + _RUN_PIXELS] for own in columns for first in firsts]
        except (OSError, KeyError, RuntimeError) as error:
            raise _unreadable(self.uri, error) from error
        return fingerprint_of(np.array([n_pixels, self.genome.binsize]), *runs)

    def all_pixels(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, columns and counts of a small map."""
        with self._runs(1, "pixels/bin1_id", "pixels/bin2_id", "pixels/count") as stored:
            kinds = np.int32, np.int32, np.float32
            rows, columns, counts = (s.read(0, s.size, own) for s, own in zip(stored, kinds))
        return rows, columns, counts

    def rectangles(self, rows: Span, columns: Sequence[Span]) -> list[sparse.coo_matrix]:
        """The pixels of the upper triangle between `rows` and each of `columns`."""
        firsts = [
            int(self._first_rows[self.genome.order[chrom]]) + low for chrom, low, _ in columns
        ]
        found: list[list[tuple]] = [[] for _ in columns]
        row = 0
        for block in self.blocks(*rows, 1):
            check_counts(block, self.uri)
            for own, first, (_, low, high) in zip(found, firsts, columns):
                kept = np.flatnonzero(
                    (block.columns >= first) & (block.columns < first + high - low)
                )
                of_rows = row + np.searchsorted(block.starts, kept, "right") - 1
                is_upper = block.columns[kept] >= block.origin + of_rows
                kept = kept[is_upper]
                own.append((block.counts[kept], of_rows[is_upper], block.columns[kept] - first))
            row += len(block.starts) - 1
        matrices = []
        for own, (_, low, high) in zip(found, columns):
            counts, *places = map(np.concatenate, zip(*own))
            matrices.append(sparse.coo_matrix((counts, places), (row, high - low)))
        return matrices

    def stand_in(self, path: Path) -> cooler.Cooler:
        """A cooler at `path` that has no weights, and links to this one's pixels."""
        with self._open() as group, h5py.File(path, "w") as file:
            file.attrs.update(group.attrs)
            for name in ("chroms", "indexes", "pixels", "bins/chrom", "bins/start", "bins/end"):
                file[name] = h5py.ExternalLink(self._path, f"{group.name}/{name}")
        return cooler.Cooler(str(path))

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """Rows `low` to `high` of a chromosome, in order."""
        origin = int(self._first_rows[self.genome.order[chrom]]) + low
        n_rows = high - low
        names = "indexes/bin1_offset", "pixels/bin2_id", "pixels/count"
        with self._runs(n_rows / self._first_rows[-1], *names) as (index, columns, counts):
            starts = index.read(origin, origin + n_rows + 1, np.int64)
            is_rising = len(starts) == n_rows + 1 and (np.diff(starts) >= 0).all()
            if not is_rising or starts[-1] > min(columns.size, counts.size):
                raise OSError("its index does not match its pixels")
            cuts = np.searchsorted(starts, np.arange(starts[0], starts[-1], BLOCK_PIXELS)[1:])
            cuts = np.unique(np.r_[0, cuts, n_rows])

            def read(rows: tuple[int, int]) -> Block:
                own = starts[rows[0] : rows[1] + 1]
                span = int(own[0]), int(own[-1])
                pixels = columns.read(*span, np.int32), counts.read(*span, np.float32)
                return Block(own - span[0], *pixels, origin)

            yield from in_order(read, zip(cuts, cuts[1:]), threads)
