"""The changes of a whole genome."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..calling.saved_tables import record_of
from ..errors import require
from ..io.tables.intervals import Table
from .conditions import check_labels, conditions_of, map_names, subject_of
from .sites import CLASSES, EVENT_MARKERS, QUIET, class_name, names_its_condition, read_tested
from .style import CHANGE_COLOURS, INCHES, styled
from .window import IN_MB, middles

_LEAST_QVALUE = 1e-30  # smaller ones are drawn here
_SURPRISE_LABEL = "\N{MINUS SIGN}log10 q (cut at 30)"
_NAMED_SHARE = 0.012  # of the genome, that a chromosome needs for its name to fit


def plot_changes(
    boundaries: Table,
    domains: Table,
    *,
    labels: Sequence[str] | str | None = None,
    title: str | None = None,
) -> Figure:
    """Summarise all changes: where they lie, how large and sure they are, and how many.

    Parameters
    ----------
    boundaries, domains : DataFrame or path
        Tables from `diff_tads`, or from `call_cohort` with conditions or times.
    labels : pair of str, optional
        The two conditions' names. By default, those of the cohort's conditions or of the files.
    title : str, optional
        By default, what is compared.

    Returns
    -------
    matplotlib.figure.Figure
    """
    tables = {"Boundaries": read_tested(boundaries, True), "Domains": read_tested(domains)}
    sites = tables["Boundaries"]
    require(
        sites["effect"].notna().any(),
        "No boundary was tested. A cohort's sample sheet needs a condition or a time for that.",
    )
    record = record_of(domains, boundaries)
    names = conditions_of(sites)
    if labels is not None:
        names = check_labels(labels)
    elif record is not None and record.command == "diff":
        names = map_names([record.inputs["a1"], record.inputs["b1"]], record)
    subject = subject_of(sites, names if len(names) == 2 else None, record, "one condition")
    if title is None:
        title = f"{names[1]} against {names[0]}" if len(names) == 2 else ", ".join(names)

    with styled():
        figure = plt.figure(figsize=(INCHES, 4.8))
        axes = figure.subplot_mosaic([["genome"] * 3, [*tables, "counts"]])
        _draw_along_genome(axes["genome"], sites, subject)
        for what, table in tables.items():
            _scatter(axes[what], table["effect"], _surprise(table), table, subject)
            axes[what].set(title=what, xlabel="Change (log2)", ylabel=_SURPRISE_LABEL)
            axes[what].locator_params(nbins=4)
        _draw_counts(axes["counts"], tables)
        figure.suptitle(title or "Change over time", size=9)
    return figure


def _surprise(table: pd.DataFrame) -> pd.Series:
    return -np.log10(table["qvalue"].astype(float).clip(_LEAST_QVALUE))


def _scatter(
    ax: Axes, x: pd.Series, y: pd.Series, table: pd.DataFrame, subject: str | None
) -> None:
    size = 9 if len(table) < 1000 else 3
    for kind in CLASSES:
        is_kind = table["change"] == kind
        if kind != "untested" and is_kind.any():
            ax.scatter(
                x[is_kind],
                y[is_kind],
                size,
                color=CHANGE_COLOURS[kind],
                alpha=0.45 if kind in QUIET else 0.9,
                lw=0,
                label=class_name(kind, subject),
                rasterized=len(table) > 5000,
            )


def _draw_along_genome(ax: Axes, sites: pd.DataFrame, subject: str | None) -> None:
    lengths = sites.groupby("chrom", sort=False)["end"].max()
    origins = lengths.cumsum() - lengths
    _scatter(ax, middles(sites) + sites["chrom"].map(origins), sites["effect"], sites, subject)
    ax.axhline(0, color="0.6", lw=0.5)
    ax.set_ylabel("Boundary change (log2)")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, markerscale=1.5)
    if len(lengths) == 1:
        ax.xaxis.set_major_formatter(IN_MB)
        ax.set_xlabel(f"{lengths.index[0]} (Mb)")
        return
    for origin, length in zip(origins[1::2], lengths[1::2]):
        ax.axvspan(origin, origin + length, color="0.94", lw=0, zorder=0)
    named = (origins + lengths / 2)[lengths >= _NAMED_SHARE * lengths.sum()]
    ax.set_xticks(named, named.index, rotation=90 if len(named) > 8 else 0, size=7)
    ax.set_xlim(0, lengths.sum())


def _outcomes(table: pd.DataFrame) -> pd.Series:
    """Each site's change, with its condition if there are several, and each event."""
    changes = table["change"].astype(str)
    is_named = names_its_condition(table)
    if is_named.any():
        changes = changes.mask(is_named, changes + " in " + table["changed_in"].astype(str))
    return pd.concat([changes, table["event"].dropna().astype(str)])


def _draw_counts(ax: Axes, tables: dict[str, pd.DataFrame]) -> None:
    """Every class but the unchanged, and then the events."""
    counts = pd.DataFrame(
        {
            f"{what} ({len(table):,})": _outcomes(table).value_counts()
            for what, table in tables.items()
        }
    )
    order = [name for name in (*CHANGE_COLOURS, *EVENT_MARKERS) if name != "unchanged"]
    found = [own for name in order for own in sorted(counts.index) if own.split(" ")[0] == name]
    counts = counts.reindex(found).fillna(0)
    y = np.arange(len(counts))
    for (what, own), shift, colour in zip(counts.items(), (-0.2, 0.2), ("0.25", "0.7")):
        ax.bar_label(ax.barh(y + shift, own, 0.4, color=colour, label=what), size=6, padding=2)
    ax.set_yticks(y, counts.index)
    ax.invert_yaxis()
    ax.set(xlabel="Sites", xmargin=0.15)
    if counts.empty:
        ax.text(0.5, 0.5, "No changes", ha="center", transform=ax.transAxes)
        ax.set_axis_off()
    else:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize=7, borderaxespad=0)
