"""Calling a region again with fewer reads, and setting its peaks beside its decoys'."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..calling.region import BandCaller, band_width
from ..calling.resampling import boundaries_held, domains_held
from ..core.band import Band
from ..core.boundaries.peaks import find_peaks
from ..io.maps.region_map import RegionMap
from ..method import Settings

SHARES = (1.0, 0.5, 0.25, 0.125)  # of the reads; each is half the last


class DepthTrial(NamedTuple):
    """What calling one region again shows."""

    recovered: np.ndarray  # (share, boundaries or domains): how many of the full map's calls
    peaks: np.ndarray  # the score of each of the map's peaks
    is_called: np.ndarray
    decoy_peaks: np.ndarray
    decoy_maps: float  # how many shuffled maps gave them
    has_whole_counts: bool


def halved(band: Band, one_read: float, rng: np.random.Generator) -> Band:
    """The band with each read kept or dropped on the toss of a coin."""
    reads = rng.binomial(np.rint(band.counts / one_read).astype(np.int64), 0.5)
    return replace(band, counts=(reads * one_read).astype(np.float32)).subset(reads > 0)


def try_depths(part: RegionMap, settings: Settings) -> DepthTrial | None:
    """Call a region at each of `SHARES`, without a panel. None if it cannot be scored."""
    band, _ = part.band(band_width(part, settings), settings.ignore_diags)
    caller = BandCaller(settings, True, None, part.region.rng(settings.seed), part.threads)
    full, null = caller.call(band)
    if null is None:
        return None
    called = full.boundaries.called
    one_read = band.one_read()
    recovered = [(called.sum(), len(full.domains.start))]
    for _ in SHARES[1:]:
        band = halved(band, one_read, caller.rng)
        thin, _ = caller.call(band)
        boundaries = boundaries_held(thin.boundaries.called) & called
        domains = domains_held(*full.domains[:2], *thin.domains[:2])
        recovered.append((boundaries.sum(), domains.sum()))

    is_peak = np.zeros_like(called)
    for side, scores in enumerate(full.boundaries.scores):
        is_peak[side, find_peaks(scores, settings.min_distance)] = True
    return DepthTrial(
        recovered=np.array(recovered),
        peaks=full.boundaries.scores[is_peak],
        is_called=called[is_peak],
        decoy_peaks=null.heights,
        decoy_maps=len(null.tracks) / len(called),
        has_whole_counts=one_read == 1,
    )
