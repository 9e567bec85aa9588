"""A contact map with its weights, whatever file it is in."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property

import cooler
import h5py
import numpy as np

from ...errors import InputError, Notice, warn
from ...genome import Genome, Region
from ...record import RecordedMap, RunRecord
from ...units import HUMAN_GENOME, Length, format_length, parse_length
from ...uris import file_in, with_file
from .formats import MapLike, Maps, as_one, parts_of, readers_of, uri_of
from .fragments import FragmentOpener
from .identity import recorded_as
from .reader import Reader
from .region_map import RegionMap
from .regrid import RegriddedReader
from .resolution import Choice, choose_binsize, needed_binsize, open_at, serving_binsize
from .respelled import spelled_as
from .sums import MapSum
from .view import View, view_regions
from .weights import Pool, Weighting, genome_wide_weighting, raw_weighting, stored_weightings


@dataclass(frozen=True)
class MapOptions:
    """How a contact map is read."""

    resolution: Length | None = None
    clr_weight_name: str | None = "auto"
    balance: bool = False
    divisive_weights: bool | None = None
    preset: str | None = None

    @property
    def is_published(self) -> bool:
        """Whether the preset is a published method, which takes the counts as they are."""
        return self.preset not in (None, "default")


@dataclass(frozen=True, eq=False)
class ContactMap:
    """A reader with the weights to try on each region, best first."""

    reader: Reader
    options: MapOptions
    weightings: list[Weighting] = field(repr=False)
    source: MapLike  # as it was given, with all its resolutions
    is_auto: bool  # whether the resolution was chosen from the coverage

    @property
    def genome(self) -> Genome:
        """The map's genome and bins."""
        return self.reader.genome

    @property
    def is_raw(self) -> bool:
        """Whether the user asked for no weights."""
        return not self.options.clr_weight_name and not self.options.balance

    @property
    def uri(self) -> str:
        """Where the map is."""
        return self.reader.uri

    @cached_property
    def pairs(self) -> float:
        """The number of read pairs."""
        try:
            return self.reader.total()
        except (OSError, RuntimeError) as error:
            raise InputError(f"Cannot read {self.uri}; is the file whole? ({error})") from error

    def recorded(self, sample: str = "") -> RecordedMap:
        """The map's entry in a record."""
        parts = sorted(_absolute(uri_of(part)) for part in parts_of(self.source))
        return RecordedMap(
            sample=sample,
            path=self.uri if len(parts) == 1 else str(file_in(parts[0])),
            fingerprint=self.reader.fingerprint(),
            clr_weight_name=self.options.clr_weight_name or None,
            balance=self.options.balance,
            divisive_weights=self.options.divisive_weights,
            parts=parts if len(parts) > 1 else [],
        )

    def depth(self) -> float:
        """Read pairs per human-sized genome."""
        return self.pairs * HUMAN_GENOME / sum(self.genome.chromsizes.values())

    def advice(self, density: float, scored_binsize: int) -> Choice | None:
        """What ``auto`` would take, if a `density` of contacts is too low for the bins scored."""
        if needed_binsize(density) <= scored_binsize:
            return None
        choice = serving_binsize(readers_of(self.source), self.uri)
        return choice if choice.binsize > scored_binsize or not choice.serves else None

    def spelled_as(self, genome: Genome, whose: str) -> "ContactMap":
        """The map with the names and lengths of `genome`, that of `whose`, if it can be."""
        reader = spelled_as(self.reader, genome, whose)
        if not isinstance(reader, RegriddedReader) or reader is self.reader:
            return self
        weightings = [own._replace(values=reader.spread(own.values)) for own in self.weightings]
        return replace(self, reader=reader, weightings=weightings)

    def part(self, region: Region) -> RegionMap:
        """One region, ready to be read."""
        origin = self.genome.offsets[region.chrom]
        bins = slice(origin + region.low, origin + region.high)
        weightings = tuple(own._replace(values=own.values[bins]) for own in self.weightings)
        is_chromosome = region.n_bins == self.genome.bins_in(region.chrom)
        return RegionMap(
            self.reader, region, weightings, is_chromosome, not self.options.is_published
        )

    def is_masked(self, region: Region) -> np.ndarray:
        """The bins that lack a stored weight, for a region that is not read."""
        if not self.weightings:
            return np.ones(region.n_bins, bool)
        origin = self.genome.offsets[region.chrom]
        return np.isnan(self.weightings[0].values[origin + region.low : origin + region.high])

    def regions(self, view: View | None) -> list[Region]:
        """The regions of a view, in the map's order; without one, whole chromosomes."""
        return view_regions(view, self.genome, self.uri)


