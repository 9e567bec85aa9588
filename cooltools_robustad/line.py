"""Chromosomes laid end to end, so that one search or sort serves a whole genome."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .factors import factorize


class Line:
    """The stretch from `first` to `last` of each of `chroms`, in that order and `gap` apart."""

    def __init__(self, chroms: Any, first: Any, last: Any, gap: int = 0) -> None:
        self.chroms = pd.Index(chroms, object)
        length = np.broadcast_to(np.subtract(last, first), len(chroms)).astype(np.int64)
        self.high = np.cumsum(length + gap)
        self.low = self.high - length
        self._shift = self.low - np.asarray(first, np.int64)

    @classmethod
    def covering(cls, tables: Sequence[pd.DataFrame], gap: int = 0) -> "Line":
        """Each chromosome from the first start to the last end in any of `tables`, by name.

        No table tells a chromosome's length, so that stretch is all that is known to exist.
        """
        rows = pd.concat([table[["chrom", "start", "end"]] for table in tables])
        chroms = rows.groupby(rows["chrom"].to_numpy())
        first = chroms["start"].min()
        return cls(first.index, first.to_numpy(), chroms["end"].max().to_numpy(), gap)

    def place(self, table: pd.DataFrame, column: str) -> np.ndarray:
        """The positions in `column`, on the line."""
        return self.place_values(table["chrom"], table[column])

    def place_values(self, chrom: pd.Series, positions: Any) -> np.ndarray:
        """`positions` on the line; -1 on a chromosome that it lacks."""
        rank = self._ranks(chrom)
        shift = np.append(self._shift, 0)[rank]
        return np.where(rank >= 0, np.asarray(positions, np.int64) + shift, -1)

    def positions(self, places: np.ndarray) -> np.ndarray:
        """The converse of `place`."""
        return places - self._shift[np.searchsorted(self.low, places, "right") - 1]

    def limits(self, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Where each row's chromosome starts and ends."""
        rank = self._ranks(table["chrom"])
        return self.low[rank], self.high[rank]

    def _ranks(self, chrom: pd.Series) -> np.ndarray:
        codes, names = factorize(chrom)
        return self.chroms.get_indexer(names)[codes]
