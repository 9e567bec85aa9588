"""The genes, peaks and signal at each boundary or domain."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from .. import defaults
from ..annotation.describe import Describer
from ..annotation.features import features_to_annotate
from ..annotation.joining import side_by_side
from ..annotation.prefixes import find_sites
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require
from ..evidence.site_rows import SiteRows
from ..io.tables.intervals import Table, named_tables, one_bin
from ..io.tables.reading import Columns
from ..record import record_paths
from ..units import Length, parse_length

Named = Table | Sequence[Table] | Mapping[str, Table]


@takes_aliases
@shared_parameters
def describe_sites(
    sites: Table,
    *,
    genes: Table | None = None,
    peaks: Named | None = None,
    signal: Named | None = None,
    flank: Length = defaults.Evidence.describe_flank,
    tolerance: Length | None = None,
    of_boundaries: bool = False,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """List the genes, peaks and signal at each boundary or domain.

    Parameters
    ----------
    sites : DataFrame or path
        Any domains or boundaries, or the prefix of a saved run. `columns` applies to this table.
    genes : DataFrame or path, optional
        Adds ``n_genes`` and ``genes``: those that start in a domain, or that reach within `flank`
        of a boundary. A boundary also gets its ``nearest_gene`` and ``gene_distance``.
    peaks : DataFrame, path, list or dict, optional
        Peaks by NAME. Adds ``NAME_count`` and, if they have strands, ``NAME_strands`` and
        ``NAME_inward``. A domain gets ``NAME_left_count``, ``NAME_right_inward`` and so on.
    signal : DataFrame, path, list or dict, optional
        Tracks by NAME, where ``"FILE:COLUMN"`` picks a column. Adds ``NAME_mean`` and, at a
        boundary, ``NAME_upstream`` and ``NAME_downstream``, each over `flank`.
    flank : int or str
        How far from a boundary genes and signal count.
    tolerance : int or str, optional
        How far from a boundary a peak counts. By default, one bin.
    of_boundaries : bool
        Of a prefix, describe the boundaries and not the domains.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The rows of `sites` with their columns, and the new ones. Of a table with a row for every
        bin, only the calls. A name that is taken gets a trailing ``_``.
    """
    require(
        any(own is not None for own in (genes, peaks, signal)),
        "There is nothing to describe the sites with. Give `genes`, `peaks` or `signal`.",
    )
    source = find_sites(sites, of_boundaries)
    rows = SiteRows.read(source, "The sites", columns)
    require(
        rows.is_boundaries or rows.table.empty or not of_boundaries,
        f"`of_boundaries` is for a prefix or a list of boundaries, but {rows.name} lists domains.",
    )
    reach = 0 if peaks is None or rows.edges.empty else one_bin(tolerance, rows.edges)
    describer = Describer(rows, parse_length(flank, "`flank`"), reach)
    parts = [] if genes is None else [describer.genes(genes)]
    if peaks is not None:
        parts += [describer.peaks(*own) for own in named_tables(peaks, "peaks").items()]
    if signal is not None:
        parts += [describer.signal(*own) for own in named_tables(signal, "signal").items()]
    return side_by_side(_as_typed(rows, source, columns), pd.concat(parts, axis=1))


def _as_typed(rows: SiteRows, source: Table, columns: Columns) -> pd.DataFrame:
    """Another program's file keeps its cells, such as an ID of 1.10."""
    if isinstance(source, pd.DataFrame) or any(map(Path.is_file, record_paths(str(source)))):
        return rows.table
    typed = features_to_annotate(source, columns)
    if len(typed) != len(rows.table):
        return rows.table
    others = typed.columns.intersection(rows.table.columns).drop(["chrom", "start", "end"])
    return rows.table.assign(**typed[others])
