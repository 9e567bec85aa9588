"""The columns that `describe_sites` adds."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import some, warn
from ..evidence.site_rows import SiteRows
from ..io.tables.bins import SIDES
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.reading import read_peaks
from .contents import Means, around, genes_in, nearest_genes, peaks_at, start_sites

Added = Mapping[str, Iterable]


@dataclass
class Describer:
    """A table of sites, and how far around them to look, in bp."""

    sites: SiteRows
    flank: int
    tolerance: int

    @cached_property
    def _places(self) -> pd.DataFrame:
        """Each domain, or each boundary as a point."""
        if not self.sites.is_boundaries:
            return self.sites.table[["chrom", "start", "end"]].reset_index(drop=True)
        edges = self.sites.edges.groupby(level=0)
        middle = (edges["start"].min() + edges["start"].max()) // 2
        return pd.DataFrame({"chrom": edges["chrom"].first(), "start": middle, "end": middle})

    @cached_property
    def _chroms(self) -> list[str]:
        return self._places["chrom"].unique().tolist()

    def _frame(self, columns: Added, chroms: Collection[str], name: str) -> pd.DataFrame:
        """The columns, which are missing on the chromosomes that their input lacks."""
        frame = pd.DataFrame(columns)
        if lacking := [chrom for chrom in self._chroms if chrom not in chroms]:
            warn(f"Nothing in {name} lies on {some(lacking)}, so the sites there get no values.")
            frame = frame.convert_dtypes(convert_string=False, convert_floating=False)
            frame = frame.mask(self._places["chrom"].isin(lacking), axis=0)
        return frame

    def genes(self, source: Table) -> pd.DataFrame:
        """A domain's genes by their start sites, or those near a boundary."""
        genes = read_genes(source, known=self._chroms or None)
        if self.sites.is_boundaries:
            columns = genes_in(around(self._places, self.flank), genes)
            columns |= nearest_genes(self._places, genes)
        else:
            columns = genes_in(self._places, start_sites(genes))
        return self._frame(columns, set(genes["chrom"].unique()), label(source, "the genes"))

    def peaks(self, name: str, source: Table) -> pd.DataFrame:
        """The peaks at a boundary, or at each end of a domain."""
        peaks = read_peaks(source, f"The peaks {name}", known=self._chroms or None)
        places = self._places
        edges = self.sites.edges
        is_edge = {
            side: self.sites.table.index.isin(edges.index[edges["side"] == side]) for side in SIDES
        }
        if self.sites.is_boundaries:
            columns = peaks_at(places, is_edge, peaks, self.tolerance)
        else:
            columns = {}
            for side, edge in zip(SIDES, ("start", "end")):
                ends = places.assign(start=places[edge], end=places[edge])
                found = peaks_at(ends, {side: np.ones(len(ends), bool)}, peaks, self.tolerance)
                found.pop("strands", None)
                for key, values in found.items():  # the cut end of a domain is no boundary
                    own = pd.Series(values)
                    own = own if is_edge[side].all() else own.convert_dtypes().where(is_edge[side])
                    columns[f"{side}_{key}"] = own
        frame = self._frame(columns, set(peaks["chrom"].unique()), label(source, name))
        return frame.add_prefix(f"{name}_")

    def signal(self, name: str, source: Table) -> pd.DataFrame:
        """The mean over a domain, or around a boundary and on either side of it."""
        means = Means(source, name, self._chroms)
        places = self._places
        windows = {"mean": places}
        if self.sites.is_boundaries:
            both = around(places, self.flank)
            before, after = both.assign(end=places["end"]), both.assign(start=places["start"])
            windows = {"mean": both, "upstream": before, "downstream": after}
        columns = {f"{name}_{key}": means.over(own) for key, own in windows.items()}
        return self._frame(columns, means.chroms, label(source, name))
