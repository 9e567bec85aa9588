"""Placing a user's intervals on a map's bins and regions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..genome import Genome, Region
from ..io.tables.intervals import check_on_genome


def nearest_bins(
    table: pd.DataFrame, genome: Genome, name: str, uri: str
) -> tuple[np.ndarray, np.ndarray]:
    """Each interval's nearest bin edges, having checked that it lies on the map's genome."""
    sizes = genome.chromsizes
    binsize = genome.binsize
    check_on_genome(table, sizes, name, uri, slack=binsize)
    phase = genome.phase_of(table["chrom"])
    start = (table["start"].to_numpy() - phase + binsize // 2).clip(0) // binsize
    end = (table["end"].to_numpy() - phase + binsize // 2).clip(0) // binsize
    size = table["chrom"].map(sizes).astype(float).to_numpy()
    last_edge = np.nan_to_num(np.ceil((size - phase) / binsize))  # the last bin may be short
    return start, np.where(table["end"] >= size, last_edge, end).astype(np.int64)


def rows_by_region(
    table: pd.DataFrame, start: np.ndarray, end: np.ndarray, regions: Sequence[Region]
) -> dict[Region, np.ndarray]:
    """The rows that lie within each region that has any."""
    by_chrom = table.groupby("chrom", observed=True).indices
    found = {}
    for region in regions:
        if region.chrom in by_chrom:
            rows = by_chrom[region.chrom]
            rows = rows[(start[rows] >= region.low) & (end[rows] <= region.high)]
            if len(rows):
                found[region] = rows
    return found
