"""RobusTAD's left and right boundary scores: rank-sums, stratified by distance."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...band import Band
from ...jit import inner_kernel, kernel, u
from ...threads import together
from ..rule import BoundaryRule
from . import Scale

_TILE = 1024  # bins scored at a time, so that their tables stay in the cache
_LANES = 64  # rows are padded to a multiple of this, so that loops run wholly in vector registers
_FLOAT32_ROUNDING = 2**-24
_LEFT, _RIGHT = 0, 1


class RankSumScorer:
    """The paper's L and R, for every bin."""

    def __init__(self, band: Band, rule: BoundaryRule, threads: int = 1) -> None:
        self._rule = rule
        self._threads = threads
        self.layers = band.dense(rule.max_window + 1)[None]

    def keep(self, sample: Callable[[np.ndarray], np.ndarray]) -> None:
        """Drop the rows that `sample` leaves out."""
        self.layers = sample(self.layers)

    def measure(self) -> np.ndarray:
        """One statistic."""
        rule = self._rule
        return both_scores(
            self.layers[0], rule.min_window, rule.gamma, rule.drop_ties, self._threads
        )[None]

    def scale(self, measured: np.ndarray, decoys: list[np.ndarray]) -> Scale:
        """The statistic is the score."""
        return lambda statistics: statistics[0]


def win_ratio(gamma: float) -> np.float32:
    """The factor by which a float32 pixel must exceed another to win.

    It lies one rounding error above `gamma`, so that a ratio of exactly gamma (6 against 5 at 1.2)
    is a tie however the map is scaled.
    """
    least = gamma * (1 + _FLOAT32_ROUNDING)
    ratio = np.float32(least)
    if float(ratio) < least:
        return np.nextafter(ratio, np.float32(np.inf))
    return ratio


def both_scores(
    diagonals: np.ndarray, min_window: int, gamma: float, drop_ties: bool, threads: int = 1
) -> np.ndarray:
    """L and R of the paper, as (side, bin).

    Parameters
    ----------
    diagonals
        As from `Band.dense`. The last diagonal sets the largest window.
    min_window
        The smallest window, in bins.
    gamma
        The least ratio at which one pixel beats another.
    drop_ties
        Divide by wins plus losses, not by all valid pairs.
    threads
        How many share the bins.
    """
    width, n_bins = diagonals.shape
    scores = np.empty((2, n_bins), np.float32)
    tile = min(_TILE, _whole_lanes(n_bins))
    span = tile + _whole_lanes(2 * width)  # the tile's pixels, and a window's on either side
    windows = np.arange(min_window, width, dtype=np.float32)[:, None]
    ratio = win_ratio(gamma)

    def score_tiles(firsts: np.ndarray) -> None:
        h = np.zeros((1 + drop_ties, 2, width, span), np.int16)
        sums = np.empty((2, width, tile), np.float32)
        for first in firsts.tolist():
            _sum_strata(diagonals, first, ratio, h, sums)
            means = sums[:, min_window:, : n_bins - first] / windows
            scores[:, first : first + tile] = means.max(axis=1, initial=-1)

    shares = np.array_split(np.arange(0, n_bins, tile), threads)
    together([partial(score_tiles, firsts) for firsts in shares], threads)
    return scores


def _whole_lanes(size: int) -> int:
    return math.ceil(size / _LANES) * _LANES


@kernel
def _sum_strata(
    diagonals: np.ndarray, first: int, ratio: np.float32, h: np.ndarray, sums: np.ndarray
) -> None:
    """For a tile of bins, the sum over strata k, as [side, window, bin], in O(W^2) per bin.

    Let H_t(j) sum the comparisons of x[j] with the t pixels before it. Inside pixel j = a + d of a
    left boundary a then contributes H_{d+k}(j) - H_d(j) against all pixels that cross a, and a
    running sum over d gives every window w = d + k at once. A right boundary is the mirror image.

    `h` is room for H, as [kind, side, t, j]. The first kind is wins minus losses. If ties are
    dropped, there is a second: wins plus losses.
    """
    top = len(diagonals) - 1  # the largest window
    work = np.empty((2, sums.shape[2]), np.float32)
    span = h.shape[3]
    x = np.empty(top + span, np.float32)  # diagonal k, from `top` pixels before the span
    valid_before = np.empty(span + 1, np.float32)
    valid_before[:] = 0
    outcomes = np.empty(span + top, np.int8)
    outcomes[:] = 0
    sums[:] = 0
    for k in range(1, top + 1):
        x[:] = np.nan
        for j in range(max(first - top, 0), min(first - top + span, diagonals.shape[1] - k)):
            x[u(j - first + 2 * top)] = diagonals[k, u(j)]
        n_valid = 0
        for j in range(span):
            n_valid += not np.isnan(x[u(top + j)])
            valid_before[u(j + 1)] = n_valid
        for t in range(1, top + 1):
            _compare_at_lag(x, top, t, ratio, outcomes)
            _add_lag(outcomes, t, h)
        for side in range(2):
            _add_stratum(h, valid_before, side, k, work, sums)


@inner_kernel
def _compare_at_lag(
    x: np.ndarray, top: int, t: int, ratio: np.float32, outcomes: np.ndarray
) -> None:
    """1 where a pixel beats the one t before it, and -1 where it loses. NaN does neither."""
    for j in range(len(x) - top):
        here = x[u(top + j)]
        there = x[u(top + j - t)]
        outcomes[j] = np.int8(here > there * ratio) - np.int8(there > here * ratio)


@inner_kernel
def _add_lag(outcomes: np.ndarray, t: int, h: np.ndarray) -> None:
    """H_t from H_{t-1}. The right side looks ahead, to pixels whose win is its own loss."""
    now, before = u(t), u(t - 1)
    for j in range(h.shape[3]):
        h[0, _LEFT, now, j] = h[0, _LEFT, before, j] + outcomes[j]
    for j in range(h.shape[3]):
        h[0, _RIGHT, now, j] = h[0, _RIGHT, before, j] - outcomes[u(j + t)]
    if len(h) > 1:
        for side in range(2):
            for j in range(h.shape[3]):
                h[1, side, now, j] = h[1, side, before, j] + (outcomes[u(j + side * t)] != 0)


@inner_kernel
def _add_stratum(
    h: np.ndarray, valid_before: np.ndarray, side: int, k: int, work: np.ndarray, sums: np.ndarray
) -> None:
    """Take in stratum k's inside pixels d one by one, and add its score to each window d + k."""
    top = h.shape[2] - 1
    edge = top + side  # of the tile's first bin
    drops_ties = len(h) > 1
    work[:] = 0
    net, others = work[0], work[1]  # wins minus losses; the decided pairs, or the crossing pixels
    if not drops_ties:
        for a in range(len(net)):
            others[a] = valid_before[u(edge + a)] - valid_before[u(edge - k + a)]
    for d in range(top - k + 1):
        j = edge + d if side == _LEFT else edge - k - 1 - d
        low = min(j, edge)  # the inside pixels so far start here
        own, near, far = u(side), u(d), u(d + k)
        for a in range(len(net)):
            net[a] += np.float32(np.int16(h[0, own, far, u(j + a)] - h[0, own, near, u(j + a)]))
            if drops_ties:
                others[a] += np.float32(h[1, own, far, u(j + a)] - h[1, own, near, u(j + a)])
                pairs = others[a]
            else:
                pairs = others[a] * (valid_before[u(low + d + 1 + a)] - valid_before[u(low + a)])
            sums[own, far, a] += net[a] / max(pairs, np.float32(1))
