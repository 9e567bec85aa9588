"""Pileups of domains and of boundaries, computed by coolpuppy."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import defaults
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require, warn, whole_number
from ..evidence.kinds import tag
from ..evidence.pileup_windows import Windows, boundary_windows, domain_windows
from ..evidence.site_rows import SiteRows
from ..io.maps.bridge import as_cooler, expected_table, import_coolpuppy, viewframe
from ..io.maps.contact_map import ContactMap, MapLike, MapOptions, open_alike
from ..io.maps.view import View
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_features
from ..record import RunRecord
from ..runs.nearest_bins import rows_by_region
from ..runs.samples import named_samples
from ..runs.workers import Workers
from ..units import Length, format_length, parse_length

_LARGEST_SIZE = 999


@takes_aliases
@shared_parameters
def pileup_domains(
    clr: MapLike | Sequence[MapLike] | Mapping[str, MapLike],
    domains: Table,
    view_df: View | None = None,
    *,
    by: str | None = None,
    by_level: bool = False,
    flank: Length | None = None,
    expected: Table | None = None,
    size: int = defaults.Evidence.pileup_size,
    columns: Columns = None,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    nproc: int = 1,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Average observed / expected over domains, or around boundaries.

    Each domain is rescaled, with flanks of its own length. Boundaries are piled up at the map's
    resolution, and by side if they have sides. Those whose flanks leave their region are left out.
    It needs the ``pileup`` extra.

    Parameters
    ----------
    clr : map, list or dict
        A contact map, or several, which are piled up at one resolution and named in ``map``.
    domains : DataFrame or path
        Any domains, or any boundary list.
    by : str, optional
        Also pile up the rows of each value in this column, such as ``cluster`` or ``change``.
    by_level : bool
        Also pile up each level on its own.
    flank : int or str, optional
        The reach to each side of a boundary; by default {pileup_flank}. Given with
        domains, it piles up their ends.
    size : int
        The odd number of pixels on the side of a pileup of domains.
    {shared}

    Returns
    -------
    pandas.DataFrame
        coolpuppy's table, with each pileup in ``data`` and its number of rows in ``n``. The first
        is over all rows. ``by`` names the grouping and ``label`` each group. ``level`` is ``"all"``
        or a level.
    """
    options = MapOptions(
        resolution=resolution,
        clr_weight_name=clr_weight_name,
        balance=balance,
        divisive_weights=divisive_weights,
    )
    import_coolpuppy("coolpup")
    require(whole_number("size", size, 3, _LARGEST_SIZE) % 2, f"`size` must be odd; got {size}.")
    require(by is None or not by_level, "Give `by` or `by_level`, not both.")
    name = label(domains, "The domains")
    record = RunRecord.find(domains, read_features(domains, name, columns=columns))
    sources = {"": clr} if isinstance(clr, MapLike) else named_samples(clr)
    maps = open_alike(list(sources.values()), options, record)
    sites = SiteRows.read(domains, name, columns, maps[0].genome.chromsizes)
    require(expected is None or len(maps) == 1, "`expected` belongs to one map, not to several.")
    piling = _Piling(by, by_level, flank, size, view_df, expected, nproc)
    pups = [_pile_up(contacts, sites, piling) for contacts in maps]
    if len(pups) == 1:
        return pups[0]
    named = [own.assign(map=sample) for sample, own in zip(sources, pups)]
    return tag(pd.concat(named, ignore_index=True), "pileup")


class _Piling(NamedTuple):
    """The keywords of `pileup_domains` that apply to each map."""

    by: str | None
    by_level: bool
    flank: Length | None
    size: int
    view: View | None
    expected: Table | None
    nproc: int


def _pile_up(contacts: ContactMap, sites: SiteRows, piling: _Piling) -> pd.DataFrame:
    by, by_level, flank, size, view_df, expected, nproc = piling
    name = sites.name
    shape: dict[str, Any]
    if sites.is_boundaries or flank is not None:
        require(
            not by_level,
            "`by_level` is for domains. Boundaries are piled up by side, or `by` a column.",
        )
        binsize = contacts.genome.binsize
        reach = _flank_bins(flank, binsize)
        windows = boundary_windows(sites, by, reach, contacts)
        shape = {"rescale": False, "flank": reach * binsize}
        size = 2 * reach + 1
        misfit = f"No boundary fits into the map with a `flank` of {format_length(shape['flank'])}."
    else:
        windows = domain_windows(sites, by, by_level, contacts)
        shape = {"rescale": True, "rescale_flank": 1, "rescale_size": size}
        misfit = "No domain fits into the map with a flank of its own length on both sides."

    if sites.edges.empty:
        warn(f"There is nothing to pile up in {name}.")
        blank = {"data": [np.full((size, size), np.nan)], "n": 0, "store_stripes": False}
        pups = pd.DataFrame({**blank, **shape, "resolution": contacts.genome.binsize})
        return _labelled(pups, windows._replace(by=""), contacts.uri)

    fitting = rows_by_region(windows.features, windows.low, windows.high, contacts.regions(view_df))
    require(fitting, misfit)
    regions = list(fitting)
    features = windows.features.iloc[np.concatenate(list(fitting.values()))]
    with as_cooler(contacts, regions) as bridged:
        decay = expected_table(contacts, bridged, regions, expected, Workers(nproc).nproc)
        pups = import_coolpuppy("coolpup").pileup(
            bridged,
            features.reset_index(drop=True),
            features_format="bed",
            view_df=viewframe(contacts, regions),
            expected_df=decay,
            local=True,
            groupby=["group_number1"] if windows.by else [],
            nproc=nproc,
            **shape,
        )
    return _labelled(pups, windows, contacts.uri)


def _flank_bins(flank: Length | None, binsize: int) -> int:
    if flank is None:
        return min(
            max(defaults.Evidence.pileup_flank // binsize, defaults.Evidence.pileup_flank_bins),
            _LARGEST_SIZE // 2,
        )
    bins = round(parse_length(flank, "`flank`") / binsize)
    require(
        2 <= bins <= _LARGEST_SIZE // 2,
        f"`flank` must be from 2 to {_LARGEST_SIZE // 2} bins of {format_length(binsize)}; "
        f"got {flank}.",
    )
    return bins


def _labelled(pups: pd.DataFrame, windows: Windows, uri: str) -> pd.DataFrame:
    """The pileups in order and with their groups' names; coolpuppy knows those by number."""
    labels = ["all"]
    if windows.by:
        numbers = pups["group_number1"].map(lambda group: -1 if group == "all" else int(group))
        pups = pups.iloc[np.argsort(numbers)].reset_index(drop=True)
        labels += [windows.labels[number] for number in sorted(numbers)[1:]]
    if windows.by == "level":
        pups["level1"] = labels  # the name under which coolpuppy's own plots look for it
    level = labels if windows.by == "level" else "all"
    return tag(pups.assign(clr=uri, by=windows.by, label=labels, level=level), "pileup")
