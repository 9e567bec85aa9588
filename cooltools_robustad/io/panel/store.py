"""Panel files. docs/panel-format.md is their schema."""

import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import pandas as pd

from ...chromosomes import key_of
from ...core.boundaries.refinement import MISSING, PanelTracks
from ...errors import InputError, reason, some
from ...genome import Layout, Region
from ...units import format_length
from ..hdf5 import Slicer, open_to_write

FORMAT = "cooltools-robustad-panel"
VERSION = 1
_CHUNK_BINS = 65_536
_CHUNK_CALLS = 16_384
_CHUNK_SAMPLES = 64
_PACKED: dict[str, Any] = {"shuffle": True, "compression": "gzip", "compression_opts": 4}


class Sample(NamedTuple):
    """One sample.

    `tracks` has, per scored chromosome, its quantised scores and its calls, each as (side, bin).
    """

    name: str
    depth: float
    source: str
    tracks: Mapping[str, tuple[np.ndarray, np.ndarray]]


class Panel:
    """A panel on disk. Opening it reads only its description.

    Parameters
    ----------
    path : str or path
        A file from `build_panel` or `import_panel`.

    Attributes
    ----------
    samples : pandas.DataFrame
        ``name depth left_calls right_calls``, where depth is in read pairs, or NaN if unknown.
    binsize : int
    assembly : str or None
    chromsizes : dict
    settings : dict
        How the samples were scored, with lengths in bp.
    """

    def __init__(self, path: str | os.PathLike) -> None:
        self.path = os.fspath(path)
        self.absolute = Path(path).absolute()
        with self._open() as file:
            if file.attrs.get("format") != FORMAT:
                raise InputError(
                    f"{self} is not a panel. Make one with 'panel build' or 'panel import'."
                )
            if (version := file.attrs["format_version"]) > VERSION:
                raise InputError(
                    f"{self} has format {version}; this release reads up to {VERSION}. Upgrade it."
                )
            self.binsize = int(file.attrs["binsize"])
            self.assembly = file.attrs["assembly"] or None
            self.settings: dict[str, Any] = json.loads(file.attrs["settings"])

            chroms = file["chroms/name"].asstr()[:]
            least = file["chroms/length"][:].tolist()
            most = file["chroms/max_length"][:].tolist()
            self.chromsizes = dict(zip(chroms, least))
            self.layout = Layout(self.binsize, self.assembly, dict(zip(chroms, zip(least, most))))

            names = file["samples/name"].asstr()[:].tolist()
            self.sources = dict(zip(names, file["samples/source"].asstr()[:]))
            self.samples = pd.DataFrame({"name": names})
            for column in ("depth", "left_calls", "right_calls"):
                self.samples[column] = file["samples"][column][:]

            groups = set(file["tracks"])
            self.scored = {
                chrom: f"tracks/{i}" for i, chrom in enumerate(chroms) if str(i) in groups
            }

    def __str__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        bins = format_length(self.binsize)
        return f"<Panel {self.path!r}: {len(self.samples)} samples, {bins} bins>"

    @contextmanager
    def _open(self) -> Iterator[h5py.File]:
        try:
            with h5py.File(self.absolute, "r") as file:
                yield file
        except (OSError, KeyError, RuntimeError) as error:
            way_out = "Is it whole, and HDF5?"
            if self.path.endswith(".pkl"):
                way_out = "Convert it with 'panel import'."
            raise InputError(
                f"Cannot read {self} as a panel ({reason(error)}). {way_out}"
            ) from error

    def own_name(self, chrom: str) -> str:
        """What the panel calls a chromosome."""
        if chrom in self.chromsizes:
            return chrom
        return next((own for own in self.chromsizes if key_of(own) == key_of(chrom)), chrom)

    def rows(self, exclude: Sequence[str]) -> np.ndarray:
        """The indices of the samples, but for those named."""
        if strangers := [name for name in exclude if name not in self.sources]:
            raise InputError(
                f"{self} has no sample {some(strangers)}. It has: {some(self.sources, 20)}."
            )
        rows = np.flatnonzero(~self.samples["name"].isin(list(exclude)))
        if not len(rows):
            raise InputError(f"`exclude` leaves no sample of {self}.")
        return rows

    def read(self, region: Region, rows: np.ndarray, weights: np.ndarray) -> list[PanelTracks]:
        """The left and right tracks of samples `rows` over one region."""
        if region.chrom in self.scored:
            with self._open() as file:
                group = file[self.scored[region.chrom]]
                scores = _read_scores(group["scores"], region, rows)
                samples, sides, bins = _read_calls(group["calls"])
        else:
            scores = _missing_scores(region, rows)
            samples, sides, bins = np.empty((3, 0), int)

        in_region = (bins >= region.low) & (bins < region.high)
        is_wanted = in_region & np.isin(samples, rows, kind="table")
        tracks = []
        for side in (0, 1):
            on_side = is_wanted & (sides == side)
            call_samples = np.searchsorted(rows, samples[on_side])
            call_bins = bins[on_side].astype(int) - region.low
            tracks.append(PanelTracks(scores[side], call_samples, call_bins, weights))
        return tracks

    def n_bins(self, chrom: str) -> int:
        """The number of bins that the panel holds of a chromosome."""
        return math.ceil(self.chromsizes[chrom] / self.binsize)

    def sample(self, row: int) -> Sample:
        """All of one sample."""
        tracks = {}
        for chrom in self.scored:
            whole = Region(chrom, chrom, 0, self.n_bins(chrom))
            left, right = self.read(whole, np.array([row]), np.ones(1))
            scores = np.concatenate([left.scores, right.scores])
            called = np.zeros(scores.shape, bool)
            called[0, left.call_bins] = True
            called[1, right.call_bins] = True
            tracks[chrom] = (scores, called)
        name, depth = self.samples.loc[row, ["name", "depth"]]
        return Sample(name, depth, self.sources[name], tracks)


