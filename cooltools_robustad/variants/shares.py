"""The share of a sample's alleles that carry a junction.

Only those alleles give contacts across it. So the contacts across are set against those beside it,
on the same diagonals, after taking off what the reference's own distance would give.
"""

from typing import NamedTuple

import numpy as np

from ..core.band import Band
from .tuning import TUNING


class Share(NamedTuple):
    """Of one junction."""

    value: float
    is_supported: bool


def decay_at(decay: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The `decay` at any distance. Past its end it falls as one over the distance."""
    last = len(decay) - 1
    return decay[np.minimum(distances, last).astype(int)] * last / np.maximum(distances, last)


def junction_share(
    band: Band, decay: np.ndarray, span: tuple[int, int, int], reference_bins: np.ndarray
) -> Share:
    """`span` is the start of the segment before the junction, the junction, and the next's end.

    The band's weights must not depend on the contacts across. `reference_bins` places each bin of
    the contig on a line along which chromosomes lie far apart.
    """
    low, at, high = span
    visibility = np.nan_to_num(1 / band.weights)
    seen = whole = background = 0.0
    for k in range(TUNING.first_diagonal, min(TUNING.most_last_diagonal + 1, band.width)):
        rows = np.arange(max(at - k - TUNING.beside, low), min(at + TUNING.beside, high - k))
        counts = np.nan_to_num(band.diagonal(k)[rows])
        exposure = visibility[rows] * visibility[rows + k]
        crosses = (rows < at) & (rows + k >= at)
        if not exposure[~crosses].any():
            continue
        level = counts[~crosses].sum() / exposure[~crosses].sum()
        apart = abs(reference_bins[rows + k] - reference_bins[rows])[crosses]
        seen += counts[crosses].sum()
        whole += level * exposure[crosses].sum()
        background += level * exposure[crosses] @ decay_at(decay, apart) / decay[k]
        if k >= TUNING.least_last_diagonal and whole >= TUNING.wanted_reads:
            break
    if whole <= background:
        return Share(np.nan, False)
    value = float(np.clip((seen - background) / (whole - background), 0, 1))
    is_in_excess = seen >= max(TUNING.least_excess * background, background + TUNING.least_reads)
    return Share(value, bool(is_in_excess and value >= TUNING.least_share))
