"""Views: the regions to analyse, however the user gives them."""

import os
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...chromosomes import key_of
from ...errors import InputError, require
from ...genome import Genome, Region, RegionLike
from ..tables.intervals import Table, check_on_genome
from ..tables.reading import read_calls

View = Table | Sequence[RegionLike]
_COLUMNS = ["chrom", "start", "end", "name"]
# A region in a list with commas. Those within a position, as in 2,000,000, do not end it.
_LISTED_REGION = re.compile(r"[^,]*(?::|[^,\s]\s+(?=\d))(?:[^,]|(?<=\d),(?=\d{3}(?![\d:])))*|[^,]+")


def view_regions(view: View | None, genome: Genome, uri: str) -> list[Region]:
    """The regions of a view, in the map's order; without one, whole chromosomes."""
    if view is None:
        return genome.chromosomes()
    import bioframe

    frame = _view_frame(view, genome)
    check_on_genome(frame, genome.chromsizes, "The view", uri, every_chrom=True)
    if frame.empty or (frame["start"] == frame["end"]).any():
        raise InputError("The view is empty or has an empty region. Give each region a length.")
    if "name" not in frame or (frame["name"] == ".").all():
        frame["name"] = [bioframe.to_ucsc_string(row) for row in frame[_COLUMNS[:3]].to_numpy()]
    order = np.lexsort((frame["start"], frame["chrom"].map(genome.offsets)))
    frame = frame.iloc[order][_COLUMNS].astype({"name": str}).reset_index(drop=True)
    require(
        bioframe.is_viewframe(frame.astype({"chrom": object, "name": object})),
        "The view's regions must not overlap, and their names must differ.",
    )
    return [genome.region(*row) for row in frame.itertuples(index=False)]


def _view_frame(view: View, genome: Genome) -> pd.DataFrame:
    if isinstance(view, pd.DataFrame | os.PathLike):
        return read_calls(view, "The view", known=genome.chromsizes)
    if not isinstance(view, str):
        return _named_regions(view, genome)
    if os.path.exists(view) and not os.path.isdir(view):  # noqa: PTH110, PTH112 (a list may be too long for a name)
        return read_calls(view, "The view", known=genome.chromsizes)
    listed = [view] if view in genome.chromsizes else _LISTED_REGION.findall(view)
    try:
        return _named_regions([region.strip() for region in listed], genome)
    except InputError as error:
        raise InputError(f"The view {view!r} is neither a file nor a region. {error}") from error


def _named_regions(regions: Sequence[RegionLike], genome: Genome) -> pd.DataFrame:
    """A whole chromosome is named as it is without a view."""
    import bioframe

    rows = []
    for region in regions:
        interval = genome.parse_region(region)
        is_whole = isinstance(region, str) and key_of(region) == key_of(interval[0])
        rows.append((*interval, interval[0] if is_whole else bioframe.to_ucsc_string(interval)))
    return pd.DataFrame(rows, columns=_COLUMNS)
