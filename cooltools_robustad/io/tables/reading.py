"""Reading a table as the kind of thing that was asked for.

Each reader takes the table, what to call it if it is a dataframe, the user's `columns`, and the
`known` chromosomes: names to match, or a mapping of names to lengths to fit as well.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError, Notice, require, some, warn
from .boundaries import (
    CALLS,
    as_calls,
    edges_of,
    edges_of_calls,
    has_boundary_columns,
    has_boundary_shape,
    is_track,
    real_ends,
)
from .columns import Columns
from .coordinates import anchors_of, as_half_open, by_stated_lengths, has_unknown_anchor
from .intervals import Known, Table, label, on_genome, read_table, spans
from .sample import FIRST, SECOND

_TAGS = ("domain", "gap", "boundary")  # TopDom's
_SHORTEST_DOMAIN = 1000  # a median length below this suggests bin numbers or kb
_MOST_BINS = 500_000  # in a chromosome
_VALUE_NAMES = ("value", "signalvalue", "datavalue", "signal", "score")
_NO_SIGNAL = ("width", "strand", "length", "column_1")
_NO_VALUE = ("nan", "na", ".", "none")


class Sites(NamedTuple):
    """The boundaries of a table, and its domains if it has any.

    `edges` has ``chrom start end side low high``, with each boundary as a point. Its side is
    ``left`` or ``right``. A boundary with no side of its own has a row for each, and lies
    somewhere from `low` to `high`; elsewhere those equal the point.
    """

    edges: pd.DataFrame
    domains: pd.DataFrame
    is_boundaries: bool


def read_domains(
    source: Table, role: str, *, columns: Columns = None, known: Known = None
) -> pd.DataFrame:
    """One set of domains, which may be empty. Given `columns`, rows of any shape are domains."""
    name = label(source, role)
    frame = read_calls(source, role, columns=columns)
    require(
        not has_boundary_columns(frame),
        f"{name} lists boundaries, not domains. Pair them with 'domains' first.",
    )
    require(
        columns is not None or not has_boundary_shape(frame),
        f"{name} seems to list boundaries, not domains: its rows are short and alike. Pair them "
        "with 'domains' first, or give `columns` if they are domains.",
    )
    return on_genome(_as_domains(frame, source, name, columns), known, name)


def read_sites(source: Table, role: str, *, columns: Columns = None, known: Known = None) -> Sites:
    """The boundaries of any boundary list, or the ends of domains."""
    name = label(source, role)
    frame = read_calls(source, role, columns=columns)
    if has_boundary_columns(frame) or has_boundary_shape(frame):
        calls = as_calls(frame, name)
        calls = on_genome(calls[calls[CALLS].any(axis=1)], known, name)
        return Sites(edges_of_calls(calls), frame[:0], is_boundaries=True)
    domains = on_genome(_as_domains(frame, source, name, columns), known, name)
    has_left, has_right = real_ends(domains)
    return Sites(edges_of(domains[has_left], domains[has_right]), domains, is_boundaries=False)


def _as_domains(frame: pd.DataFrame, source: Table, name: str, columns: Columns) -> pd.DataFrame:
    """Refuse what cannot be one set of domains, and leave out the rows tagged as something else."""
    if "gamma" in frame and "weight" in frame:
        n_solutions = len(frame.filter(["gamma", "rank"]).drop_duplicates())
        require(
            n_solutions <= 1,
            f"{name} is an ensemble of {n_solutions} sets of domains. Give the consensus, or the "
            "rows of one gamma and rank.",
        )
    require(
        columns is not None or not is_track(frame),
        f"{name} has a row for every bin, and no column of calls. Keep only the boundaries, or "
        "give `columns` if the rows are domains.",
    )
    if columns is None and not isinstance(source, pd.DataFrame) and _has_bin_numbers(frame):
        chrom, start, end = frame.iloc[0][list(FIRST)]
        raise InputError(
            f"{name} has rows too short to be domains in bp, as in '{chrom} {start} {end}'. If "
            "they are bin numbers or kb, multiply them; or name the columns in bp with `columns`."
        )
    for column in frame.columns.difference(FIRST):
        if len(frame) and str(frame[column].iloc[0]) in _TAGS and frame[column].isin(_TAGS).all():
            is_domain = frame[column] == "domain"
            if not is_domain.all():
                left_out = (~is_domain).sum()
                warn(f"{name}: leaving out {left_out} rows tagged gap or boundary.", Notice)
            return frame[is_domain].reset_index(drop=True)
    return frame


def _has_bin_numbers(frame: pd.DataFrame) -> bool:
    is_ours = bool({"change", "trend"} & set(frame))
    if is_ours or frame.empty or frame["end"].max() > _MOST_BINS:
        return False
    return bool((frame["end"] - frame["start"]).median() < _SHORTEST_DOMAIN)


def read_calls(
    source: Table, role: str, *, columns: Columns = None, known: Known = None
) -> pd.DataFrame:
    """Any caller's domains or boundaries, moved onto the grid that they miss by 1 bp."""
    name = label(source, role)
    written = read_features(source, role, columns=columns)
    frame = as_half_open(written)
    edges = [edge for anchor in anchors_of(frame) for edge in anchor[1:]]
    if not frame[edges].equals(written[edges]):
        warn(f"{name} has edges 1 bp off round numbers; moving them onto those.", Notice)
    return on_genome(spans(frame, name), known, name)


