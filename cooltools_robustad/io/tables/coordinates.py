"""Bringing other tools' coordinates and chromosome names to ours."""

import numpy as np
import pandas as pd

from .sample import FIRST, SECOND

UNKNOWN = -1  # the start and end of an anchor of BEDPE whose place is not known
SMALLEST_BIN = 100
LARGEST_BIN = 100_000
_ROUND_END = 1000  # a chromosome's last edge that is no multiple of this is its own end
_ROUND_START = 500
_ENOUGH_EDGES = 8  # to tell a grid from chance
_ONE_STRAY_IN = 5
_EDGES_PER_GUESS = 4
_GUESSES = 10


def anchors_of(frame: pd.DataFrame) -> list[tuple[str, str, str]]:
    """The columns of a table's interval, and those of its second if it holds pairs."""
    return [FIRST, SECOND] if set(SECOND) <= set(frame) and not has_breakends(frame) else [FIRST]


def has_breakends(frame: pd.DataFrame) -> bool:
    """Whether a table holds variants, of which only some are pairs."""
    return {"sv_type", "chrom1", "start1", "chrom2", "start2"} <= set(frame)


def has_unknown_anchor(pairs: pd.DataFrame) -> pd.Series:
    """Which pairs lack the place of an anchor."""
    return (pairs["start"] == UNKNOWN) | (pairs["start2"] == UNKNOWN)


def by_stated_lengths(frame: pd.DataFrame) -> pd.DataFrame:
    """Undo 1-based starts if a column of lengths shows them, as GRanges and MACS write it."""
    for _, start, end in anchors_of(frame) if len(frame) else ():
        if _counts_both_ends(frame, start, end):
            frame = frame.assign(**{start: frame[start] - 1})
    return frame


def as_half_open(frame: pd.DataFrame) -> pd.DataFrame:
    """Undo 1-based starts and inclusive ends, which lie one bp off round numbers."""
    frame = frame.copy(deep=False)
    if "attributes" in frame:  # HiCExplorer writes GFF with starts that count from 0
        starts = frame["start"] + (frame["start"] > 0)
        if not (starts % _ROUND_START).any():
            frame["start"] = starts
    for _, start, end in anchors_of(frame) if len(frame) else ():
        start_rest = frame[start] % SMALLEST_BIN
        end_rest = frame[end] % SMALLEST_BIN
        if (start_rest > 1).any():
            continue
        is_last = frame[end] == frame[end].max()  # may be the end of a chromosome
        end_rests = end_rest if is_last.all() else end_rest[~is_last]
        usual_rest = np.bincount(end_rests).argmax()
        if usual_rest == SMALLEST_BIN - 1:
            frame[end] = frame[end] + (end_rest == usual_rest)
        if usual_rest == 1 and start_rest.all():
            frame[end] = frame[end] - (end_rest == 1)
        if usual_rest in (0, 1, SMALLEST_BIN - 1):
            frame[start] = frame[start] - start_rest
    return frame


def _counts_both_ends(frame: pd.DataFrame, start: str, end: str) -> bool:
    lengths = frame[end] - frame[start] + 1
    names = [name + start.removeprefix("start") for name in ("width", "length")]
    names.append("width1" if start == "start" else "width2")
    stated = (pd.to_numeric(frame[name], errors="coerce") for name in names if name in frame)
    has_lengths = any((own == lengths).all() for own in stated)
    return has_lengths and bool((frame[start] > 0).all())


def _inner_edges(frame: pd.DataFrame) -> np.ndarray:
    """The distinct starts and ends above 0, without those that seem to end a chromosome."""
    last = frame.groupby("chrom", observed=True)["end"].transform("max").to_numpy()
    edges = np.r_[frame["start"], frame["end"]].astype(np.int64)
    is_chrom_end = (edges == np.r_[last, last]) & (edges % _ROUND_END != 0)
    return np.unique(edges[~is_chrom_end & (edges > 0)])


def exact_grid(frame: pd.DataFrame) -> int:
    """The coarsest grid on which all intervals lie, or 0 if they show none."""
    return int(np.gcd.reduce(_inner_edges(frame), initial=0))


def usual_grid(frame: pd.DataFrame) -> int:
    """Like `exact_grid`, but a few stray edges do not count."""
    edges = _inner_edges(frame)
    exact = int(np.gcd.reduce(edges, initial=0))
    if len(edges) < _ENOUGH_EDGES:
        return exact
    neighbours = np.lib.stride_tricks.sliding_window_view(edges, _EDGES_PER_GUESS)
    guesses = pd.Series(np.gcd.reduce(neighbours, axis=1)).value_counts().index[:_GUESSES]
    fitting = [
        int(grid)
        for grid in guesses
        if grid <= LARGEST_BIN and np.count_nonzero(edges % grid) <= len(edges) // _ONE_STRAY_IN
    ]
    return max([exact, *fitting])


def last_bin_length(frame: pd.DataFrame) -> int:
    """How long a chromosome's last bin may be in this table. A few rows say little."""
    grid = usual_grid(frame)
    return grid if len(frame) >= _ENOUGH_EDGES else min(grid, LARGEST_BIN)
