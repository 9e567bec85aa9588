"""Contact frequency within and between domains, by distance (Armatus, Fig. 2)."""

import numpy as np

from ..core.band import Band
from ..core.jit import kernel, u


def frequency_sums(band: Band, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """As (balanced sum or number of pixels, between or within, diagonal).

    A pixel is within if any one domain holds both of its bins.
    """
    reach = np.zeros(band.n_bins, np.int64)
    np.maximum.at(reach, start, end)
    reach = np.maximum.accumulate(reach)  # the farthest end of a domain that has started
    sums = np.zeros((2, 2, band.width))
    _add_stored(band.starts, band.rows, band.balanced(), reach, sums[0])
    _count_within(band.valid, reach, band.ignore_diags, sums[1, 1])
    if band.holes is not None:
        holes = np.zeros((2, band.width))
        ones = np.ones(len(band.holes.rows), np.float32)
        _add_stored(band.holes.starts, band.holes.rows, ones, reach, holes)
        sums[1, 1] -= holes[1]
    sums[1, 0] = band.n_valid() - sums[1, 1]
    return sums


@kernel
def _add_stored(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, reach: np.ndarray, out: np.ndarray
) -> None:
    for k in range(len(starts) - 1):
        for p in range(starts[k], starts[k + 1]):
            is_within = rows[u(p)] + k < reach[u(rows[u(p)])]
            out[u(is_within), k] += values[u(p)]


@kernel
def _count_within(valid: np.ndarray, reach: np.ndarray, first: int, out: np.ndarray) -> None:
    for i in range(len(valid)):
        if valid[i]:
            for k in range(first, min(reach[i] - i, len(out))):
                out[u(k)] += valid[u(i + k)]
