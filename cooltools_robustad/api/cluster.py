"""Groups of domains by the factors bound at their ends."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from .. import defaults
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require, whole_number
from ..evidence.clusters import cluster_occupancy
from ..evidence.kinds import tag
from ..evidence.overlaps import ENDS, chroms_in_both, chroms_of, motif_pairs, rows_near
from ..evidence.signal_profiles import signal_profiles
from ..io.tables.intervals import Table, label, named_tables, one_bin
from ..io.tables.reading import Columns, read_domains, read_peaks
from ..units import Length


@takes_aliases
@shared_parameters
def cluster_domains(
    domains: Table,
    peaks: Table | Sequence[Table] | Mapping[str, Table],
    *,
    n_clusters: int = defaults.Evidence.n_clusters,
    tolerance: Length | None = None,
    seed: int = defaults.SEED,
    motifs: Table | None = None,
    signal: Table | None = None,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Embed each domain's left and right occupancy with UMAP, and group the points by k-means.

    It needs the ``cluster`` extra.

    Parameters
    ----------
    domains : pandas.DataFrame or path
        Any intervals.
    peaks : pandas.DataFrame or path, or a sequence or mapping of them
        One table per factor, or a mapping from names to those.
    n_clusters : int
        The number of groups; fewer if there are not that many patterns of occupancy.
    tolerance : int or str, optional
        A peak this near an end occupies it. By default, one bin.
    seed : int
        Of UMAP and k-means.
    motifs : pandas.DataFrame or path, optional
        Stranded CTCF sites, to describe the groups by. They do not change the groups.
    signal : pandas.DataFrame or path, optional
        A bigWig or bedGraph track to profile around the ends, likewise.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The rows of `domains`, with ``left_NAME`` and ``right_NAME`` per factor, ``umap1``,
        ``umap2`` and ``cluster``, which runs from 1 for the most occupied group. `motifs` adds
        ``motif_left motif_right orientation``. `signal` adds ``signal_left_OFFSET`` and
        ``signal_right_OFFSET``, for each 10 kb from -100000 to 100000.
    """
    n_clusters = whole_number("n_clusters", n_clusters, 1)
    seed = whole_number("seed", seed, most=2**32 - 1)  # scikit-learn's limit
    table = read_domains(domains, "The domains", columns=columns)
    tolerance_bp = one_bin(tolerance, table)
    occupied = {}
    for name, source in named_tables(peaks, "peaks").items():
        peak_table = _read_beside(source, name, table, domains)
        for side, column in ENDS.items():
            rows, _ = rows_near(table, column, peak_table, tolerance_bp)
            occupied[f"{side}_{name}"] = np.isin(np.arange(len(table)), rows)
    require(occupied, "Give at least one table of peaks.")

    descriptions = []
    if motifs is not None:
        name = label(motifs, "The table of motifs")
        motif_table = _read_beside(motifs, name, table, domains)
        descriptions.append(motif_pairs(table, motif_table, tolerance_bp, name))
    if signal is not None:
        descriptions.append(signal_profiles(table, signal))

    occupancy = pd.DataFrame(occupied)
    clusters = cluster_occupancy(occupancy.to_numpy(), n_clusters, seed)
    added = pd.concat([occupancy, clusters, *descriptions], axis=1)
    kept = table.drop(columns=added.columns, errors="ignore")
    return tag(pd.concat([kept, added], axis=1), "cluster")


def _read_beside(source: Table, name: str, table: pd.DataFrame, domains: Table) -> pd.DataFrame:
    """Peaks, which must be of the same genome as the `table` read from `domains`."""
    peaks = read_peaks(source, name, known=chroms_of(table))
    chroms_in_both(table, peaks, label(domains, "the domains"), name)
    return peaks
