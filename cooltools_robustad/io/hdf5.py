"""Reading gzip-compressed HDF5 datasets several times faster than h5py does."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

import h5py
import numpy as np
from zlib_ng import zlib_ng

from ..core.jit import kernel, u

_USUAL_FILTERS = [h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE]
_WORD = 4  # the bytes that are unshuffled at once
# Listing a dataset's chunks costs a tenth of asking for each. It pays from about this share of
# them, since a reader of one chromosome usually goes on to the others; or if they are few.
_LISTED_SHARE = 1 / 30
_FEW_CHUNKS = 1000
_MOST_LISTS = 60_000  # three for each single cell, of a few kB
_BUFFER_BYTES = 2**16


@contextmanager
def open_to_write(path: Path, mode: str) -> Iterator[h5py.File]:
    """Edit a file in memory, then save it: HDF5 crashes the process if its own write fails."""
    with h5py.File(path, mode, driver="core", backing_store=False) as file:
        yield file
        file.flush()
        path.write_bytes(file.id.get_file_image())


class Runs(Protocol):
    """A 1-D dataset that is read in runs."""

    @property
    def size(self) -> int:
        """Its length."""

    def read(self, low: int, high: int, dtype: type) -> np.ndarray:
        """``dataset[low:high]`` as `dtype`, which must hold its values."""


class _Layout(NamedTuple):
    """Of a dataset whose chunks are shuffled, gzipped, little-endian, and each within one row."""

    name: str
    dtype: np.dtype
    length: int  # of a chunk

    @classmethod
    def of(cls, dataset: h5py.Dataset) -> "_Layout | None":
        properties = dataset.id.get_create_plist()
        filters = [properties.get_filter(i)[0] for i in range(properties.get_nfilters())]
        if filters != _USUAL_FILTERS or not (dataset.dtype.isnative and np.little_endian):
            return None
        *extents, length = dataset.chunks
        is_number = dataset.dtype.kind in "iuf" and dataset.dtype.itemsize <= 2 * _WORD
        if not is_number or any(extent > 1 for extent in extents):
            return None
        return cls(dataset.name, dataset.dtype, length)

    def chunks_of(self, low: int, high: int) -> range:
        return range(low // self.length, -(-high // self.length))

    def decode(self, chunks: list[bytes], low: int, high: int, dtype: type) -> np.ndarray:
        """A run, from its `chunks_of`."""
        length, itemsize = self.length, self.dtype.itemsize
        is_narrowed = self.dtype.kind in "iu" and dtype is np.int32  # its high bytes are not needed
        n_planes = min(itemsize, _WORD) if is_narrowed else itemsize
        planes = np.zeros((len(chunks), max(n_planes, _WORD), length), np.uint8)
        flat = planes.reshape(-1).data
        kept = n_planes * length
        try:
            for at, chunk in zip(range(0, planes.size, planes.shape[1] * length), chunks):
                inflated = zlib_ng.decompress(chunk, bufsize=length * itemsize + 1)
                flat[at : at + kept] = memoryview(inflated)[:kept]
        except (zlib_ng.error, ValueError) as error:  # type: ignore[misc]
            raise OSError(f"damaged data in {self.name}") from error
        run = slice(low % length, low % length + high - low)
        words = _words(planes, 0)[run].astype(f"u{n_planes}", copy=False)
        if n_planes > _WORD:
            words |= _words(planes, _WORD)[run].astype(np.uint64) << np.uint64(8 * _WORD)
        return words.view(f"{self.dtype.kind}{n_planes}").astype(dtype, copy=False)


class Slicer:
    """The `Runs` of an open dataset, or of its rows. Unusual chunks are left to h5py."""

    def __init__(self, dataset: h5py.Dataset) -> None:
        self.dataset = dataset
        self.size: int = dataset.shape[-1]
        self._layout = _Layout.of(dataset)

    def read(self, low: int, high: int, dtype: type, row: tuple[int, ...] = ()) -> np.ndarray:
        """``dataset[*row, low:high]`` as `dtype`, which must hold its values."""
        high = min(high, self.size)
        if self._layout and low < high and (chunks := self._chunks(self._layout, low, high, row)):
            return self._layout.decode(chunks, low, high, dtype)
        return self.dataset[(*row, slice(low, high))].astype(dtype, copy=False)

    def _chunks(self, layout: _Layout, low: int, high: int, row: tuple[int, ...]) -> list[bytes]:
        """None at all, if one is not stored in the usual way."""
        chunks = []
        read_chunk = self.dataset.id.read_direct_chunk
        for chunk in layout.chunks_of(low, high):
            try:
                skipped_filters, data = read_chunk((*row, chunk * layout.length))
            except RuntimeError:  # never written
                return []
            if skipped_filters:
                return []
            chunks.append(data)
        return chunks


class _Listed(NamedTuple):
    """The `Runs` of a dataset whose chunks' places are known, so that HDF5 is not needed."""

    path: str
    layout: _Layout
    size: int
    places: np.ndarray  # the offset and the size of each chunk

    @classmethod
    def of(cls, dataset: h5py.Dataset, share: float) -> "_Listed | None":
        """If listing pays for a reader of that `share`, and every chunk is of the usual kind."""
        layout = _Layout.of(dataset)
        if layout is None or dataset.file.userblock_size:  # not all releases count it in an offset
            return None
        n_chunks = len(layout.chunks_of(0, len(dataset)))
        if share < _LISTED_SHARE and n_chunks > _FEW_CHUNKS:
            return None
        found: list[int] = []  # flat, as so many tuples would keep the garbage collector busy
        dataset.id.chunk_iter(lambda chunk: found.extend(chunk[0] + chunk[1:]))
        table = np.array(found, np.int64).reshape(-1, 4)  # first element, skips, offset, size
        if len(table) != n_chunks or table[:, 1].any():
            return None
        return cls(dataset.file.filename, layout, len(dataset), table[table[:, 0].argsort(), 2:])

    def read(self, low: int, high: int, dtype: type) -> np.ndarray:
        high = min(high, self.size)
        if low >= high:
            return np.empty(0, dtype)
        wanted = self.layout.chunks_of(low, high)
        chunks = []
        with Path(self.path).open("rb", _BUFFER_BYTES) as file:  # neighbours come in one read
            for offset, size in self.places[wanted.start : wanted.stop].tolist():
                file.seek(offset)
                chunks.append(file.read(size))
        return self.layout.decode(chunks, low, high, dtype)


