"""Saved boundaries tables, and how to learn the settings of one that has no record."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..core.boundaries.scorers import SCORERS
from ..errors import InputError, require
from ..genome import Layout, Region
from ..io.tables.bins import (
    CALLS,
    SCORES,
    check_bins,
    read_boundaries,
    regions_of,
    rows_in_regions,
    spread,
)
from ..io.tables.intervals import Table, label, read_table
from ..method import PRESETS, Method, Settings
from ..record import RunRecord, own_record_path, record_paths

if TYPE_CHECKING:
    from ..io.maps.contact_map import ContactMap

_ANY_LENGTH = 2**53
_SCORE_TOLERANCE = 1e-3  # allows for a table saved with few decimals
_AGREEING_SHARE = 0.99


@dataclass(frozen=True)
class ScoreTable:
    """A table with a row for every bin of its regions, and its record if it has one."""

    name: str
    table: pd.DataFrame
    layout: Layout
    record: RunRecord | None

    @classmethod
    def read(cls, source: Table) -> "ScoreTable":
        """Read a table that no panel has refined."""
        name = label(source, "The boundaries table")
        table = read_boundaries(source, [*CALLS, *SCORES])
        if table[CALLS].any(axis=1).all() or table.duplicated(["chrom", "start"]).any():
            raise InputError(f"{name} must have one row for every bin, as 'boundaries' writes it.")
        require(
            "left_shift" not in table,
            f"{name} has been refined already. Give a table that was called without a `panel`.",
        )
        record = RunRecord.find(source, table)
        layout = _layout_of(table, record)
        check_bins(table, layout.genome, name, "its own run")
        return cls(name, table, layout, record)

    @property
    def regions(self) -> list[Region]:
        """The regions that were called."""
        if self.record and self.record.view:
            return self.record.view
        return regions_of(self.table, self.layout.genome)

    def settings(self, method: Method, usual: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """How the table was scored. With no record and no map, only the user can say."""
        if self.record is not None:
            return self.record.settings
        require(
            method.scorer or method.preset,
            f"{self.name} has no record of how it was scored. Name its `scorer` or its `preset`, "
            "or keep the JSON file that was written with it.",
        )
        return method.resolve(self.layout.binsize, upstream=usual).in_bp()


def _layout_of(table: pd.DataFrame, record: RunRecord | None) -> Layout:
    binsize = int((table["end"] - table["start"]).max())
    lengths = {}
    for chrom, end in table.groupby("chrom", sort=False, observed=True)["end"].max().items():
        is_last_bin = end % binsize != 0  # only a chromosome's last bin is short
        lengths[chrom] = (int(end), int(end) if is_last_bin else _ANY_LENGTH)
    if record is None:
        return Layout(binsize, None, lengths)
    return Layout(binsize, record.assembly, lengths | dict(Layout.of(record.genome).lengths))


def verified_method(
    table: pd.DataFrame, name: str, contacts: "ContactMap", region: Region, method: Method
) -> Method:
    """`method`, with the preset and scorer that give the table's scores in `region` of the map."""
    from .region import call_region  # loads cooler, which a table alone does not need

    [(rows, bins)] = rows_in_regions(table, [region], contacts.genome.binsize)
    scores = table.iloc[rows].reindex(columns=SCORES).apply(pd.to_numeric, errors="coerce")
    saved = spread(scores.to_numpy(float), bins, region.n_bins, np.nan)
    is_known = np.isfinite(saved)
    if not is_known.any():
        return method  # plain calls, from no scorer of ours
    for candidate, settings in _candidates(method, contacts):
        scores = call_region(contacts.part(region), settings, with_domains=False).boundaries.scores
        errors = abs(scores - saved)[is_known]
        if np.mean(errors < _SCORE_TOLERANCE) >= _AGREEING_SHARE:
            return candidate
    raise InputError(
        f"{name} has no record, and no preset gives its scores on {contacts.uri}. Name its "
        "`scorer` or its `preset`, with the weights and any other setting that it was called with."
    )


def _candidates(method: Method, contacts: "ContactMap") -> Iterator[tuple[Method, Settings]]:
    genome = contacts.genome
    for preset in PRESETS:
        for scorer in SCORERS:
            candidate = replace(method, preset=preset, scorer=scorer)
            yield (
                candidate,
                candidate.resolve(genome.binsize, chromsizes=genome.chromsizes.values()),
            )


def record_of(*tables: Table | None) -> RunRecord | None:
    """The first record that any of `tables` has. A file with none beside it is not read."""
    for table in tables:
        if isinstance(table, pd.DataFrame):
            record = RunRecord.find(table, table) if "start" in table else None
        elif table is not None and any(map(Path.is_file, record_paths(os.fspath(table)))):
            record = RunRecord.find(table, read_table(table))
        else:
            record = None
        if record is not None:
            return record
    return None


def read_beside(boundaries: Path, domains: Table) -> pd.DataFrame:
    """The boundaries table under the prefix of `domains`. It must not be from another run."""
    table = read_table(boundaries)
    record = record_of(domains)
    if record is None or record.describes(table):
        return table
    own_path = Path(own_record_path(boundaries))
    if own_path.is_file():
        own = RunRecord.read(own_path)
        is_alike = own.describes(table) and own.has_maps_of(record)
    else:
        is_alike = record.command == "domains"  # which keeps no digest of its input
    require(
        is_alike,
        f"{boundaries} and {domains} are not from one run. Run '{record.command}' again.",
    )
    return table
