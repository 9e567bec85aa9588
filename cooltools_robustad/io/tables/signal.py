"""Signal tracks: bigWig, bedGraph, plain intervals, or one column of any table."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...chromosomes import matching_names
from ...errors import InputError, import_extra, reason, require, some, warn
from .intervals import Known, Table, check_on_genome, label
from .reading import read_peaks, read_signal

_LEAST_MEAN = -1e-6  # rounding can leave a mean just below 0
_ROUNDING = 1e-9  # of the largest value; a running sum below this is 0
_BASES_AT_ONCE = 10_000_000  # read from a bigWig
_PLACE = ["chrom", "start", "end"]
_STATED_VALUES = {"value", "signalvalue", "datavalue", "signal"}
_NO_VALUES = {"width", "length", "strand", "column_1"}
_MISSING = ("", ".", "na", "nan", "n/a", "#n/a", "none")
_LISTED_COLUMNS = 20


def file_and_column(source: Table) -> tuple[Table, str | None]:
    """The two parts of ``FILE:COLUMN``. A file whose own name has a colon is taken whole."""
    if isinstance(source, pd.DataFrame) or Path(source).exists():
        return source, None
    text = os.fspath(source)
    for at in reversed(range(len(text))):
        if text[at] == ":" and Path(text[:at]).is_file():
            return text[:at], text[at + 1 :]
    return source, None


def read_values(source: Table, role: str, *, known: Known = None) -> pd.DataFrame:
    """``chrom start end value`` of a table or of ``FILE:COLUMN``. An empty cell is NaN."""
    file, column = file_and_column(source)
    name = label(file, role)
    require(not is_bigwig(file), f"{name} is a bigWig, which has no columns. Give only its name.")
    table = read_peaks(file, role, known=known)
    if column is None:
        _refuse_several_values(table, name)
        return read_signal(table, name)
    cells = table[_chosen(table, column, name)]
    return table[_PLACE].assign(value=_as_numbers(cells, f"{name}, column {column}"))


def _value_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold numbers, other than the coordinates."""
    others = [key for key in table.columns.drop(_PLACE) if str(key).lower() not in _NO_VALUES]
    return [
        key
        for key in others
        if table[key].dtype.kind != "b" and pd.to_numeric(table[key], errors="coerce").notna().any()
    ]


def _has_no_header(table: pd.DataFrame) -> bool:
    """Whether the columns have only the names that BED gives them."""
    names = ["name", "score", "strand"]
    return all(key in names or str(key).startswith("column_") for key in table.columns.drop(_PLACE))


def _choices(table: pd.DataFrame) -> list[str]:
    """What the user may write after the colon."""
    keys = _value_columns(table)
    if _has_no_header(table):
        keys += [key for key in ["strand"] if key in table and not _has_strands(table)]
        return [str(number) for number in sorted(_number_of(table, key) for key in keys)]
    return [str(key) for key in keys]


def _number_of(table: pd.DataFrame, key: str) -> int:
    if str(key).startswith("column_") and key.removeprefix("column_").isdecimal():
        return int(key.removeprefix("column_"))
    return list(table.columns).index(key) + 1


def _has_strands(table: pd.DataFrame) -> bool:
    return "strand" in table and bool(table["strand"].dropna().isin(list("+-.?*")).all())


def _refuse_several_values(table: pd.DataFrame, name: str) -> None:
    """Only a format, or a header like ``value``, may pick among columns of numbers."""
    is_stated = any(str(key).lower() in _STATED_VALUES for key in table)
    if is_stated or ("score" in table and _has_strands(table)):
        return
    choices = _choices(table)
    if len(choices) > 1:
        raise InputError(
            f"{name} has numbers in columns {some(choices, _LISTED_COLUMNS)}. "
            f"Pick one, as in {Path(name).name}:{choices[-1]}."
        )


def _chosen(table: pd.DataFrame, column: str, name: str) -> str:
    """The column of that name or, where the file has no header, of that number."""
    others = table.columns.drop(_PLACE)
    keys = {str(key): key for key in others}
    if _has_no_header(table) or "signalValue" in table:
        keys = {str(_number_of(table, key)): key for key in others} | keys
    require(
        column in keys,
        f"{name} has no column {column!r} of values. "
        f"Those with numbers are: {some(_choices(table), _LISTED_COLUMNS)}.",
    )
    return keys[column]


