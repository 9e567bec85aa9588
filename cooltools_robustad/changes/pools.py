"""From labelled cells to samples, and to the pools of cells whose spread gives their errors."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import Notice, some, warn
from ..io.maps.formats import as_one, readers_of
from ..io.maps.resolution import serving_binsize
from ..runs.plan import Request
from ..units import format_length
from .tuning import TUNING


class Pools(NamedTuple):
    """The maps that are measured in place of a sheet's samples."""

    sheet: pd.DataFrame
    owners: np.ndarray  # each pool's row in the sheet of samples
    is_usable: np.ndarray

    @property
    def members(self) -> np.ndarray:
        """As zeros and ones in (pool, sample)."""
        return np.eye(self.owners.max() + 1)[self.owners]


def samples_of(cells: pd.DataFrame, factors: list[str]) -> pd.Series:
    """Each cell's sample: its type, or its type at one time or in one subject."""
    texts = [cells[own].map("{:g}".format) if own == "time" else cells[own] for own in factors]
    return pd.concat(texts, axis=1).agg("_".join, axis=1)


def sheet_of(cells: pd.DataFrame, factors: list[str]) -> pd.DataFrame:
    """One row for each sample, whose map is the sum of its cells."""
    samples = cells.groupby("sample")
    sheet = samples[factors].first().assign(n_cells=samples.size())
    sheet["path"] = [as_one(own["uri"].tolist()) for _, own in samples]
    return sheet.reset_index()


def deep_enough(cells: pd.DataFrame, factor: str, request: Request) -> tuple[list, Request]:
    """The levels that can be tested, and `request` with the resolution that they all can serve."""
    levels = cells.groupby(factor)
    contacts = levels["contacts"].sum().sort_values(kind="stable")
    least = TUNING.least_type_share * contacts.quantile(0.5, interpolation="higher")
    usable = contacts.index[(contacts >= least) & (levels.size()[contacts.index] > 1)].tolist()
    choice = None
    while usable and not (choice and choice.serves):
        readers = readers_of(levels.get_group(usable[0])["uri"].tolist())
        choice = serving_binsize(readers, str(usable[0]))
        if not choice.serves:
            usable.pop(0)
    if left_out := contacts.index.difference(usable).tolist():
        listed = (f"{own} ({contacts[own]:,.0f} in {levels.size()[own]})" for own in left_out)
        warn(f"Too few contacts or cells to test, and so untested: {some(listed, 8)}.")
    if choice is None or request.reading.resolution not in (None, "auto"):
        return usable, request
    warn(
        f"Resolution: {format_length(choice.binsize)}, the finest that pays at the depth of the "
        "groups. `resolution` overrides this.",
        Notice,
    )
    return usable, replace(request, reading=replace(request.reading, resolution=choice.binsize))


def pools_of(cells: pd.DataFrame, sheet: pd.DataFrame, is_usable: np.ndarray) -> Pools:
    """Deal each sample's cells into pools of about equal depth. Subjects are pools already."""
    n_pools = 1 if "subject" in sheet else TUNING.n_pools
    rows = []
    for owner, (name, own) in enumerate(cells.groupby("sample")):
        pools: list[list[str]] = [[] for _ in range(min(n_pools, len(own)))]
        depths = np.zeros(len(pools))
        by_depth = own.sort_values("contacts", ascending=False, kind="stable")
        for uri, contacts in zip(by_depth["uri"], by_depth["contacts"]):
            lightest = min(range(len(pools)), key=lambda at: (depths[at], len(pools[at])))
            pools[lightest].append(uri)
            depths[lightest] += contacts
        rows += [(owner, f"{name}:{number}", as_one(pool)) for number, pool in enumerate(pools)]
    owners, names, paths = map(list, zip(*rows))
    pooled = sheet.iloc[owners].assign(sample=names, path=paths).reset_index(drop=True)
    return Pools(pooled, np.array(owners), is_usable[owners])
