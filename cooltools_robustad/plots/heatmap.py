"""A signal around each boundary, as a heatmap."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require, some
from ..evidence.site_rows import SiteRows
from ..io.tables.flags import as_flags
from ..io.tables.intervals import Table, named_tables
from ..io.tables.track import Track
from ..units import Length, parse_length
from .rows import Tables
from .style import styled

_STEPS = 41  # odd, so that one step is centred on the boundary
_COLOUR_QUANTILE = 0.99  # of the values that are not 0; a few peaks would set the scale
_LEAST_SHARE = 0.06  # of the rows' height, that a group needs for its name
_PANEL_INCHES = 2.4


@takes_aliases
@shared_parameters
def plot_boundary_heatmap(
    sites: Table,
    signal: Tables,
    *,
    by: str | None = None,
    flank: Length = "200kb",
    title: str | None = None,
    aliases: Aliases | None = None,
) -> Figure:
    """Draw a signal around each boundary, one row each, under the mean of each group.

    Within a group, rows are sorted by their mean of the first signal, the highest on top.

    Parameters
    ----------
    sites : DataFrame or path
        Boundaries, or domains, whose ends are taken. Rows with a false ``is_called`` are left out.
    by : str, optional
        A column of `sites`, whose values group the rows.
    flank : int or str
        How far to show on each side.
    title : str, optional
        The figure's title.
    {shared}

    Returns
    -------
    matplotlib.figure.Figure
    """
    reach = parse_length(flank, "`flank`")
    require(reach > 0, "`flank` must be above 0.")
    sources = named_tables(signal, "signal")
    require(sources, "A heatmap needs a `signal`.")
    edges, labels = _grouped_edges(sites, by)
    matrices = [_signal_around(Track(source), edges, reach) for source in sources.values()]
    order = np.argsort(-np.nan_to_num(matrices[0]).mean(axis=1), kind="stable")
    numbers = edges["group"].to_numpy()[order]
    groups = {labels[number]: order[numbers == number] for number in np.unique(numbers)}
    shares = [max(len(rows) / len(edges), _LEAST_SHARE) for rows in groups.values()]
    with styled():
        figure, axes = plt.subplots(
            len(groups) + 1,
            len(matrices),
            sharex=True,
            squeeze=False,
            height_ratios=[sum(shares) / 4, *shares],
            figsize=(1.8 + _PANEL_INCHES * len(matrices), 5.5 + 0.2 * len(groups)),
        )
        for column, name, matrix in zip(axes.T, sources, matrices):
            _draw_signal(list(column), matrix, groups, reach)
            column[0].set_title(name)
        for place, (name, rows) in enumerate(groups.items()):
            axes[place + 1, 0].set_ylabel(
                f"{name}\n({len(rows):,})", rotation=0, ha="right", va="center", color=f"C{place}"
            )
        figure.suptitle(title or (f"Boundaries by {by}" if by else "Boundaries"), size=9)
    return figure


def _grouped_edges(sites: Table, by: str | None) -> tuple[pd.DataFrame, list[str]]:
    """``chrom start group`` of each boundary, once per group, and the groups' names."""
    rows = SiteRows.read(sites, "The boundaries", None)
    numbers, labels = rows.groups(by) if by else (np.zeros(len(rows.table), int), ["all"])
    edges = rows.edges.assign(group=numbers[rows.edges.index])
    if "is_called" in rows.table:
        edges = edges[np.asarray(as_flags(rows.table["is_called"], rows.name))[edges.index]]
    require(len(edges), f"{rows.name} has no boundaries to draw.")
    return edges[["chrom", "start", "group"]].drop_duplicates(ignore_index=True), labels


def _signal_around(track: Track, edges: pd.DataFrame, reach: int) -> np.ndarray:
    """The mean in each step around each edge; NaN on a chromosome that the track lacks."""
    offsets = np.linspace(-reach, reach, _STEPS + 1)
    matrix = np.full((len(edges), _STEPS), np.nan)
    for chrom, own in edges.groupby("chrom", observed=True):
        stored = track.stored_name(str(chrom))
        if stored is not None:
            borders = own["start"].to_numpy()[:, None] + offsets
            distinct = np.unique(borders)
            sums = track.integral(stored, distinct)[np.searchsorted(distinct, borders)]
            matrix[own.index] = np.diff(sums, axis=1) / np.diff(offsets)
    require(
        np.isfinite(matrix).any(),
        f"{track.name} has nothing on {some(edges['chrom'].unique())}, where the boundaries are.",
    )
    return matrix


def _draw_signal(
    axes: list[Axes], matrix: np.ndarray, groups: dict[str, np.ndarray], reach: int
) -> None:
    profile, *panels = axes
    sizes = abs(matrix[abs(matrix) > 0])
    limit = float(np.quantile(sizes, _COLOUR_QUANTILE)) if len(sizes) else 1.0
    is_signed = (matrix < -limit / 100).any()
    norm = Normalize(-limit if is_signed else 0, limit)
    colours = plt.get_cmap("RdBu_r" if is_signed else "Blues").with_extremes(bad="0.85")
    kb = reach / 1e3
    middles = np.linspace(-kb, kb, 2 * _STEPS + 1)[1::2]
    for ax, rows in zip(panels, groups.values()):
        profile.plot(middles, pd.DataFrame(matrix[rows]).mean(), lw=1)
        extent = (-kb, kb, len(rows), 0)
        image = ax.imshow(matrix[rows], colours, norm, aspect="auto", extent=extent)
        ax.set_yticks([])
        ax.spines[:].set_visible(True)
    profile.set_ylabel("Mean")
    panels[-1].set_xlabel("From the boundary (kb)")
    profile.figure.colorbar(image, ax=panels, shrink=0.4, label="Signal")