def _as_numbers(cells: pd.Series, place: str) -> pd.Series:
    """NaN where a cell is empty or infinite."""
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    unread = cells[values.isna() & cells.notna()].astype(str)
    unread = unread[~unread.str.strip().str.lower().isin(_MISSING)]
    if len(unread):
        raise InputError(f"{place} has {unread.iloc[0]!r}. Write numbers, with a decimal point.")
    return values.where(np.isfinite(values))


def is_bigwig(source: Table) -> bool:
    """Whether `source` is named as a bigWig."""
    return label(source, "").lower().endswith((".bw", ".bigwig"))


def open_bigwig(path: str) -> Any:
    """A bigWig, open for reading."""
    pybigtools = import_extra("pybigtools", "bigwig")
    try:
        if path.endswith((".bw", ".bigwig", ".bigWig")):
            return pybigtools.open(path)
        return pybigtools.open(Path(path).open("rb"))  # by name, it takes only those spellings
    except Exception as error:  # pybigtools has no common base class
        raise InputError(f"Cannot read {path} as a bigWig: {reason(error)}.") from error


def mean_signal(
    track: Table, role: str, domains: pd.DataFrame, step: int, is_signed: bool = False
) -> dict[str, np.ndarray]:
    """Mean signal in steps from 0 past the last of `domains`, on the chromosomes that both have.

    Where the track has no data, the signal is 0. A chromosome that it lacks altogether is left
    out with a warning, so that its results are NaN. Negative values are refused unless `is_signed`.
    """
    name = label(track, role)
    last_ends = domains.groupby("chrom")["end"].max()
    n_steps = {chrom: math.ceil(end / step) for chrom, end in last_ends.items()}
    if is_bigwig(track):
        means = _from_bigwig(name, domains, n_steps, step)
    else:
        table = read_values(track, role, known=list(n_steps)).dropna(subset="value")
        means = {}
        for chrom, rows in table.groupby("chrom"):
            if chrom in n_steps:
                edges = np.arange(n_steps[chrom] + 1) * step
                means[chrom] = np.diff(integral_of(rows, edges)) / step
    if not is_signed and any((values < _LEAST_MEAN).any() for values in means.values()):
        raise InputError(
            f"{name} has negative values. Use coverage or fold change, not its logarithm."
        )
    if lacking := [chrom for chrom in n_steps if chrom not in means]:
        warn(f"{name} has no signal on {some(lacking)}, so the results there are nan.")
    return means


def integral_of(rows: pd.DataFrame, edges: np.ndarray) -> np.ndarray:
    """The signal's integral at `edges`. It is piecewise linear, so interpolating it is exact."""
    if rows.empty:
        return np.zeros(len(edges))
    positions = np.r_[rows["start"], rows["end"]]
    jumps = np.r_[rows["value"], -rows["value"]].astype(float)
    order = np.argsort(positions, kind="stable")
    positions = positions[order]
    level = np.cumsum(jumps[order])
    level[abs(level) < _ROUNDING * abs(jumps).max()] = 0  # rounding must not fill the gaps
    integral = np.r_[0, np.cumsum(level[:-1] * np.diff(positions))]
    return np.interp(edges, positions, integral)


def _from_bigwig(
    path: str, domains: pd.DataFrame, n_steps: Mapping[str, int], step: int
) -> dict[str, np.ndarray]:
    file = open_bigwig(path)
    at_once = max(_BASES_AT_ONCE // step, 1) * step
    means = {}
    with file:
        renamed = matching_names(file.chroms(), list(n_steps), path)
        stored_names = {renamed.get(chrom, chrom): chrom for chrom in file.chroms()}
        chromsizes = {chrom: file.chroms(stored) for chrom, stored in stored_names.items()}
        check_on_genome(domains, chromsizes, "the domains", path, slack=10 * step)
        for chrom in n_steps:
            if chrom not in chromsizes:
                continue
            end = n_steps[chrom] * step
            parts = []
            for start in range(0, end, at_once):
                stop = min(start + at_once, end)
                per_base = file.values(stored_names[chrom], start, stop, fillna=0, oob=0)
                parts.append(per_base.reshape(-1, step).mean(axis=1))
            means[chrom] = np.concatenate(parts)
    return means
