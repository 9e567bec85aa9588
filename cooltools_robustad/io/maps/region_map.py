"""Reading one region: its pixels near the diagonal, and weights that flatten its coverage."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...core.band import Band, Pixels, rises_with_distance
from ...core.jit import kernel, u
from ...core.smoothness import blur_of
from ...core.tuning import TUNING
from ...core.weights import balancing
from ...core.weights.coverage import Coverage
from ...core.weights.stretches import is_left_out, is_uncaptured
from ...core.weights.tuning import TUNING as WEIGHT_TUNING
from ...errors import InputError, require
from ...genome import Region
from ...units import format_length
from .reader import Block, Reader, check_counts
from .weights import RAW, Weighting

NO_READS = "no reads"
BALANCED = "balanced in memory"
_FIRST_ROOM = 5_000_000  # pixels: those near the diagonal of a long chromosome at 5 kb
_GROWTH = 2  # no more, as `ulimit -v` counts the spare room too


class WeightChoice(NamedTuple):
    """Which weights a region got and, if they were not the first choice, why."""

    used: str
    fault: str = ""  # of the first choice, which was passed over
    flaw: str = ""  # of the weights used, which the user named
    n_uncaptured: int = 0  # the bins masked as lying outside a capture's target
    is_smooth: bool = False

    def __str__(self) -> str:
        if self.fault:
            return f"{self.used}, because {self.fault}"
        return f"{self.used}, though {self.flaw}" if self.flaw else self.used


class Reading(NamedTuple):
    """A region's pixels, and its weights with NaN at masked and contactless bins."""

    pixels: Pixels
    weights: np.ndarray
    choice: WeightChoice
    raw: np.ndarray  # each bin's coverage within the whole region

    @classmethod
    def of(cls, pixels: Pixels, coverage: Coverage, choice: WeightChoice) -> "Reading":
        """With the weights that `coverage` has checked."""
        return cls(pixels, coverage.weights, choice, coverage.raw)


