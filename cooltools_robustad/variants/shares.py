"""The share of a sample's alleles that carry a junction.

Only those alleles give contacts across it. So the contacts across are set against those beside it,
on the same diagonals, after taking off what the reference's own distance would give.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..core.band import Band
from .tuning import TUNING

_TINY = 1e-9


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


def lacking_counts(
    counts: np.ndarray,
    share: float,
    rows: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    reference_bins: np.ndarray,
    decay: np.ndarray,
) -> np.ndarray:
    """The mean counts that the other alleles would add across a junction, if they had it too.

    Scaling the few counts up would leave a sparse block, whose zeros read as a boundary. So each
    pixel gets what its neighbourhood shows, in observed over expected.
    """
    distances = columns - rows[:, None]
    near = decay_at(decay, distances)
    in_reference = decay_at(decay, abs(reference_bins[columns] - reference_bins[rows, None]))
    present = np.minimum(share + (1 - share) * in_reference / near, 1)
    visibility = np.nan_to_num(1 / weights)
    expected = near * np.outer(visibility[rows], visibility[columns]) * (distances < len(decay))
    seen, foretold = (
        ndimage.uniform_filter(own, TUNING.neighbourhood, mode="constant")
        for own in (np.nan_to_num(counts).astype(float), expected * present)
    )
    return (seen / np.maximum(foretold, _TINY) * expected * (1 - present)).clip(0)
