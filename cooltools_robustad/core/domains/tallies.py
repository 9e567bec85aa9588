"""Prefix sums of rank-sum comparisons, from which any masked domain score is a few differences.

On diagonal k, the pixels inside a domain are those between two *cuts*: row e for its left end at
edge e, and row e - k for its right end. The pixels that cross an edge lie between its two cuts.
"""

import numpy as np

from ..band import Band
from ..boundaries.scorers.ranksum import win_ratio
from ..jit import kernel, u

# Two counters share one integer, so that one addition updates both.
PAIRS_SHIFT = 32  # a tally is wins - losses + (pairs << PAIRS_SHIFT)
_PIXEL_SHIFT = 16  # one pixel's outcome is wins + (losses << _PIXEL_SHIFT), in an int32
_PIXEL_WINS = (1 << _PIXEL_SHIFT) - 1
_SUM_SHIFT = 32  # a sum of outcomes is wins + (losses << _SUM_SHIFT), in an int64
_SUM_WINS = (1 << _SUM_SHIFT) - 1

_LEFT = 0  # the sides of a cut
_RIGHT = 1
_LANES = 8  # loops are padded to a multiple of this, so that they run wholly in vector registers
_GROUP = 8  # crossing pixels compared in one pass over the inside ones


class Tallies:
    """Compares the pixels that cross one end with the pixels between other ends.

    Parameters
    ----------
    band
        The map.
    edges
        Position of each end, in rising order.
    is_right
        Side of each end.
    gamma, drop_ties
        As for the boundary scores.
    """

    def __init__(
        self, band: Band, edges: np.ndarray, is_right: np.ndarray, gamma: float, drop_ties: bool
    ) -> None:
        # As [side, end, diagonal]: how many stored (non-zero) and valid pixels precede that cut.
        self._stored = np.zeros((2, len(edges), band.width), np.int32)
        self._valid = np.zeros_like(self._stored)
        ends_passed = np.searchsorted(edges, np.arange(band.n_bins), "right").astype(np.int32)
        _count_stored(band.starts, band.rows, ends_passed, self._stored)
        _count_valid(band.valid, band.valid[::-1].copy(), edges, band.ignore_diags, self._valid)
        if band.holes is not None:
            holes = np.zeros_like(self._stored)
            _count_stored(band.holes.starts, band.holes.rows, ends_passed, holes)
            self._valid -= holes
        self._values = band.balanced(max(_LANES, _GROUP))
        self._starts = band.starts
        self.band = band
        self.edges = edges
        self.is_right = is_right
        self._sides = is_right.astype(np.uint8)
        self._ratio = win_ratio(gamma)
        self._drop_ties = drop_ties

    def inside(self, first: int, last: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Per diagonal of a domain: its stored pixels' range in the band, and its valid count."""
        size = self.edges[last] - self.edges[first]
        low = self._starts[:size] + self._stored[_LEFT, first, :size]
        high = self._starts[:size] + self._stored[_RIGHT, last, :size]
        n_valid = self._valid[_RIGHT, last, :size] - self._valid[_LEFT, first, :size]
        return low, high, n_valid

    def running_sums(self, ends: np.ndarray, diagonals: np.ndarray) -> np.ndarray:
        """Observed over expected, and valid pixels, before the cuts of `ends`, under `diagonals`.

        The result is (which of the two, the cut's side, each end with its diagonal).
        """
        # Sixteen bits hold any `max_size`, and numpy sorts them by counting.
        order = np.argsort(diagonals.astype(np.uint16), kind="stable")
        firsts = np.searchsorted(diagonals[order], np.arange(self.band.width + 2))
        totals = np.zeros((2, 2, len(ends)))
        counts = (self.band.n_valid(), self._stored, self._valid)
        _sum_to_cuts(self._values, self._starts, *counts, ends, order, firsts, totals)
        return totals

    def fill(self, end: int, first: int, last: int, out: np.ndarray) -> None:
        """Tally the pixels from left end `first` to right end `last` against those crossing `end`.

        ``out[f - first, k]`` sums over the pixels of diagonal k before the cut of end f, up to a
        constant: wins minus losses, plus 2^32 times the number of pairs.
        """
        span = self.edges[last] - self.edges[first]
        cuts = (self._stored, self._sides, end, first, last, span)
        _compare_stored(self._values, self._starts, self._ratio, *cuts, out)
        _add_zeros(self._valid, self._drop_ties, *cuts, out)


@kernel
def _sum_to_cuts(
    values: np.ndarray,
    starts: np.ndarray,
    n_valid: np.ndarray,
    stored: np.ndarray,
    valid: np.ndarray,
    ends: np.ndarray,
    order: np.ndarray,
    firsts: np.ndarray,
    out: np.ndarray,
) -> None:
    """The `ends` that are wanted under diagonal k are at ``order[firsts[k]:firsts[k + 1]]``."""
    longest = 0
    for k in range(len(n_valid)):
        longest = max(longest, starts[k + 1] - starts[k])
    before = np.empty(longest + 1)
    before[:] = 0
    totals = np.empty((2, 2, stored.shape[1]))
    totals[:] = 0
    for k in range(len(n_valid)):
        total = 0.0
        for p in range(starts[k + 1] - starts[k]):
            total += values[u(starts[k] + p)]
            before[u(p + 1)] = total
        per_expected = n_valid[k] / total if total > 0 else 0.0
        for side in range(2):
            for f in range(stored.shape[1]):
                totals[0, side, f] += before[u(stored[side, f, k])] * per_expected
                totals[1, side, f] += valid[side, f, k]
            for place in range(firsts[k + 1], firsts[k + 2]):
                wanted = order[place]
                out[0, side, wanted] = totals[0, side, ends[wanted]]
                out[1, side, wanted] = totals[1, side, ends[wanted]]


@kernel
def _count_stored(
    starts: np.ndarray, rows: np.ndarray, ends_passed: np.ndarray, out: np.ndarray
) -> None:
    """``out[side, f, k]``: the stored pixels of diagonal k before that cut of end f.

    `ends_passed` counts the ends at or before each bin.
    """
    n_ends, width = out.shape[1:]
    seen = np.empty((2, n_ends + 1), np.int32)
    for k in range(width):
        seen[:] = 0
        for p in range(starts[k], starts[k + 1]):
            seen[_LEFT, u(ends_passed[u(rows[u(p)])])] = p + 1 - starts[k]
            seen[_RIGHT, u(ends_passed[u(rows[u(p)] + k)])] = p + 1 - starts[k]
        for side in range(2):
            total = 0
            for f in range(n_ends):
                total = max(total, seen[side, f])
                out[side, f, k] = total


@kernel
def _count_valid(
    valid: np.ndarray, backwards: np.ndarray, edges: np.ndarray, first: int, out: np.ndarray
) -> None:
    """``out[side, f, k]``: the valid pixels of diagonal k before that cut of end f.

    `backwards` is `valid` reversed, so that both loops read forwards. `first` is the first diagonal
    that is not ignored.
    """
    n = len(valid)
    width = out.shape[2]
    by_row = np.empty(width, np.int32)
    by_row[:] = 0
    by_column = np.empty(width, np.int32)
    by_column[:] = 0
    for f in range(len(edges)):
        for i in range(edges[f - 1] if f else 0, edges[f]):
            if valid[i]:
                for k in range(first, min(width, n - i)):
                    by_row[u(k)] += valid[u(i + k)]
                for k in range(first, min(width, i + 1)):
                    by_column[u(k)] += backwards[u(n - 1 - i + k)]
        for k in range(width):
            out[_LEFT, f, k] = by_row[k]
            out[_RIGHT, f, k] = by_column[k]


@kernel
def _compare_stored(
    values: np.ndarray,
    starts: np.ndarray,
    ratio: np.float32,
    stored: np.ndarray,
    sides: np.ndarray,
    end: int,
    first: int,
    last: int,
    span: int,
    out: np.ndarray,
) -> None:
    """Sum the wins and losses between non-zero pixels, up to each cut."""
    width = min(span, stored.shape[2])
    room = span + 2 * _LANES
    crossing = np.empty(room, np.float32)  # the values of the pixels that cross `end`
    outcomes = np.empty(room, np.int32)  # of each inside pixel against all of those
    prefix = np.empty(room, np.int64)  # the running sum of the outcomes
    prefix[:] = 0
    for k in range(width):
        low = stored[_LEFT, first, k]
        n_inside = stored[_RIGHT, last, k] - low
        n_crossing = stored[_LEFT, end, k] - stored[_RIGHT, end, k]
        if n_crossing == 0:
            n_inside = 0
        padded = (n_inside + _LANES - 1) // _LANES * _LANES
        first_crossing = starts[k] + stored[_RIGHT, end, k]
        for c in range((n_crossing + _GROUP - 1) // _GROUP * _GROUP):
            y = values[u(first_crossing + c)]
            crossing[u(c)] = y if c < n_crossing else np.float32(np.nan)  # NaN never wins or loses
        for j in range(padded):
            outcomes[u(j)] = 0
        for c in range(0, n_crossing, _GROUP):
            origin = starts[k] + low
            for j in range(padded):
                x = values[u(origin + j)]
                raised = x * ratio
                wins = losses = np.int32(0)
                for member in range(_GROUP):
                    y = crossing[u(c + member)]
                    wins = np.int32(wins + (x > y * ratio))
                    losses = np.int32(losses + (y > raised))
                outcomes[u(j)] += np.int32(wins + np.int32(losses << _PIXEL_SHIFT))
        for j in range(padded):
            lost = np.int64(outcomes[u(j)] >> _PIXEL_SHIFT)
            prefix[u(j + 1)] = (outcomes[u(j)] & _PIXEL_WINS) + (lost << _SUM_SHIFT)
        total = 0
        for j in range(n_inside):
            total += prefix[u(j + 1)]
            prefix[u(j + 1)] = total
        for f in range(first, last + 1):
            cut = stored[sides[u(f)], u(f), k] - low
            out[u(f - first), k] = prefix[u(min(max(cut, 0), n_inside))]


@kernel
def _add_zeros(
    valid: np.ndarray,
    drop_ties: bool,
    stored: np.ndarray,
    sides: np.ndarray,
    end: int,
    first: int,
    last: int,
    span: int,
    out: np.ndarray,
) -> None:
    """Turn the sums of `_compare_stored` into tallies.

    A non-zero pixel beats every zero, so the comparisons with a zero follow from the counts.
    """
    width = min(span, stored.shape[2])
    for f in range(first, last + 1):
        side = sides[f]
        for k in range(width):
            n_stored = np.int64(stored[side, f, k])
            n_valid = np.int64(valid[side, f, k])
            cross_stored = stored[_LEFT, end, k] - stored[_RIGHT, end, k]
            cross_valid = valid[_LEFT, end, k] - valid[_RIGHT, end, k]
            packed = out[u(f - first), k]
            wins = (packed & _SUM_WINS) + n_stored * (cross_valid - cross_stored)
            losses = (packed >> _SUM_SHIFT) + (n_valid - n_stored) * cross_stored
            pairs = wins + losses if drop_ties else n_valid * cross_valid
            out[u(f - first), k] = wins - losses + (pairs << PAIRS_SHIFT)
