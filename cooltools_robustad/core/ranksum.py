"""RobusTAD's left and right boundary scores: rank-sums, stratified by distance."""

import numpy as np

from .jit import kernel, u

_TILE = 512


def win_ratio(gamma: float) -> np.float32:
    """The factor by which a float32 pixel must exceed another to win.

    It lies a few rounding errors above `gamma`, so that a ratio of exactly gamma (6 against 5 at 1.2)
    is a tie however the map is scaled.
    """
    return np.float32(gamma * (1 + 3e-7))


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
def _best_window(
    diagonals: np.ndarray, min_window: int, ratio: np.float32, drop_ties: bool, mirror: bool, out: np.ndarray
) -> None:
    """Maximum over windows w of the mean over strata k, in O(n W^2).

    Let H_t(j) sum the comparisons of x[j] with the t pixels before it. Inside pixel j = a + d then
    contributes H_{d+k}(j) - H_d(j) against all pixels that cross a, and a running sum over d gives every
    window w = d + k at once. H packs wins minus losses in its low 16 bits and the pair count above.
    """
    top, n = diagonals.shape[0] - 1, diagonals.shape[1]
    span = (_TILE + top + 63) // 64 * 64
    x, raised = np.empty(top + span, np.float32), np.empty(top + span, np.float32)
    h = np.zeros((top + 1, span), np.int32)
    net, pairs = np.empty(_TILE, np.int32), np.empty(_TILE, np.int32)
    windows = np.empty((top + 1, _TILE), np.float32)
    tie = np.int32(0 if drop_ties else 1 << 16)
    for a in range(0, n, _TILE):
        windows.fill(0)
        for k in range(1, top + 1):
            x.fill(np.nan)
            for j in range(max(a - top, 0), min(a + span, n - k)):
                x[u(j - a + top)] = diagonals[k, u(n - k - 1 - j if mirror else j)]
            for j in range(top + span):
                raised[j] = x[j] * ratio
            for t in range(1, top + 1):
                _compare_at_lag(x, raised, top, t, tie, h[t - 1], h[t])
            net.fill(0)
            pairs.fill(0)
            for d in range(top - k + 1):
                _extend_stratum(h[d + k], h[d], d, net, pairs, windows[d + k])
        for j in range(min(_TILE, n - a)):
            out[u(a + j)] = -1
        for w in range(min_window, top + 1):
            for j in range(min(_TILE, n - a)):
                out[u(a + j)] = max(out[u(a + j)], windows[w, j] / np.float32(w))


@kernel
def _compare_at_lag(
    x: np.ndarray, raised: np.ndarray, origin: int, lag: int, tie: np.int32, before: np.ndarray, h: np.ndarray
) -> None:
    for j in range(len(h)):
        here, there = u(origin + j), u(origin + j - lag)
        step = np.int32(0) if np.isnan(x[here] + x[there]) else tie
        step = np.int32((1 << 16) + 1) if x[here] > raised[there] else step
        step = np.int32((1 << 16) - 1) if x[there] > raised[here] else step
        h[j] = before[j] + step


@kernel
def _extend_stratum(
    far: np.ndarray, near: np.ndarray, d: int, net: np.ndarray, pairs: np.ndarray, window: np.ndarray
) -> None:
    for j in range(len(net)):
        packed = np.int32(far[u(j + d)] - near[u(j + d)])
        signed = np.int16(packed)
        net[j] += signed
        pairs[j] += np.int32(packed - signed) >> 16
        window[j] += np.float32(net[j]) / np.float32(max(pairs[j], np.int32(1)))
