"""Counts in the rows inside a boundary against those in the rows that cross it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..band import Band
from ..jit import inner_kernel, kernel, summing_kernel, u
from .rule import Contrast

_NO_VARIANCE = 1e-9
_TILE = 1024  # bins at a time, so that their sums stay in the cache


class Counts(NamedTuple):
    """The first diagonals of a map, densely."""

    layers: np.ndarray  # (observed or expected, diagonal, row); observed is NaN where missing
    precision: np.ndarray  # of each diagonal: one over its Pearson dispersion

    @classmethod
    def of(cls, band: Band, width: int, most_visibility: float, spare_layers: int = 0) -> "Counts":
        """A pixel's expected count is its diagonal's decay over both bins' weights.

        A bin over `most_visibility` times as visible as the median one is scaled down to that.
        """
        layers = np.zeros((2 + spare_layers, width, band.n_bins), np.float32)
        visibility = np.nan_to_num(1 / band.weights)
        most = most_visibility * np.median(visibility[band.valid]) if band.valid.any() else 1
        band.with_weights(np.minimum(most * band.weights, 1)).fill(layers[0])
        visibility = np.minimum(visibility, most)
        precision = [_expect(layers[0, k], visibility, k, layers[1, k]) for k in range(width)]
        return cls(layers, np.array(precision))


def best_z(counts: Counts, contrasts: Sequence[Contrast]) -> np.ndarray:
    """The z of each contrast's best window, as (contrast, side, bin).

    On each diagonal, a binomial score test asks whether the inside rows hold more than their
    expected share of the counts. A window sums its diagonals, weighted by their precision.
    """
    squares = np.full((len(contrasts), 2, counts.layers.shape[2]), -np.inf, np.float32)
    most_rows = max(max(own.inside, own.crossing) for own in contrasts)
    _best_windows(*counts, np.array(contrasts), most_rows, squares)
    return np.copysign(np.sqrt(abs(squares), dtype=float), squares)


@summing_kernel
def _expect(observed: np.ndarray, visibility: np.ndarray, k: int, expected: np.ndarray) -> float:
    """Fill `expected` for diagonal k, and return its precision."""
    reads = exposure = n_valid = 0.0
    for i in range(len(visibility) - k):
        count = np.float64(observed[i])
        product = visibility[i] * visibility[u(i + k)]
        is_valid = not np.isnan(count)
        reads += count if is_valid else 0.0
        exposure += product * is_valid  # one more `if` would keep the loop from vectorising
        n_valid += is_valid
    if reads == 0:
        return 0.0
    decay = reads / exposure
    chi2 = 0.0
    for i in range(len(visibility) - k):
        mean = np.float32(decay * visibility[i] * visibility[u(i + k)])
        excess = observed[i] - mean
        square = np.float64(excess * (excess / mean))
        is_valid = not np.isnan(observed[i])
        expected[i] = mean if is_valid else np.float32(0)
        chi2 += square if is_valid else 0.0
    return n_valid / chi2 if chi2 > _NO_VARIANCE * reads else 0.0


@kernel
def _best_windows(
    layers: np.ndarray, precision: np.ndarray, contrasts: np.ndarray, pad: int, best: np.ndarray
) -> None:
    """Every count is a difference of prefix sums along a diagonal, so a bin costs O(window).

    `best` gets z squared, with its sign, which ranks as z does and needs no root. `pad` is the
    most rows that a contrast takes on either side.
    """
    width, n = layers.shape[1:]
    room = _TILE + width + 2 * pad + 1
    # These have observed, then expected. Their rows count from `pad + k` before the tile.
    before = np.empty((2, room))  # the sum up to each row
    before[:] = 0
    inside = np.empty((2, room), np.float32)  # the sum of so many rows, from each row on
    crossing = np.empty((2, room), np.float32)
    sums = np.empty((len(contrasts), 2, 2, _TILE), np.float32)  # [contrast, side, score, variance]
    for first in range(0, n, _TILE):
        size = min(_TILE, n - first)
        sums[:] = 0
        for k in range(1, width):
            n_rows = size + k + 2 * pad
            _sum_rows(layers, k, first - pad - k, n_rows, before)
            for c in range(len(contrasts)):
                n_inside, n_crossing, min_window, max_window = contrasts[c]
                if k > max_window:
                    continue
                n_crossing = min(n_crossing, k)
                _sum_runs(before, n_inside, n_rows, inside)
                _sum_runs(before, n_crossing, n_rows, crossing)
                for side in range(2):
                    edge = pad + 1 if side else pad + k
                    rows = (edge - n_inside, edge) if side else (edge, edge - n_crossing)
                    own_best = best[c, side, first : first + size]
                    weight = np.float32(precision[k])
                    _add_score_test(inside, crossing, rows, weight, size, sums[c, side])
                    if k >= min_window:
                        _keep_best(sums[c, side], own_best)


@inner_kernel
def _sum_rows(layers: np.ndarray, k: int, first: int, size: int, before: np.ndarray) -> None:
    """The running sums over `size` rows of diagonal k, which may begin or end off the map."""
    low = min(max(-first, 0), size)
    high = max(min(layers.shape[2] - first, size), low)
    reads = exposure = 0.0
    for i in range(low):
        before[0, u(i + 1)] = before[1, u(i + 1)] = 0
    for i in range(low, high):
        count = layers[0, u(k), u(first + i)]
        if not np.isnan(count):
            reads += count
            exposure += layers[1, u(k), u(first + i)]
        before[0, u(i + 1)] = reads
        before[1, u(i + 1)] = exposure
    for i in range(high, size):
        before[0, u(i + 1)] = reads
        before[1, u(i + 1)] = exposure


@inner_kernel
def _sum_runs(before: np.ndarray, length: int, size: int, out: np.ndarray) -> None:
    for layer in range(2):
        for i in range(size + 1 - length):
            out[layer, u(i)] = before[layer, u(i + length)] - before[layer, u(i)]


@inner_kernel
def _add_score_test(
    inside: np.ndarray,
    crossing: np.ndarray,
    rows: tuple[int, int],
    weight: np.float32,
    size: int,
    sums: np.ndarray,
) -> None:
    """Add one diagonal. `rows` are where the first bin's inside and crossing rows start."""
    inner, outer = rows
    for a in range(size):
        reads = inside[0, u(a + inner)]
        both = reads + crossing[0, u(a + outer)]
        exposure = inside[1, u(a + inner)] + crossing[1, u(a + outer)]
        share = inside[1, u(a + inner)] / exposure if exposure else np.float32(0)
        sums[0, a] += weight * (reads - both * share)
        sums[1, a] += weight * both * share * (np.float32(1) - share)


@inner_kernel
def _keep_best(sums: np.ndarray, best: np.ndarray) -> None:
    for a in range(len(best)):
        square = sums[0, a] * abs(sums[0, a]) / (sums[1, a] + np.float32(_NO_VARIANCE))
        best[a] = max(best[a], square)
