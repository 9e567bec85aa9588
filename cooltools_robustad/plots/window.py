"""The interval on show, and the page of tracks that share it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from ..chromosomes import key_of
from ..errors import require
from ..genome import Genome, RegionLike, is_interval, parse_interval
from ..units import Length, format_length, parse_length
from .style import INCHES, styled

MB = 1e6
IN_MB = FuncFormatter(lambda bp, _: f"{abs(bp) / MB:.9g}")
_SHOWN_SHARE = 0.9  # of the domains in view; the few outermost are as long as the caller allows
_HEADROOM = 1.15
_LEAST_REACH = 0.2  # of the window's span; a lower map has no room for its colour bar
_MOST_REACH = 0.7
_HIGHLIGHT_COLOUR = "#00A6A6"
# In inches
TRACK_WIDTH = 5.6
_LEFT_MARGIN = 0.78
_BOTTOM_MARGIN = 0.45
_TITLE_HEIGHT = 0.32


class Window(NamedTuple):
    """The interval on show, in bp."""

    chrom: str
    start: int
    end: int

    @classmethod
    def parse(cls, region: RegionLike, within: Genome | pd.DataFrame | None) -> "Window":
        """From ``chr1:2Mb-5Mb``, a chromosome's name, or a tuple.

        An open end is that of the chromosome in a genome, or of its last row in a table.
        """
        if isinstance(within, Genome):
            return cls(*within.parse_region(region))
        if not isinstance(region, str):
            chrom, start, end = region
        elif is_interval(region) and (within is None or not within["chrom"].eq(region).any()):
            chrom, start, end = parse_interval(region)
        else:
            chrom, start, end = region, 0, 0
        if not end and within is not None:
            end = cls(chrom, 0, 0).on_chrom(within)["end"].to_numpy().max(initial=0)
        require(end and 0 <= start < end, f"Give a start and a later end, like {chrom}:2Mb-5Mb.")
        return cls(chrom, int(start), int(end))

    @property
    def span(self) -> int:
        """The length in bp."""
        return self.end - self.start

    def reach(self, domains: pd.DataFrame | None, max_distance: Length | None) -> int:
        """The farthest contacts to show: those asked for, or enough for `domains`."""
        if max_distance is not None:
            return min(parse_length(max_distance, "`max_distance`") or 1, self.span)
        if domains is None:
            return self.span // 2 or 1
        shown = self.select(domains)
        shown = shown[(shown["start"] >= self.start) & (shown["end"] <= self.end)]
        if shown.empty:
            return self.span // 2 or 1
        lengths = (shown["end"] - shown["start"]).to_numpy(float)
        wanted = _HEADROOM * np.quantile(lengths, _SHOWN_SHARE, method="higher")
        return int(np.clip(wanted, _LEAST_REACH * self.span, _MOST_REACH * self.span)) or 1

    def inches(self, reach: int) -> float:
        """The height at which a map's pixels are square."""
        return TRACK_WIDTH * reach / self.span / 2

    def on_chrom(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows on the window's chromosome. ``1`` stands in for ``chr1``."""
        names = list(frame["chrom"].unique())
        if self.chrom in names:
            return frame[frame["chrom"] == self.chrom]
        alike = [name for name in names if key_of(name) == key_of(self.chrom)]
        return frame[frame["chrom"].isin(alike)]

    def select(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows that overlap the window."""
        frame = self.on_chrom(frame)
        return frame[(frame["end"] > self.start) & (frame["start"] < self.end)]

    def axes(self, ax: Axes | None) -> Axes:
        """`ax`, or the current axes, set to the window. It counts in bp, and is labelled in Mb."""
        ax = plt.gca() if ax is None else ax
        ax.set_xlim(self.start, self.end)
        ax.xaxis.set_major_formatter(IN_MB)
        return ax

    def title(self, binsize: int) -> str:
        """A figure's default title."""
        return f"{self.chrom}:{self.start:,}-{self.end:,}, {format_length(binsize)} bins"


def middles(table: pd.DataFrame) -> pd.Series:
    """The middle of each interval."""
    return (table["start"] + table["end"]) / 2


class Row(NamedTuple):
    """One part of a page. `draw` takes ``ax=``."""

    inches: float
    draw: Callable[..., object]
    gap: float = 0.1  # above it


def draw_page(
    rows: Sequence[Row],
    window: Window,
    title: str,
    n_in_legend: int = 1,
    marks: Mapping[str, Window] | None = None,
) -> Figure:
    """Stack `rows` under one legend, that of the first `n_in_legend`, with `marks` through all.

    Sizes are fixed, so that pixels are square and the room for a gene's name is known.
    """
    height = _BOTTOM_MARGIN + sum(row.inches + row.gap for row in rows)
    with styled(), plt.rc_context({"figure.constrained_layout.use": False}):
        figure = plt.figure(figsize=(INCHES, height))
        top = height
        axes: list[Axes] = []
        for row in rows:
            top -= row.gap + row.inches
            place = (_LEFT_MARGIN / INCHES, top / height, TRACK_WIDTH / INCHES, row.inches / height)
            ax = figure.add_axes(place, sharex=axes[0] if axes else None)
            row.draw(ax=ax)
            ax.yaxis.set_label_coords(-0.07, 0.5)
            axes.append(ax)
        for name, mark in (marks or {}).items():
            _highlight(axes, mark, name)
        for ax in axes[:-1]:
            ax.tick_params(bottom=False, labelbottom=False)
            ax.spines["bottom"].set_visible(False)
        axes[-1].set_xlabel(f"{window.chrom} (Mb)")
        _add_heading(figure, axes[:n_in_legend], title)
    return figure


def _highlight(axes: list[Axes], mark: Window, name: str) -> None:
    """Shade an interval on every row. Its edge keeps a short one visible."""
    for ax in axes:
        ax.axvspan(mark.start, mark.end, color=_HIGHLIGHT_COLOUR, alpha=0.25, lw=0.8, zorder=2.5)
    axes[0].plot([], [], "s", color=_HIGHLIGHT_COLOUR, alpha=0.4, label=name)


def _add_heading(figure: Figure, axes: list[Axes], title: str) -> None:
    """Make the page taller, by a title and as many rows as the legend needs."""
    entries: dict[str, Any] = {}
    for ax in axes:
        for handle, name in zip(*ax.get_legend_handles_labels()):
            entries.setdefault(name, handle)
    lines_first = sorted(entries, key=lambda name: entries[name].get_linestyle() == "None")
    legend_height = 0.0
    for n_columns in range(len(entries), 0, -1):
        legend = axes[0].legend(
            [entries[name] for name in lines_first],
            lines_first,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=n_columns,
            borderaxespad=0.2,
            columnspacing=1.2,
            handlelength=1.4,
            handletextpad=0.5,
            fontsize=7,
        )
        box = legend.get_window_extent()
        legend_height = box.height / figure.dpi
        if box.width / figure.dpi <= TRACK_WIDTH + _LEFT_MARGIN:
            break
    old = figure.get_figheight()
    new = old + legend_height + (_TITLE_HEIGHT if title else 0)
    figure.set_figheight(new)
    for ax in figure.axes:
        left, bottom, width, height = ax.get_position().bounds
        ax.set_position((left, bottom * old / new, width, height * old / new))
    figure.suptitle(title, x=(_LEFT_MARGIN + TRACK_WIDTH / 2) / INCHES, y=1 - 0.12 / new, size=9)
