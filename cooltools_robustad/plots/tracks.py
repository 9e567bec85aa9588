"""Tracks that go under a map: scores, insulation, peaks and signal."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..docstrings import shared_parameters
from ..errors import one_of, require
from ..genome import RegionLike
from ..io.tables.bins import CALLS, SCORES, read_boundaries
from ..io.tables.intervals import Table, label, read_table
from ..io.tables.reading import read_peaks
from ..io.tables.track import Track, signal_in, warn_if_absent
from ..units import format_length
from .style import SIDE_COLOURS, SIDE_MARKERS
from .window import Window, middles

_SIGNAL_STEPS = 800
_SIGNAL_COLOUR = "#3B5B7A"


@shared_parameters
def draw_scores(
    boundaries: Table, region: RegionLike, *, ax: Axes | None = None, side: str | None = None
) -> Axes:
    """Draw the boundary scores, with a marker at each call.

    Parameters
    ----------
    boundaries : DataFrame or path
        From `call_tads`.
    side : {"left", "right"}, optional
        By default, both.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_boundaries(boundaries, [*CALLS, *SCORES])
    window = Window.parse(region, table)
    ax = window.axes(ax)
    table = window.select(table)
    x = middles(table)
    ax.axhline(0, color="0.7", lw=0.5)
    for own in [one_of("side", side, SIDE_COLOURS)] if side else SIDE_COLOURS:
        score = table[f"{own}_score"]
        called = table[f"is_{own}_boundary"]
        colour = SIDE_COLOURS[own]
        ax.plot(x, score, color=colour, lw=0.8, label=own)
        ax.plot(x[called], score[called], SIDE_MARKERS[own], c=colour, ms=3.5, mec="k", mew=0.4)
    both = np.nan_to_num(table[SCORES].to_numpy(float))
    ax.set_ylim(both.min(initial=0) - 0.05, 1.2 * both.max(initial=0.1))
    ax.set_ylabel(f"{(side or 'boundary').capitalize()}\nscore")
    return ax


@shared_parameters
def draw_insulation(insulation: Table, region: RegionLike, *, ax: Axes | None = None) -> Axes:
    """Draw the insulation score at each window size.

    Parameters
    ----------
    insulation : DataFrame or path
        From ``cooltools.insulation``.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_table(insulation, "The insulation table")
    window = Window.parse(region, table)
    ax = window.axes(ax)
    table = window.select(table)
    scores = table.filter(regex=r"^log2_insulation_score_\d+$")
    require(len(scores.columns), f"{label(insulation, 'The table')} has no insulation scores.")
    for column, score in scores.items():
        size = format_length(int(column.rpartition("_")[2]))
        ax.plot(middles(table), score, lw=0.8, label=size)
    ax.set_ylabel("log2\ninsulation")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=6, handlelength=1, frameon=False)
    return ax


@shared_parameters
def draw_peaks(
    peaks: Table, region: RegionLike, *, ax: Axes | None = None, name: str | None = None
) -> Axes:
    """Mark peaks, with an arrowhead along the strand of those that have one.

    Parameters
    ----------
    peaks : DataFrame or path
        Any intervals.
    name : str, optional
        Written above the track.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_peaks(peaks, "The peaks")
    window = Window.parse(region, table)
    called = label(peaks, name or "The table of peaks")
    warn_if_absent(called, table["chrom"].unique(), [window.chrom])
    ax = window.axes(ax)
    table = window.select(table)
    strand = table.get("strand", pd.Series(".", table.index))
    for sign, side, y in (("+", "left", 1), ("-", "right", -1)):
        x = middles(table[strand == sign])
        ax.plot(x, np.full(len(x), y), SIDE_MARKERS[side], color=SIDE_COLOURS[side], ms=4.5, mew=0)
    x = middles(table[~strand.isin(["+", "-"])])
    ax.plot(x, np.zeros(len(x)), "|", color="0.3", ms=5, mew=0.6)
    ax.set(ylim=(-2.2, 2.2), yticks=[])
    if strand.isin(["+", "-"]).any():
        ax.set_yticks([1, -1], ["+", "\N{MINUS SIGN}"], size=7)
    ax.tick_params(left=False)
    ax.spines[["left", "top", "right"]].set_visible(False)
    name_track(ax, name)
    return ax


@shared_parameters
def draw_signal(
    signal: Table,
    region: RegionLike,
    *,
    ax: Axes | None = None,
    name: str | None = None,
    color: str = _SIGNAL_COLOUR,
) -> Axes:
    """Draw the mean of a signal in 800 steps.

    Parameters
    ----------
    signal : DataFrame or path
        A bigWig, a bedGraph, intervals, or ``"FILE:COLUMN"`` for one column of a table.
    region : str or tuple
        ``"chr1:2Mb-5Mb"`` or ``(chrom, start, end)``.
    name : str, optional
        Written above the track.
    color : str
        As in matplotlib.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    track = Track(signal)
    window = Window.parse(region, track.extents())
    ax = window.axes(ax)
    values = signal_in(track, *window, _SIGNAL_STEPS)
    warn_if_absent(track.name, track.chroms, [window.chrom])
    edges = np.linspace(window.start, window.end, _SIGNAL_STEPS + 1)
    ax.stairs(np.nan_to_num(values), edges, fill=True, color=color, lw=0)
    ax.axhline(0, color=color, lw=0.4)
    ax.yaxis.set_major_locator(MaxNLocator(2))
    name_track(ax, name)
    return ax


def name_track(ax: Axes, name: str | None) -> None:
    """Write a name above a track, where there is room for a long one."""
    if name:
        ax.set_title(name, loc="left", size=7, pad=2, parse_math=False)
