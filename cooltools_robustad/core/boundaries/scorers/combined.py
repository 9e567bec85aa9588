"""The default score: the stripe, rank-sum and dot statistics, each in units of its decoy."""

from collections.abc import Callable

import numpy as np

from ...band import Band
from ...threads import together
from ..contrasts import Counts
from ..dots import anchor_z, local_expected
from ..peaks import find_peaks
from ..rule import BoundaryRule
from . import Scale
from .ranksum import both_scores
from .stripe import stripe_z

_STRIPE, _RANKSUM, _DOTS = range(3)


class CombinedScorer:
    """A weighted sum z of three standardised statistics, written as z / (|z| + 10)."""

    def __init__(self, band: Band, rule: BoundaryRule, threads: int = 1) -> None:
        self._rule = rule
        self._threads = threads
        tuning = rule.tuning
        self._weights = np.array(
            [tuning.stripe_weight, tuning.ranksum_weight, tuning.dot_weight], float
        )
        self._counts = Counts.of(band, rule.max_window + 1, rule.most_visibility, spare_layers=1)
        self.layers = self._counts.layers
        observed, expected, local = self._counts.layers
        local_expected(observed, expected, tuning.dot_radius_bins, local)

    def keep(self, sample: Callable[[np.ndarray], np.ndarray]) -> None:
        """Drop the rows that `sample` leaves out."""
        self.layers = sample(self.layers)
        self._counts = self._counts._replace(layers=self.layers)

    def measure(self) -> np.ndarray:
        """The three statistics. On a diagonal, observed / expected ranks as balanced counts do."""
        rule = self._rule
        observed, expected, local = self._counts.layers
        near = slice(rule.block.max_window + 1)
        ratios = np.maximum(expected[near], np.finfo(np.float32).tiny)
        np.divide(observed[near], ratios, out=ratios)
        steps = [
            lambda: stripe_z(self._counts, rule),
            lambda: both_scores(ratios, rule.min_window, rule.gamma, rule.drop_ties, self._threads),
            lambda: anchor_z(observed, local, self._counts.precision, rule.min_window, rule.tuning),
        ]
        return np.array(together(steps, self._threads))

    def scale(self, measured: np.ndarray, decoys: list[np.ndarray]) -> Scale:
        """Standardise by the decoys, and weight the dots by how much this map has of them."""
        tuning = self._rule.tuning
        null = np.concatenate(decoys, axis=1).reshape(len(self._weights), -1)
        means = np.nanmean(null, axis=1)
        spreads = np.nanstd(null, axis=1)
        spreads[spreads == 0] = np.inf

        def standardised(statistics: np.ndarray) -> np.ndarray:
            return (statistics - means[:, None, None]) / spreads[:, None, None]

        weights = self._weights.copy()
        weights[_DOTS] *= self._dottedness(standardised(measured))
        spread = np.nanstd(np.tensordot(weights, standardised(null[:, None]), 1)) or 1

        def scores(statistics: np.ndarray) -> np.ndarray:
            z = standardised(statistics)
            excess = np.maximum(z[_DOTS] - tuning.dot_knee_z, 0)
            z[_DOTS] += tuning.dot_log_slope * np.log1p(excess / tuning.dot_log_slope) - excess
            total = np.tensordot(weights, z, 1) / spread
            return total / (abs(total) + tuning.half_score_z)

        return scores

    def _dottedness(self, z: np.ndarray) -> float:
        """From 0, if the clear boundaries anchor no dots, to 1."""
        tuning = self._rule.tuning
        edges = np.average(z[:_DOTS], axis=0, weights=self._weights[:_DOTS])
        ratios = []
        for track, dots in zip(edges, z[_DOTS]):
            peaks = find_peaks(track, self._rule.min_distance)
            clear = peaks[track[peaks] > tuning.clear_peak_z]
            ratios.extend(dots[clear] / track[clear])
        if not ratios:
            return 0.0
        ramp = (tuning.undotted_ratio, tuning.dotted_ratio)
        return float(np.interp(np.median(ratios), ramp, (0, 1)))
