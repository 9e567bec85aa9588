"""Genes, stacked so that neither they nor their names overlap."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..docstrings import shared_parameters
from ..genome import RegionLike
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.track import warn_if_absent
from .window import Window

ROW_INCHES = 0.19
_MOST_ROWS = 7  # of named genes
_FONT = FontProperties(family=["sans-serif"], style="italic", size=6)
_POINTS_PER_INCH = 72
_PADDING = 3  # points, on each side of a gene or its name
_COLOUR = "#26364A"
_ARROWS = {"+": 9, "-": 8}  # matplotlib's carets, which have their base at the point


@shared_parameters
def draw_genes(genes: Table, region: RegionLike, *, ax: Axes | None = None) -> Axes:
    """Draw genes with their names, their exons, and an arrowhead at the 3' end.

    Names are placed for the present width of `ax`. If seven rows cannot hold them, the shortest
    genes share a last row without names, and the track says how many.

    Parameters
    ----------
    genes : DataFrame or path
        GTF, GFF3, genePred, a table from UCSC or BioMart, or BED.
    {shared}

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = read_genes(genes)
    window = Window.parse(region, table)
    warn_if_absent(label(genes, "The table of genes"), table["chrom"].unique(), [window.chrom])
    return paint_genes(table, window, ax=ax)


def paint_genes(table: pd.DataFrame, window: Window, *, ax: Axes | None = None) -> Axes:
    """Draw the result of `read_genes`."""
    ax = window.axes(ax)
    stacked = stack_genes(window.select(table), window, ax.bbox.width / ax.figure.dpi)
    for gene in stacked.itertuples():
        is_named = gene.row < _MOST_ROWS
        colour = _COLOUR if is_named else "0.55"
        blocks = list(zip(gene.exon_starts, gene.exon_ends - gene.exon_starts))
        height = 0.32 if blocks else 0.16
        blocks = blocks or [(gene.start, gene.end - gene.start)]
        ax.plot([gene.start, gene.end], [gene.row] * 2, color=colour, lw=0.5, solid_capstyle="butt")
        ax.broken_barh(blocks, (gene.row - height / 2, height), color=colour, lw=0.3)
        if is_named and gene.strand in _ARROWS:
            tip = min(gene.end, window.end) if gene.strand == "+" else max(gene.start, window.start)
            ax.plot(
                tip, gene.row, marker=_ARROWS[gene.strand], color=colour, ms=4, mew=0, clip_on=False
            )
        if is_named:
            place = (gene.name_at, gene.row + 0.22)
            ax.text(*place, gene.name, ha="center", va="top", font=_FONT, parse_math=False)
    if n_unnamed := (stacked["row"] == _MOST_ROWS).sum():
        beside = ax.get_yaxis_transform()
        ax.text(1.01, _MOST_ROWS, f"{n_unnamed} more", va="center", size=6, transform=beside)
    ax.set(ylim=(n_rows(stacked) - 0.1, -0.3), yticks=[], ylabel="Genes")
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax


def n_rows(stacked: pd.DataFrame) -> int:
    """How many rows the result of `stack_genes` takes."""
    return int(stacked["row"].to_numpy().max(initial=0)) + 1


def stack_genes(genes: pd.DataFrame, window: Window, inches: float) -> pd.DataFrame:
    """Add each gene's ``row``, and ``name_at`` in bp. The longest genes choose first."""
    bp_per_point = window.span / (inches * _POINTS_PER_INCH)
    genes = genes.iloc[np.argsort((genes["start"] - genes["end"]).to_numpy(), kind="stable")]
    taken: list[list[tuple[float, float]]] = [[] for _ in range(_MOST_ROWS)]
    rows = []
    places = []
    for start, end, name in zip(genes["start"], genes["end"], genes["name"]):
        start = max(start, window.start)
        end = min(end, window.end)
        points = text_to_path.get_text_width_height_descent(name, _FONT, False)[0] if name else 0
        half = points * bp_per_point / 2
        name_at = min(max((start + end) / 2, window.start + half), window.end - half)
        low = min(start, name_at - half) - _PADDING * bp_per_point
        high = max(end, name_at + half) + _PADDING * bp_per_point
        for row, spans in enumerate(taken):
            if all(high <= left or right <= low for left, right in spans):
                spans.append((low, high))
                rows.append(row)
                break
        else:
            rows.append(_MOST_ROWS)
        places.append(name_at)
    return genes.assign(row=np.array(rows, int), name_at=places)
