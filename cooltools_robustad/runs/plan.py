"""A planned run: the opened map, its regions, the resolved settings and the workers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..genome import Genome, Layout, Region
from ..io.maps.contact_map import ContactMap, MapLike, MapOptions, open_map
from ..io.maps.region_map import NO_READS, WeightChoice
from ..io.maps.view import View
from ..io.panel.store import Panel
from ..method import Method, Settings
from ..record import RunRecord
from .panel_selection import scoring_of
from .workers import Workers


@dataclass(frozen=True)
class Request:
    """What the user asked for: which regions, read how, called how, and where."""

    view: View | None
    reading: MapOptions
    method: Method
    workers: Workers

    @property
    def map_options(self) -> MapOptions:
        """`reading`, which under a published preset takes the counts as they are."""
        return replace(self.reading, preset=self.method.preset)


@dataclass(frozen=True)
class Run:
    """All that is settled before any pixel is read."""

    contacts: ContactMap
    regions: list[Region]
    settings: Settings
    workers: Workers

    @classmethod
    def plan(
        cls,
        clr: MapLike,
        request: Request,
        upstream: RunRecord | None = None,
        panel: Panel | None = None,
        binsize: int | None = None,
    ) -> "Run":
        """Open a map for `request`, which may build on a record or a panel.

        `binsize` is that of a table of bins, which the map is read at unless the user says not.
        """
        usual = panel.binsize if panel else binsize
        contacts = open_map(clr, request.map_options, upstream, usual, request.workers.pool)
        return cls.over(contacts, request, upstream, panel)

    @classmethod
    def over(
        cls,
        contacts: ContactMap,
        request: Request,
        upstream: RunRecord | None = None,
        panel: Panel | None = None,
    ) -> "Run":
        """Like `plan`, for a map that is open."""
        method = request.method
        inherited = None
        if upstream is not None and upstream.binsize == contacts.genome.binsize:
            inherited = upstream.settings if upstream.command != "armatus" else None
        if panel is not None:
            panel.layout.match(Layout.of(contacts.genome), contacts.uri, f"the panel {panel}")
            inherited = scoring_of(panel, method)
        settings = method.resolve(
            contacts.genome.binsize,
            upstream=inherited,
            chromsizes=contacts.genome.chromsizes.values(),
            depth=contacts.depth,
        )
        return cls(contacts, contacts.regions(request.view), settings, request.workers)

    @property
    def genome(self) -> Genome:
        """The map's genome."""
        return self.contacts.genome

    def record(self, command: str, choices: Iterable[WeightChoice], **outcome: Any) -> RunRecord:
        """The record of this run, whose regions got the weights of `choices`."""
        return map_record({"": self.contacts}, command, self.settings.in_bp(), choices, **outcome)


def map_record(
    maps: Mapping[str, ContactMap],
    command: str,
    settings: Mapping[str, Any],
    choices: Iterable[WeightChoice],
    **outcome: Any,
) -> RunRecord:
    """The record of a run over the `maps` of some samples. It describes the first."""
    contacts = next(iter(maps.values()))
    return RunRecord(
        command=command,
        input=contacts.uri,
        inputs={sample: own.uri for sample, own in maps.items() if sample},
        maps=[own.recorded(sample) for sample, own in maps.items()],
        assembly=contacts.genome.assembly,
        pairs=contacts.pairs,
        clr_weight_name=_column_used(contacts, choices),
        balance=contacts.options.balance,
        divisive_weights=contacts.options.divisive_weights,
        settings={"binsize": contacts.genome.binsize, **settings},
        chromsizes=dict(contacts.genome.chromsizes),
        **outcome,
    )


def _column_used(contacts: ContactMap, choices: Iterable[WeightChoice]) -> str | None:
    """The column that weighted every region; None for no column, and "auto" for a mixture."""
    if contacts.is_raw:
        return None
    used = {choice.used for choice in choices} - {NO_READS}
    columns = contacts.reader.column_names()
    return used.pop() if len(used) == 1 and used <= set(columns) else "auto"


def region_facts(region: Region, **counts: Any) -> dict[str, Any]:
    """A region's entry in a record."""
    return {"chrom": region.chrom, "first_bin": region.low, "bins": region.n_bins, **counts}
