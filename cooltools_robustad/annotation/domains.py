"""What features are annotated with: a table of domains, its primary set and its boundaries."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..calling.tables import levels_and_parents
from ..core.domains.primary import primary_set
from ..errors import Notice, require, warn
from ..io.tables.bins import SIDES
from ..io.tables.boundaries import real_ends
from ..io.tables.flags import as_flags
from ..io.tables.intervals import Table
from ..io.tables.reading import read_sites
from ..line import Line
from .search import NONE, Spans, first_holder

_CALLED = ("domains.tsv", "consensus.tsv")
_TESTED = ("domains.diff.tsv", "domains.cohort.tsv")
_DOMAINS_ENDING = re.compile(r"\.(?:domains|primary)(?P<test>\.diff|\.cohort)?\.(?:tsv|bed)$")
_SIDES_OF_DIFF = ["mean_a", "mean_b"]
_PLACE = ["chrom", "start", "end"]


def find_domains(source: Table, prefer_tested: bool) -> Table:
    """`source` if it is a table, or else the table of domains under that prefix."""
    if isinstance(source, pd.DataFrame) or (Path(source).exists() and not Path(source).is_dir()):
        return source
    endings = _TESTED + _CALLED if prefer_tested else _CALLED + _TESTED
    paths = [f"{os.fspath(source)}.{ending}" for ending in endings]
    found = [path for path in paths if Path(path).exists()]
    require(found, f"{source} is neither a file nor the prefix of a run with domains.")
    if len(found) > 1:
        warn(f"Using {found[0]}. To use {found[1]}, give its whole name.", Notice)
    return found[0]


def boundaries_beside(domains: Table) -> Path | None:
    """The boundaries table under the prefix of a file of domains, if there is one."""
    if isinstance(domains, pd.DataFrame):
        return None
    name, n_changes = _DOMAINS_ENDING.subn(r".boundaries\g<test>.tsv", os.fspath(domains))
    return Path(name) if n_changes and Path(name).exists() else None


def _first_numbers(table: pd.DataFrame, *columns: str) -> np.ndarray:
    """The values of the first of `columns` that has any numbers; NaN if none has."""
    if "strength" not in table and set(_SIDES_OF_DIFF) <= set(table):
        means = table[_SIDES_OF_DIFF].apply(pd.to_numeric, errors="coerce")
        table = table.assign(strength=means.mean(axis=1))
    for column in columns:
        if column in table:
            values = pd.to_numeric(table[column], errors="coerce").astype(float).to_numpy()
            if np.nan_to_num(values).any():  # BED files fill an unused score with 0
                return values
    return np.full(len(table), np.nan)


def primary_rows(domains: pd.DataFrame) -> np.ndarray:
    """The rows of the table's own primary set, or of one chosen as `call_tads` does."""
    if "is_primary" in domains:
        return np.flatnonzero(as_flags(domains["is_primary"], "The domains"))
    score = _first_numbers(domains, "unmasked_score", "score", "persistence", "strength")
    if np.isnan(score).all():
        score = np.ones(len(domains))
    table = domains[_PLACE].assign(score=np.nan_to_num(score)).reset_index(drop=True)
    table = table.sort_values([*_PLACE, "score"]).drop_duplicates(_PLACE, keep="last")
    length = (table["end"] - table["start"]).to_numpy()
    chosen = table[primary_set(*levels_and_parents(table), table["score"].to_numpy(), length)]

    rows = []
    covered_to: dict[str, int] = {}
    for row, chrom, start, end in chosen[_PLACE].itertuples():
        if start >= covered_to.get(chrom, 0):  # other callers' domains may cross
            rows.append(row)
            covered_to[chrom] = end
    return np.array(rows, np.int64)


def domain_ends(
    domains: pd.DataFrame, beside: pd.DataFrame | None = None, tolerance: int = 0
) -> pd.DataFrame:
    """``chrom position side strength`` for both ends of each domain.

    An end has the strength of the boundary at it, or else within `tolerance` of it, in the table
    `beside`. Without that table, it has the strength of its domain.
    """
    strength = _first_numbers(domains, "strength", "score", "persistence")
    sides = [
        domains[["chrom"]].assign(position=domains[edge], side=side, strength=strength)[is_real]
        for side, edge, is_real in zip(SIDES, ("start", "end"), real_ends(domains))
    ]
    ends = pd.concat(sides, ignore_index=True)
    if beside is not None and len(ends):
        own = _strengths_in(beside, ends)
        is_lacking = np.isnan(own)
        own[is_lacking] = _strengths_in(beside, ends[is_lacking], tolerance)
        if not np.isnan(own).all():
            return ends.assign(strength=own)
    return ends


def listed_boundaries(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """``chrom position side strength`` for any list of boundaries."""
    sites = read_sites(table, name)
    if not sites.is_boundaries:
        return domain_ends(sites.domains)
    ends = sites.edges[["chrom", "side"]].assign(position=sites.edges["start"])
    ends = ends.reset_index(drop=True)
    return ends.assign(strength=_strengths_in(table, ends))


def with_positions(boundaries: pd.DataFrame) -> pd.DataFrame:
    """Add ``position``: a left boundary's start, a right one's end, and otherwise the middle."""
    start, end = boundaries["start"], boundaries["end"]
    sides = boundaries.get("side", pd.Series("", boundaries.index))
    position = np.select([sides == "left", sides == "right"], [start, end], (start + end) // 2)
    return boundaries.assign(position=position)


def _strengths_in(table: pd.DataFrame, ends: pd.DataFrame, reach: int = 0) -> np.ndarray:
    """The highest strength in a boundaries `table` within `reach` of each end."""
    longest = np.concatenate([table["end"], ends["position"]]).max(initial=0)
    line = Line(ends["chrom"].unique(), 0, longest, gap=2 * (reach + 1))
    start = line.place(table, "start")
    reached = Spans(start - reach, np.maximum(line.place(table, "end"), start + 1) + reach)
    position = line.place(ends, "position")

    insulation = [name for name in map(str, table) if name.startswith("boundary_strength")]
    found = np.full(len(ends), np.nan)
    for side in SIDES:
        names = [f"{side}_strength", "strength", *insulation, f"{side}_score", "score"]
        values = _first_numbers(table, *names)
        is_usable = ~np.isnan(values)
        if "side" in table:
            is_usable &= (table["side"].isin([side]) | ~table["side"].isin(SIDES)).to_numpy()
        rows = np.flatnonzero(is_usable)
        highest_first = rows[np.argsort(-values[rows])]

        on_side = np.flatnonzero(ends["side"] == side)
        on_side = on_side[np.argsort(position[on_side])]
        # A right boundary is the end of its bin, so the base before it is the one inside.
        inside = position[on_side] - int(side == "right")
        holder = first_holder(Spans(inside, inside + 1), reached, highest_first)
        found[on_side[holder != NONE]] = values[holder[holder != NONE]]
    return found
