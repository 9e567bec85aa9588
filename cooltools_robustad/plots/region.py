"""One region: the map, its domains, and tracks below."""

from __future__ import annotations

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from ..api.tables import hierarchy_columns
from ..io.bedframes import Table, check_on_genome, label, read_intervals
from ..io.boundaries import CALLS, SCORES, check_bins, read_boundaries
from ..io.contacts import ContactMap, MapLike, open_map
from ..options import MapOptions
from ..units import Length, format_length, parse_length
from .style import LEVEL_COLOURS, SIDE_COLOURS, styled
from .triangle import MB, Window, draw_domains, draw_map

if TYPE_CHECKING:
    from typing_extensions import Unpack

_INCHES = 7.2


def plot_region(
    clr: MapLike,
    region: str | tuple[str, int, int],
    boundaries: Table | None = None,
    domains: Table | None = None,
    *,
    max_distance: Length | None = None,
    title: str | None = None,
    **options: Unpack[MapOptions],
) -> Figure:
    """Draw a region as a rotated map, with domains by level, over the two score tracks.

    Parameters
    ----------
    clr
        A cooler, or the path of a contact map.
    region
        ``"chr1:2Mb-5Mb"`` or ``(chrom, start, end)``.
    boundaries, domains
        Tables from `call_tads`; `domains` may be any BED.
    max_distance
        The farthest contacts shown. By default, enough for the domains in view.
    title
        By default, the region and the bin size.
    **options
        The shared map options.

    Returns
    -------
    matplotlib.figure.Figure
    """
    contacts = open_map(clr, **options)
    window = Window.parse(region, contacts.genome)
    span = window.end - window.start
    shown = _intervals(domains, "The domains", contacts, window)
    reach = int(np.clip(1.15 * (shown["end"] - shown["start"]).to_numpy().max(initial=0), span / 3, span * 0.7))
    reach = reach if max_distance is None else min(parse_length(max_distance, "--max-distance") or 1, span)
    heights = [0.8 * _INCHES * reach / span / 2]
    if boundaries is not None:
        scores = read_boundaries(boundaries, [*CALLS, *SCORES])
        check_bins(scores, contacts.genome, label(boundaries, "The boundaries table"), contacts.reader.uri)
        heights += [0.5, 0.5]
    with styled():
        size = (_INCHES, sum(heights) + 0.12 * len(heights) + 0.85)
        figure, grid = plt.subplots(len(heights), sharex=True, squeeze=False, figsize=size, height_ratios=heights)
        top, *tracks = grid[:, 0]
        image = draw_map(top, contacts, window, reach)
        bar = figure.colorbar(image, top.inset_axes((1.015, 0, 0.015, 1)), label="Contacts")
        bar.ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        bar.ax.yaxis.set_minor_formatter(NullFormatter())
        last = len(LEVEL_COLOURS) - 1
        for level, rows in shown.groupby(shown["level"].clip(upper=last)):
            draw_domains(top, rows, color=LEVEL_COLOURS[level], label=f"level {level}" + "+" * (level == last))
        top.set(xlim=(window.start / MB, window.end / MB), ylim=(0, reach / MB), ylabel="Distance (Mb)")
        default = f"{window.chrom}:{window.start:,}-{window.end:,}, {format_length(contacts.genome.binsize)} bins"
        figure.suptitle(default if title is None else title, fontsize=9)
        if len(shown):
            top.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=6, borderaxespad=0)
        if boundaries is not None:
            _draw_scores(tracks, window.select(scores))
        grid[-1, 0].set_xlabel(f"{window.chrom} (Mb)")
        figure.align_ylabels()
    return figure


def _intervals(table: Table | None, role: str, contacts: ContactMap, window: Window) -> pd.DataFrame:
    """The intervals in view, with their levels."""
    if table is None:
        return pd.DataFrame({"start": [], "end": [], "level": []}, dtype=int)
    frame, genome = read_intervals(table, role), contacts.genome
    check_on_genome(frame, genome.chromsizes, label(table, role), contacts.reader.uri, slack=genome.binsize)
    frame = window.select(frame)
    return frame.assign(level=hierarchy_columns(frame.assign(name=""))["level"])


def _draw_scores(axes: list[Axes], table: pd.DataFrame) -> None:
    x = (table["start"] + table["end"]) / 2 / MB
    axes[1].sharey(axes[0])
    for ax, (side, colour) in zip(axes, SIDE_COLOURS.items()):
        score, called = table[f"{side}_score"], table[f"is_{side}_boundary"]
        ax.axhline(0, color="0.7", lw=0.5)
        ax.plot(x, score, color=colour, lw=0.8)
        ax.plot(x[called], score[called], ">" if side == "left" else "<", color=colour, ms=3.5, mec="k", mew=0.4)
        ax.set_ylabel(f"{side.capitalize()}\nscore")
        ax.margins(y=0.15)
