"""A user's own sites, for a cohort to measure."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..calling.tables import hierarchy_columns, interval_names
from ..genome import Genome, Region
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_sites
from ..method import check_limit
from ..runs.nearest_bins import nearest_bins, rows_by_region
from ..runs.plan import Run
from .common_sites import Sites


@dataclass
class GivenSites:
    """Boundaries and domains from a file. Every row is kept, with NaN if it cannot be measured."""

    name: str
    boundaries: pd.DataFrame
    domains: pd.DataFrame
    rows: dict[str, np.ndarray] = field(default_factory=dict)  # the measured ones, of each table

    @classmethod
    def read(cls, source: Table, columns: Columns, genome: Genome) -> "GivenSites":
        """The domains of `source` and their ends, or its boundaries alone."""
        name = label(source, "The sites")
        edges, domains, _ = read_sites(source, name, columns=columns, known=genome.chromsizes)
        edges = edges[["chrom", "start", "end", "side"]]
        boundaries = edges.drop_duplicates().sort_values(["chrom", "start"], ignore_index=True)
        flags = domains.filter(["is_cut"]).reset_index(drop=True)
        names = domains["name"] if "name" in domains else pd.Series(dtype=str)
        domains = domains[["chrom", "start", "end"]].reset_index(drop=True)
        is_named = len(names) and names.notna().all() and names.is_unique
        domains["name"] = names.to_numpy() if is_named else interval_names(domains)
        return cls(name, boundaries, domains.join(flags))

    def place(self, genome: Genome, view: Sequence[Region], run: Run) -> dict[Region, Sites]:
        """The sites of each region that has any. Each boundary becomes its first bin inside."""
        edges, _ = nearest_bins(self.boundaries, genome, self.name, run.contacts.uri)
        sides = (self.boundaries["side"] == "right").to_numpy(np.int64)
        bins = (edges - sides).clip(0)
        first = bins * genome.binsize + genome.phase_of(self.boundaries["chrom"])
        self.boundaries = self.boundaries.assign(start=first, end=first + genome.binsize)
        start, end = nearest_bins(self.domains, genome, self.name, run.contacts.uri)
        check_limit("max_size", (end - start).max(initial=0), genome.binsize)

        boundary_rows = rows_by_region(self.boundaries, bins, bins + 1, view)
        domain_rows = rows_by_region(self.domains, start, end, view)
        none = np.empty(0, int)
        sites = {}
        self.boundaries["region"] = self.domains["region"] = None
        for region in (r for r in view if r in boundary_rows or r in domain_rows):
            b = boundary_rows.get(region, none)
            d = domain_rows.get(region, none)
            low = region.low
            sites[region] = Sites(bins[b] - low, sides[b], start[d] - low, end[d] - low)
            for kind, rows in (("boundaries", b), ("domains", d)):
                self.rows[kind] = np.r_[self.rows.get(kind, none), rows]
                getattr(self, kind).loc[rows, "region"] = region.name
        return sites

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The first columns of the two tables."""
        return self.boundaries, self.domains.assign(**hierarchy_columns(self.domains))

    def in_order(self, kind: str, measured: np.ndarray) -> np.ndarray:
        """Values in the order of `place`, put into the rows of the boundaries or the domains."""
        values = np.full((len(getattr(self, kind)), measured.shape[1]), np.nan)
        values[self.rows.get(kind, [])] = measured
        return values
