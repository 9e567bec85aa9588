"""Handing a map to cooltools and coolpuppy, and taking their expected back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import cooler
import numpy as np
import pandas as pd

from ...errors import import_extra, require
from ...genome import Region
from ..tables.expected import read_expected
from ..tables.intervals import Table
from .contact_map import ContactMap


def import_coolpuppy(module: str) -> ModuleType:
    """A module of coolpuppy, if it is installed with the libraries that it works on."""
    imported = import_extra(f"coolpuppy.{module}", "pileup")
    require(
        int(pd.__version__.partition(".")[0]) < 3,
        "coolpuppy needs pandas 2. Install the 'pileup' extra: pip install '.[pileup]'.",
    )
    return imported


@contextmanager
def as_cooler(contacts: ContactMap, regions: Sequence[Region]) -> Iterator[cooler.Cooler]:
    """A temporary cooler whose ``weight`` is ours: those tools multiply by any column given."""
    weights = np.full(contacts.genome.n_bins, np.nan)
    for region in regions:
        first = contacts.genome.offsets[region.chrom] + region.low
        weights[first : first + region.n_bins] = contacts.part(region).read(0).weights
    with TemporaryDirectory() as folder:
        clr = contacts.reader.stand_in(Path(folder, "map.cool"))
        with clr.open("r+") as group:
            group["bins"].create_dataset("weight", data=weights).attrs["ignore_diags"] = 2
        yield clr


def viewframe(contacts: ContactMap, regions: Sequence[Region]) -> pd.DataFrame:
    """`regions` as cooltools wants them."""
    view = contacts.genome.locate(
        regions, [(np.array([0]), np.array([region.n_bins])) for region in regions]
    )
    view = view.rename(columns={"region": "name"}).astype({"chrom": object, "name": object})
    is_shared = (view["chrom"] == view["chrom"].shift()) & (view["start"] < view["end"].shift())
    view.loc[is_shared, "start"] += contacts.genome.binsize
    return view


def expected_table(
    contacts: ContactMap,
    bridged: cooler.Cooler,
    regions: Sequence[Region],
    given: Table | None,
    nproc: int,
) -> pd.DataFrame:
    """The output of ``cooltools.expected_cis`` for `regions`: `given`, or else computed."""
    if given is not None:
        return read_expected(given, regions, contacts.genome.binsize, not contacts.is_raw)
    import cooltools

    return cooltools.expected_cis(bridged, viewframe(contacts, regions), smooth=False, nproc=nproc)


def expected_curves(
    given: Table | None, contacts: ContactMap, regions: Sequence[Region]
) -> dict[Region, np.ndarray]:
    """Each region's mean contacts by diagonal, from the user's table if there is one."""
    if given is None or not regions:
        return {}
    table = read_expected(given, regions, contacts.genome.binsize, not contacts.is_raw)
    curves = table.groupby("region1")["balanced.avg"]
    return {region: curves.get_group(region.name).to_numpy(float) for region in regions}