_lists: dict[tuple, _Listed] = {}


@contextmanager
def open_runs(path: str, names: list[str], share: float) -> Iterator[list[Runs]]:
    """Some 1-D datasets, of which about a `share` will be read. Lists of chunks are remembered."""
    with Path(path).open("rb", 0) as raw:  # a network's file system checks a file as it is opened
        status = os.fstat(raw.fileno())
    keys = [(path, status.st_ino, status.st_ctime_ns, status.st_size, name) for name in names]
    known: list[Runs] = [listed for key in keys if (listed := _lists.get(key))]
    if len(known) == len(keys):
        yield known
        return
    if len(_lists) > _MOST_LISTS:
        _lists.clear()
    with h5py.File(path, "r") as file:
        opened: list[Runs] = []
        for key, name in zip(keys, names):
            dataset = file[name]
            listed = _lists.get(key) or _Listed.of(dataset, share)
            if listed and listed.path == path:  # a link may lead to another file
                _lists[key] = listed
            opened.append(listed or Slicer(dataset))
        yield opened


def _words(planes: np.ndarray, first: int) -> np.ndarray:
    words = np.empty(planes.shape[::2], np.uint32)
    _unshuffle(planes, first, words)
    return words.ravel()


@kernel
def _unshuffle(planes: np.ndarray, first: int, out: np.ndarray) -> None:
    """HDF5's shuffle stores byte p of every element in plane p; join four, from the `first`."""
    for chunk in range(len(out)):
        for j in range(out.shape[1]):
            word = np.uint32(0)
            for p in range(_WORD):
                word |= np.uint32(planes[chunk, u(first + p), u(j)]) << np.uint32(8 * p)
            out[chunk, u(j)] = word
