"""Single cells, drawn from any table of pixels and written as a ``.scool``."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import h5py
import numpy as np
import pandas as pd
from cooler import create_cooler

PixelTable: TypeAlias = pd.DataFrame | Mapping[str, np.ndarray]  # bin1_id, bin2_id, count

_DEPTH_SIGMA = 0.7  # of the log; the deepest tenth of cells has 6 times the shallowest's contacts
_CLUMP_CONTACTS = 4.0  # on average
_TILE_BINS = 8  # the side of the square that holds a clump; about the smallest planted domain
_STORAGE = {"compression": "gzip", "compression_opts": 1, "shuffle": True}


def uneven_depths(
    n_cells: int, contacts: int, rng: np.random.Generator, sigma: float = _DEPTH_SIGMA
) -> np.ndarray:
    """Share out `contacts` among cells, log-normally."""
    shares = rng.lognormal(0, sigma, n_cells)
    return rng.multinomial(contacts, shares / shares.sum())


class Population:
    """The cells whose mean map is proportional to `pixels`, which hold whole counts.

    Two stretches that touch in a cell give several contacts. So a clump picks a square of
    `tile_bins` by its counts, and then a geometric number of contacts inside it, `clump` on
    average. Neither step blurs the mean map.
    """

    def __init__(
        self, pixels: PixelTable, clump: float = _CLUMP_CONTACTS, tile_bins: int = _TILE_BINS
    ) -> None:
        rows, columns = (np.asarray(pixels[name], np.int64) for name in ("bin1_id", "bin2_id"))
        self._clump = clump
        self._width = int(columns.max(initial=0)) + 1
        tiles = rows // tile_bins * self._width + columns // tile_bins
        order = np.argsort(tiles, kind="stable")
        self._keys = (rows * self._width + columns)[order]
        # Reads are numbered tile by tile, so that those of a tile, or of a pixel, form a range.
        self._pixel_ends = np.cumsum(np.asarray(pixels["count"])[order], dtype=np.int64)
        ends_tile = np.diff(tiles[order], append=-1) != 0
        self._tile_edges = np.append(0, self._pixel_ends[ends_tile])

    def draw(self, contacts: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """The sorted pixels of one cell."""
        sizes = self._clump_sizes(contacts, rng)
        first_reads = np.sort(rng.integers(self._tile_edges[-1], size=len(sizes)))
        tiles = np.repeat(np.searchsorted(self._tile_edges, first_reads, "right"), sizes)
        reads = rng.integers(self._tile_edges[tiles - 1], self._tile_edges[tiles])
        picked = self._keys[np.searchsorted(self._pixel_ends, reads, "right")]
        keys, counts = np.unique(picked, return_counts=True)
        rows, columns = np.divmod(keys, self._width)
        return {"bin1_id": rows, "bin2_id": columns, "count": counts.astype(np.int32)}

    def _clump_sizes(self, contacts: int, rng: np.random.Generator) -> np.ndarray:
        starts = np.flatnonzero(rng.random(contacts) < 1 / self._clump)
        return np.diff(np.union1d(starts, [0, contacts]))


def write_scool(path: Path, bins: pd.DataFrame, cells: Iterable[tuple[str, PixelTable]]) -> None:
    """Write named cells, whose pixels are sorted, holding one at a time.

    ``cooler.create_scool`` needs all the cells at once, and copies the bins for each.
    """
    nothing = np.zeros(0, np.int32)
    create_cooler(str(path), bins, dict.fromkeys(["bin1_id", "bin2_id", "count"], nothing))
    with h5py.File(path, "r+") as file:
        chrom_offset = file["indexes/chrom_offset"][:]
        del file["pixels"], file["indexes"]
        folder = file.create_group("cells")
        for name, pixels in cells:
            cell = folder.create_group(name)
            cell.attrs.update(file.attrs)
            cell["chroms"] = file["chroms"]
            for column in file["bins"]:  # not the whole group, as a cell may get its own weights
                cell[f"bins/{column}"] = file["bins"][column]
            cell["indexes/chrom_offset"] = chrom_offset
            _write_pixels(cell, pixels, len(bins))
        del file.attrs["nnz"], file.attrs["sum"]
        file.attrs.update({"format": "HDF5::SCOOL", "format-version": 1, "ncells": len(folder)})


def _write_pixels(cell: h5py.Group, pixels: PixelTable, n_bins: int) -> None:
    for column in ("bin1_id", "bin2_id", "count"):
        cell.create_dataset(f"pixels/{column}", data=np.asarray(pixels[column]), **_STORAGE)
    offsets = np.append(0, np.cumsum(np.bincount(pixels["bin1_id"], minlength=n_bins)))
    cell.create_dataset("indexes/bin1_offset", data=offsets, **_STORAGE)
    cell.attrs.update(nnz=offsets[-1], sum=np.sum(pixels["count"]))
