"""Checked bedframes, from files or from the caller's dataframes."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...chromosomes import check_names, matching_names
from ...errors import InputError, some, warn
from ...factors import factorize
from ...units import Length, parse_length
from .columns import Columns, name_columns
from .coordinates import (
    LARGEST_BIN,
    SMALLEST_BIN,
    UNKNOWN,
    anchors_of,
    as_half_open,
    has_unknown_anchor,
    last_bin_length,
    usual_grid,
)
from .positions import as_positions, refuse_first
from .sample import FIRST, SAMPLE_ROWS, Sample
from .text import read_text
from .vcf import is_variant_file, read_records

Table: TypeAlias = pd.DataFrame | str | os.PathLike
Known: TypeAlias = Collection[str] | None  # chromosome names, or a mapping of them to lengths

_EXTENSION = re.compile(r"\.(bed|bedpe|tsv|txt|csv|narrowPeak)(\.gz)?$")
_USUAL_BIN = 10_000


def label(table: Table, role: str) -> str:
    """How a message refers to `table`."""
    return role if isinstance(table, pd.DataFrame) else os.fspath(table)


def named_tables(
    tables: Table | Sequence[Table] | Mapping[str, Table], role: str
) -> dict[str, Table]:
    """Tables by name: the keys given, else file names. A dataframe is named after `role`."""
    if isinstance(tables, Mapping):
        return {str(name): table for name, table in tables.items()}
    if isinstance(tables, pd.DataFrame | str | os.PathLike):
        return {_short_name(label(tables, role)): tables}
    listed = list(tables)
    if len(listed) == 1:
        return named_tables(listed[0], role)
    full = [label(table, f"{role} {i}") for i, table in enumerate(listed, 1)]
    short = [_short_name(name) for name in full]
    for names in (short, full):
        if len(set(names)) == len(names):
            return dict(zip(names, listed))
    numbered = [f"{name} ({i})" for i, name in enumerate(short, 1)]
    return dict(zip(numbered, listed))


def _short_name(path: str) -> str:
    return _EXTENSION.sub("", Path(path).name)


def read_table(
    table: Table,
    role: str = "The table",
    *,
    columns: Columns = None,
    wants_pairs: bool = False,
    as_typed: bool = False,
) -> pd.DataFrame:
    """A bedframe of any table's rows, in order. `role` is what to call a dataframe.

    Coordinates stay as written, except in the formats that count from 1, like VCF and GFF.
    With `as_typed`, a file's other cells stay text.
    """
    name = label(table, role)
    choose_names = partial(name_columns, columns=columns, wants_pairs=wants_pairs)
    if not isinstance(table, pd.DataFrame):
        if columns is None and is_variant_file(Path(table)):
            return read_records(Path(table), as_typed)
        frame = read_text(Path(table), choose_names, as_typed)
        place = f"{name}, line"
    else:
        frame = table.copy(deep=False)
        if columns is not None or not set(FIRST) <= set(frame):
            sample = _sample_of(frame, name)
            frame = frame.reindex(columns=FIRST) if sample.width == 0 else frame
            frame = frame.set_axis(choose_names(sample)[: frame.shape[1]], axis=1)
        place = f"{name}, row"
    _add_missing_coordinates(frame, place)
    if missing := [column for column in FIRST if column not in frame]:
        raise InputError(f"{name} has no column {some(missing)}; it has {some(frame.columns, 12)}.")
    for anchor in anchors_of(frame):
        _clean_anchor(frame, *anchor, place)
    if not isinstance(table, pd.DataFrame) and tuple(frame.columns[:3]) != FIRST:
        leading = [column for anchor in anchors_of(frame) for column in anchor]
        frame = frame[[*leading, *frame.columns.drop(leading)]]
    return frame.reset_index(drop=True)


def _sample_of(frame: pd.DataFrame, name: str) -> Sample:
    is_unnamed = list(frame.columns) == list(range(frame.shape[1]))
    header = None if is_unnamed else [str(column) for column in frame.columns]
    rows = frame.head(SAMPLE_ROWS).itertuples(index=False)
    return Sample(name, header, [[str(cell) for cell in row] for row in rows])


def _add_missing_coordinates(frame: pd.DataFrame, place: str) -> None:
    """Make starts and ends from positions that count from 1, in place."""
    if "first_base" in frame and "start" not in frame:
        at = frame.columns.get_loc("first_base")
        first_base = as_positions(frame.pop("first_base"), place)
        frame.insert(at, "start", (first_base - 1).clip(0))
    for suffix in ("", "2") if "start" not in frame else ():
        if f"pos{suffix}" in frame:
            at = frame.columns.get_loc(f"pos{suffix}")
            start = (as_positions(frame.pop(f"pos{suffix}"), place) - 1).clip(0)
            frame.insert(at, f"start{suffix}", start)
            frame.insert(at + 1, f"end{suffix}", start + 1)
    if "start2" in frame and "end2" in frame and "chrom2" not in frame:
        frame.insert(frame.columns.get_loc("start2"), "chrom2", frame["chrom"])


def _clean_anchor(frame: pd.DataFrame, chrom: str, start: str, end: str, place: str) -> None:
    """Turn three columns into text and integers, in place, or refuse the first bad row."""
    codes, names = factorize(frame[chrom])  # so that each name is converted once
    refuse_first(frame[chrom], codes < 0, place, "is missing")
    frame[chrom] = pd.Index(np.array([str(name).strip() for name in names], object)).take(codes)
    is_unknown = np.zeros(len(frame), bool)
    if len(anchors_of(frame)) > 1:  # BEDPE's way to say that a mate's place is not known
        is_unknown = frame[[start, end]].isin([UNKNOWN, str(UNKNOWN)]).all(axis=1).to_numpy()
    for edge in (start, end):
        if is_unknown.any():
            known = as_positions(frame[edge].astype(object).mask(is_unknown, 0), place)
            frame[edge] = known.mask(is_unknown, UNKNOWN)
        else:
            frame[edge] = as_positions(frame[edge], place)
    refuse_first(frame[end], frame[end] < frame[start], place, "lies before its start")


def spans(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """`frame` with each pair of anchors turned into the interval that it spans."""
    if len(anchors_of(frame)) == 1:
        return frame
    if has_unknown_anchor(frame).any():
        raise InputError(f"{name} has pairs with an unknown anchor, which are not intervals.")
    if (frame["chrom"] != frame["chrom2"]).any():
        raise InputError(f"{name} has pairs on two chromosomes, which are not intervals.")
    start = np.minimum(frame["start"], frame["start2"])
    end = np.maximum(frame["end"], frame["end2"])
    return frame.assign(start=start, end=end).drop(columns=["chrom2", "start2", "end2"])


def on_genome(
    frame: pd.DataFrame, known: Known, name: str, other: str = "the other input"
) -> pd.DataFrame:
    """`frame` with the `known` chromosome names and, if they have lengths, within those."""
    if known is None or len(known) == 0 or frame.empty:
        return frame
    frame = frame.copy(deep=False)
    anchors = anchors_of(frame)
    names = dict.fromkeys(chrom for column, _, _ in anchors for chrom in frame[column].unique())
    real = [chrom for chrom in names if chrom != "."]  # that of an unknown anchor
    renamed = matching_names(real, known, name)
    check_names([renamed.get(chrom, chrom) for chrom in real], known, name, other)
    for chrom, start, end in anchors:
        if renamed:
            frame[chrom] = frame[chrom].map({old: renamed.get(old, old) for old in names})
        if isinstance(known, Mapping):
            anchor = frame[[chrom, start, end]].set_axis(FIRST, axis=1)
            frame[end] = _clipped_ends(anchor, known, name, other)
    return frame


def _clipped_ends(
    frame: pd.DataFrame, chromsizes: Mapping[str, int], name: str, other: str
) -> pd.Series:
    """The ends, with last bins cut to their chromosome. What lies further out is refused."""
    sizes = _sizes_of(frame["chrom"], chromsizes)
    overhang = frame["end"] - sizes
    if not (overhang > 0).any():
        return frame["end"]
    is_last_bin = (frame["start"] < sizes) & overhang.between(1, max(last_bin_length(frame) - 1, 1))
    ends = frame["end"].mask(is_last_bin, sizes).astype(np.int64)
    check_on_genome(frame.assign(end=ends)[sizes.notna()], chromsizes, name, other)
    return ends


def _sizes_of(chroms: pd.Series, chromsizes: Mapping[str, int]) -> pd.Series:
    """The length of each row's chromosome; NaN if it is unknown."""
    codes, names = factorize(chroms)
    sizes = np.array([chromsizes.get(name, np.nan) for name in names], float)
    return pd.Series(sizes[codes], chroms.index)


