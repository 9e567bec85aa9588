"""RobusTAD's left and right boundary scores: rank-sums, stratified by distance."""

from functools import partial

import numpy as np

from ...band import Band
from ...jit import kernel, u
from ...threads import in_order
from ..rule import BoundaryRule
from . import Scale

_TILE = 1024  # bins scored at a time, so that their tables stay in the cache
_LANES = 32  # rows are padded to a multiple of this, so that loops run wholly in vector registers
_FLOAT32_ROUNDING = 2**-24

# One int32 holds wins - losses + (pairs << _PAIRS_SHIFT), so that one addition updates both.
_PAIRS_SHIFT = 16
_PAIR = 1 << _PAIRS_SHIFT
_WIN = _PAIR + 1
_LOSS = _PAIR - 1


class RankSumScorer:
    """The paper's L and R, for every bin."""

    def __init__(self, band: Band, rule: BoundaryRule, threads: int = 1) -> None:
        self._rule = rule
        self._threads = threads
        self.layers = band.dense(rule.max_window + 1)[None]

    def keep(self, positions: np.ndarray) -> None:
        """Drop the pixels of all other rows."""
        self.layers = self.layers.take(positions, axis=2)

    def measure(self) -> np.ndarray:
        """One statistic."""
        return both_scores(self.layers[0], self._rule, self._threads)[None]

    def scale(self, measured: np.ndarray, decoys: list[np.ndarray]) -> Scale:
        """The statistic is the score."""
        return lambda statistics: statistics[0]


def both_scores(diagonals: np.ndarray, rule: BoundaryRule, threads: int = 1) -> np.ndarray:
    """The left and the right track."""
    side = partial(left_scores, diagonals, rule.min_window, rule.gamma, rule.drop_ties)
    return np.array(list(in_order(side, (False, True), threads)))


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


def left_scores(
    diagonals: np.ndarray, min_window: int, gamma: float, drop_ties: bool, mirror: bool = False
) -> np.ndarray:
    """L_a of the paper for every bin a; with `mirror`, R_b.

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
    mirror
        Score the mirrored map and mirror the result.
    """
    scores = np.empty(diagonals.shape[1], np.float32)
    _best_window(diagonals, min_window, win_ratio(gamma), drop_ties, mirror, scores)
    return scores[::-1] if mirror else scores


@kernel
def _whole_lanes(size: int) -> int:
    return (size + _LANES - 1) // _LANES * _LANES


@kernel
def _best_window(
    diagonals: np.ndarray,
    min_window: int,
    ratio: np.float32,
    drop_ties: bool,
    mirror: bool,
    out: np.ndarray,
) -> None:
    """Maximum over windows w of the mean over strata k, in O(n W^2).

    Let H_t(j) sum the comparisons of x[j] with the t pixels before it. Inside pixel j = a + d then
    contributes H_{d+k}(j) - H_d(j) against all pixels that cross a, and a running sum over d gives
    every window w = d + k at once.
    """
    top = diagonals.shape[0] - 1  # the largest window
    n = diagonals.shape[1]
    tile = min(_TILE, _whole_lanes(n))
    span = _whole_lanes(tile + top)
    x = np.empty(top + span, np.float32)  # diagonal k, from `top` pixels before the tile
    h = np.zeros((top + 1, span), np.int32)  # H, packed, as [t, j]
    running = np.empty(span, np.int32)  # the latest row of h
    net = np.empty(tile, np.int32)  # wins minus losses of each bin's stratum
    pairs = np.empty(tile, np.int32)  # and its number of pairs
    windows = np.empty((top + 1, tile), np.float32)  # the sum over strata, as [w, bin]
    tie = np.int32(0 if drop_ties else _PAIR)
    for a in range(0, n, tile):
        windows.fill(0)
        for k in range(1, top + 1):
            x.fill(np.nan)
            for j in range(max(a - top, 0), min(a + span, n - k)):
                x[u(j - a + top)] = diagonals[k, u(n - k - 1 - j if mirror else j)]
            running.fill(0)
            for t in range(1, top + 1):
                _compare_at_lag(x, t, ratio, tie, running, h)
            net.fill(0)
            pairs.fill(0)
            for d in range(top - k + 1):
                _extend_stratum(h, k, d, net, pairs, windows)
        for j in range(min(tile, n - a)):
            out[u(a + j)] = -1
        for w in range(min_window, top + 1):
            for j in range(min(tile, n - a)):
                out[u(a + j)] = max(out[u(a + j)], windows[w, j] / np.float32(w))


@kernel
def _compare_at_lag(
    x: np.ndarray, t: int, ratio: np.float32, tie: np.int32, running: np.ndarray, h: np.ndarray
) -> None:
    """H_t(j) = H_{t-1}(j) + the comparison of x[j] with x[j - t]."""
    origin = len(h) - 1
    for j in range(len(running)):
        here = x[u(origin + j)]
        there = x[u(origin + j - t)]
        step = np.int32(0) if np.isnan(here + there) else tie
        step = np.int32(_WIN) if here > there * ratio else step
        step = np.int32(_LOSS) if there > here * ratio else step
        running[j] = h[u(t), j] = running[j] + step


@kernel
def _extend_stratum(
    h: np.ndarray, k: int, d: int, net: np.ndarray, pairs: np.ndarray, windows: np.ndarray
) -> None:
    """Add inside pixel d to each bin's stratum k, and that stratum's score to window d + k."""
    for j in range(len(net)):
        packed = np.int32(h[u(d + k), u(j + d)] - h[u(d), u(j + d)])
        signed = np.int16(packed)  # wins minus losses: the low half, with its sign
        net[j] = net_j = np.int32(net[j] + signed)
        pairs[j] = pairs_j = np.int32(pairs[j] + (np.int32(packed - signed) >> _PAIRS_SHIFT))
        windows[u(d + k), j] += np.float32(net_j) / np.float32(max(pairs_j, np.int32(1)))
