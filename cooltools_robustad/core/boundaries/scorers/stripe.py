"""The stripe score: a boundary's first rows, and a block of rows, against those that cross it."""

from collections.abc import Callable

import numpy as np

from ...band import Band
from ..contrasts import Counts, best_z
from ..rule import BoundaryRule
from . import Scale


def stripe_z(counts: Counts, rule: BoundaryRule) -> np.ndarray:
    """The weighted sum of the two contrasts, as (side, bin)."""
    stripe, block = best_z(counts, [rule.stripe, rule.block])
    return stripe + rule.tuning.block_weight * block


class StripeScorer:
    """`stripe_z`, written as z / sqrt(z^2 + 100)."""

    def __init__(self, band: Band, rule: BoundaryRule, threads: int = 1) -> None:
        self._rule = rule
        self._counts = Counts.of(band, rule.max_window + 1, rule.most_visibility)
        self.layers = self._counts.layers

    def keep(self, sample: Callable[[np.ndarray], np.ndarray]) -> None:
        """Drop the rows that `sample` leaves out."""
        self.layers = sample(self.layers)
        self._counts = self._counts._replace(layers=self.layers)

    def measure(self) -> np.ndarray:
        """One statistic."""
        return stripe_z(self._counts, self._rule)[None]

    def scale(self, measured: np.ndarray, decoys: list[np.ndarray]) -> Scale:
        """The same for every map."""
        return lambda z: z[0] / np.hypot(z[0], self._rule.tuning.stripe_unit_z)
