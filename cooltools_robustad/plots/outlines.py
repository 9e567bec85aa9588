"""Domains and loops, drawn over a rotated map."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array

from ..calling.tables import levels_and_parents
from ..docstrings import shared_parameters
from ..errors import require
from ..genome import RegionLike
from ..io.tables.flags import as_flags
from ..io.tables.intervals import Table, label
from ..io.tables.reading import read_calls, read_pairs
from .style import LEVEL_COLOURS
from .window import Window, middles

_LEAST_OPACITY = 0.15  # of a domain that no resampled map has


@shared_parameters
def draw_domains(
    domains: Table,
    region: RegionLike,
    *,
    ax: Axes | None = None,
    primary: bool = False,
    color: str | None = None,
    linestyle: str = "-",
    name: str | None = None,
    below: bool = False,
) -> Axes:
    """Outline domains as triangles over `draw_map`. The lower a ``stability``, the fainter.

    Parameters
    ----------
    domains : DataFrame or path
        Any intervals.
    color, linestyle : str, optional
        As in matplotlib. By default, each level has its colour.
    name : str, optional
        The legend's entry for domains of one `color`.
    below : bool
        Draw below the diagonal.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_calls(domains, "The domains")
    window = Window.parse(region, table)
    ax = window.axes(ax)
    table = window.on_chrom(table)
    if primary:
        table = primary_rows(table, label(domains, "The domains"))
        color = color or "black"
        name = name or "primary domains"
    last = len(LEVEL_COLOURS) - 1
    shown = window.select(table.assign(level=np.minimum(levels_and_parents(table)[0], last)))
    sign = -1 if below else 1
    if color is not None:
        outline(ax, shown, color, name, sign, linestyle=linestyle)
    else:
        for level, rows in shown.groupby("level"):
            entry = f"level {level}+" if level == last else f"level {level}"
            outline(ax, rows, LEVEL_COLOURS[level], entry, sign, linestyle=linestyle)
    if (_stability(shown) < 1).any():
        faded = color or LEVEL_COLOURS[0]
        ax.plot([], [], color=faded, alpha=0.3, lw=1, label="fainter: less stable")
    return ax


def primary_rows(domains: pd.DataFrame, name: str) -> pd.DataFrame:
    """The domains that have ``is_primary``."""
    require("is_primary" in domains, f"`primary` needs the column is_primary, which {name} lacks.")
    return domains[as_flags(domains["is_primary"], name)]


def outline(
    ax: Axes, domains: pd.DataFrame, colour: str, name: str | None, sign: int, **style: Any
) -> None:
    """Add a triangle for each domain, and an entry for the legend if there are any."""
    x = np.c_[domains["start"], middles(domains), domains["end"]]
    y = np.outer(domains["end"] - domains["start"], [0, sign, 0])
    colours = np.repeat(to_rgba_array(colour), len(domains), axis=0)
    colours[:, 3] *= _LEAST_OPACITY + (1 - _LEAST_OPACITY) * _stability(domains)
    style.setdefault("linewidth", 1)
    ax.add_collection(LineCollection(list(np.dstack([x, y])), colors=colours, **style))
    ax.autoscale_view()
    if name is not None and len(domains):
        style.pop("path_effects", None)
        ax.plot([], [], color=colour, label=name, **style)


def _stability(domains: pd.DataFrame) -> np.ndarray:
    values = domains.get("stability", pd.Series(1.0, domains.index))
    return pd.to_numeric(values, errors="coerce").fillna(1).clip(0, 1).to_numpy(float)


@shared_parameters
def draw_loops(
    loops: Table,
    region: RegionLike,
    *,
    ax: Axes | None = None,
    name: str | None = "loops",
    below: bool = False,
) -> Axes:
    """Circle the pixel of each loop, over `draw_map`.

    Parameters
    ----------
    loops : DataFrame or path
        Pairs of anchors, as in BEDPE.
    name : str, optional
        The legend's entry.
    below : bool
        Draw below the diagonal.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_pairs(loops, "The loops")
    table = table[table["chrom"] == table["chrom2"]]
    spans = table.assign(
        start=table[["start", "start2"]].min(axis=1),
        end=table[["end", "end2"]].max(axis=1),
        first=middles(table),
        second=(table["start2"] + table["end2"]) / 2,
    )
    window = Window.parse(region, spans)
    ax = window.axes(ax)
    shown = window.select(spans)
    x = (shown["first"] + shown["second"]) / 2
    y = (shown["second"] - shown["first"]).abs() * (-1 if below else 1)
    ax.plot(x, y, "o", ms=6, mfc="none", mec="black", mew=0.8, label=name, zorder=3)
    return ax
