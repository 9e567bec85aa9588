"""The diagonals of one region's map, stored sparsely."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .jit import kernel, u
from .threads import together

_ONE_READ_QUANTILE = 0.02
_SAMPLED_PIXELS = 100_000
_RISE_DIAGONALS = 60
_RISE_PIXELS = 100
_CLEAR_RISE = 1.2  # observed over expected is level, and a polymer's distances rise by 1.6 or more


class Pixels(NamedTuple):
    """Non-zero upper-triangle pixels, row by row: row i is ``starts[i]:starts[i + 1]``."""

    starts: np.ndarray  # int64
    diagonals: np.ndarray  # int32, column minus row
    counts: np.ndarray  # float32, NaN at a missing pixel


@dataclass(frozen=True)
class Band:
    """The first `width` diagonals of a map: diagonal k is ``starts[k]:starts[k + 1]``.

    A pixel is missing if either of its bins has a NaN weight, if it lies on an ignored diagonal,
    or if it is one of the `holes`. Any other pixel that is not stored is zero.
    """

    starts: np.ndarray  # int64
    rows: np.ndarray  # int32, rising within a diagonal
    counts: np.ndarray  # float32
    weights: np.ndarray  # float64, multiplicative
    ignore_diags: int
    holes: "Band | None" = None  # the pixels that the file gives as NaN
    blur: float = 0.0  # in bins, if its noise was smoothed; see `smoothness`

    @classmethod
    def from_pixels(
        cls, pixels: Pixels, weights: np.ndarray, width: int, ignore_diags: int, threads: int = 1
    ) -> "Band":
        """Regroup `pixels` by diagonal, dropping the missing ones. Each thread takes some rows."""
        valid = np.isfinite(weights)
        shares = list(pairwise(len(weights) * share // threads for share in range(threads + 1)))
        sizes = np.zeros((threads, width), np.int64)
        size = partial(_size_diagonals, pixels.starts, pixels.diagonals, valid, ignore_diags)
        together([partial(size, *own) for own in zip(shares, sizes)], threads)

        starts = np.r_[0, sizes.sum(axis=0).cumsum()]
        cursors = starts[:-1] + sizes.cumsum(axis=0) - sizes
        rows = np.empty(starts[-1], np.int32)
        counts = np.empty(starts[-1], np.float32)
        fill = partial(_fill_diagonals, *pixels, valid, ignore_diags, rows, counts)
        together([partial(fill, *own) for own in zip(shares, cursors)], threads)
        return cls(starts, rows, counts, weights, ignore_diags).without_holes()

    @classmethod
    def from_dense(cls, counts: np.ndarray, weights: np.ndarray, ignore_diags: int) -> "Band":
        """From an array like that of `dense`, with zeros at masked bins."""
        starts = np.zeros(len(counts) + 1, np.int64)
        rows = np.empty(np.count_nonzero(counts[ignore_diags:]) + 1, np.int32)
        values = np.empty(len(rows), np.float32)
        _keep_nonzero(counts, ignore_diags, starts, rows, values)
        return cls(starts, rows[:-1], values[:-1], weights, ignore_diags).without_holes()

    def without_holes(self) -> "Band":
        """The band with its NaN pixels moved to `holes`."""
        is_hole = np.isnan(self.counts)
        if is_hole.any():
            return replace(self.subset(~is_hole), holes=self.subset(is_hole))
        return self

    @classmethod
    def empty(cls, n_bins: int, width: int, ignore_diags: int) -> "Band":
        """A band whose bins are all masked."""
        pixels = np.empty(0, np.int32), np.empty(0, np.float32)
        return cls(np.zeros(width + 1, np.int64), *pixels, np.full(n_bins, np.nan), ignore_diags)

    def with_weights(self, weights: np.ndarray) -> "Band":
        """The same pixels under other weights."""
        return replace(self, weights=weights)

    def diagonal(self, k: int) -> np.ndarray:
        """The counts of one diagonal, with zeros at masked bins and NaN at holes."""
        counts = np.zeros(self.n_bins - k)
        for band in filter(None, (self, self.holes)):
            stored = slice(band.starts[k], band.starts[k + 1])
            counts[band.rows[stored]] = band.counts[stored]
        return counts

    def subset(self, keep: np.ndarray) -> "Band":
        """The same band with only the stored pixels that `keep` flags."""
        kept = np.flatnonzero(keep)
        starts = np.searchsorted(kept, self.starts)
        return replace(self, starts=starts, rows=self.rows[kept], counts=self.counts[kept])

    def piece(self, low: int, high: int, width: int) -> "Band":
        """Bins `low` to `high`, on their first `width` diagonals."""
        diagonals = np.arange(min(width, self.width, high - low))
        firsts = self._places_of(np.full_like(diagonals, low))
        sizes = self._places_of(high - diagonals) - firsts
        starts = np.r_[0, np.cumsum(sizes)]
        places = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], sizes)
        return replace(
            self,
            starts=starts,
            rows=self.rows[places] - np.int32(low),
            counts=self.counts[places],
            weights=self.weights[low:high],
            holes=self.holes and self.holes.piece(low, high, width),
        )

    def _places_of(self, rows: np.ndarray) -> np.ndarray:
        """Where each diagonal k reaches row ``rows[k]``: a binary search on all of them at once."""
        low, high = self.starts[: len(rows)], self.starts[1 : len(rows) + 1]
        while (is_open := low < high).any():
            middle = (low + high) // 2
            is_before = is_open & (self.rows.take(middle, mode="clip") < rows)
            low = np.where(is_before, middle + 1, low)
            high = np.where(is_before, high, middle)
        return low

    @property
    def n_bins(self) -> int:
        """Length of the region."""
        return len(self.weights)

    @property
    def width(self) -> int:
        """Number of diagonals, with the main one."""
        return len(self.starts) - 1

    @property
    def valid(self) -> np.ndarray:
        """Which bins are not masked."""
        return np.isfinite(self.weights)

    def valid_before(self) -> np.ndarray:
        """For each edge, how many bins before it are not masked."""
        return np.r_[0, np.cumsum(self.valid)]

    def n_valid(self) -> np.ndarray:
        """The number of pixels on each diagonal that are not missing."""
        counts = valid_pairs(self.valid, self.width)
        counts[: self.ignore_diags] = 0
        if self.holes is not None:
            counts -= np.diff(self.holes.starts)
        return counts

    def occupancy(self, width: int) -> float:
        """The share of the valid pixels that are not zero, on the first `width` diagonals."""
        width = min(width, self.width)
        return self.starts[width] / max(self.n_valid()[:width].sum(), 1)

    def decay(self) -> np.ndarray:
        """The mean balanced value of each diagonal: ``balanced.avg`` of cooltools' expected."""
        before = np.r_[0, np.cumsum(self.balanced(), dtype=float)]
        n_valid = self.n_valid()
        return np.diff(before[self.starts]) / np.where(n_valid > 0, n_valid, np.nan)

    def diagonal_sums(self, width: int) -> np.ndarray:
        """The total count of each of the first `width` diagonals."""
        starts = self.starts[: width + 1]
        sums = np.zeros(len(starts) - 1)
        has_any = np.diff(starts) > 0
        sums[has_any] = np.add.reduceat(self.counts[: starts[-1]], starts[:-1][has_any])
        return sums

    def reads_per_bin(self, width: int) -> np.ndarray:
        """Each bin's contacts on the first `width` diagonals."""
        return self.contacts_per_bin(0, width) / self.one_read()

    def contacts_per_bin(self, low: int, high: int) -> np.ndarray:
        """Each bin's counts on the diagonals from `low` to `high`."""
        totals = np.zeros(self.n_bins)
        _add_to_both_bins(self.starts[: high + 1], self.rows, self.counts, low, totals)
        return totals

    def sampled_counts(self) -> np.ndarray:
        """Some stored counts from all over the band: enough to tell in what unit they are."""
        return self.counts[:: max(len(self.counts) // _SAMPLED_PIXELS, 1)].copy()

    def one_read(self) -> float:
        """The value of one read. Counts that are not whole were rescaled, and it is a low one."""
        sample = self.sampled_counts()
        if (sample == np.rint(sample)).all():
            return 1.0
        return float(np.quantile(sample, _ONE_READ_QUANTILE))

    def balanced(self, padding: int = 0) -> np.ndarray:
        """Balanced value of each stored pixel, followed by `padding` zeros."""
        values = np.zeros(len(self.counts) + padding, np.float32)
        _balance(self.starts, self.rows, self.counts, self.weights, values)
        return values

    def dense(self, width: int) -> np.ndarray:
        """Array whose ``[k, i]`` is pixel (i, i + k), NaN where it is missing or off the map."""
        out = np.empty((width, self.n_bins), np.float32)
        self.fill(out)
        return out

    def fill(self, out: np.ndarray) -> None:
        """Write `dense` into `out`."""
        out.fill(np.nan)
        _fill_zeros(self.weights, self.ignore_diags, out[: self.width])
        for band in filter(None, (self, self.holes)):
            _fill_stored(band.starts, band.rows, band.counts, self.weights, out[: self.width])


def rises_with_distance(pixels: Pixels, width: int) -> bool:
    """Whether a map's far pixels are clearly larger than its near ones, as distances are."""
    n_bins = len(pixels.starts) - 1
    step = min(width, n_bins, _RISE_DIAGONALS) // 4
    if step < 2:
        return False
    diagonals = pixels.diagonals[:_SAMPLED_PIXELS]
    counts = np.nan_to_num(pixels.counts[:_SAMPLED_PIXELS])
    n_rows = min(int(np.searchsorted(pixels.starts, _SAMPLED_PIXELS)), n_bins)
    n_pixels = np.minimum(n_bins - np.arange(3 * step + 1), n_rows)
    is_near = (diagonals >= 1) & (diagonals <= step)
    is_far = (diagonals > 2 * step) & (diagonals <= 3 * step)
    near = counts[is_near].sum(dtype=float) / n_pixels[1 : step + 1].sum()
    far = counts[is_far].sum(dtype=float) / n_pixels[2 * step + 1 :].sum()
    return bool(is_far.sum() >= _RISE_PIXELS and far > _CLEAR_RISE * near > 0)


def valid_pairs(valid: np.ndarray, width: int) -> np.ndarray:
    """The pairs of valid bins at each distance under `width`: the mask's autocorrelation."""
    size = 1 << (len(valid) + width).bit_length()
    power = np.abs(np.fft.rfft(valid, size)) ** 2
    return np.fft.irfft(power)[:width].round().astype(np.int64)


@kernel
def _size_diagonals(
    row_starts: np.ndarray,
    diagonals: np.ndarray,
    valid: np.ndarray,
    first: int,
    share: tuple[int, int],
    sizes: np.ndarray,
) -> None:
    """The first pass of a counting sort, over the rows from the start of `share` to its stop."""
    for i in range(share[0], share[1]):
        if valid[i]:
            for p in range(row_starts[i], row_starts[i + 1]):
                k = diagonals[u(p)]
                if first <= k < len(sizes) and valid[u(i + k)]:
                    sizes[u(k)] += 1


@kernel
def _fill_diagonals(
    row_starts: np.ndarray,
    diagonals: np.ndarray,
    counts: np.ndarray,
    valid: np.ndarray,
    first: int,
    out_rows: np.ndarray,
    out_counts: np.ndarray,
    share: tuple[int, int],
    cursors: np.ndarray,
) -> None:
    """The second pass. `cursors` start at those rows' first place on each diagonal."""
    for i in range(share[0], share[1]):
        if valid[i]:
            for p in range(row_starts[i], row_starts[i + 1]):
                k = diagonals[u(p)]
                if first <= k < len(cursors) and valid[u(i + k)]:
                    place = u(cursors[u(k)])
                    out_rows[place] = i
                    out_counts[place] = counts[u(p)]
                    cursors[u(k)] += 1


@kernel
def _keep_nonzero(
    counts: np.ndarray, first: int, starts: np.ndarray, rows: np.ndarray, values: np.ndarray
) -> None:
    """Every pixel is written and only a non-zero one is kept, which needs no branch."""
    kept = 0
    for k in range(first, len(counts)):
        for i in range(counts.shape[1]):
            rows[u(kept)] = i
            values[u(kept)] = counts[k, i]
            kept += counts[k, i] != 0
        starts[k + 1] = kept


@kernel
def _balance(
    starts: np.ndarray, rows: np.ndarray, counts: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for k in range(len(starts) - 1):
        for p in range(starts[k], starts[k + 1]):
            i = rows[u(p)]
            out[u(p)] = counts[u(p)] * (weights[u(i)] * weights[u(i + k)])


@kernel
def _add_to_both_bins(
    starts: np.ndarray, rows: np.ndarray, counts: np.ndarray, first: int, out: np.ndarray
) -> None:
    for k in range(first, len(starts) - 1):
        for p in range(starts[k], starts[k + 1]):
            out[u(rows[u(p)])] += counts[u(p)]
            out[u(rows[u(p)] + k)] += counts[u(p)]


@kernel
def _fill_zeros(weights: np.ndarray, first: int, out: np.ndarray) -> None:
    """A zero times a NaN weight stays NaN."""
    for k in range(first, len(out)):
        for i in range(len(weights) - k):
            out[k, u(i)] = 0 * weights[u(i)] * weights[u(i + k)]


@kernel
def _fill_stored(
    starts: np.ndarray, rows: np.ndarray, counts: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for k in range(len(out)):
        for p in range(starts[k], starts[k + 1]):
            i = rows[u(p)]
            out[k, u(i)] = counts[u(p)] * (weights[u(i)] * weights[u(i + k)])
