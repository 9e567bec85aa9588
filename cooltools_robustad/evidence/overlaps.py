"""Which peaks, motifs and loops lie at the ends of domains."""

import bioframe
import numpy as np
import pandas as pd
from bioframe.core.arrops import overlap_intervals

from ..errors import require
from ..io.tables.intervals import shared_chroms
from ..line import Line
from .rotations import rotations, shuffled_pvalue

ENDS = {"left": "start", "right": "end"}
ORIENTATIONS = ("convergent", "tandem", "divergent", "single", "none")
_ORIENTATION_OF = {
    "+-": "convergent",
    "++": "tandem",
    "--": "tandem",
    "-+": "divergent",
    "..": "none",
}


def chroms_of(table: pd.DataFrame) -> list[str] | None:
    """The names to which another table's must be matched; None if there are none."""
    return table["chrom"].unique().tolist() or None


def chroms_in_both(domains: pd.DataFrame, others: pd.DataFrame, what: str, other: str) -> list[str]:
    """Like `shared_chroms`, but there may be no domains."""
    return [] if domains.empty else shared_chroms(domains, others, what, other)


def rows_near(
    table: pd.DataFrame, column: str, others: pd.DataFrame, tolerance: int
) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers in `table` and in `others`, for each interval near a position in `column`."""
    windows = _around(table["chrom"], table[column], tolerance)
    pairs = bioframe.overlap(
        _plain(windows), _plain(others), how="inner", return_input=False, return_index=True
    )
    return pairs["index"].to_numpy(int), pairs["index_"].to_numpy(int)


def _around(chrom: pd.Series, position: pd.Series, tolerance: int) -> pd.DataFrame:
    """The intervals within `tolerance` of each position; at least one base to each side."""
    reach = max(tolerance, 1)
    at = position.to_numpy()
    return pd.DataFrame({"chrom": chrom.to_numpy(), "start": at - reach, "end": at + reach})


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    return table[["chrom", "start", "end"]].reset_index(drop=True).astype({"chrom": object})


def motif_pairs(
    domains: pd.DataFrame, motifs: pd.DataFrame, tolerance: int, name: str
) -> pd.DataFrame:
    """``motif_left motif_right orientation``, from the motif nearest to each end."""
    strands = motifs.get("strand", pd.Series(".", motifs.index))
    motifs = motifs[strands.isin(["+", "-"])]
    require(len(motifs), f"{name} has no strands. Give motifs with + or - in BED's sixth column.")
    middles = ((motifs["start"] + motifs["end"]) // 2).to_numpy()
    pairs = pd.DataFrame(index=domains.index)
    for side, column in ENDS.items():
        domain, motif = rows_near(domains, column, motifs, tolerance)
        distance = abs(middles[motif] - domains[column].to_numpy()[domain])
        near = pd.DataFrame({"domain": domain, "distance": distance, "motif": motif})
        nearest = near.sort_values(["distance", "motif"]).drop_duplicates("domain")
        strand = np.full(len(domains), ".", object)
        strand[nearest["domain"]] = motifs["strand"].to_numpy()[nearest["motif"]]
        pairs[f"motif_{side}"] = strand
    both = pairs["motif_left"] + pairs["motif_right"]
    return pairs.assign(orientation=[_ORIENTATION_OF.get(pair, "single") for pair in both])


def loop_columns(
    domains: pd.DataFrame, loops: pd.DataFrame, *, tolerance: int, shuffles: int, seed: int
) -> pd.DataFrame:
    """The columns that `loop_support` adds."""
    reach = max(tolerance, 1)
    left, right = _anchors(loops)
    line = Line.covering([domains, left, right], gap=reach + 1)
    left_start = line.place(left, "start")
    left_end = line.place(left, "end")
    right_start = line.place(right, "start")
    right_end = line.place(right, "end")
    length = (domains["end"] - domains["start"]).to_numpy(np.int64)

    def count(start: np.ndarray) -> np.ndarray:
        domain, loop = overlap_intervals(start - reach, start + reach, left_start, left_end)
        end = (start + length)[domain]
        is_at_end = (right_start[loop] < end + reach) & (right_end[loop] > end - reach)
        return np.bincount(domain[is_at_end], minlength=len(start))

    n_loops = count(line.place(domains, "start"))
    times_supported = np.zeros(len(domains))
    totals = []
    for start in rotations(line, domains, "start", grid=tolerance, shuffles=shuffles, seed=seed):
        is_supported = count(start) > 0
        times_supported += is_supported
        totals.append(is_supported.sum())
    columns = {
        "n_loops": n_loops,
        "is_supported": n_loops > 0,
        "supported_shuffled": times_supported / (shuffles or np.nan),
        "support_pvalue": shuffled_pvalue((n_loops > 0).sum(), np.array(totals)),
    }
    return pd.DataFrame(columns, domains.index)


def _anchors(loops: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The left and the right anchors of the loops that lie on one chromosome."""
    loops = loops[loops["chrom"] == loops["chrom2"]]
    first = loops[["chrom", "start", "end"]]
    second = first.assign(start=loops["start2"], end=loops["end2"])
    is_reversed = first["start"] > second["start"]
    return first.mask(is_reversed, second, axis=0), second.mask(is_reversed, first, axis=0)
