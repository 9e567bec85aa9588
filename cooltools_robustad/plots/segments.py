"""The pieces of the reference that make a rearranged contig."""

import pandas as pd
from matplotlib.axes import Axes

from ..errors import require, some
from ..io.tables.intervals import Table, label, read_table
from .window import MB, TRACK_WIDTH, Window

SEGMENT_INCHES = 0.36
_COLUMNS = ("ref_chrom", "ref_start", "ref_end", "strand")
_COLOURS = ("#BFD7EA", "#F6D2A9")  # in turn
_HALF_HEIGHT = 0.4
# In inches
_TIP = 0.08
_LETTER = 0.055


def read_segments(source: Table) -> pd.DataFrame:
    """The segments that `call_rearranged` gives."""
    table = read_table(source, "The segments", columns="chrom,start,end")
    missing = [column for column in _COLUMNS if column not in table]
    require(
        not missing,
        f"{label(source, 'The table of segments')} lacks {some(missing, 4)}. "
        "Give the segments from 'rearrange'.",
    )
    return table


def paint_segments(segments: pd.DataFrame, window: Window, *, ax: Axes) -> None:
    """Draw each segment as an arrow along the reference, with the coordinates of what shows."""
    window.axes(ax)
    bp_per_inch = window.span / TRACK_WIDTH
    for number, segment in enumerate(window.select(segments).itertuples()):
        left = max(segment.start, window.start)
        right = min(segment.end, window.end)
        tip = min(_TIP * bp_per_inch, right - left)
        if segment.strand == "-":
            outline = [right, left + tip, left, left + tip, right]
            ends = [segment.ref_end - (x - segment.start) for x in (left, right)]
        else:
            outline = [left, right - tip, right, right - tip, left]
            ends = [segment.ref_start + (x - segment.start) for x in (left, right)]
        heights = [_HALF_HEIGHT * y for y in (1, 1, 0, -1, -1)]
        ax.fill(outline, heights, fc=_COLOURS[number % len(_COLOURS)], ec="0.3", lw=0.5)
        words = _wording(str(segment.ref_chrom), ends, (right - left - tip) / bp_per_inch)
        ax.text((left + right) / 2, 0, words, ha="center", va="center_baseline", size=6.5)
    ax.set(ylim=(-0.5, 0.5), yticks=[], ylabel="Ref.")
    ax.spines[["left", "top", "right"]].set_visible(False)


def mark_junctions(segments: pd.DataFrame, window: Window, reach: int, ax: Axes) -> None:
    """Draw on a rotated map the two edges of the contacts that cross from a segment to the next."""
    top = ax.get_ylim()[1]
    for junction in window.select(segments)["start"].iloc[1:]:
        x = [junction - reach / 2, junction, junction + reach / 2]
        ax.plot(x, [top, 0, top], ":", c="0.15", lw=0.7, label="edge of a segment", scalex=False)


def _wording(chrom: str, ends: list[int], inches: float) -> str:
    """The longest description of a segment that fits."""
    first, last = (f"{end / MB:.3f}".rstrip("0").rstrip(".") for end in ends)
    span = f"{first}\N{EN DASH}{last}"
    for words in (f"{chrom}: {span} Mb", f"{chrom}\n{span}", chrom):
        if max(map(len, words.splitlines())) * _LETTER <= inches:
            return words
    return ""
