"""Which bin size to read, and which one a map's depth can serve."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ...core.band import Band
from ...core.weights.stretches import is_uncaptured
from ...errors import InputError, Notice, require, some, warn
from ...method import NEAR_DISTANCE, length_scale
from ...units import format_length
from .reader import Reader
from .region_map import RegionMap
from .regrid import RegriddedReader
from .weights import raw_weighting

Readers = Mapping[int, Callable[[], Reader]]
NONE_SERVES = "no resolution would serve; sum it with more maps or cells, by giving them together"

# Depth is the density of the contacts from here to `NEAR_DISTANCE`, which bins of any usual size
# measure alike. At the usual one, 250M pairs on a human genome, the usual size does best.
_FROM_DISTANCE = 50_000
_STRETCH = 500_000
_USUAL_DENSITY = 0.025
_USUAL_BINSIZE = 4500
_FINEST_USEFUL_BINSIZE = 4000
_COARSEST_CHOICE = 100_000
_PROBE_BINSIZE = 25_000  # coarse enough to read quickly, and fine enough to count near contacts
_PROBED_BINS = 4000
_MULTIPLES = (1, 2, 4, 5, 10, 20, 25, 40, 50, 100)


class Choice(NamedTuple):
    """The finest bin size that pays at a map's depth."""

    binsize: int
    serves: bool  # if not, it is only the coarsest that we would choose


def open_at(readers: Readers, binsize: int, name: str) -> Reader:
    """A reader of every bin of `binsize`, from the coarsest stored size that divides it."""
    divisors = [size for size in readers if binsize >= size and binsize % size == 0]
    require(
        divisors,
        f"{name} cannot be read at {binsize} bp. `resolution` must be a multiple of a stored bin "
        f"size: {some(sorted(readers), 30)}.",
    )
    reader = readers[max(divisors)]()
    factor = binsize // max(divisors)
    if factor == 1 and reader.has_every_bin:
        return reader
    return RegriddedReader(reader, factor)


def choose_binsize(readers: Readers, name: str) -> int:
    """The bin size of ``auto``, which a line names."""
    binsize, serves = serving_binsize(readers, name)
    if serves:
        warn(
            f"Resolution: {format_length(binsize)}, the finest that pays at the depth of {name}. "
            "`resolution` overrides this.",
            Notice,
        )
    else:
        warn(f"{name} is read at {format_length(binsize)}, but is so shallow that {NONE_SERVES}.")
    return binsize


def serving_binsize(readers: Readers, name: str) -> Choice:
    """What the map's depth supports. A stored size is preferred."""
    probe = max((size for size in readers if size <= _PROBE_BINSIZE), default=min(readers))
    reader = open_at(readers, probe, name)
    needed = needed_binsize(_typical_density(reader))
    finest = _FINEST_USEFUL_BINSIZE * length_scale(reader.genome.chromsizes.values())
    wanted = min(max(needed, finest), _COARSEST_CHOICE)
    multiples = [size * factor for size in readers for factor in _MULTIPLES]
    stored = [size for size in readers if wanted <= size < 2 * wanted]
    binsize = min(stored or [size for size in multiples if size >= wanted] or [max(multiples)])
    return Choice(binsize, serves=needed <= max(binsize, _COARSEST_CHOICE))


def needed_binsize(density: float) -> float:
    """It keeps the reads per pixel constant, which tracks the best F1 on simulated maps."""
    return _USUAL_BINSIZE * math.sqrt(_USUAL_DENSITY / max(density, 1e-12))


def density_of(band: Band, binsize: int, near_reads: np.ndarray) -> float:
    """A typical bin's contacts per bp at the distances that count, given its `near_reads`."""
    width = min(near_width(binsize), band.width)
    by_diagonal = band.diagonal_sums(width)
    middles = np.arange(width) * binsize
    low = np.maximum(middles - binsize / 2, _FROM_DISTANCE)
    counted = (middles + binsize / 2 - low).clip(0, binsize) / binsize
    share = by_diagonal @ counted / (by_diagonal.sum() or 1)
    # A sparse map's bins are mostly empty, so the median is of longer stretches.
    per_stretch = max(_STRETCH // binsize, 1)
    captured = np.where(is_uncaptured(near_reads), 0, near_reads)
    stretches = np.bincount(np.arange(len(captured)) // per_stretch, captured)
    typical = np.median(stretches[stretches > 0]) if stretches.any() else 0
    return float(typical * share / (per_stretch * binsize))


def near_width(binsize: int) -> int:
    """The diagonals within `NEAR_DISTANCE`."""
    return max(NEAR_DISTANCE // binsize, 2)


def _typical_density(reader: Reader) -> float:
    """The median over the shortest large chromosomes that have contacts, by their bins."""
    genome = reader.genome
    longest = max(genome.chromsizes.values())
    regions = sorted(genome.chromosomes(), key=lambda region: region.n_bins)
    large = [r for r in regions if 4 * genome.chromsizes[r.chrom] >= longest]
    densities = []
    n_bins = []
    width = near_width(genome.binsize)
    for region in dict.fromkeys([*large[len(large) // 3 :], *large, *regions[::-1]]):
        part = RegionMap(reader, region, (raw_weighting(region.n_bins, True),), True)
        band, _ = part.band(width, 1)
        if len(band.counts):
            reads = band.reads_per_bin(width)
            densities.append(density_of(band, genome.binsize, reads))
            n_bins.append(np.count_nonzero(reads))
        if len(n_bins) > 1 and sum(n_bins) >= _PROBED_BINS:
            break
    if not n_bins:
        raise InputError(f"{reader.uri} has no contacts near its diagonal.")
    return float(np.median(np.repeat(densities, n_bins)))
