"""Signal tracks: bigWig, bedGraph, or plain intervals."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...chromosomes import matching_names
from ...errors import InputError, import_extra, reason, some, warn
from .intervals import Table, check_on_genome, label
from .reading import read_signal

_LEAST_MEAN = -1e-6  # rounding can leave a mean just below 0
_ROUNDING = 1e-9  # of the largest value; a running sum below this is 0
_BASES_AT_ONCE = 10_000_000  # read from a bigWig


def is_bigwig(source: Table) -> bool:
    """Whether `source` is named as a bigWig."""
    return label(source, "").lower().endswith((".bw", ".bigwig"))


def open_bigwig(path: str) -> Any:
    """A bigWig, open for reading."""
    pybigtools = import_extra("pybigtools", "bigwig")
    try:
        return pybigtools.open(path)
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
        table = read_signal(track, role, known=list(n_steps)).dropna(subset="value")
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
