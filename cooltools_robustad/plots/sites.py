"""Tested boundaries and domains, from `diff_tads` or `call_cohort`."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from ..docstrings import shared_parameters
from ..errors import require
from ..genome import RegionLike
from ..io.tables.flags import as_flags
from ..io.tables.intervals import Table, label, read_table
from ..io.tables.viewers import class_column
from .conditions import conditions_of
from .outlines import outline
from .style import CHANGE_COLOURS, SIDE_MARKERS
from .window import Window, middles

EVENT_MARKERS = {"gained": "P", "lost": "X", "shifted": "D", "split": "v", "merged": "^"}
QUIET = ("untested", "unchanged")
CLASSES = (*QUIET, *(kind for kind in CHANGE_COLOURS if kind not in QUIET))  # in drawing order
_LEAST_RANGE = 0.3  # of effects, in log2 units
_EVENT_STYLE: dict[str, Any] = {"ls": "", "mfc": "black", "mec": "white", "zorder": 4}


def read_tested(source: Table, with_sides: bool = False) -> pd.DataFrame:
    """A table with ``change effect qvalue event``. A time course's trend serves as its change."""
    name = label(source, "The changes")
    table = read_table(source, name)
    column = class_column(table)
    is_cohort = len(table.filter(like="se_").columns) > 1
    require(
        (column or is_cohort) and ("side" in table or not with_sides),
        f"{name} is not the table wanted. Give the boundaries, then the domains, of 'diff' or "
        "'cohort'.",
    )
    if column == "trend":
        table = table.assign(
            change=table["trend"], effect=table["time_effect"], qvalue=table["time_qvalue"]
        )
    elif column is None:  # a cohort without conditions or times
        table = table.assign(change="untested", effect=float("nan"), qvalue=float("nan"))
    return table.assign(event=table.get("event", ""))


def names_its_condition(table: pd.DataFrame) -> pd.Series:
    """Whether each site is stronger or weaker in one of over two conditions."""
    has_several = "changed_in" in table and len(conditions_of(table)) > 2
    return table["change"].isin(["stronger", "weaker"]) & has_several


def _name_conditions(ax: Axes, table: pd.DataFrame, heights: pd.Series) -> None:
    is_named = names_its_condition(table)
    if not is_named.any():
        return
    rows = table[is_named]
    for x, y, name in zip(middles(rows), heights[is_named], rows["changed_in"]):
        ax.annotate(str(name), (x, y), (4, 0), textcoords="offset points", size=5.5, va="center")


def class_name(kind: str, subject: str | None) -> str:
    """A legend's entry, like "weaker in mutant"."""
    return f"{kind} in {subject}" if subject and kind in ("stronger", "weaker") else kind


@shared_parameters
def draw_domain_changes(
    domains: Table,
    region: RegionLike,
    *,
    ax: Axes | None = None,
    name: str | None = None,
    below: bool = False,
) -> Axes:
    """Outline tested domains by their change over `draw_map`, with any event at the apex.

    Parameters
    ----------
    domains : DataFrame or path
        From `diff_tads` or `call_cohort`.
    name : str, optional
        The second condition, for the legend.
    below : bool
        Draw below the diagonal, as the second condition. A gain is marked only there, and a loss
        only above.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_tested(domains)
    window = Window.parse(region, table)
    ax = window.axes(ax)
    table = window.select(table)
    sign = -1 if below else 1
    halo = [withStroke(linewidth=2.4, foreground="white")]
    for kind in CLASSES:
        style: dict[str, Any] = {"linewidth": 1.3, "path_effects": halo}
        if kind in QUIET:
            style = {"linewidth": 0.6, "linestyle": "--" if kind == "untested" else "-"}
        colour = CHANGE_COLOURS["unchanged" if kind in QUIET else kind]  # light grey would vanish
        outline(ax, table[table["change"] == kind], colour, class_name(kind, name), sign, **style)
    table = table[table["event"] != ("lost" if below else "gained")]
    _mark_events(ax, table, sign * (table["end"] - table["start"]), ms=5, mew=0.5)
    _name_conditions(ax, table, sign * (table["end"] - table["start"]))
    return ax


@shared_parameters
def draw_boundary_changes(
    boundaries: Table, region: RegionLike, *, ax: Axes | None = None, name: str | None = None
) -> Axes:
    """Draw each boundary's effect, with any event above or below. An untested one is hollow, at 0.

    An edge that changes but is no boundary is a dot.

    Parameters
    ----------
    boundaries : DataFrame or path
        From `diff_tads` or `call_cohort`.
    name : str, optional
        The second condition, for the legend.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_tested(boundaries, with_sides=True)
    window = Window.parse(region, table)
    ax = window.axes(ax)
    table = window.select(table)
    table = table.assign(effect=table["effect"].astype(float).fillna(0))
    ax.axhline(0, color="0.7", lw=0.5)
    is_called = pd.Series(True, table.index)
    if "is_called" in table:
        is_called &= as_flags(table["is_called"], label(boundaries, "The changes"))
    for kind in CLASSES:
        rows = table[table["change"] == kind]
        colour = CHANGE_COLOURS[kind]
        style: dict[str, Any] = {"mew": 0}
        if kind == "untested":
            style = {"mfc": "white", "mec": "0.5", "mew": 0.6}
        ax.vlines(middles(rows), 0, rows["effect"], color=colour, lw=0.7)
        for side, marker in SIDE_MARKERS.items():
            own = table[is_called & (table["change"] == kind) & (table["side"] == side)]
            ax.plot(middles(own), own["effect"], marker, color=colour, ms=4.5, **style)
        edges = table[~is_called & (table["change"] == kind)]
        ax.plot(middles(edges), edges["effect"], "o", color=colour, ms=3, **style)
        if len(rows):
            ax.plot(
                [], [], marker=">", c=colour, ms=4.5, lw=0.7, label=class_name(kind, name), **style
            )
    if not is_called.all():
        ax.plot([], [], "o", color="0.3", ms=3, label="changed edge, no boundary")
    _name_conditions(ax, table, table["effect"])
    effects = table["effect"].to_numpy()
    low = effects.min(initial=-_LEAST_RANGE)
    high = effects.max(initial=_LEAST_RANGE)
    room = 0.16 * (high - low)  # for a row of events on each side
    heights = (table["effect"] > 0).map({True: high + room, False: low - room})
    _mark_events(ax, table, heights, ms=4, mew=0)
    ax.set(ylim=(low - 1.6 * room, high + 1.6 * room), ylabel="Boundary\nchange (log2)")
    return ax


def _mark_events(ax: Axes, table: pd.DataFrame, heights: pd.Series, **style: Any) -> None:
    for event, marker in EVENT_MARKERS.items():
        has_event = table["event"] == event
        if has_event.any():
            x = middles(table[has_event])
            ax.plot(x, heights[has_event], marker=marker, label=event, **_EVENT_STYLE, **style)
