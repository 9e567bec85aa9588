"""The windows of a pileup, and their groups."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..calling.tables import levels_and_parents
from ..errors import require, some
from ..io.maps.contact_map import ContactMap
from ..runs.nearest_bins import nearest_bins

_MOST_GROUPS = 40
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
    domains: pd.DataFrame, by: str | None, by_level: bool, contacts: ContactMap, name: str
) -> Windows:
    """Each domain, with a flank of its own length on both sides."""
    if by_level or (by == "level" and by not in domains):
        by = "level"
        domains = domains.assign(level=levels_and_parents(domains)[0])
    numbers = np.zeros(len(domains), np.int64)
    labels: list[str] = []
    if by is not None and len(domains):
        require(by in domains, f"`by` is {by!r}, but {name} has {some(domains.columns, 20)}.")
        numbers, labels = _groups(domains[by])
        require(
            by == "level" or len(labels) <= _MOST_GROUPS,
            f"{name} has {len(labels)} values of {by}; `by` takes at most {_MOST_GROUPS} groups.",
        )
    start, end = nearest_bins(domains, contacts.genome, name, contacts.uri)
    length = end - start
    features = _features(domains["chrom"], start, end, numbers, contacts)
    kept = length >= _LEAST_DOMAIN_BINS
    return Windows(features[kept], (start - length)[kept], (end + length)[kept], by or "", labels)


def boundary_windows(edges: pd.DataFrame, reach: int, contacts: ContactMap, name: str) -> Windows:
    """`reach` bins around the first or last bin inside a domain, or the bin of a sideless site."""
    edges = edges.drop_duplicates(["chrom", "start", "side"], ignore_index=True)
    has_sides = not edges.duplicated(["chrom", "start"], keep=False).all()
    if not has_sides:
        edges = edges[edges["side"] == "left"]
    edge, _ = nearest_bins(edges, contacts.genome, name, contacts.uri)
    if has_sides:
        centre = edge - (edges["side"] == "right").to_numpy()
    else:
        position = edges["start"].to_numpy() - contacts.genome.phase_of(edges["chrom"])
        centre = position // contacts.genome.binsize
    numbers, labels = _groups(edges["side"])
    features = _features(edges["chrom"], centre, centre + 1, numbers, contacts)
    by = "side" if has_sides else ""
    return Windows(features, centre - reach, centre + reach + 1, by, labels)


def _groups(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's group, and the groups' names in order. Missing values are a group too."""
    numbers, distinct = pd.factorize(values.convert_dtypes(), sort=True, use_na_sentinel=False)
    return numbers, ["nan" if pd.isna(value) else str(value) for value in distinct]


def _features(
    chrom: pd.Series, start: np.ndarray, end: np.ndarray, numbers: np.ndarray, contacts: ContactMap
) -> pd.DataFrame:
    """Runs of bins, in bp."""
    binsize = contacts.genome.binsize
    places = {"chrom": chrom.to_numpy(object), "start": start * binsize, "end": end * binsize}
    return pd.DataFrame({**places, "group_number": numbers})
