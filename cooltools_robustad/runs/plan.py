"""A planned run: the opened map, its regions, the resolved settings and the workers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..genome import Genome, Layout, Region
from ..io.maps.contact_map import ContactMap, MapOptions, open_map
from ..io.panel.store import Panel
from ..keywords import from_keywords
from ..method import Method, Settings
from ..record import RunRecord
from .panel_selection import scoring_of
from .workers import Workers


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
        keywords: Mapping[str, Any],
        upstream: RunRecord | None = None,
        panel: Panel | None = None,
        binsize: int | None = None,
    ) -> "Run":
        """From a public function's `keywords`, and the record or panel that it builds on.

        `binsize` is that of a table of bins, which the map is read at unless the user says not.
        """
        workers = from_keywords(Workers, keywords)
        options = from_keywords(MapOptions, keywords)
        method = from_keywords(Method, keywords)
        contacts = open_map(
            keywords["clr"], options, upstream, panel.binsize if panel else binsize, workers.pool
        )
        inherited = None
        if upstream is not None and upstream.binsize == contacts.genome.binsize:
            inherited = upstream.settings if upstream.command != "armatus" else None
        if panel is not None:
            panel.layout.check(Layout.of(contacts.genome), contacts.uri, f"the panel {panel}")
            inherited = scoring_of(panel, method)
        settings = method.resolve(
            contacts.genome.binsize,
            upstream=inherited,
            chromsizes=contacts.genome.chromsizes.values(),
            depth=contacts.depth,
        )
        return cls(contacts, contacts.regions(keywords.get("view_df")), settings, workers)

    @property
    def genome(self) -> Genome:
        """The map's genome."""
        return self.contacts.genome

    def record(self, command: str, **outcome: Any) -> RunRecord:
        """The record of this run."""
        return map_record(self.contacts, command, self.settings.in_bp(), **outcome)


def map_record(
    contacts: ContactMap, command: str, settings: Mapping[str, Any], **outcome: Any
) -> RunRecord:
    """The record of a run over `contacts`."""
    return RunRecord(
        command=command,
        input=contacts.uri,
        assembly=contacts.genome.assembly,
        pairs=contacts.pairs,
        clr_weight_name=contacts.weight_name,
        balance=contacts.options.balance,
        divisive_weights=contacts.options.divisive_weights,
        settings={"binsize": contacts.genome.binsize, **settings},
        chromsizes=dict(contacts.genome.chromsizes),
        **outcome,
    )


def region_facts(region: Region, **counts: Any) -> dict[str, Any]:
    """A region's entry in a record."""
    return {"chrom": region.chrom, "first_bin": region.low, "bins": region.n_bins, **counts}