def read_peaks(
    source: Table, role: str, *, columns: Columns = None, known: Known = None
) -> pd.DataFrame:
    """Peaks, genes or variants, with all their columns. A pair becomes the interval it spans."""
    name = label(source, role)
    return on_genome(spans(read_features(source, role, columns=columns), name), known, name)


def read_pairs(
    source: Table, role: str, *, columns: Columns = None, known: Known = None
) -> pd.DataFrame:
    """Pairs of anchors. The second is ``chrom2 start2 end2``, and may be on another chromosome."""
    name = label(source, role)
    frame = read_table(source, role, columns=columns, wants_pairs=True)
    if frame.empty:
        return frame.assign(**{second: frame[first] for first, second in zip(FIRST, SECOND)})
    require(
        SECOND in anchors_of(frame),
        f"{name} has one interval per row, not two anchors. Give BEDPE, or six `columns`.",
    )
    is_unknown = has_unknown_anchor(frame)
    if is_unknown.any():
        warn(f"{name}: leaving out {is_unknown.sum()} pairs with an unknown anchor.", Notice)
        frame = frame[~is_unknown].reset_index(drop=True)
    return on_genome(by_stated_lengths(frame), known, name)


def read_features(
    source: Table,
    role: str,
    *,
    columns: Columns = None,
    known: Known = None,
    as_typed: bool = False,
) -> pd.DataFrame:
    """Pairs if the table has two anchors, and otherwise peaks. They stay where they are."""
    frame = by_stated_lengths(read_table(source, role, columns=columns, as_typed=as_typed))
    return on_genome(frame, known, label(source, role))


def read_signal(
    source: Table, role: str, *, columns: Columns = None, known: Known = None
) -> pd.DataFrame:
    """``chrom start end value``. Intervals without numbers count as 1."""
    frame = read_peaks(source, role, columns=columns, known=known)
    return frame[list(FIRST)].assign(value=_signal_of(frame, label(source, role)))


def _signal_of(frame: pd.DataFrame, name: str) -> pd.Series | float:
    """The column that the format names, or else the only one with numbers."""
    others = {str(column).lower(): column for column in frame if column not in FIRST}
    if name.lower().removesuffix(".gz").endswith((".bedgraph", ".bg", ".bdg")) and "name" in others:
        others["value"] = others["name"]  # the fourth column
    for key in _VALUE_NAMES:
        values = _numbers(frame[others[key]], name) if key in others else None
        is_placeholder = (
            key == "score" and "name" in frame and values is not None and not values.any()
        )
        if values is not None and not is_placeholder:
            return values
    if "score" in others and "strand" in others:
        return 1.0  # BED, whose later columns are no signal
    rest = [column for key, column in others.items() if key not in (*_NO_SIGNAL, *_VALUE_NAMES)]
    parsed = {column: _numbers(frame[column], name) for column in rest}
    numeric = {column: values for column, values in parsed.items() if values is not None}
    require(
        len(numeric) <= 1,
        f"{name} has numbers in {some(numeric)}. Name the column of the signal 'value'.",
    )
    return next(iter(numeric.values()), 1.0)


def _numbers(column: pd.Series, name: str) -> pd.Series | None:
    """A column's finite numbers, or None if it holds only names or nothing."""
    values = pd.to_numeric(column, errors="coerce").astype(float)
    has_numbers = values.notna().any()
    unread = column[values.isna() & column.notna()].astype(str)
    unread = unread[~unread.str.lower().isin(_NO_VALUE)]
    if len(unread) and (has_numbers or unread.str.fullmatch(r"[\d.,]+").any()):
        raise InputError(
            f"{name} has the value {unread.iloc[0]!r}. Write numbers, with a decimal point."
        )
    return values.where(np.isfinite(values)) if has_numbers else None
