"""Running the kernels of a call on a tiny map, which compiles them and fills numba's cache.

It has two halves, since numba compiles on one core. Running this module does the second.
"""

import gc

import numpy as np

from ..core.band import Band, Pixels
from ..core.boundaries.detection import find_boundaries
from ..core.boundaries.rule import Contrast
from ..core.dispersion import own_dispersion
from ..core.domains.given import typical_score
from ..core.domains.hierarchy import hierarchy
from ..core.domains.nesting import nested_domains, ordered_ends
from ..core.domains.rule import DomainRule, Screen
from ..core.domains.tallies import Tallies
from ..core.strength import boundary_strength, domain_strength
from ..core.weights.coverage import Coverage
from ..method import Method

_BINS = 60
_BINSIZE = 10_000  # fine enough for the wide contrast to sum its bins
_WIDTH = 20
_CONTRAST = Contrast(2, 2, 2, 8)


def _flat_band() -> Band:
    rows = np.tile(np.arange(_BINS - _WIDTH, dtype=np.int32), _WIDTH)
    starts = np.arange(_WIDTH + 1) * (_BINS - _WIDTH)
    return Band(starts, rows, np.ones(len(rows), np.float32), np.ones(_BINS), 1)


def rehearse_boundaries() -> None:
    """From pixels to tested boundaries, and some small steps that even out the halves."""
    none = Pixels(np.zeros(_BINS + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))
    Coverage(np.ones(_BINS)).add(*none, 0, 0)
    Band.from_pixels(none, np.ones(_BINS), _WIDTH, 1)
    rule = Method(min_window=2 * _BINSIZE, max_window=8 * _BINSIZE).resolve(_BINSIZE).boundary_rule
    band = _flat_band()
    find_boundaries(band, rule, np.random.default_rng(0))
    own_dispersion(band, _WIDTH)
    band.reads_per_bin(_WIDTH)
    hierarchy(np.array([10]), np.array([20]))


def rehearse_domains() -> None:
    """From boundaries to domains with their strengths."""
    band = _flat_band()
    start = np.array([10, 20])
    end = np.array([20, 30])
    tallies = Tallies(band, *ordered_ends(start, end), 1.2, False)
    is_cut = np.zeros(len(tallies.edges), bool)
    typical_score(tallies, is_cut, 2, _WIDTH)
    nested_domains(tallies, DomainRule(2, _WIDTH, 0.0), is_cut, screen=Screen(2, 1))
    boundary_strength(band, start, np.zeros_like(start), _CONTRAST)
    domain_strength(band, start, end)


if __name__ == "__main__":
    gc.disable()  # compiling makes many objects, and this process is about to end
    rehearse_domains()
