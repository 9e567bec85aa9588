"""A synthetic tissue: labelled cells of a few types, each of which lacks other domains."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pandas as pd

from ..errors import require, whole_number
from ..units import HUMAN_GENOME
from .cells import PixelTable, Population, uneven_depths, write_scool
from .maps import STAMP, Simulation, has_stamp

CELL_TYPES = ("A", "B", "C")
_MOST_CELLS = 100_000
_MOST_CONTACTS_PER_CELL = 10_000_000  # above the deepest real cells
# The cells of a type share the counting noise of the map that they are drawn from. So that map is
# deeper than their sum, as far as memory allows.
_SOURCE_FOLD = 10
_SOURCE_PAIRS = (100_000, 20_000_000)
_LABELS_START = b",cell_type\ncell_0"


class Tissue:
    """Cells that share the read pairs of a simulation."""

    def __init__(self, simulation: Simulation, n_cells: int) -> None:
        n_cells = whole_number("cells", n_cells, len(CELL_TYPES))
        require(n_cells <= _MOST_CELLS, f"That is {n_cells} cells; the limit is {_MOST_CELLS}.")
        self.contacts = round(simulation.pairs_per_bin * simulation.genome.n_bins)
        require(
            n_cells <= self.contacts <= n_cells * _MOST_CONTACTS_PER_CELL,
            f"{n_cells} cells would share {self.contacts} contacts, and each needs from 1 to 10M. "
            "Change `depth` or `cells`.",
        )
        require(simulation.masked < 1, "Cells need contacts. Lower `masked`.")
        self.simulation = simulation
        self.stamp = f"{simulation.stamp} {n_cells}"
        names = [f"cell_{number:0{len(str(n_cells))}}" for number in range(n_cells)]
        self.labels = pd.DataFrame({"cell_type": np.resize(CELL_TYPES, n_cells)}, index=names)

    def wrote(self, path: Path) -> bool:
        """Whether the file at `path` holds these very cells."""
        return has_stamp(path, self.stamp)

    def truth(self) -> pd.DataFrame:
        """The planted domains of each type."""
        tables = [self._source(name).truth().assign(cell_type=name) for name in CELL_TYPES]
        return pd.concat(tables, ignore_index=True)

    def write(self, path: Path) -> None:
        """Write the ``.scool``."""
        write_scool(path, self.simulation.bins(), self._cells())
        with h5py.File(path, "r+") as file:
            file.attrs[STAMP] = self.stamp

    def _source(self, cell_type: str) -> Simulation:
        """The map that the cells of a type are drawn from."""
        whole = self.simulation
        pairs = np.clip(_SOURCE_FOLD * self.contacts / len(CELL_TYPES), *_SOURCE_PAIRS)
        depth = round(pairs * HUMAN_GENOME / (whole.genome.n_bins * whole.genome.binsize))
        condition = len(CELL_TYPES) * (whole.condition or 0) + CELL_TYPES.index(cell_type)
        return replace(whole, depth=depth, condition=condition)

    def _cells(self) -> Iterator[tuple[str, PixelTable]]:
        whole = self.simulation
        rng = np.random.default_rng([whole.seed, whole.sample, whole.condition or 0])
        depths = pd.Series(uneven_depths(len(self.labels), self.contacts, rng), self.labels.index)
        for cell_type, own in depths.groupby(self.labels["cell_type"]):
            population = Population(pd.concat(map(pd.DataFrame, self._source(cell_type).pixels())))
            for name, contacts in own.items():
                yield name, population.draw(contacts, rng)


def is_labels(path: Path) -> bool:
    """Whether a file holds the labels of simulated cells."""
    with path.open("rb") as file:
        return file.read(len(_LABELS_START)) == _LABELS_START
