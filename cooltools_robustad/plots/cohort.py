"""How alike the samples of a cohort are, and how its sites change."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure, FigureBase

from ..errors import require
from ..io.tables.flags import as_flags
from .similarity import draw_similarity
from .style import CHANGE_COLOURS, INCHES, styled

_INCHES_PER_LABEL = 0.095  # holds a label of 6 points
_PANEL_INCHES = 1.9
_PANELS_PER_ROW = 4
_MOST_LINES = 200  # per panel; the mean is of all sites
_MOST_TICKS = 12  # per panel


def plot_cohort(sites: pd.DataFrame, samples: pd.DataFrame, similarity: pd.DataFrame) -> Figure:
    """Draw a clustered heatmap of the samples, and the trajectories of each class of sites.

    Trajectories run over time, or else over the conditions, or else over the samples. Each is a
    site's strength less its mean. A panel has up to 200 of them, and the mean of all in bold.

    Parameters
    ----------
    sites : pandas.DataFrame
        The boundaries or the domains from `call_cohort`.
    samples, similarity : pandas.DataFrame
        The tables of those names from `call_cohort`.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require(
        "sample" in samples and all(f"strength_{name}" in sites for name in samples["sample"]),
        "Give the sites, the samples and the similarity of one 'cohort' run.",
    )
    samples = samples.set_index(samples["sample"].astype(str))
    classes = _classes(sites)
    n_rows = -(-len(classes) // _PANELS_PER_ROW)
    side = max(min(2.4 + 0.25 * len(samples), 5), _INCHES_PER_LABEL * len(samples))
    label_inches = 0.055 * samples.index.str.len().max()
    heights = [side + label_inches + 0.5, _PANEL_INCHES * n_rows + 0.7]
    outliers = (
        samples.index[as_flags(samples["is_outlier"], "The samples")]
        if "is_outlier" in samples
        else ()
    )
    with styled():
        figure = plt.figure(figsize=(max(INCHES, side + label_inches + 2), sum(heights)))
        top, bottom = figure.subfigures(2, height_ratios=heights, squeeze=False).ravel()
        order = draw_similarity(
            similarity, top.subplots(), groups=samples.get("condition"), outliers=tuple(outliers)
        )
        if "time" not in samples and "condition" not in samples:
            samples = samples.loc[order]
        _draw_classes(bottom, classes, samples)
    return figure


def _classes(sites: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame]]:
    """The title, colour and sites of each panel."""
    column = next((name for name in ("trend", "change") if name in sites), None)
    classes = []
    for kind, colour in CHANGE_COLOURS.items():
        if column is None or kind == "untested":
            continue
        rows = sites[sites[column] == kind]
        titles = pd.Series(kind, rows.index, dtype=str)
        if column == "change" and kind != "unchanged" and "specific_to" in rows:
            groups = rows["specific_to"].fillna("").astype(str)
            titles = titles.where(groups == "", kind + " in " + groups)
        classes += [(str(title), colour, own) for title, own in rows.groupby(titles.to_numpy())]
    return classes or [("all sites", "0.45", sites)]


def _draw_classes(
    figure: FigureBase, classes: list[tuple[str, str, pd.DataFrame]], samples: pd.DataFrame
) -> None:
    over = next(name for name in ("time", "condition", "sample") if name in samples)
    steps = samples[over].to_numpy()
    n_columns = min(len(classes), _PANELS_PER_ROW)
    n_rows = -(-len(classes) // n_columns)
    axes = figure.subplots(n_rows, n_columns, sharey=True, squeeze=False).ravel()
    for ax, (title, colour, rows) in zip(axes, classes):
        strengths = rows[[f"strength_{name}" for name in samples.index]].astype(float)
        means = strengths.T.groupby(steps, sort=over == "time").mean().T
        x = means.columns.to_numpy(float) if over == "time" else np.arange(means.shape[1])
        _draw_trajectories(ax, x, means.sub(means.mean(axis=1), axis=0), colour)
        ax.set_title(f"{title} ({len(rows):,})", size=8)
        if over != "time":
            _name_ticks(ax, means.columns.astype(str).tolist(), is_alone=len(classes) == 1)
    for ax in axes[len(classes) :]:
        ax.remove()
    for ax in axes[::n_columns]:
        ax.set_ylabel("Strength less the\nsite's mean (log2)")
    figure.supxlabel(over.capitalize(), size=8)


def _draw_trajectories(ax: Axes, x: np.ndarray, centred: pd.DataFrame, colour: str) -> None:
    step = max(-(-len(centred) // _MOST_LINES), 1)
    lines = [np.column_stack([x, y])[np.isfinite(y)] for y in centred.to_numpy()[::step]]
    alpha = float(np.clip(20 / max(len(lines), 1), 0.15, 0.7))
    ax.add_collection(LineCollection(lines, color=colour, lw=0.5, alpha=alpha))
    ax.plot(x, centred.mean(), "o-", color="black", lw=1.4, ms=2.5)


def _name_ticks(ax: Axes, names: list[str], is_alone: bool) -> None:
    """Name the steps, or every few if the panel is too narrow for all."""
    step = 1 if is_alone else -(-len(names) // _MOST_TICKS)
    ax.set_xticks(range(0, len(names), step), names[::step])
    if sum(len(name) + 2 for name in names) > (80 if is_alone else 24):
        ax.tick_params("x", rotation=90, labelsize=6)
