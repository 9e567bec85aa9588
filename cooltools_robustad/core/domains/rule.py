"""Which pairs of ends may be a domain. Lengths are in bins."""

import math
from typing import NamedTuple

from ..tuning import Tuning


class Screen(NamedTuple):
    """A pair longer than `least_size` needs a corner `least_ratio` times what crosses its ends."""

    least_size: float
    least_ratio: float


NO_SCREEN = Screen(math.inf, 0)


class DomainRule(NamedTuple):
    """The limits on a domain. The defaults add nothing to the paper's rule."""

    min_size: int
    max_size: int
    min_score: float
    floor_per_level: float = 0.0  # the share by which `min_score` rises, times the level cubed
    weaker_end_share: float = -1.0  # of the stronger end's score, that the weaker must reach
    near_copy_share: float = 1.0  # a child longer than this share of a domain is a copy of it
    cut_score: float = 0.0  # the `min_score` of a domain that a region's end cuts off

    def without_ladders(self, tuning: Tuning) -> "DomainRule":
        """With the three rules that keep near-identical domains from piling up."""
        return self._replace(
            floor_per_level=tuning.floor_per_level,
            weaker_end_share=tuning.weaker_end_share,
            near_copy_share=tuning.near_copy_share,
        )


def score_floor(typical_score: float, tuning: Tuning) -> float:
    """The `min_score` that follows a region's typical domain."""
    return typical_score * max(tuning.floor_slope * typical_score, tuning.least_floor_share)
