"""Reading gzip-compressed HDF5 datasets two to three times faster than h5py does."""

from itertools import product

import h5py
import numpy as np
from isal import isal_zlib

from ..core.jit import kernel, u


def read_slice(dataset: h5py.Dataset, low: int, high: int, dtype: type, row: tuple[int, ...] = ()) -> np.ndarray:
    """``dataset[*row, low:high]`` as `dtype`, which must hold its values.

    Chunks of the usual kind (shuffled, gzipped, one row each) are inflated with ISA-L.
    """
    stored, wanted = dataset.dtype, np.dtype(dtype)
    narrows = stored.kind in "iu" and wanted.kind in "iu" and wanted.itemsize <= 4
    plist = dataset.id.get_create_plist()
    filters = [plist.get_filter(i)[0] for i in range(plist.get_nfilters())]
    if (
        filters != [h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE]
        or not (stored.itemsize == 4 or narrows)
        or not (stored.isnative and np.little_endian)
        or high <= low
    ):
        return dataset[(*row, slice(low, high))].astype(dtype, copy=False)
    size = dataset.chunks[-1]
    offsets = range(low - low % size, high, size)
    words = np.empty((len(offsets), size), np.uint32)
    for out, at in zip(words, product(*([r] for r in row), offsets)):
        skipped_filters, chunk = dataset.id.read_direct_chunk(at)
        if skipped_filters:
            return dataset[(*row, slice(low, high))].astype(dtype, copy=False)
        try:
            planes = isal_zlib.decompress(chunk, bufsize=size * stored.itemsize + 1)
        except isal_zlib.error as error:  # type: ignore[misc]
            raise OSError(f"damaged data in {dataset.name}") from error
        _unshuffle(np.frombuffer(planes, np.uint8).reshape(stored.itemsize, size), out)
    values = words.ravel()[low % size :][: high - low]
    values = values.view(f"{stored.kind}4") if stored.itemsize >= 4 else values.astype(stored)
    return values.astype(dtype, copy=False)


@kernel
def _unshuffle(planes: np.ndarray, out: np.ndarray) -> None:
    """HDF5's shuffle stores byte p of every element in plane p; join the lowest four."""
    for j in range(len(out)):
        out[j] = planes[0, j]
    for p in range(1, min(len(planes), 4)):
        shift = np.uint32(8 * p)
        for j in range(len(out)):
            out[j] |= np.uint32(planes[u(p), j]) << shift
