"""Tables with one row per bin: our boundaries, and cooltools' insulation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, require, some
from ...genome import Genome, Region, check_binsize
from .boundaries import (
    CALLS,
    SIDES,
    as_calls,
    has_boundary_columns,
    has_boundary_shape,
    with_flags,
)
from .columns import Columns
from .coordinates import LARGEST_BIN
from .formats import AUTHORS
from .intervals import Table, check_on_genome, label, on_genome
from .reading import read_calls

__all__ = ["CALLS", "SIDES"]

SCORES = ["left_score", "right_score"]
QVALUES = ["left_qvalue", "right_qvalue"]


def read_boundaries(
    table: Table, needs: Sequence[str] = CALLS, columns: Columns = None
) -> pd.DataFrame:
    """Read a table with one row per bin, and make its ``is_*`` columns boolean.

    If only the calls are needed, any list of boundaries will do; see `as_calls`. One that did not
    come with those columns gets ``is_listed``, since its rows need not be bins of the map.
    """
    name = label(table, "The boundaries table")
    frame = read_calls(table, name, columns=columns)
    if needs == CALLS and not set(CALLS) & set(frame):
        _check_is_list(frame, name, columns)
        return as_calls(frame, name).assign(is_listed=True)
    if needs == CALLS and tuple(frame.columns) == AUTHORS:
        frame = frame.drop(columns=SCORES)  # from another program, so they name no preset of ours
    frame = with_flags(frame, name)
    missing = [column for column in needs if column not in frame]
    require(
        not missing,
        f"{name} has no column {some(missing)}. Give a table from 'boundaries' or 'call'.",
    )
    for column in SCORES:
        if column in needs and len(frame) and frame[column].dtype.kind not in "fi":
            raise InputError(f"{name}: {column} must hold numbers, written with a decimal point.")
    return frame


def _check_is_list(frame: pd.DataFrame, name: str, columns: Columns) -> None:
    if columns is not None or has_boundary_columns(frame) or has_boundary_shape(frame):
        return
    lengths = frame["end"] - frame["start"]
    require(
        lengths.nunique() <= 1 and (lengths <= LARGEST_BIN).all() and len(frame) <= 2,
        f"{name} has no column {some(CALLS)}, and its rows are not short and far apart. Give a "
        "list of boundaries, or `columns` if it is one.",
    )


def read_insulation(table: Table, genome: Genome, uri: str) -> pd.DataFrame:
    """Read a ``cooltools insulation`` table that lies on the bins of the map at `uri`."""
    name = label(table, "The insulation table")
    frame = read_boundaries(table, [])
    scores = frame.filter(like="log2_insulation_score_")
    require(
        len(scores.columns) and all(dtype.kind in "fi" for dtype in scores.dtypes),
        f"{name} has no numeric log2_insulation_score column. Give a 'cooltools insulation' table.",
    )
    frame = on_genome(frame, genome.chromsizes, name, uri)
    check_bins(frame, genome, name, uri)
    return frame


def binsize_of(frame: pd.DataFrame) -> int | None:
    """The length of a table's bins, if it has any."""
    return int((frame["end"] - frame["start"]).max()) if len(frame) else None


def check_bins(frame: pd.DataFrame, genome: Genome, what: str, whose: str) -> None:
    """Refuse a table whose rows are not bins of `genome`."""
    check_binsize(binsize_of(frame) or genome.binsize, genome.binsize, what, whose)
    check_on_genome(frame, genome.chromsizes, what, whose)
    require(
        np.all(frame["start"] % genome.binsize == genome.phase_of(frame["chrom"])),
        f"{what} has rows that do not start on a bin of {whose}. Starts must be 0-based.",
    )


def rows_in_regions(
    frame: pd.DataFrame, regions: Sequence[Region], binsize: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each region, the row numbers of its bins in `frame`, and those bins relative to it."""
    by_chrom = frame.groupby("chrom", observed=True).indices
    all_bins = frame["start"].to_numpy() // binsize
    found = []
    for region in regions:
        rows = by_chrom.get(region.chrom, np.empty(0, int))
        rows = rows[(all_bins[rows] >= region.low) & (all_bins[rows] < region.high)]
        found.append((rows, all_bins[rows] - region.low))
    return found


def spread(values: np.ndarray, bins: np.ndarray, n_bins: int, blank: Any) -> np.ndarray:
    """Rows of `values` that lie at `bins`, as tracks of (column, bin)."""
    tracks = np.full((values.shape[1], n_bins), blank)
    tracks[:, bins] = values.T
    return tracks


def regions_of(frame: pd.DataFrame, genome: Genome) -> list[Region]:
    """The view that a table shows, or whole chromosomes if it shows none."""
    frame = frame[frame["chrom"].isin(list(genome.chromsizes))]
    if "region" not in frame or frame.empty:
        return genome.chromosomes()
    extents = frame.groupby(["chrom", "region"], observed=True).agg(
        start=("start", "min"), end=("end", "max"), rows=("start", "nunique")
    )
    regions = [
        genome.region(row.chrom, row.start, row.end, str(row.region))
        for row in extents.reset_index().itertuples()
    ]
    regions.sort(key=lambda region: (genome.offsets[region.chrom], region.low))
    has_every_bin = sum(region.n_bins for region in regions) == extents["rows"].sum()
    if has_every_bin and not frame[CALLS].any(axis=1).all():
        return regions
    return _widened(regions, genome)


def _widened(regions: list[Region], genome: Genome) -> list[Region]:
    """A table cut down to its calls no longer shows where its regions end, so let them meet."""
    widened: list[Region] = []
    for region, following in zip(regions, [*regions[1:], None]):
        low = 0
        if widened and widened[-1].chrom == region.chrom:
            low = widened[-1].high
        high = genome.bins_in(region.chrom)
        if following is not None and following.chrom == region.chrom:
            high = (region.high + following.low) // 2
        widened.append(region._replace(low=low, high=high))
    return widened
