"""Evidence that a bin anchors a loop: a dot somewhere along its row or its column.

In these arrays of (diagonal, row), one column to the right in the matrix is the next diagonal,
and one row down is the previous diagonal, one place on.
"""

import numpy as np

from ..jit import inner_kernel, kernel, u
from ..tuning import Tuning

_FIRST_DIAGONAL = 2
_ANSCOMBE = np.float32(3 / 8)
_TILE = 256  # rows at a time, so that the work stays in the cache
_LANES = 32  # loops over a multiple of this run wholly in vector registers


def anchor_z(
    observed: np.ndarray, local: np.ndarray, precision: np.ndarray, min_window: int, tuning: Tuning
) -> np.ndarray:
    """For each side and bin, the root sum of squares of max(z - 1, 0) over the pixels it anchors.

    A pixel's z compares the counts in its 3 x 3 neighbourhood with their `local` expectation. Both
    are scaled by their diagonal's precision, so that they vary as reads do.
    """
    width, n = observed.shape
    squares = np.zeros((2, n + width), np.float32)
    _sum_anchors(
        observed,
        local,
        precision,
        max(min_window, _FIRST_DIAGONAL),
        np.float32(tuning.dot_most_fold),
        float(tuning.dot_spare_reads),
        np.float32(tuning.dot_side_weight),
        np.float32(tuning.dot_least_z),
        squares,
    )
    return np.sqrt(squares[:, :n])


def local_expected(
    observed: np.ndarray, expected: np.ndarray, radius: int, out: np.ndarray
) -> None:
    """Each pixel's expected count, times observed / expected over the square within `radius`."""
    out[:_FIRST_DIAGONAL] = 0
    _scale_by_squares(observed, expected, tuple(range(2 * radius + 1)), out)


@kernel
def _scale_by_squares(
    observed: np.ndarray, expected: np.ndarray, steps: tuple[int, ...], out: np.ndarray
) -> None:
    """`steps` run along a side. A tuple's length is compiled in, so the sums over it unroll."""
    width, n = observed.shape
    side = len(steps)
    radius = side // 2
    # The tile's pixels and, along each row of the matrix, their sums over `side` columns.
    # Diagonal k is at k + side - 1 in the first, and at k + radius in the second.
    n_rows = _TILE + _LANES * (side // _LANES + 1)
    tile = np.empty((2, width + 2 * side, n_rows), np.float32)
    tile[:] = 0
    across = np.empty((2, width + side, n_rows), np.float32)
    for first in range(0, n, _TILE):
        low = max(radius - first, 0)
        high = min(n_rows, n - first + radius)
        if high < n_rows:
            tile[:] = 0
        for k in range(_FIRST_DIAGONAL, width):
            for i in range(low, high):
                row = u(first + i - radius)
                count = observed[k, row]
                usual = expected[k, row]
                tile[0, u(k + side - 1), u(i)] = count if usual > 0 else np.float32(0)
                tile[1, u(k + side - 1), u(i)] = usual
        for layer in range(2):
            for k in range(width + side):
                for i in range(n_rows):
                    total = np.float32(0)
                    for step in range(side):
                        total += tile[layer, u(k + step), i]
                    across[layer, k, i] = total
        for k in range(_FIRST_DIAGONAL, width):
            for i in range(min(_TILE, n - first)):
                reads = exposure = np.float32(0)
                for step in range(side):
                    reads += across[0, u(k + side - 1 - step), u(i + step)]
                    exposure += across[1, u(k + side - 1 - step), u(i + step)]
                usual = tile[1, u(k + side - 1), u(i + radius)]
                out[k, u(first + i)] = usual * reads / exposure if usual > 0 else np.float32(0)


@kernel
def _sum_anchors(
    observed: np.ndarray,
    local: np.ndarray,
    precision: np.ndarray,
    min_window: int,
    most_fold: np.float32,
    spare_reads: float,
    side_weight: np.float32,
    least_z: np.float32,
    squares: np.ndarray,
) -> None:
    width, n = observed.shape
    # The capped counts and their expectations, with a margin of one row and two diagonals.
    tile = np.empty((2, width + 2, _TILE + 2), np.float32)
    dot = np.empty((2, _TILE), np.float32)
    for first in range(0, n, _TILE):
        size = min(_TILE, n - first)
        tile[:] = 0
        for k in range(width):
            spare = np.float32(spare_reads / max(precision[k], 1e-30))
            for i in range(max(1 - first, 0), min(size + 2, n - first + 1)):
                usual = local[k, u(first + i - 1)]
                capped = min(observed[k, u(first + i - 1)], most_fold * usual + spare)
                tile[0, k, u(i)] = capped if usual > 0 else np.float32(0)
                tile[1, k, u(i)] = usual
        for k in range(min_window, width):
            for layer in range(2):
                _blur(tile[layer], k, np.float32(precision[k]), side_weight, dot[layer, :size])
            for i in range(size):
                z = np.float32(2) * (
                    np.sqrt(dot[0, i] + _ANSCOMBE) - np.sqrt(dot[1, i] + _ANSCOMBE)
                )
                excess = max(z - least_z, np.float32(0))
                dot[0, i] = excess * excess if tile[1, k, u(i + 1)] > 0 else np.float32(0)
            for i in range(size):
                squares[0, u(first + i)] += dot[0, i]
            for i in range(size):
                squares[1, u(first + i + k)] += dot[0, i]


@inner_kernel
def _blur(
    x: np.ndarray, k: int, scale: np.float32, side_weight: np.float32, out: np.ndarray
) -> None:
    """The weighted 3 x 3 sums around the pixels of diagonal k."""
    for i in range(len(out)):
        above = x[u(k + 1), i] + side_weight * (x[u(k), i] + x[u(k + 2), i])
        level = x[u(k), u(i + 1)] + side_weight * (x[u(k - 1), u(i + 1)] + x[u(k + 1), u(i + 1)])
        below = x[u(k - 1), u(i + 2)] + side_weight * (x[u(k - 2), u(i + 2)] + x[u(k), u(i + 2)])
        out[i] = scale * (level + side_weight * (above + below))
