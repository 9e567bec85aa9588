"""The figure of clustered domains."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from ..evidence.overlaps import ENDS, ORIENTATIONS
from .style import INCHES

_ORIENTATION_COLOURS = ("#0072B2", "#56B4E9", "#E69F00", "0.6", "0.9")
_ROW_INCHES = 2.6  # of the orientations and profiles


def draw_clusters(table: pd.DataFrame) -> Figure:
    """The embedding and what occupies each cluster; below them, orientations and signal."""
    if table.empty:
        figure, ax = plt.subplots(figsize=(4, 2.8))
        ax.set(xlabel="UMAP 1", ylabel="UMAP 2", title="No domains")
        return figure
    flags = table.select_dtypes(bool).columns
    left = [column for column in flags if column.startswith("left_")]
    right = [column for column in flags if column.startswith("right_")]
    features = left + right
    has_motifs = {"motif_left", "orientation"} <= set(table)
    has_signal = "signal_left_0" in table
    heights = [max(3.2, 0.11 * len(features))]
    if has_motifs or has_signal:
        heights.append(_ROW_INCHES)
    figure = plt.figure(figsize=(INCHES + 1, sum(heights)))
    rows = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).ravel()
    _draw_occupancy(rows[0], table, features)
    if has_motifs or has_signal:
        n_panels = has_motifs + len(ENDS) * has_signal
        axes = rows[1].subplots(1, n_panels, squeeze=False).ravel()
        if has_motifs:
            _draw_orientations(axes[0], table)
        if has_signal:
            _draw_signal(axes[-2], axes[-1], table)
    return figure


def _draw_orientations(ax: Axes, table: pd.DataFrame) -> None:
    shares = pd.crosstab(table["cluster"], table["orientation"], normalize="index")
    shares = shares.reindex(columns=ORIENTATIONS, fill_value=0)
    shares.plot.bar(ax=ax, stacked=True, color=list(_ORIENTATION_COLOURS), rot=0, width=0.8)
    ax.set(xlabel="Cluster", ylabel="Share of domains", ylim=(0, 1))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, fontsize=6, handlelength=1)


def _draw_signal(left: Axes, right: Axes, table: pd.DataFrame) -> None:
    right.sharey(left)
    for ax, side in zip((left, right), ENDS):
        values = table.filter(regex=rf"^signal_{side}_-?\d+$")
        offsets = [int(column.rpartition("_")[2]) / 1e3 for column in values]
        for cluster, means in values.groupby(table["cluster"]).mean().iterrows():
            ax.plot(offsets, means, lw=1, label=str(cluster))
        ax.set_xlabel(f"Distance from the {side} end (kb)")
    left.set_ylabel("Mean signal")
    right.legend(title="Cluster", loc="upper left", bbox_to_anchor=(1, 1), fontsize=7)


def _draw_occupancy(figure: FigureBase, table: pd.DataFrame, features: list[str]) -> None:
    embedding, heatmap = figure.subplots(1, 2)
    _draw_embedding(embedding, table)

    clusters = table.groupby("cluster")
    shares = clusters[features].mean()
    image = heatmap.imshow(shares.T, vmin=0, vmax=1, cmap="Blues", aspect="auto")
    figure.colorbar(image, label="Occupied share")
    names = [f"{cluster}\n({n})" for cluster, n in clusters.size().items()]
    heatmap.set_xticks(range(len(names)), names, size=6)
    heatmap.set_yticks(range(len(features)), features, size=6)
    heatmap.set_xlabel("Cluster (domains)")


def _draw_embedding(ax: Axes, table: pd.DataFrame) -> None:
    """One dot per pattern of occupancy, which grows with its number of domains."""
    for cluster, rows in table.groupby("cluster"):
        dots = rows.value_counts(["umap1", "umap2"]).reset_index()
        ax.scatter(dots["umap1"], dots["umap2"], 10 * np.sqrt(dots["count"]), alpha=0.7, lw=0)
        x = rows["umap1"].mean()
        y = rows["umap2"].mean()
        ax.text(x, y, cluster, ha="center", va="center", weight="bold")
    ax.set(xlabel="UMAP 1", ylabel="UMAP 2")
