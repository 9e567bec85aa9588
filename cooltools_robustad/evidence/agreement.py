"""Agreement between two sets of intervals. An array of intervals has the shape (n, 2)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from bioframe.core.arrops import arange_multi, merge_intervals
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching

from ..core.domains.hierarchy import hierarchy
from .concordance import measure_of_concordance, variation_of_information


class Agreement(NamedTuple):
    """The measures, named as the columns that report them."""

    moc: float
    vi: float
    covered_jaccard: float
    boundary_jaccard: float
    domain_jaccard: float


MEASURES = Agreement._fields


def split_by_chrom(table: pd.DataFrame, chroms: list[str]) -> list[np.ndarray]:
    """The intervals on each of `chroms`, in the order of the sorted names."""
    groups = table[table["chrom"].isin(chroms)].groupby("chrom")
    return [rows[["start", "end"]].to_numpy() for _, rows in groups]


class Comparison:
    """Two sets of intervals, each given per chromosome, on one line.

    The chromosomes lie end to end, each from the first start to the last end in either set.
    """

    def __init__(self, a: list[np.ndarray], b: list[np.ndarray], tolerance: int) -> None:
        self._a = a
        self._b = b
        self._tolerance = tolerance
        both = [np.concatenate(on_chrom) for on_chrom in zip(a, b)]
        first_starts = np.array([intervals.min() for intervals in both])
        last_ends = np.array([intervals.max() for intervals in both])
        self._joints = np.r_[0, np.cumsum(last_ends - first_starts)]
        self._shifts = self._joints[:-1] - first_starts
        # A shuffle keeps the order of the rows and their nesting, so these hold for it too.
        self._is_leaf_a = _is_leaf(self._on_line(a))
        self._is_leaf_b = _is_leaf(self._on_line(b))

    def observed(self) -> Agreement:
        """The agreement of the two sets."""
        return self._measure(self._b)

    def baseline(self, shuffles: int, seed: int) -> Agreement:
        """The mean agreement over shuffles of the second set; NaN if there are none."""
        if shuffles == 0:
            return Agreement._make([np.nan] * len(MEASURES))
        rng = np.random.default_rng(seed)
        draws = []
        for _ in range(shuffles):
            shuffled = [shuffle_lengths(intervals, rng) for intervals in self._b]
            draws.append(self._measure(shuffled))
        return Agreement._make(np.mean(draws, axis=0))

    def _on_line(self, by_chrom: list[np.ndarray], gap: int = 0) -> np.ndarray:
        """All the intervals in the line's coordinates, with `gap` between chromosomes."""
        shifts = self._shifts + gap * np.arange(len(by_chrom))
        return np.concatenate([intervals + shift for intervals, shift in zip(by_chrom, shifts)])

    def _measure(self, second: list[np.ndarray]) -> Agreement:
        a = self._on_line(self._a)
        b = self._on_line(second)
        # MoC and VI need partitions, so only the innermost intervals cut the line.
        cuts_a = np.union1d(a[self._is_leaf_a], self._joints)
        cuts_b = np.union1d(b[self._is_leaf_b], self._joints)
        # Ends on different chromosomes must be too far apart to match.
        apart_a = self._on_line(self._a, gap=self._tolerance + 1)
        apart_b = self._on_line(second, gap=self._tolerance + 1)
        ends_a = np.unique(apart_a).reshape(-1, 1)
        ends_b = np.unique(apart_b).reshape(-1, 1)
        return Agreement(
            moc=measure_of_concordance(cuts_a, cuts_b),
            vi=variation_of_information(cuts_a, cuts_b),
            covered_jaccard=covered_jaccard(a, b),
            boundary_jaccard=matched_jaccard(ends_a, ends_b, self._tolerance),
            domain_jaccard=matched_jaccard(apart_a, apart_b, self._tolerance),
        )


def _is_leaf(intervals: np.ndarray) -> np.ndarray:
    level, _ = hierarchy(intervals[:, 0], intervals[:, 1])
    return level == 0


def blocks(intervals: np.ndarray) -> np.ndarray:
    """The runs of overlapping intervals; those that only touch stay apart."""
    _, starts, ends = merge_intervals(intervals[:, 0], intervals[:, 1], min_dist=None)
    return np.column_stack([starts, ends])


def _covered(intervals: np.ndarray) -> int:
    return int(np.diff(blocks(intervals)).sum())


def covered_jaccard(a: np.ndarray, b: np.ndarray) -> float:
    """The length that both sets cover, over that which either does."""
    by_either = _covered(np.concatenate([a, b]))
    by_both = _covered(a) + _covered(b) - by_either
    return by_both / by_either


def matched_jaccard(a: np.ndarray, b: np.ndarray, tolerance: int) -> float:
    """Jaccard index of two sets of distinct points (n, d), matched one to one.

    Two points can match if no coordinate differs by more than `tolerance`.
    """
    # The candidates are the pairs that are close in the first coordinate.
    b = b[np.argsort(b[:, 0])]
    low = np.searchsorted(b[:, 0], a[:, 0] - tolerance, "left")
    high = np.searchsorted(b[:, 0], a[:, 0] + tolerance, "right")
    in_a = np.repeat(np.arange(len(a)), high - low)
    in_b = arange_multi(low, high)

    is_close = (abs(a[in_a] - b[in_b]) <= tolerance).all(axis=1)
    links = (in_a[is_close], in_b[is_close])
    graph = csr_matrix((np.ones(is_close.sum()), links), shape=(len(a), len(b)))
    matched = (maximum_bipartite_matching(graph) >= 0).sum()
    return float(matched / (len(a) + len(b) - matched))


def shuffle_lengths(intervals: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Put the blocks, and the gaps between them, each in a random order.

    Nested intervals move with their block.
    """
    starts, ends = blocks(intervals).T
    order = rng.permutation(len(starts))
    gaps = rng.permutation(starts[1:] - ends[:-1])
    lengths = (ends - starts)[order]
    new_starts = np.empty(len(starts), np.int64)
    new_starts[order] = starts[0] + np.r_[0, np.cumsum(lengths[:-1] + gaps)]
    block = np.searchsorted(starts, intervals[:, 0], "right") - 1
    return intervals + (new_starts - starts)[block, None]
