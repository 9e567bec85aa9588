"""A genome cut into bins of one size, its regions, and whether two genomes are the same."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from .chromosomes import check_names, matching_names
from .errors import InputError, require, some
from .units import format_length, parse_length

RegionLike = str | tuple[str, int, int]
_THREE_WORDS = re.compile(r"\s*(\S+)\s+(\d[\w.,]*)\s+(\d[\w.,]*)\s*")
_BARE_START = re.compile(r"\s*([\d.,]+)\s*-\s*([\d.,]+\s*([kmg]b?p?))\s*", re.IGNORECASE)


class Region(NamedTuple):
    """Bins `low` to `high` of a chromosome."""

    name: str
    chrom: str
    low: int
    high: int

    @property
    def n_bins(self) -> int:
        """Length in bins."""
        return self.high - self.low

    def rng(self, *seeds: int) -> np.random.Generator:
        """A random stream that depends only on `seeds` and on where the region is."""
        return np.random.default_rng([*seeds, self.low, self.high, *self.chrom.encode()])


@dataclass(frozen=True)
class Genome:
    """Chromosome lengths, in the map's order, and the bin size.

    Bin i of a chromosome starts at i times the bin size, plus its phase. Only some cropped maps
    have phases, which are under one bin.
    """

    chromsizes: Mapping[str, int]
    binsize: int
    assembly: str | None = None
    phases: Mapping[str, int] = field(default_factory=dict)

    def bins_in(self, chrom: str) -> int:
        """The number of bins of a chromosome."""
        return -(-(self.chromsizes[chrom] - self.phases.get(chrom, 0)) // self.binsize)

    def phase_of(self, chroms: pd.Series) -> np.ndarray | int:
        """The phase of each of `chroms`."""
        return chroms.astype(str).map(self.phases).fillna(0).to_numpy(int) if self.phases else 0

    @cached_property
    def order(self) -> dict[str, int]:
        """Each chromosome's place in the map."""
        return {chrom: place for place, chrom in enumerate(self.chromsizes)}

    @cached_property
    def offsets(self) -> dict[str, int]:
        """Where each chromosome starts among all bins."""
        starts = np.cumsum([0, *map(self.bins_in, self.chromsizes)])
        return dict(zip(self.chromsizes, starts.tolist()))

    @property
    def n_bins(self) -> int:
        """The number of bins of all chromosomes."""
        return sum(map(self.bins_in, self.chromsizes))

    def region(self, chrom: str, start: int, end: int, name: str) -> Region:
        """The bins that an interval touches."""
        phase = self.phases.get(chrom, 0)
        low = max(int(start) - phase, 0) // self.binsize
        return Region(name, chrom, low, -(-(int(end) - phase) // self.binsize))

    def start_of(self, region: Region) -> int:
        """Where a region's first bin starts."""
        return region.low * self.binsize + self.phases.get(region.chrom, 0)

    def chromosomes(self) -> list[Region]:
        """Each chromosome as a region."""
        return [self.region(chrom, 0, size, chrom) for chrom, size in self.chromsizes.items()]

    def parse_region(self, region: RegionLike) -> tuple[str, int, int]:
        """The interval of a chromosome's name, of text like ``chr1:2Mb-9Mb``, or of a tuple."""
        import bioframe

        if not isinstance(region, str):
            interval = region
        elif region in self.chromsizes or not is_interval(region):
            interval = bioframe.parse_region((region, 0, None))
        else:
            interval = parse_interval(region)
        chrom, start, end = interval
        chrom = matching_names([chrom], self.chromsizes, "The region").get(chrom, chrom)
        require(
            chrom in self.chromsizes,
            f"No chromosome {chrom!r} in the map, which has {some(self.chromsizes)}.",
        )
        size = self.chromsizes[chrom]
        if end is None:
            end = size
        require(
            0 <= start < end <= size,
            f"The map covers {chrom}:0-{size}. A region must lie within that, and end after it "
            "starts.",
        )
        return chrom, int(start), int(end)

    def locate(
        self, regions: Sequence[Region], spans: Sequence[tuple[np.ndarray, np.ndarray]]
    ) -> pd.DataFrame:
        """``chrom start end region`` for half-open runs of bins, given relative to each region."""
        owner = np.repeat(np.arange(len(regions)), [len(start) for start, _ in spans])
        chrom_codes, chroms = pd.factorize(np.array([r.chrom for r in regions], object))
        origin = np.array([self.start_of(r) for r in regions], np.int64)[owner]
        limit = np.array([self.chromsizes[r.chrom] for r in regions], np.int64)[owner]
        start = np.concatenate([np.empty(0, int), *(start for start, _ in spans)])
        end = np.concatenate([np.empty(0, int), *(end for _, end in spans)])
        columns = {
            "chrom": pd.Categorical.from_codes(chrom_codes[owner], list(chroms)),
            "start": origin + start * self.binsize,
            "end": np.minimum(origin + end * self.binsize, limit),
            "region": pd.Categorical.from_codes(owner, [r.name for r in regions]),
        }
        return pd.DataFrame(columns, copy=False)


def is_interval(text: str) -> bool:
    """Whether `text` gives positions, and not only a name."""
    return ":" in text or _THREE_WORDS.fullmatch(text) is not None


def _with_shared_unit(span: str) -> str:
    """Give the start of ``120-125Mb`` the end's unit, if it is then still before the end."""
    match = _BARE_START.fullmatch(span)
    if match is None:
        return span
    start, end, unit = match.groups()
    with suppress(InputError):  # with the unit, the start is no position
        if parse_length(start + unit) < parse_length(end):
            return f"{start}{unit}-{end}"
    return span


def parse_interval(text: str) -> tuple[str, int, int]:
    """Parse ``chrom:start-end`` or ``chrom start end``. The end is None if it is left open.

    Positions are spelled out first, because bioframe reads 4.1Mb as 4,099,999, and the name is
    kept from it, because a name may hold a colon.
    """
    import bioframe

    chrom, _, span = text.rpartition(":")
    if words := _THREE_WORDS.fullmatch(text):
        chrom, span = words[1], f"{words[2]}-{words[3]}"
    span = _with_shared_unit(span)
    span = re.sub(r"[^-]+", lambda match: str(parse_length(match[0], "A position")), span)
    try:
        _, start, end = bioframe.parse_region_string(f"chrom:{span}")
    except ValueError as error:
        raise InputError(f"Cannot read the region {text!r}. Write it like chr1:2Mb-9Mb.") from error
    return chrom, start, end


@dataclass(frozen=True)
class Layout:
    """The genome and bins that a set of scores lies on.

    A table or an import need not show where a chromosome ends, so each length is a least and a
    most. Lengths tell genomes apart; the assembly is only a label, and often a wrong one.
    """

    binsize: int
    assembly: str | None
    lengths: Mapping[str, tuple[int, int]]
    phases: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, genome: Genome) -> "Layout":
        """The layout of a map."""
        lengths = {chrom: (size, size) for chrom, size in genome.chromsizes.items()}
        return cls(genome.binsize, genome.assembly, lengths, genome.phases)

    @property
    def genome(self) -> Genome:
        """As much of the genome as is sure to exist."""
        sizes = {chrom: least for chrom, (least, _) in self.lengths.items()}
        return Genome(sizes, self.binsize, self.assembly)

    def joined(self, other: "Layout") -> "Layout":
        """All that two layouts of one genome show of it."""
        lengths = {**self.lengths, **other.lengths}
        for chrom, (least, most) in self.lengths.items():
            least = max(least, lengths[chrom][0])
            lengths[chrom] = least, max(min(most, lengths[chrom][1]), least)
        assembly = self.assembly or other.assembly
        return Layout(self.binsize, assembly, lengths, self.phases)

    def match(self, other: "Layout", what: str, whose: str) -> dict[str, str]:
        """Our names for those that `other`, the layout of `what`, spells differently.

        It is refused unless it can be this one, that of `whose`. Pipelines round a chromosome's
        length in different ways, so lengths may differ by under a bin.
        """
        check_binsize(other.binsize, self.binsize, what, whose)
        names = matching_names(other.lengths, self.lengths, what)
        other = other.renamed(names)
        require(
            other.phases == self.phases,
            f"The bins of {what} and of {whose} start at different places. Bin them alike.",
        )
        check_names(other.lengths, self.lengths, what, whose)
        for chrom, (least, most) in self.lengths.items():
            their_least, their_most = other.lengths.get(chrom, (least, most))
            require(
                max(least, their_least) - min(most, their_most) < self.binsize,
                f"{chrom} has {their_least} bp in {what}, but {least} bp in {whose}. "
                "Are they from one assembly?",
            )
        return names

    def renamed(self, names: Mapping[str, str]) -> "Layout":
        """The layout with other `names` for some chromosomes."""
        lengths = {names.get(chrom, chrom): own for chrom, own in self.lengths.items()}
        phases = {names.get(chrom, chrom): own for chrom, own in self.phases.items()}
        return Layout(self.binsize, self.assembly, lengths, phases)


def check_binsize(binsize: int, expected: int, what: str, whose: str) -> None:
    """Refuse the bins of `what` unless they are those of `whose`."""
    require(
        binsize == expected,
        f"{what} has bins of {format_length(binsize)} ({binsize} bp), but {whose} has bins of "
        f"{format_length(expected)} ({expected} bp). Use one resolution for both.",
    )
