"""Boundary scores. To add one, write a module with a `Scorer` class, and list its traits here.

The command line reads the traits as it starts, so this file must not import numba.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np

    from ...band import Band
    from ..rule import BoundaryRule

Scale = Callable[["np.ndarray"], "np.ndarray"]


@dataclass(frozen=True)
class Traits:
    """All that the rest of the package knows of a scorer."""

    class_name: str  # in the module of the scorer's name
    default_max_window: int = 600_000  # bp
    holds: tuple[str, ...] = ()  # scorers that are part of it: it peaks where they do
    coarsens_fine_bins: bool = False
    drops_shoulders: bool = False
    has_wide_contrast: bool = False
    has_unit_from_decoys: bool = False  # so it takes more of them, where they are cheap
    feels_far_side: bool = False  # it scores the plain side of a domain's edge more than others do


SCORERS = {
    "combined": Traits(
        "CombinedScorer",
        holds=("ranksum", "stripe"),
        coarsens_fine_bins=True,
        drops_shoulders=True,
        has_wide_contrast=True,
        has_unit_from_decoys=True,
        feels_far_side=True,
    ),
    # The paper's window. The cost grows with its square.
    "ranksum": Traits("RankSumScorer", default_max_window=250_000),
    "stripe": Traits("StripeScorer"),
}


class Scorer(Protocol):
    """Scores every bin of a band as a left and as a right boundary."""

    # Its pixels as (layer, diagonal, row), with NaN in layer 0 where they are missing. A decoy
    # moves all layers together, so a count keeps its expectation.
    layers: "np.ndarray"

    def __init__(self, band: "Band", rule: "BoundaryRule", threads: int) -> None: ...

    def keep(self, sample: Callable[["np.ndarray"], "np.ndarray"]) -> None:
        """Drop the rows that `sample` leaves out, to make a smaller decoy."""

    def measure(self) -> "np.ndarray":
        """The statistics of each bin, as (statistic, side, bin)."""

    def scale(self, measured: "np.ndarray", decoys: "list[np.ndarray]") -> Scale:
        """How statistics become a left and a right score in [-1, 1], given those of this map."""


def make_scorer(band: "Band", rule: "BoundaryRule", threads: int = 1) -> Scorer:
    """The scorer that `rule` names."""
    module = import_module(f".{rule.scorer}", __name__)
    return getattr(module, rule.traits.class_name)(band, rule, threads)


def holds(scorer: str, other: str) -> bool:
    """Whether `other` is part of `scorer`. A file may name a scorer that this release lacks."""
    return scorer in SCORERS and other in SCORERS[scorer].holds
