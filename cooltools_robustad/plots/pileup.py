"""The figure of pileups."""

import math
import textwrap

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

_MOST_ACROSS = 5
_TITLE_WIDTH = 26
_BINS_PAST_EDGE = {"left": 0.5, "right": -0.5}  # where the middle of a boundary's bin lies


def draw_pileups(table: pd.DataFrame) -> Figure:
    """One panel per pileup."""
    down = math.ceil(len(table) / _MOST_ACROSS)
    across = math.ceil(len(table) / down)
    if (
        "map" in table
        and table.groupby("map").size().nunique() == 1
        and len(table) > table["map"].nunique()
    ):
        down = table["map"].nunique()  # a row for each
        across = len(table) // down
    size = (1.4 + 1.9 * across, 0.4 + 2.3 * down)
    figure, axes = plt.subplots(down, across, squeeze=False, figsize=size, layout="compressed")
    for ax, (_, row) in zip(axes.flat, table.iterrows()):
        image = _draw_domains(ax, row) if row["rescale"] else _draw_boundaries(ax, row)
        title = textwrap.fill(f"{_name(row)} ({row['n']})", _TITLE_WIDTH)
        ax.set_title(f"{row['map']}\n{title}" if "map" in row else title)
    for ax in axes.flat[len(table) :]:
        ax.set_axis_off()
    bar = figure.colorbar(
        image, ax=axes, label="Observed / expected", ticks=[0.5, 1, 2], format="%g", shrink=1 / down
    )
    bar.minorticks_off()
    return figure


def _name(row: pd.Series) -> str:
    by = row.get("by", "level")
    label = row.get("label", row.get("level", "all"))
    if row.get("group", "all") == "all":
        return "all"
    return label if by == "side" else f"{by} {label}"


def _draw_matrix(ax: Axes, row: pd.Series, low: float, high: float) -> AxesImage:
    ax.set_yticks([])
    extent = (low, high, high, low)
    return ax.imshow(row["data"], cmap="coolwarm", norm=LogNorm(0.5, 2), extent=extent)


def _draw_domains(ax: Axes, row: pd.Series) -> AxesImage:
    image = _draw_matrix(ax, row, -1, 2)
    ax.set_xticks([0, 1], ["start", "end"])
    return image


def _draw_boundaries(ax: Axes, row: pd.Series) -> AxesImage:
    bin_kb = row["resolution"] / 1e3
    middle = _BINS_PAST_EDGE.get(row["label"], 0) * bin_kb
    reach = len(row["data"]) / 2 * bin_kb
    ax.set_xlabel("From the boundary (kb)")
    return _draw_matrix(ax, row, middle - reach, middle + reach)
