"""Reading gzip-compressed HDF5 datasets several times faster than h5py does."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import h5py
import numpy as np
from zlib_ng import zlib_ng

from ..core.jit import kernel, u

_USUAL_FILTERS = [h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE]
_WORD = 4  # the bytes of an element that the fast path keeps
# Listing a dataset's chunks costs a tenth of asking for each. It pays from about this share and
# this number of them, since a reader of one chromosome usually goes on to the others.
_BULK_SHARE = 1 / 30
_BULK_CHUNKS = 20
_BUFFER_BYTES = 2**18


@contextmanager
def open_to_write(path: Path, mode: str) -> Iterator[h5py.File]:
    """Edit a file in memory, then save it: HDF5 crashes the process if its own write fails."""
    with h5py.File(path, mode, driver="core", backing_store=False) as file:
        yield file
        file.flush()
        path.write_bytes(file.id.get_file_image())


class Slicer:
    """Reads runs of a dataset. Chunks of the usual kind are inflated by zlib-ng, others by h5py."""

    def __init__(self, dataset: h5py.Dataset) -> None:
        self.dataset = dataset
        self.shape = dataset.shape
        self.dtype = dataset.dtype
        self._chunk_length = dataset.chunks[-1] if _has_usual_chunks(dataset) else 0
        self._places: _ChunkPlaces | None = None

    def expect(self, n_elements: int) -> None:
        """Say how much of a 1-D dataset will be read. Much of it is read straight from the file."""
        if n_elements < _BULK_CHUNKS * self._chunk_length or not self._chunk_length:
            return
        if self.dataset.file.userblock_size:  # HDF5's releases differ on whether places count it
            return
        path = Path(self.dataset.file.filename)
        status = path.stat()
        places = _places_of(path, self.dataset.name, status.st_ino, status.st_ctime_ns)
        if places.table is None and n_elements >= _BULK_SHARE * self.shape[0]:
            places.fill(self.dataset)
        self._places = None if places.table is None else places

    def read(self, low: int, high: int, dtype: type, row: tuple[int, ...] = ()) -> np.ndarray:
        """``dataset[*row, low:high]`` as `dtype`, which must hold its values."""
        values = None
        if self._chunk_length and low < high and self._fits_a_word(np.dtype(dtype)):
            values = self._inflate(low, high, row)
        if values is None:
            values = self.dataset[(*row, slice(low, high))]
        return values.astype(dtype, copy=False)

    def _fits_a_word(self, wanted: np.dtype) -> bool:
        """Whether the lowest four bytes of an element hold all that is wanted of it."""
        if self.dtype.itemsize == _WORD:
            return True
        return self.dtype.kind in "iu" and wanted.kind in "iu" and wanted.itemsize <= _WORD

    def _inflate(self, low: int, high: int, row: tuple[int, ...]) -> np.ndarray | None:
        """The run, or None if one of its chunks is not stored in the usual way."""
        length = self._chunk_length
        itemsize = self.dtype.itemsize
        first = low // length
        stop = -(-high // length)
        chunks = self._places.read(first, stop) if self._places else self._ask_for(first, stop, row)
        if chunks is None:
            return None
        n_planes = min(itemsize, _WORD)
        planes = np.zeros((len(chunks), _WORD, length), np.uint8)
        flat = planes.reshape(-1).data
        kept = n_planes * length
        try:
            for at, chunk in zip(range(0, planes.size, _WORD * length), chunks):
                inflated = zlib_ng.decompress(chunk, bufsize=length * itemsize + 1)
                flat[at : at + kept] = memoryview(inflated)[:kept]
        except (zlib_ng.error, ValueError) as error:  # type: ignore[misc]
            raise OSError(f"damaged data in {self.dataset.name}") from error
        words = np.empty((len(chunks), length), np.uint32)
        _unshuffle(planes, words)
        run = words.ravel()[low - first * length : high - first * length]
        return run.astype(f"u{n_planes}", copy=False).view(f"{self.dtype.kind}{n_planes}")

    def _ask_for(self, first: int, stop: int, row: tuple[int, ...]) -> list[bytes] | None:
        """Those chunks, from HDF5 one by one."""
        chunks = []
        read_chunk = self.dataset.id.read_direct_chunk
        for chunk in range(first, stop):
            try:
                skipped_filters, data = read_chunk((*row, chunk * self._chunk_length))
            except RuntimeError:  # never written
                return None
            if skipped_filters:
                return None
            chunks.append(data)
        return chunks


class _ChunkPlaces:
    """Where the chunks of a 1-D dataset lie in its file, once they are listed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.table: np.ndarray | None = None  # (chunk, offset or size); size 0 if it is unusual

    def fill(self, dataset: h5py.Dataset) -> None:
        """Fill the table, in one walk of HDF5's index."""
        found: list[tuple] = []
        dataset.id.chunk_iter(found.append)
        length = dataset.chunks[0]
        usual = [(at // length, offset, size) for (at,), skips, offset, size in found if not skips]
        chunks, *places = np.array(usual, np.int64).reshape(-1, 3).T
        table = np.zeros((-(-len(dataset) // length), 2), np.int64)
        table[chunks] = np.transpose(places)
        self.table = table

    def read(self, first: int, stop: int) -> list[bytes] | None:
        """Those chunks, in a few large reads."""
        assert self.table is not None
        if not self.table[first:stop, 1].all():
            return None
        chunks = []
        with self._path.open("rb", _BUFFER_BYTES) as file:
            for offset, size in self.table[first:stop].tolist():
                file.seek(offset)
                chunks.append(file.read(size))
        return chunks


@lru_cache(maxsize=64)
def _places_of(path: Path, name: str, *version: int) -> _ChunkPlaces:
    """One for each dataset, and for each `version` of its file."""
    return _ChunkPlaces(path)


def _has_usual_chunks(dataset: h5py.Dataset) -> bool:
    """Whether the chunks are shuffled, gzipped, little-endian, and each within one row."""
    properties = dataset.id.get_create_plist()
    filters = [properties.get_filter(i)[0] for i in range(properties.get_nfilters())]
    if filters != _USUAL_FILTERS:
        return False
    is_one_row = all(extent == 1 for extent in dataset.chunks[:-1])
    return is_one_row and dataset.dtype.isnative and np.little_endian


@kernel
def _unshuffle(planes: np.ndarray, out: np.ndarray) -> None:
    """HDF5's shuffle stores byte p of every element in plane p; join the lowest four."""
    for chunk in range(len(out)):
        for j in range(out.shape[1]):
            word = np.uint32(0)
            for p in range(_WORD):
                word |= np.uint32(planes[chunk, p, u(j)]) << np.uint32(8 * p)
            out[chunk, u(j)] = word