def _missing_scores(region: Region, rows: np.ndarray) -> np.ndarray:
    return np.full((2, len(rows), region.high - region.low), MISSING, np.int16)


def _read_scores(dataset: h5py.Dataset, region: Region, rows: np.ndarray) -> np.ndarray:
    """Scores as (side, sample, bin). Those past the end of the stored track are missing."""
    scores = _missing_scores(region, rows)
    stored = Slicer(dataset)
    end = min(region.high, stored.size)
    for side in (0, 1):
        for i, row in enumerate(rows):
            run = stored.read(region.low, end, np.int16, (row, side))
            scores[side, i, : len(run)] = run
    return scores


def _read_calls(dataset: h5py.Dataset) -> list[np.ndarray]:
    """The sample, the side and the bin of every call on a chromosome."""
    stored = Slicer(dataset)
    return [stored.read(0, stored.size, np.int32, (field,)) for field in range(3)]


def create_panel(path: Path, layout: Layout, settings: Mapping[str, Any]) -> None:
    """Write a panel that has no samples yet."""
    text = h5py.string_dtype()
    columns = {"name": text, "source": text, "depth": "f8", "left_calls": "i8", "right_calls": "i8"}
    least, most = np.array(list(layout.lengths.values()), np.int64).T
    with open_to_write(path, "w") as file:
        file.attrs.update(
            format=FORMAT,
            format_version=VERSION,
            binsize=layout.binsize,
            assembly="" if layout.assembly in (None, "unknown") else layout.assembly,
            settings=json.dumps(settings),
        )
        file.create_dataset("chroms/name", data=list(layout.lengths), dtype=text)
        file["chroms/length"] = least
        file["chroms/max_length"] = most
        for name, dtype in columns.items():
            file.create_dataset(
                f"samples/{name}", (0,), dtype, maxshape=(None,), chunks=(_CHUNK_SAMPLES,)
            )
        file.create_group("tracks")


def append_samples(path: Path, samples: Iterable[Sample]) -> None:
    """Add samples to a panel in place, one at a time. Tracks beyond its chromosomes are dropped."""
    panel = Panel(path)
    with open_to_write(path, "r+") as file:
        for row, sample in enumerate(samples, len(panel.samples)):
            left_calls, right_calls = _append_tracks(file, panel, sample, row)
            description = {
                "name": sample.name,
                "depth": sample.depth,
                "source": sample.source,
                "left_calls": left_calls,
                "right_calls": right_calls,
            }
            for name, value in description.items():
                column = file["samples"][name]
                _extend(column, np.array([value], column.dtype))


def _append_tracks(file: h5py.File, panel: Panel, sample: Sample, row: int) -> np.ndarray:
    """Write a sample's scores and calls, and return its number of calls on each side."""
    n_calls = np.zeros(2, int)
    for index, chrom in enumerate(panel.chromsizes):
        if chrom not in sample.tracks:
            continue
        n_bins = panel.n_bins(chrom)
        scores, called = (track[:, :n_bins] for track in sample.tracks[chrom])
        group = _track_group(file, index, n_bins)
        group["scores"].resize(row + 1, axis=0)
        group["scores"][row, :, : scores.shape[1]] = scores
        sides, bins = np.nonzero(called)
        _extend(group["calls"], np.array([np.full(len(bins), row), sides, bins]))
        n_calls += called.sum(axis=1)
    # The chromosomes that this sample lacks get a row of missing scores.
    for group in file["tracks"].values():
        group["scores"].resize(row + 1, axis=0)
    return n_calls


def _track_group(file: h5py.File, index: int, n_bins: int) -> h5py.Group:
    group = file["tracks"].require_group(str(index))
    if "scores" in group:
        return group
    # Chunks of equal length, so that the last is not mostly padding.
    n_chunks = math.ceil(n_bins / _CHUNK_BINS)
    group.create_dataset(
        "scores",
        shape=(0, 2, n_bins),
        dtype="<i2",
        maxshape=(None, 2, n_bins),
        chunks=(1, 1, math.ceil(n_bins / n_chunks)),
        fillvalue=MISSING,
        **_PACKED,
    )
    group.create_dataset(
        "calls", shape=(3, 0), dtype="<i4", maxshape=(3, None), chunks=(1, _CHUNK_CALLS), **_PACKED
    )
    return group


def _extend(dataset: h5py.Dataset, values: np.ndarray) -> None:
    """Append along the last axis."""
    before = dataset.shape[-1]
    dataset.resize(before + values.shape[-1], axis=dataset.ndim - 1)
    dataset[..., before:] = values
