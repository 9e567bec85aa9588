"""Per-region arrays to the public tables."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ..core.domains.primary import depths, primary_set
from ..genome import Genome, Region
from ..io.tables.bins import SIDES, binsize_of
from ..line import Line

if TYPE_CHECKING:
    from ..core.boundaries.detection import Boundaries
    from ..core.boundaries.refinement import Refinement
    from ..core.domains.nesting import Domains

SAME_EDGE = 5000  # ends this near, or one bin, are one physical boundary


class Calls(NamedTuple):
    """The tables of `call_tads`."""

    boundaries: pd.DataFrame
    domains: pd.DataFrame


def by_side(template: str, tracks: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """A left and a right column from each region's two-row track."""
    both = np.concatenate(tracks, axis=1)
    return {template.format(side): track for side, track in zip(SIDES, both)}


def at_calls(called: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A left and a right track with `values` at the calls, and NaN elsewhere."""
    tracks = np.full(called.shape, np.nan)
    tracks[called] = values
    return tracks


def panel_columns(refinements: Sequence["Refinement"], binsize: int) -> dict[str, np.ndarray]:
    """The columns that a panel adds."""
    return {
        **by_side("{}_shift", [done.shift * binsize for done in refinements]),
        **by_side("{}_support", [done.support for done in refinements]),
        **by_side("is_{}_rescued", [done.rescued for done in refinements]),
    }


def boundaries_table(
    genome: Genome,
    regions: Sequence[Region],
    found: Sequence["Boundaries"],
    columns: Mapping[str, np.ndarray],
) -> pd.DataFrame:
    """One row per bin, with more `columns`. A bin that two regions share goes with the first."""
    bins = [np.arange(region.n_bins) for region in regions]
    places = genome.locate(regions, [(first, first + 1) for first in bins])
    everything = {
        **dict(places.items()),
        "is_bad_bin": np.concatenate([own.is_bad for own in found]),
        **by_side("{}_score", [own.scores for own in found]),
        **by_side("{}_qvalue", [own.qvalues for own in found]),
        **by_side("is_{}_boundary", [own.called for own in found]),
        **columns,
    }
    table = pd.DataFrame(everything, copy=False)
    if any(a.chrom == b.chrom and a.high > b.low for a, b in zip(regions, regions[1:])):
        table = table.drop_duplicates(["chrom", "start"], ignore_index=True)
    return table


def named_intervals(
    genome: Genome, regions: Sequence[Region], spans: Sequence[tuple[np.ndarray, np.ndarray]]
) -> pd.DataFrame:
    """``chrom start end name region`` for runs of bins."""
    table = genome.locate(regions, spans).astype({"chrom": str, "region": str})
    table.insert(3, "name", interval_names(table))
    return table


def interval_names(table: pd.DataFrame) -> pd.Series:
    """``chrom:start-end`` for each row."""
    rows = zip(table["chrom"].tolist(), table["start"].tolist(), table["end"].tolist())
    return pd.Series([f"{chrom}:{start}-{end}" for chrom, start, end in rows], table.index, str)


def levels_and_parents(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """`hierarchy` of any intervals. The chromosomes are laid end to end, so that none overlap."""
    from ..core.domains.hierarchy import (
        hierarchy,  # loads numba, which naming intervals does not need
    )

    line = Line(table["chrom"].unique(), 0, table["end"].to_numpy().max(initial=0), gap=1)
    return hierarchy(line.place(table, "start"), line.place(table, "end"))


def hierarchy_columns(table: pd.DataFrame) -> Mapping[str, np.ndarray | pd.Series]:
    """``level``, ``parent`` and ``kind`` for any named intervals."""
    return _named_hierarchy(table, *levels_and_parents(table))


def _named_hierarchy(
    table: pd.DataFrame, level: np.ndarray, parent: np.ndarray
) -> Mapping[str, np.ndarray | pd.Series]:
    has_parent = parent >= 0
    return {
        "level": level,
        "parent": table["name"].iloc[parent].set_axis(table.index).where(has_parent),
        "kind": np.select([has_parent, level > 0], ["subtad", "tad"], "singleton"),
    }


def domains_table(
    genome: Genome,
    regions: Sequence[Region],
    found: Sequence["Domains"],
    strengths: Sequence[np.ndarray],
) -> pd.DataFrame:
    """One row per domain. `strengths` are each region's values and errors."""
    strength, error = np.hstack([np.empty((2, 0)), *strengths])
    table = named_intervals(genome, regions, [(own.start, own.end) for own in found])
    region = table.pop("region")
    unmasked = np.concatenate([[], *(own.unmasked_score for own in found)])
    level, parent = levels_and_parents(table)
    length = (table["end"] - table["start"]).to_numpy()
    return table.assign(
        score=np.concatenate([[], *(own.score for own in found)]),
        unmasked_score=unmasked,
        **_named_hierarchy(table, level, parent),
        region=region,
        depth=depths(level, parent),
        is_primary=primary_set(level, parent, unmasked, length),
        strength=strength,
        strength_se=error,
        is_cut=np.concatenate([np.empty(0, bool), *(own.is_cut for own in found)]),
    )


def edge_numbers(calls: pd.DataFrame, binsize: int) -> pd.Series:
    """A number for each physical boundary among calls ``chrom edge name``, sorted by edge."""
    previous = calls.shift()
    is_joined = (
        (calls["chrom"] == previous["chrom"])
        & (calls["name"] != previous["name"])
        & (calls["edge"] - previous["edge"] <= max(binsize, SAME_EDGE))
    )
    return (~is_joined).cumsum()


def physical_boundaries(table: pd.DataFrame) -> pd.DataFrame:
    """``chrom start end name score``: the calls of a boundaries table, one row per edge.

    A right and a left call share a row if their edges are within one bin (5 kb of finer bins). A
    row spans its called bins, is named ``left``, ``right`` or ``both``, and has the higher score.
    """
    sides = []
    for side, edge in zip(SIDES, ("start", "end")):
        rows = np.flatnonzero(table[f"is_{side}_boundary"])
        calls = table[["chrom", "start", "end", f"{side}_score"]].take(rows)
        own = {"edge": calls[edge], "name": side, "score": calls[f"{side}_score"]}
        sides.append(calls[["chrom", "start", "end"]].assign(**own))
    calls = pd.concat(sides).astype({"chrom": str})
    calls["place"] = pd.Index(table["chrom"].unique().astype(str)).get_indexer(calls["chrom"])
    calls = calls.sort_values(["place", "edge"], ignore_index=True)
    edges = calls.groupby(edge_numbers(calls, binsize_of(table) or 0))
    joined = edges.agg(
        {"chrom": "first", "start": "min", "end": "max", "name": "first", "score": "max"}
    )
    names = joined["name"].where(edges.size() == 1, "both")
    return joined.assign(name=names).reset_index(drop=True)