def check_on_genome(
    frame: pd.DataFrame,
    chromsizes: Mapping[str, int],
    what: str,
    other: str,
    every_chrom: bool = False,
    slack: int = 0,
) -> None:
    """Refuse intervals on other chromosomes, or that end over `slack` bp past their own."""
    check_names(frame["chrom"].unique(), list(chromsizes), what, other)
    sizes = _sizes_of(frame["chrom"], chromsizes)
    if every_chrom and sizes.isna().any():
        strangers = frame["chrom"][sizes.isna()].unique()
        raise InputError(f"{what} has {some(strangers)}, but {other} has only {some(chromsizes)}.")
    beyond = frame[frame["end"] > sizes + slack]
    if len(beyond):
        chrom, start, end = beyond.iloc[0][["chrom", "start", "end"]]
        raise InputError(
            f"{what} has {chrom}:{start}-{end}, beyond the end of {chrom} in {other} "
            f"({chromsizes[chrom]} bp). Are they from the same assembly?"
        )


def shared_chroms(frame: pd.DataFrame, others: pd.DataFrame, what: str, other: str) -> list[str]:
    """The chromosomes on which both tables have rows. There must be some."""
    for table, name in ((frame, what), (others, other)):
        if table.empty:
            raise InputError(f"There are no intervals in {name}.")
    check_names(frame["chrom"].unique(), others["chrom"].unique().tolist(), what, other)
    ours = frame["chrom"].unique()
    theirs = set(others["chrom"].unique())
    if lacking := [chrom for chrom in ours if chrom not in theirs]:
        warn(f"Nothing in {other} lies on {some(lacking)}.")
    return [chrom for chrom in ours if chrom in theirs]


def one_bin(tolerance: Length | None, *frames: pd.DataFrame) -> int:
    """The user's `tolerance` in bp, or else the largest of the tables' bin sizes."""
    if tolerance is not None:
        return parse_length(tolerance, "`tolerance`")
    binsize = max(_infer_binsize(frame) for frame in frames)
    if binsize < SMALLEST_BIN:
        warn("The domains do not lie on bins, so the tolerance is 10 kb. `tolerance` sets it.")
        return _USUAL_BIN
    return binsize


def _infer_binsize(frame: pd.DataFrame) -> int:
    """The coarsest grid on which the intervals lie, if that could be a map's."""
    grid = usual_grid(as_half_open(frame[list(FIRST)]))
    return grid if 0 < grid <= LARGEST_BIN else _USUAL_BIN
