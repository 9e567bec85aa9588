"""How cell types differ, and how the cells of each vary."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import require
from .similarity import draw_similarity
from .style import INCHES, styled

_INCHES_PER_TYPE = 0.3
_CELLS_INCHES = 2.4
_COLOUR_QUANTILE = 0.98
_SHOWN_QUANTILES = (0.01, 0.99)  # of the cells' strengths; the shallowest would set the scale
_LEVEL_LETTERS = 60  # of all names, that fit side by side
_CELL_COLOUR = "#0072B2"


def plot_cells(
    boundaries: pd.DataFrame, samples: pd.DataFrame, similarity: pd.DataFrame, cells: pd.DataFrame
) -> Figure:
    """Draw the cell types' similarity, their specific boundaries, and each cell's strength.

    The cells of a type run from the fewest contacts to the most, each with its standard error.
    A black line marks their median. The axis may leave out the most extreme 1% at each end.

    Parameters
    ----------
    boundaries, samples, similarity, cells : pandas.DataFrame
        The tables of those names from `call_cohort` with `cells`.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require(
        {"sample", "condition"} <= set(samples)
        and all(f"strength_{name}" in boundaries for name in samples["sample"])
        and {"condition", "contacts", "strength", "strength_se"} <= set(cells),
        "Give the boundaries, samples, similarity and cells of one 'cohort' run with `cells`.",
    )
    type_of = samples["condition"].astype(str).set_axis(samples["sample"].astype(str))
    width = max(INCHES, 3 + _INCHES_PER_TYPE * len(samples))
    heights = [width / 2, _CELLS_INCHES]
    with styled():
        figure = plt.figure(figsize=(width, sum(heights)))
        top, bottom = figure.subfigures(2, height_ratios=heights, squeeze=False).ravel()
        left, right = top.subfigures(1, 2, squeeze=False).ravel()
        groups = None if type_of.is_unique else type_of
        type_of = type_of[draw_similarity(similarity, left.subplots(), groups=groups)]
        _draw_specific(right.subplots(), boundaries, type_of)
        _draw_cells(bottom.subplots(), cells, type_of.unique().tolist())
    return figure


def _specific_strengths(boundaries: pd.DataFrame, type_of: pd.Series) -> dict[str, pd.DataFrame]:
    """For each type, its specific sites' strengths less their means, the highest first."""
    if "specific_to" not in boundaries:
        return {}
    strengths = boundaries[[f"strength_{name}" for name in type_of.index]].astype(float)
    means = strengths.T.groupby(type_of.to_numpy(), sort=False).mean().T
    centred = means.sub(means.mean(axis=1), axis=0)
    owners = boundaries["specific_to"].astype(str)
    blocks = {name: centred[owners == name].sort_values(name, ascending=False) for name in centred}
    return {name: block for name, block in blocks.items() if len(block)}


def _draw_specific(ax: Axes, boundaries: pd.DataFrame, type_of: pd.Series) -> None:
    blocks = _specific_strengths(boundaries, type_of)
    if not blocks:
        ax.text(0.5, 0.5, "No boundary is specific to a type", ha="center", va="center")
        ax.set_axis_off()
        return
    table = pd.concat(blocks.values())
    limit = np.nanquantile(table.abs(), _COLOUR_QUANTILE)
    colours = plt.get_cmap("RdBu_r").with_extremes(bad="0.6")
    image = ax.imshow(table, colours, vmin=-limit, vmax=limit, aspect="auto", interpolation="none")
    ax.figure.colorbar(image, ax=ax, shrink=0.6, label="Strength less the site's mean (log2)")
    edges = np.cumsum([0, *map(len, blocks.values())]) - 0.5
    for edge in edges[1:-1]:
        ax.axhline(edge, color="black", lw=0.6)
    labels = [f"{name} ({len(block):,})" for name, block in blocks.items()]
    ax.set_yticks((edges[:-1] + edges[1:]) / 2, labels)
    ax.set_xticks(range(table.shape[1]), table.columns, rotation=90)
    ax.set_title("Specific boundaries")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _draw_cells(ax: Axes, cells: pd.DataFrame, types: list[str]) -> None:
    measured = cells[np.isfinite(cells["strength"])].sort_values("contacts")
    conditions = measured["condition"].astype(str)
    types = list(dict.fromkeys([*types, *conditions]))
    labels = []
    for place, name in enumerate(types):
        own = measured[conditions == name]
        labels.append(f"{name} ({len(own):,})")
        if len(own):
            x = place + np.linspace(-0.4, 0.4, len(own) + 2)[1:-1]
            low, high = (own["strength"] + sign * own["strength_se"] for sign in (-1, 1))
            ax.vlines(x, low, high, color=_CELL_COLOUR, lw=0.4, alpha=0.3, rasterized=True)
            ax.plot(x, own["strength"], ".", color=_CELL_COLOUR, ms=2.5, rasterized=True)
            ax.hlines(own["strength"].median(), place - 0.42, place + 0.42, "black", zorder=3)
    if measured["strength"].nunique() > 1:
        lowest, highest = measured["strength"].quantile(_SHOWN_QUANTILES)
        margin = (highest - lowest) / 4 + measured["strength_se"].fillna(0).median()
        ax.set_ylim(lowest - margin, highest + margin)
    rotation = 90 if sum(map(len, labels)) > _LEVEL_LETTERS else 0
    ax.set_xticks(range(len(types)), labels, rotation=rotation)
    ax.set_xlim(-0.5, len(types) - 0.5)
    ax.set_xlabel("Cells of each type, from the fewest contacts to the most")
    ax.set_ylabel("Boundary strength\n± standard error")
