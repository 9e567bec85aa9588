"""Boundary scores. To add one, write a module with a `Scorer` class, and list it here."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from ...rules import BoundaryRule

if TYPE_CHECKING:
    import numpy as np

    from ...band import Band

# Each scorer's class, in the module of its name. Listing the names must not import numba.
SCORERS = {"combined": "CombinedScorer", "ranksum": "RankSumScorer", "stripe": "StripeScorer"}
Scale = Callable[["np.ndarray"], "np.ndarray"]


class Scorer(Protocol):
    """Scores every bin of a band as a left and as a right boundary."""

    least_share: float  # of the median call's score, below which a peak is a shoulder

    def __init__(self, band: "Band", rule: BoundaryRule, threads: int) -> None: ...

    def measure(self) -> "np.ndarray":
        """The statistics of each bin, as (statistic, side, bin)."""

    def shuffle(self, rng: "np.random.Generator") -> None:
        """Turn the pixels into a decoy: the same decay, with no domains."""

    def scale(self, measured: "np.ndarray", decoys: "list[np.ndarray]") -> Scale:
        """How statistics become a left and a right score in [-1, 1], given those of this map."""


def make_scorer(band: "Band", rule: BoundaryRule, threads: int = 1) -> Scorer:
    """The scorer that `rule` names."""
    module = import_module(f".{rule.scorer}", __name__)
    return getattr(module, SCORERS[rule.scorer])(band, rule, threads)
