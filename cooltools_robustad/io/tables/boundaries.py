"""Lists of boundaries: telling them from domains, and finding their calls."""

import numpy as np
import pandas as pd

from ...errors import require, warn
from .coordinates import LARGEST_BIN, exact_grid
from .flags import as_flags

SIDES = ("left", "right")
CALLS = ["is_left_boundary", "is_right_boundary"]

_INSULATING = r"^is_boundary(_\d+)?$"
_STRENGTH = r"^boundary_strength_\d+$"
_FEWEST_MINIMA = 10  # for a threshold to be estimated from
_OF_DOMAINS = ("level", "Level", "parent", "persistence", "gamma", "tag")
_FEWEST_ROWS = 3  # whose shape says what they are
_FEWEST_LONG_ROWS = 10  # as a few of those may well be small domains
_MOST_BINS = 3  # in a boundary that was merged from neighbours
_FEWEST_TRACK_ROWS = 100
_LONGEST_USUAL_BIN = 50_000
_USUAL_SHARE = 0.8
_LEAST_SPACING = 3  # between boundaries, in their own lengths


def with_flags(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """`frame` with boolean ``is_*`` columns."""
    frame = frame.copy(deep=False)
    for column in frame.filter(regex="^is_"):
        frame[column] = as_flags(frame[column], name)
    return frame


def is_insulation(frame: pd.DataFrame) -> bool:
    """Whether `frame` comes from any release of ``cooltools insulation``."""
    has_calls = len(frame.filter(regex=_INSULATING).columns) > 0
    scores = frame.filter(regex=r"^log2_insulation_score_\d+$|" + _STRENGTH)
    return has_calls or len(scores.columns) > 0


def _side_column(frame: pd.DataFrame) -> pd.Series | None:
    for column in ("side", "name"):
        if column in frame and len(frame) and frame[column].isin([*SIDES, "both"]).all():
            return frame[column]
    return None


def has_boundary_columns(frame: pd.DataFrame) -> bool:
    """Whether a table's columns say that it lists boundaries."""
    return set(CALLS) <= set(frame) or is_insulation(frame) or _side_column(frame) is not None


def is_track(frame: pd.DataFrame) -> bool:
    """Whether a table is a run of bins, as of insulation scores, with nothing to mark some."""
    lengths = frame["end"] - frame["start"]
    if len(frame) < _FEWEST_TRACK_ROWS or lengths.max() > _LONGEST_USUAL_BIN:
        return False
    is_next_bin = (frame["start"] == frame["end"].shift()) & (lengths == lengths.shift())
    return bool(is_next_bin.mean() >= _USUAL_SHARE)


def has_boundary_shape(frame: pd.DataFrame) -> bool:
    """Whether plain intervals are points, or are short, alike and far apart."""
    if frame.empty or any(column in frame for column in _OF_DOMAINS) or is_track(frame):
        return False
    lengths = frame["end"] - frame["start"]
    if lengths.max() > _MOST_BINS * LARGEST_BIN or lengths.median() > LARGEST_BIN:
        return False
    if lengths.max() <= 1:
        return True
    is_even = lengths.value_counts(normalize=True).iloc[0] >= _USUAL_SHARE
    is_alike = is_even or lengths.max() <= _MOST_BINS * exact_grid(frame)
    fewest_rows = _FEWEST_ROWS if lengths.median() <= _LONGEST_USUAL_BIN else _FEWEST_LONG_ROWS
    if len(frame) < fewest_rows or not is_alike:
        return False
    spacing = frame.sort_values("start").groupby("chrom")["start"].diff().dropna()
    return len(spacing) > 0 and spacing.median() >= _LEAST_SPACING * lengths.median()


def as_calls(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Any boundary list with the columns of `CALLS`.

    A left call's edge is its start, and a right call's is its end. Boundaries with no side are
    both, and their table gets the column ``is_insulation``.
    """
    if set(CALLS) <= set(frame):
        return with_flags(frame, name)
    if is_insulation(frame):
        frame = with_flags(frame, name)
        return frame.assign(
            **dict.fromkeys(CALLS, _insulation_calls(frame, name)), is_insulation=True
        )
    sides = _side_column(frame)
    if sides is None:
        return frame.assign(**dict.fromkeys(CALLS, True), is_insulation=True)

    # A row for both sides spans the last bin of one domain and the first bin of the next.
    binsize = min(exact_grid(frame), (frame["end"] - frame["start"]).max())
    rows = frame.assign(is_left_boundary=sides == "left", is_right_boundary=sides == "right")
    both = rows[sides == "both"]
    last_bins = both.assign(end=both["start"] + binsize, is_right_boundary=True)
    first_bins = both.assign(start=both["end"] - binsize, is_left_boundary=True)
    rows = pd.concat([rows[sides != "both"], last_bins, first_bins])
    return rows.sort_index(kind="stable").reset_index(drop=True)


def _insulation_calls(frame: pd.DataFrame, name: str) -> pd.Series:
    """Which rows of a ``cooltools insulation`` table are boundaries at any window.

    Old releases flag nothing, and the command flags every local minimum unless given a threshold.
    Most minima are noise, so they are cut as the Python function cuts them by default.
    """
    flags = frame.filter(regex=_INSULATING)
    if flags.columns.empty:
        flags = frame.filter(regex=_STRENGTH).apply(pd.to_numeric, errors="coerce") > 0
    require(
        len(flags.columns),
        f"{name} has insulation scores but no boundaries. Give the whole insulation table.",
    )
    is_flagged = flags.any(axis=1)
    strengths = frame.reindex(columns=flags.columns.str.replace("is_boundary", "boundary_strength"))
    strengths = strengths.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    is_minimum = strengths > 0
    was_cut = is_flagged.all() or not flags.to_numpy()[is_minimum].all()
    if was_cut or is_minimum.sum(axis=0).min() < _FEWEST_MINIMA:
        return is_flagged
    from skimage.filters import threshold_li

    thresholds = [threshold_li(window) for window in strengths.T]
    is_strong = pd.Series((strengths >= thresholds).any(axis=1), frame.index)
    warn(
        f"{name} flags every local minimum. "
        f"Using the {is_strong.sum()} bins that pass cooltools' Li threshold."
    )
    return is_strong


def edges_of(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """``chrom start end side low high``: the starts of `left` and the ends of `right`."""
    sides = []
    for side, rows, edge in zip(SIDES, (left, right), ("start", "end")):
        point = rows[edge]
        sides.append(
            rows[["chrom"]].assign(start=point, end=point, side=side, low=point, high=point)
        )
    return pd.concat(sides)


def edges_of_calls(calls: pd.DataFrame) -> pd.DataFrame:
    """The edges of a table from `as_calls`.

    A boundary with no side lies at the grid line in its middle; that of a single bin is its start.
    """
    left, right = (calls[calls[column]] for column in CALLS)
    if "is_insulation" not in calls:
        return edges_of(left, right)
    grid = max(exact_grid(calls), 1)
    lengths = left["end"] - left["start"]
    middle = left["start"] + lengths // grid // 2 * grid
    is_one_based_point = (lengths == 1) & (left["end"] % 10 == 0)
    points = left.assign(start=middle + is_one_based_point, end=middle + is_one_based_point)
    return edges_of(points, points).assign(
        low=np.tile(left["start"], len(SIDES)), high=np.tile(left["end"], len(SIDES))
    )


def real_ends(domains: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Whether each domain's start, and its end, is a boundary and not where its region was cut.

    A cut is the outermost end of a region's domains. If one domain has both, only a start at 0
    tells which is the cut, and otherwise neither is trusted.
    """
    if "is_cut" not in domains or domains.empty:
        return np.ones(len(domains), bool), np.ones(len(domains), bool)
    is_cut = as_flags(domains["is_cut"], "The domains")
    regions = domains.groupby(
        list(domains.filter(["chrom", "region"])), observed=True, dropna=False
    )
    is_first = domains["start"] == regions["start"].transform("min")
    is_last = domains["end"] == regions["end"].transform("max")
    return (~(is_cut & is_first)).to_numpy(), (
        ~(is_cut & is_last & (domains["start"] > 0))
    ).to_numpy()
