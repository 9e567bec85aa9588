"""The wide contrast, which sees the soft edges of domains that are longer than the windows."""

from typing import NamedTuple

import numpy as np

from .. import decoy
from ..band import Band
from ..coarsening import coarsened
from .contrasts import Counts, best_z
from .peaks import find_peaks, scorable
from .rule import BoundaryOptions, WideRule


class WideNull(NamedTuple):
    """The decoys' peaks."""

    heights: np.ndarray
    copies: int


def wide_peaks(
    band: Band,
    rule: WideRule,
    options: BoundaryOptions,
    rng: np.random.Generator,
    null: WideNull | None,
) -> tuple[list[tuple[np.ndarray, np.ndarray]], WideNull | None]:
    """Each side's peaks, as fine bins, with their q-values against `null` or a new one."""
    contrast = rule.contrast
    tuning = options.tuning
    coarse = coarsened(band, rule.factor, contrast.max_window + 1)
    is_scorable = scorable(coarse.valid, contrast.crossing)
    if is_scorable.sum() <= contrast.min_window:
        return [], None
    counts = Counts.of(coarse, coarse.width, options.most_visibility)
    flank = round(tuning.wide_flank_crossings * contrast.crossing)

    def peaks() -> list[tuple[np.ndarray, np.ndarray]]:
        z = np.where(is_scorable, best_z(counts, [contrast])[0], np.nan)
        found = [find_peaks(track, contrast.crossing) for track in z]
        return [(bins, _heights(own, bins, flank)) for bins, own in zip(found, z)]

    targets = peaks()
    if null is None:
        heights = []
        scramble = decoy.scrambler(coarse, coarse.width, rng)
        n_scored = int(is_scorable.sum())
        for _ in range(decoy.shuffles_for(n_scored, tuning.wide_decoy_bins, tuning.most_shuffles)):
            scramble(counts.layers)
            heights += [own for _, own in peaks()]
        null = WideNull(np.concatenate(heights), len(heights))
    middle = rule.factor // 2
    return [(bins * rule.factor + middle, decoy.qvalues(own, *null)) for bins, own in targets], null


def _heights(track: np.ndarray, peaks: np.ndarray, distance: int) -> np.ndarray:
    """Each peak above the track `distance` bins away, where that is raised.

    Balancing brightens the last megabases before a gap or an end, which lifts the whole track.
    """
    beyond = np.full(distance, np.nan)
    padded = np.concatenate([beyond, track, beyond])
    flanks = np.fmin(padded[peaks], padded[peaks + 2 * distance])
    return track[peaks] - np.fmax(flanks, 0)