def _absolute(uri: str) -> str:
    return with_file(uri, file_in(uri).absolute())


def is_map(source: object) -> bool:
    """Whether `source` is a contact map, as against a table."""
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, cooler.Cooler | MapSum)
    name = os.fspath(source)
    return "::" in name or name.lower().endswith(("cool", ".hic")) or h5py.is_hdf5(name)


def open_map(
    clr: Maps,
    options: MapOptions,
    upstream: RunRecord | None = None,
    usual_binsize: int | None = None,
    pool: Pool = nullcontext,
) -> ContactMap:
    """Open a map, and list its weights.

    Parameters
    ----------
    clr, options
        The map, and how the user wants it read.
    upstream
        The record of the table that goes with the map. It fills what `options` leave open, but
        its weights pass only to a map that it read.
    usual_binsize
        The resolution to take if the user names none and the map can give it, such as a panel's.
    pool
        Gives the executor for cooler's balancing.
    """
    clr = as_one(clr)
    readers = readers_of(clr)
    name = uri_of(clr)
    binsize = settled_binsize(clr, options.resolution, upstream, usual_binsize)
    reader = open_at(readers, choose_binsize(readers, name) if binsize is None else binsize, name)
    if isinstance(readers[min(readers)], FragmentOpener):
        warn(
            f"{name} has bins of uneven size, which are summed into bins of "
            f"{format_length(reader.genome.binsize)}.",
            Notice,
        )
    if upstream is not None and (recorded := recorded_as(clr, upstream)):
        options = _inherit_weights(options, recorded, upstream.settings.get("preset"), reader)
    if options.balance:
        weightings = [genome_wide_weighting(reader, pool)]
    elif options.clr_weight_name:
        weightings = stored_weightings(reader, options.clr_weight_name, options.divisive_weights)
    else:
        weightings = [raw_weighting(reader.genome.n_bins, is_trusted=options.is_published)]
    return ContactMap(reader, options, weightings, clr, is_auto=binsize is None)


def open_alike(
    sources: Sequence[MapLike],
    options: MapOptions,
    upstream: RunRecord | None,
    pool: Pool = nullcontext,
) -> list[ContactMap]:
    """Open maps of one genome, spelled as the first is.

    They get one resolution: the coarsest that any is stored at, or else that any needs.
    """
    settled = [settled_binsize(clr, options.resolution, upstream) for clr in sources]
    sizes = set(filter(None, settled)) or {
        choose_binsize(readers_of(clr), uri_of(clr)) for clr in sources
    }
    if len(sizes) > 1:
        why = "the coarsest of them" if any(settled) else "for the shallowest"
        warn(f"All maps are read at {format_length(max(sizes))}, {why}.", Notice)
    options = replace(options, resolution=max(sizes))
    maps = [open_map(clr, options, upstream, pool=pool) for clr in sources]
    genome = maps[0].genome
    for place, contacts in enumerate(maps[1:], 1):
        maps[place] = contacts.spelled_as(genome, maps[0].uri)
        genome = replace(genome, chromsizes={**genome.chromsizes, **maps[place].genome.chromsizes})
    return maps


def settled_binsize(
    clr: Maps, resolution: Length | None, upstream: RunRecord | None, usual: int | None = None
) -> int | None:
    """The bin size to read, or None if the coverage must decide."""
    if resolution not in (None, "auto"):
        return parse_length(resolution, "`resolution`")
    readers = readers_of(clr)
    if upstream is not None and (len(readers) > 1 or recorded_as(clr, upstream)):
        usual = upstream.binsize
    is_open = resolution is None or len(readers) > 1
    if is_open and usual is not None and any(usual % size == 0 for size in readers):
        return usual
    if resolution is None and len(readers) == 1:
        return next(iter(readers))
    return None


def _inherit_weights(
    options: MapOptions, recorded: RecordedMap, preset: str | None, reader: Reader
) -> MapOptions:
    if options.clr_weight_name != "auto" or options.balance:
        return options
    if recorded.clr_weight_name not in (None, "auto", *reader.column_names()):
        return options  # the column belongs to another resolution
    options = replace(
        options,
        clr_weight_name=recorded.clr_weight_name,
        balance=recorded.balance,
        preset=options.preset or preset,
    )
    if options.divisive_weights is None:
        return replace(options, divisive_weights=recorded.divisive_weights)
    return options


def genome_of(clr: Maps) -> Genome:
    """A map's chromosomes, at its coarsest resolution."""
    readers = readers_of(clr)
    return readers[max(readers)]().genome