@dataclass(frozen=True)
class RegionMap:
    """All that a worker needs to read one region."""

    reader: Reader
    region: Region
    weightings: tuple[Weighting, ...]  # over the region's bins, best first
    is_chromosome: bool
    adapts: bool = False  # to captured, unevenly covered and smooth maps; no published method does
    threads: int = 1

    def __str__(self) -> str:
        return f"{self.region.name} of {self.reader.uri}"

    def band(self, width: int, ignore_diags: int) -> tuple[Band, WeightChoice]:
        """The first `width` diagonals."""
        return self.as_band(self.read(width), width, ignore_diags)

    def as_band(self, reading: Reading, width: int, ignore_diags: int) -> tuple[Band, WeightChoice]:
        """The first `width` diagonals of what `read` gave."""
        band = Band.from_pixels(reading.pixels, reading.weights, width, ignore_diags, self.threads)
        blur = blur_of(band, TUNING) if self.adapts else 0
        return replace(band, blur=blur), reading.choice._replace(is_smooth=blur > 0)

    def read(self, width: int) -> Reading:
        """At least the first `width` diagonals, by row. With sound weights, this reads once."""
        if not self.weightings:
            return self._balanced("the map has no weights")
        first = self.weightings[0]
        coverage = Coverage(first.values)
        pixels = self._pixels(width, coverage)
        if not coverage.has_reads.any():
            return Reading.of(pixels, coverage, WeightChoice(NO_READS))
        fault = self._fault(first, coverage)
        if not fault:
            return Reading.of(pixels, coverage, WeightChoice(first.name))
        for other in self._second_choices():
            with_other = Coverage(other.values)
            self._pixels(0, with_other)
            if not self._fault(other, with_other):
                return Reading.of(pixels, with_other, WeightChoice(other.name, fault))
        if first.is_named:
            return Reading.of(pixels, coverage, WeightChoice(first.name, flaw=fault))
        del pixels
        return self._balanced(fault, first.values if first.is_unfinished else None)

    def _uncaptured(self, reads: np.ndarray) -> np.ndarray:
        return is_uncaptured(reads) & self.adapts

    def _left_out(self, reads: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return is_left_out(reads, np.isfinite(weights), self.reader.genome.binsize) & self.adapts

    def _second_choices(self) -> Iterator[Weighting]:
        for rank, weighting in enumerate(self.weightings):
            if weighting.name != RAW and np.isfinite(weighting.values).any():
                if rank > 0:
                    yield weighting
                yield weighting.inverted()

    def _fault(self, weighting: Weighting, coverage: Coverage) -> str:
        """What is wrong with `weighting` here, if anything."""
        name = weighting.name
        if name == RAW:
            is_even = coverage.is_flat() if self.is_chromosome else coverage.is_unbiased()
            return "" if weighting.is_trusted or is_even else "the raw coverage is uneven"
        if not coverage.is_weighted():
            return f"there are reads but no {name}"
        if weighting.is_trusted:
            return ""
        if np.isfinite(weighting.values[self._uncaptured(coverage.raw)]).any():
            return f"{name} also balances the bins outside a captured region"
        if n_bins := self._left_out(coverage.raw, weighting.values).sum():
            length = format_length(n_bins * self.reader.genome.binsize)
            return f"{name} leaves out {length} that have reads"
        must_be_flat = self.is_chromosome and (weighting.is_cis or weighting.is_unfinished)
        if coverage.is_unbiased() and (not must_be_flat or coverage.is_flat()):
            return ""
        if weighting.is_unfinished:
            return f"the balancing of {name} stopped short"
        return f"{name} does not flatten the coverage"

    def _balanced(self, fault: str, initial: np.ndarray | None = None) -> Reading:
        """Read all of the region's pixels and balance them, from `initial` weights if given."""
        pixels = self._pixels(self.region.n_bins)
        nonzero, reads = balancing.marginals(pixels)
        if initial is None or np.isnan(initial).all():
            most_cutoff = WEIGHT_TUNING.most_cutoff if self.adapts else 1
            initial = np.where(balancing.passes_filters(nonzero, reads, most_cutoff), 1.0, np.nan)
        is_outside = self._uncaptured(reads)
        initial = np.where(is_outside, np.nan, initial)
        if (is_lacking := self._left_out(reads, initial)).any():
            initial[is_lacking] = np.nanmedian(initial)
        weights = balancing.flatten(pixels, initial)
        choice = WeightChoice(BALANCED, fault, n_uncaptured=int(is_outside.sum()))
        if not len(pixels.counts):
            choice = WeightChoice(NO_READS)
        return Reading(pixels, weights, choice, reads)

    def _pixels(self, width: int, coverage: Coverage | None = None) -> Pixels:
        """The first `width` diagonals. All of the region's pixels are added to `coverage`."""
        sizes = np.zeros(self.region.n_bins + 1, np.int64)
        diagonals, counts = np.empty(0, np.int32), np.empty(0, np.float32)
        row = kept = 0
        for block in self.blocks():
            if coverage is not None:
                coverage.add(*block, row)
            diagonals = _with_room(diagonals, kept, len(block.counts))
            counts = _with_room(counts, kept, len(block.counts))
            kept += _keep_near(*block, row, width, sizes, diagonals[kept:], counts[kept:])
            row += len(block.starts) - 1
        diagonals.resize(kept, refcheck=False)
        counts.resize(kept, refcheck=False)
        pixels = Pixels(np.cumsum(sizes), diagonals, counts)
        require(
            not rises_with_distance(pixels, width),
            f"The values of {self} rise with distance, so they are not contacts. If they are "
            "distances, turn them into contacts first, as by d ** -3 or by a cut-off.",
        )
        return pixels

    def blocks(self) -> Iterator[Block]:
        """The region's rows, as they are stored."""
        _, chrom, low, high = self.region
        try:
            for block in self.reader.blocks(chrom, low, high, self.threads):
                check_counts(block, self.reader.uri)
                yield block
        except (OSError, KeyError, RuntimeError) as error:
            raise InputError(f"Cannot read {self}; is the file whole? ({error})") from error


def _with_room(values: np.ndarray, used: int, more: int) -> np.ndarray:
    """The `used` values, with room for `more`.

    Spare room costs no memory until it is written, and one large array gets the system's large
    pages, which are far quicker to take than those of many small arrays.
    """
    if used + more <= len(values):
        return values
    larger = np.empty(max(_GROWTH * used, _FIRST_ROOM) + more, values.dtype)
    larger[:used] = values[:used]
    return larger


@kernel
def _keep_near(
    starts: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    origin: int,
    first_row: int,
    width: int,
    sizes: np.ndarray,
    out_diagonals: np.ndarray,
    out_counts: np.ndarray,
) -> int:
    """Copy the non-zero pixels within `width` of the diagonal. An infinite one becomes NaN."""
    n_bins = len(sizes) - 1
    kept = 0
    for r in range(len(starts) - 1):
        i = first_row + r
        reach = min(width, n_bins - i)
        before = kept
        for p in range(starts[r], starts[r + 1]):
            k = columns[u(p)] - origin - i
            count = counts[u(p)]
            if 0 <= k < reach and count != 0:
                out_diagonals[u(kept)] = k
                out_counts[u(kept)] = count if count < np.inf else np.nan
                kept += 1
        sizes[i + 1] = kept - before
    return kept
