"""Armatus domains across gamma."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..docstrings import shared_parameters
from ..errors import require
from ..evidence.concordance import variation_of_information
from ..genome import RegionLike
from ..io.tables.intervals import Table, label
from ..io.tables.reading import read_calls
from ..line import Line
from .style import LEVEL_COLOURS, styled
from .window import Window

_MOST_TICKS = 11


def best_solutions(ensemble: Table) -> pd.DataFrame:
    """The domains of each gamma's best solution."""
    table = read_calls(ensemble, "The ensemble")
    require(
        {"gamma", "rank"} <= set(table),
        f"{label(ensemble, 'The table')} is not an ensemble from 'armatus'.",
    )
    return table[table["rank"] == 1]


@shared_parameters
def draw_scales(ensemble: Table, region: RegionLike, *, ax: Axes | None = None) -> Axes:
    """Draw a row of domains for each gamma, in two shades so that neighbours stand apart.

    Parameters
    ----------
    ensemble : DataFrame or path
        From `call_multiscale`.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    domains = best_solutions(ensemble)
    window = Window.parse(region, domains)
    ax = window.axes(ax)
    domains = window.select(domains)
    gammas = np.unique(domains["gamma"])
    height = 0.8 * np.diff(gammas).min(initial=0.05)
    for gamma, rows in domains.groupby("gamma"):
        bars = np.c_[rows["start"], rows["end"] - rows["start"]]
        ax.broken_barh(
            bars.tolist(), (gamma - height / 2, height), facecolors=[LEVEL_COLOURS[0], "#9CCBE8"]
        )
    ax.set_ylabel("Gamma")
    return ax


def plot_scales(ensemble: Table, region: RegionLike | None = None) -> Figure:
    """Draw the variation of information between the best domain sets of each two gammas.

    Parameters
    ----------
    ensemble : pandas.DataFrame or path
        From `call_multiscale`.
    region : str or tuple, optional
        Like ``"chr1:2Mb-5Mb"``; the domains are cut to it. By default, all of them are used.

    Returns
    -------
    matplotlib.figure.Figure
    """
    table = best_solutions(ensemble)
    if region is not None:
        window = Window.parse(region, table)
        table = window.select(table)
        table = table.assign(
            start=table["start"].clip(lower=window.start), end=table["end"].clip(upper=window.end)
        )
    require(len(table), "The ensemble has no domains there.")
    by_gamma = _on_one_line(table)
    sets = by_gamma.values()
    matrix = [[variation_of_information(a, b) for b in sets] for a in sets]

    names = [f"{gamma:g}" for gamma in by_gamma]
    step = math.ceil(len(names) / _MOST_TICKS)
    with styled():
        figure, ax = plt.subplots(figsize=(4.4, 3.6))
        image = ax.imshow(matrix, origin="lower", aspect="auto")
        figure.colorbar(image, label="Variation of information (nats)")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_ticks(range(0, len(names), step), names[::step])
            axis.set_label_text("Gamma")
    return figure


def _on_one_line(domains: pd.DataFrame) -> dict[float, np.ndarray]:
    """Each gamma's intervals, with the chromosomes laid end to end."""
    lengths = domains.groupby("chrom")["end"].max()
    line = Line(lengths.index, 0, lengths.to_numpy())
    intervals = np.c_[line.place(domains, "start"), line.place(domains, "end")]
    return {gamma: intervals[rows] for gamma, rows in domains.groupby("gamma").indices.items()}
