"""The windows of a pileup, and their groups."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..calling.tables import levels_and_parents
from ..io.maps.contact_map import ContactMap
from ..runs.nearest_bins import nearest_bins
from .site_rows import SiteRows, groups_of

_LEAST_DOMAIN_BINS = 2


class Windows(NamedTuple):
    """Features for coolpuppy, and the bins from `low` to `high` that each needs.

    `features` has ``chrom start end group_number``. The numbers index `labels`, which are the
    values of the column `by`; that is empty if there are no groups.
    """

    features: pd.DataFrame
    low: np.ndarray
    high: np.ndarray
    by: str
    labels: list[str]


def domain_windows(
    sites: SiteRows, by: str | None, by_level: bool, contacts: ContactMap
) -> Windows:
    """Each domain, with a flank of its own length on both sides."""
    domains, name = sites.table, sites.name
    by = "level" if by_level else by
    if by == "level" and (by not in domains or by_level):
        domains = domains.assign(level=levels_and_parents(domains)[0])
    numbers = np.zeros(len(domains), np.int64)
    labels: list[str] = []
    if by is not None and len(domains):
        numbers, labels = sites._replace(table=domains).groups(by)
    start, end = nearest_bins(domains, contacts.genome, name, contacts.uri)
    length = end - start
    features = _features(domains["chrom"], start, end, numbers, contacts)
    kept = length >= _LEAST_DOMAIN_BINS
    return Windows(features[kept], (start - length)[kept], (end + length)[kept], by or "", labels)


def boundary_windows(sites: SiteRows, by: str | None, reach: int, contacts: ContactMap) -> Windows:
    """`reach` bins around the first or last bin inside a domain, or the bin of a sideless site."""
    edges, name = sites.edges, sites.name
    is_grouped = by not in (None, "side") and len(edges)
    numbers, labels = sites.groups(by) if by and is_grouped else groups_of(edges["side"])
    numbers = numbers[sites.table.index.get_indexer(edges.index)] if is_grouped else numbers
    edges = edges.assign(group=numbers).drop_duplicates(["chrom", "start", "side", "group"])
    has_sides = not edges.duplicated(["chrom", "start"], keep=False).all()
    if not has_sides:
        edges = edges[edges["side"] == "left"]
    edge, _ = nearest_bins(edges, contacts.genome, name, contacts.uri)
    if has_sides:
        centre = edge - (edges["side"] == "right").to_numpy()
    else:
        position = edges["start"].to_numpy() - contacts.genome.phase_of(edges["chrom"])
        centre = position // contacts.genome.binsize
    features = _features(edges["chrom"], centre, centre + 1, edges["group"].to_numpy(), contacts)
    by = by if by and is_grouped else "side" if has_sides else ""
    return Windows(features, centre - reach, centre + reach + 1, by, labels)


def _features(
    chrom: pd.Series, start: np.ndarray, end: np.ndarray, numbers: np.ndarray, contacts: ContactMap
) -> pd.DataFrame:
    """Runs of bins, in bp."""
    binsize = contacts.genome.binsize
    places = {"chrom": chrom.to_numpy(object), "start": start * binsize, "end": end * binsize}
    return pd.DataFrame({**places, "group_number": numbers})
