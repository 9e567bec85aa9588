"""The figures of peaks, loops and histone marks at domains."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from .style import INCHES, LEVEL_COLOURS, SIDE_COLOURS
from .window import MB

_MOST_ACROSS = 4
_STRAND_COLOURS = {"any": "0.3", "+": SIDE_COLOURS["left"], "-": SIDE_COLOURS["right"]}
_PLACE_COLOURS = {"domain": "#009E73", "gap": "#CC79A7"}
_BASELINE: dict[str, Any] = {
    "ls": "",
    "marker": "_",
    "color": "#D55E00",
    "ms": 18,
    "mew": 2,
    "label": "shuffled",
}


def draw_peak_profiles(table: pd.DataFrame) -> Figure:
    """Profiles of peaks, by strand, with a panel for each side or group."""
    groups = table.groupby("side" if "side" in table else "group", sort=False)
    down = math.ceil(len(groups) / _MOST_ACROSS)
    across = math.ceil(len(groups) / down)
    size = ((INCHES + 1.5) * across / 3, 2.9 * down)
    figure, axes = plt.subplots(down, across, sharey=True, squeeze=False, figsize=size)
    for ax, (name, own) in zip(axes.flat, groups):
        for strand, rows in own.groupby("strand", sort=False):
            _draw_profile(ax, rows, str(strand), _STRAND_COLOURS[strand])
        n = own["n_boundaries"].iloc[0]
        ax.set(xlabel="Distance from the boundary (kb)", title=f"{name} ({n})")
    for ax in axes.flat[len(groups) :]:
        ax.set_axis_off()
    for ax in axes[:, 0]:
        ax.set(ylabel="Peaks per boundary and 5 kb", ylim=(0, None))
    return figure


def draw_sharing(table: pd.DataFrame) -> Figure:
    """Peaks at boundaries, by the number of domains that share them."""
    figure, (profiles, tags) = plt.subplots(1, 2, figsize=(INCHES, 2.9), width_ratios=[2, 1])
    table = table[table["strand"] == "any"]
    groups = table.drop_duplicates("n_domains")
    names = [str(n) for n in groups["n_domains"]]
    names[-1] += "+"
    colours = plt.get_cmap("viridis")(np.linspace(0.85, 0, len(groups)))
    for n, name, colour in zip(groups["n_domains"], names, colours):
        _draw_profile(profiles, table[table["n_domains"] == n], name, colour)
    profiles.set(
        xlabel="Distance from the boundary (kb)",
        ylabel="Peaks per boundary and 5 kb",
        ylim=(0, None),
    )
    _draw_tags(tags, groups, names, colours)
    tags.set(xlabel="Domains that share it (boundaries)", ylabel="Share of boundaries with a peak")
    return figure


def draw_gaps(table: pd.DataFrame) -> Figure:
    """Peaks in domains against those in the gaps between them."""
    figure, (profiles, density, tags) = plt.subplots(
        1, 3, figsize=(INCHES + 1, 2.9), width_ratios=[2.5, 1, 1]
    )
    table = table[table["strand"] == "any"]
    for place, rows in table.groupby("place"):
        _draw_profile(profiles, rows, str(place), _PLACE_COLOURS[place])
    profiles.set(xlabel="Distance from the middle (kb)", ylabel="Peaks per 5 kb", ylim=(0, None))
    groups = table.drop_duplicates("place")
    names = groups["place"].tolist()
    colours = [_PLACE_COLOURS[name] for name in names]
    density.bar(names, groups["peaks_per_mb"], 0.6, color=colours)
    density.set(ylabel="Peaks per Mb", ylim=(0, None))
    _draw_tags(tags, groups, names, colours)
    tags.set(ylabel="Share with a peak")
    return figure


def _draw_profile(ax: Axes, rows: pd.DataFrame, name: str, colour: Any) -> None:
    first = rows.iloc[0]
    facts = []
    if pd.notna(first["fold_change"]):
        facts.append(f"{first['fold_change'] + 1:.1f}-fold")
    if pd.notna(first.get("pvalue")):
        facts.append(f"shuffled {first['fold_change_shuffled'] + 1:.1f}, p = {first['pvalue']:.2g}")
    if pd.notna(first["tagged_share"]):
        facts.append(f"tags {first['tagged_share']:.0%}")
    label = f"{name}: {', '.join(facts) or 'none'}"
    ax.plot(rows["offset"] / 1e3, rows["peaks_per_boundary"], lw=0.8, color=colour, label=label)
    ax.set_ymargin(0.45)  # room for the legend
    ax.legend(fontsize=6, loc="upper left", handlelength=1)


def _draw_tags(ax: Axes, groups: pd.DataFrame, names: list[str], colours: Any) -> None:
    x = np.arange(len(groups))
    ax.bar(x, groups["tagged_share"], 0.6, color=colours)
    ax.plot(x, groups["tagged_share_shuffled"], **_BASELINE)
    ax.set_xticks(x, [f"{name}\n({n})" for name, n in zip(names, groups["n_boundaries"])])
    ax.set(xlim=(-0.5, len(groups) - 0.5), ylim=(0, 1.02))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1))


def draw_loop_support(table: pd.DataFrame) -> Figure:
    """Supported domains by size."""
    figure, ax = plt.subplots(figsize=(4, 2.8))
    if table.empty:
        ax.set(xlabel="Size (Mb)", ylabel="Domains", title="No domains")
        return figure
    if "support_pvalue" in table and table["support_pvalue"].notna().any():
        baseline = table["supported_shuffled"].mean()
        ax.set_title(f"Shuffled: {baseline:.1%} supported, p = {table['support_pvalue'].max():.2g}")
    sizes = (table["end"] - table["start"]).clip(1) / MB
    is_supported = table["is_supported"]
    bins = np.geomspace(sizes.min() * 0.99, sizes.max() * 1.01, 16).tolist()
    labels = [f"supported ({is_supported.sum()}, {is_supported.mean():.0%})", "others"]
    ax.hist(
        [sizes[is_supported], sizes[~is_supported]],
        bins,
        stacked=True,
        color=[LEVEL_COLOURS[0], "0.8"],
        label=labels,
    )
    ax.set(xscale="log", xlabel="Size (Mb)", ylabel="Domains")
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.legend()
    return figure


def draw_histones(table: pd.DataFrame) -> Figure:
    """Domains by their ratio of the two marks."""
    figure, ax = plt.subplots(figsize=(4, 2.8))
    colours = {"H3K36me3": "#009E73", "neither": "0.8", "H3K27me3": "#7B3294"}
    groups = [table["log10_ratio"][table["mark"] == mark].dropna() for mark in colours]
    labels = [f"{mark} ({len(group)})" for mark, group in zip(colours, groups)]
    ax.hist(groups, 30, stacked=True, color=list(colours.values()), label=labels)
    ax.set(xlabel="Mean log10(H3K27me3 / H3K36me3)", ylabel="Domains")
    ax.legend()
    return figure
