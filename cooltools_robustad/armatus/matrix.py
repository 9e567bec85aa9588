"""The matrix that Armatus reads: balanced, transformed, and stored by column."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.band import Pixels, valid_pairs
from ..core.jit import kernel, u


class Columns(NamedTuple):
    """An upper triangle by column, with what stands in for its missing pixels."""

    starts: np.ndarray  # int64; column j is starts[j]:starts[j + 1]
    rows: np.ndarray  # int32
    values: np.ndarray  # float64
    valid: np.ndarray  # which bins are not masked
    stand_ins: np.ndarray  # per diagonal, the farthest first

    @classmethod
    def from_pixels(
        cls,
        pixels: Pixels,
        weights: np.ndarray,
        width: int,
        ignore_diags: int,
        log: bool,
        literal: bool,
    ) -> "Columns":
        """Balance and transform the first `width` diagonals.

        With `literal`, as in the authors' program, a missing pixel is zero and the logarithm is
        ln(x). Otherwise a missing pixel is its diagonal's mean, and the logarithm is ln(1 + x / u),
        where u is the mean non-zero pixel; so neither masks nor the map's scale make domains.
        """
        n = len(weights)
        columns = np.repeat(np.arange(n, dtype=np.int32), np.diff(pixels.starts)) + pixels.diagonals
        upper = sparse.csr_matrix((pixels.counts, columns, pixels.starts), (n, n)).tocsc()
        del columns
        starts = upper.indptr.astype(np.int64)
        rows = upper.indices.astype(np.int32, copy=False)
        values = np.zeros(upper.nnz)
        _balance(starts, rows, upper.data, weights, ignore_diags, values)
        if log and literal:
            np.log(values, out=values, where=values > 0)
        elif log and values.any():
            values /= values.sum() / np.count_nonzero(values)
            np.log1p(values, out=values)
        if literal:
            return cls(starts, rows, values, np.ones(n, bool), np.zeros(width))
        valid = np.isfinite(weights)
        totals = np.zeros(width)
        _sum_diagonals(starts, rows, values, totals)
        holes = np.flatnonzero(np.isnan(upper.data))
        hole_columns = np.searchsorted(starts, holes, "right") - 1
        distances = hole_columns - rows[holes]
        is_filled = valid[rows[holes]] & valid[hole_columns] & (distances < width)
        n_holes = np.bincount(distances[is_filled], minlength=width)
        means = totals / np.maximum(valid_pairs(valid, width) - n_holes, 1)
        values[holes[is_filled]] = means[distances[is_filled]]
        return cls(starts, rows, values, valid, means[::-1].copy())

    def window_sums(self) -> np.ndarray:
        """The total of the triangle sums of all windows of d bins, for d from 1 to the width.

        A pixel on diagonal k lies in d - k windows, less d - 1 - j if its column j is that near the
        region's start, and likewise for its row and the end. Such ramps are double running sums.
        """
        n = len(self.valid)
        width = len(self.stand_ins)
        means = self.stand_ins[::-1].copy()
        by_diagonal = means * (n - np.arange(width) - valid_pairs(self.valid, width))
        by_row = _stand_ins_by_column(self.valid[::-1].copy(), means)  # from the last row
        by_column = _stand_ins_by_column(self.valid, means)
        _sum_margins(self.starts, self.rows, self.values, by_diagonal, by_row, by_column)
        by_diagonal[1:] -= (by_row + by_column)[:-1]
        return by_diagonal.cumsum().cumsum()


@kernel
def _stand_ins_by_column(valid: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The sum of the stand-ins in each of the first `len(means)` columns."""
    width = len(means)
    out = np.zeros(width)
    for i in range(width):
        if not valid[i]:
            for j in range(i, width):
                out[u(j)] += means[u(j - i)]
    whole_column = 0.0
    for j in range(width):
        whole_column += means[j]
        if not valid[j]:
            out[j] = whole_column
    return out


@kernel
def _sum_margins(
    starts: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    by_diagonal: np.ndarray,
    by_row: np.ndarray,
    by_column: np.ndarray,
) -> None:
    """Add the pixels of the first diagonals, of the last rows (from the last) and first columns."""
    n = len(starts) - 1
    for j in range(n):
        in_column = 0.0
        for p in range(starts[j], starts[j + 1]):
            row = rows[u(p)]
            in_column += values[u(p)]
            if j - row < len(by_diagonal):
                by_diagonal[u(j - row)] += values[u(p)]
            if n - 1 - row < len(by_row):
                by_row[u(n - 1 - row)] += values[u(p)]
        if j < len(by_column):
            by_column[j] += in_column


@kernel
def _balance(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    first: int,
    out: np.ndarray,
) -> None:
    for j in range(len(weights)):
        for p in range(starts[j], starts[j + 1]):
            value = counts[u(p)] * (weights[u(rows[u(p)])] * weights[j])
            out[u(p)] = value if value > 0 and j - rows[u(p)] >= first else 0


@kernel
def _sum_diagonals(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, out: np.ndarray
) -> None:
    for j in range(len(starts) - 1):
        for p in range(starts[j], starts[j + 1]):
            if j - rows[u(p)] < len(out):
                out[u(j - rows[u(p)])] += values[u(p)]
