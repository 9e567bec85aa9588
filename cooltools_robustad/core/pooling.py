"""Adding up the bands of several samples."""

import numpy as np

from .band import Band
from .jit import kernel, u


class Pool:
    """A running sum of bands. A bin is masked only if it is so in all of them."""

    def __init__(self) -> None:
        self._sum: Band | None = None
        self._visibility = np.zeros(0)

    def add(self, band: Band, scale: float = 1.0) -> None:
        """Add `scale` times the counts of `band`."""
        visibility = scale * reads_by_visibility(band)
        if self._sum is None:
            self._visibility = visibility
            self._sum = band if scale == 1 else _merged(_emptied(band), band, scale)
        else:
            self._visibility = self._visibility + visibility
            self._sum = _merged(self._sum, band, scale)

    def band(self) -> Band:
        """The sum so far. Its weights weigh each sample's visibility by its reads."""
        assert self._sum is not None
        weights = 1 / np.where(self._visibility > 0, self._visibility, np.nan)
        return self._sum.with_weights(weights)


def reads_by_visibility(band: Band) -> np.ndarray:
    """Each bin's visibility, scaled to sum to the band's reads."""
    visibility = np.nan_to_num(1 / band.weights)
    return visibility * (band.counts.sum(dtype=float) / (visibility.sum() or 1))


def with_holes_of(other: Band, band: Band) -> Band:
    """`band`, without the pixels that `other` gives as missing."""
    return _merged(band, _emptied(other), 1)


def _emptied(band: Band) -> Band:
    return band.subset(np.zeros(len(band.counts), bool))


def _merged(a: Band, b: Band, scale: float) -> Band:
    """A pixel that is a hole in either is one in the sum."""
    starts = np.zeros_like(a.starts)
    rows = np.empty(len(a.rows) + len(b.rows), np.int32)
    counts = np.empty(len(rows), np.float32)
    _merge(a.starts, a.rows, a.counts, b.starts, b.rows, b.counts, scale, starts, rows, counts)
    pixels = starts, rows[: starts[-1]], counts[: starts[-1]]
    total = Band(*pixels, a.weights, a.ignore_diags, blur=max(a.blur, b.blur))
    for holes in filter(None, (a.holes, b.holes)):
        total = _merged(total, holes, 1)  # a hole's count is NaN
    return total.without_holes() if a.holes or b.holes else total


@kernel
def _merge(
    starts_a: np.ndarray,
    rows_a: np.ndarray,
    counts_a: np.ndarray,
    starts_b: np.ndarray,
    rows_b: np.ndarray,
    counts_b: np.ndarray,
    scale: float,
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Merge each diagonal's two sorted lists of rows."""
    n = 0
    for k in range(len(starts) - 1):
        a = starts_a[k]
        b = starts_b[k]
        while a < starts_a[k + 1] and b < starts_b[k + 1]:
            row = min(rows_a[u(a)], rows_b[u(b)])
            in_a = rows_a[u(a)] == row
            in_b = rows_b[u(b)] == row
            rows[u(n)] = row
            counts[u(n)] = (counts_a[u(a)] if in_a else 0) + (scale * counts_b[u(b)] if in_b else 0)
            a += in_a
            b += in_b
            n += 1
        for rest in range(a, starts_a[k + 1]):
            rows[u(n)] = rows_a[u(rest)]
            counts[u(n)] = counts_a[u(rest)]
            n += 1
        for rest in range(b, starts_b[k + 1]):
            rows[u(n)] = rows_b[u(rest)]
            counts[u(n)] = scale * counts_b[u(rest)]
            n += 1
        starts[k + 1] = n
