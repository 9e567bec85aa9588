"""Which bin size to read."""

from collections.abc import Callable, Mapping

import numpy as np

from ...core.weights.coverage import typical_coverage
from ...errors import InputError, Notice, require, some, warn
from ...method import NEAR_DISTANCE, supported_binsize
from ...units import format_length
from .reader import Reader
from .region_map import RegionMap
from .regrid import RegriddedReader
from .weights import raw_weighting

Readers = Mapping[int, Callable[[], Reader]]
_PROBE_BINSIZE = 25_000  # coarse enough to read quickly, and fine enough to count near contacts
_PROBED_BINS = 4000
_MULTIPLES = (1, 2, 4, 5, 10, 20, 25, 40, 50, 100)
_COARSEST_CHOICE = 100_000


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
    """The finest bin size that the map's coverage supports. A stored one is preferred."""
    probe = max((size for size in readers if size <= _PROBE_BINSIZE), default=min(readers))
    reader = open_at(readers, probe, name)
    density = _reads_per_bp(reader)
    wanted = min(supported_binsize(density, reader.genome.chromsizes.values()), _COARSEST_CHOICE)
    multiples = [size * factor for size in readers for factor in _MULTIPLES]
    stored = [size for size in readers if wanted <= size < 2 * wanted]
    binsize = min(stored or [size for size in multiples if size >= wanted] or [max(multiples)])
    warn(
        f"Resolution: {format_length(binsize)}, the finest that pays at the coverage of {name} "
        f"({density * binsize:.0f} contacts per bin within {format_length(NEAR_DISTANCE)}). "
        "`resolution` overrides this.",
        Notice,
    )
    return binsize


def _reads_per_bp(reader: Reader) -> float:
    """The typical density of near contacts, from the shortest large chromosomes that have any."""
    genome = reader.genome
    longest = max(genome.chromsizes.values())
    regions = sorted(genome.chromosomes(), key=lambda region: region.n_bins)
    large = [r for r in regions if 4 * genome.chromsizes[r.chrom] >= longest]
    coverages: list[np.ndarray] = []
    width = max(NEAR_DISTANCE // genome.binsize, 2)
    for region in [*large[len(large) // 3 :], *large[: len(large) // 3], *regions[::-1]]:
        part = RegionMap(reader, region, (raw_weighting(region.n_bins, True),), True)
        band, _ = part.band(width, 1)
        if len(band.counts):
            coverages.append(band.reads_per_bin(width))
        if len(coverages) > 1 and sum(map(np.count_nonzero, coverages)) >= _PROBED_BINS:
            break
    if not coverages:
        raise InputError(f"{reader.uri} has no contacts near its diagonal.")
    return typical_coverage(np.concatenate(coverages)) / genome.binsize
