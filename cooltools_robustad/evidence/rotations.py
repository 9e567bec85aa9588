"""Chromosomes laid end to end, and the random rotations that make a baseline."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

MOST_SHUFFLES = 1_000_000
_MARGIN = 500_000  # bp past a chromosome's outermost sites, to which a rotation may carry them


class Line:
    """The chromosomes of `tables`, `gap` apart, each from its first start to its last end.

    No table tells a chromosome's length, so that stretch is all that is known to exist.
    """

    def __init__(self, tables: Sequence[pd.DataFrame], gap: int) -> None:
        rows = pd.concat([table[["chrom", "start", "end"]] for table in tables])
        chroms = rows.groupby(rows["chrom"].to_numpy())
        first = chroms["start"].min()
        length = chroms["end"].max() - first
        self._high = (length + gap).cumsum()
        self._low = self._high - length
        self._shift = self._low - first

    def place(self, table: pd.DataFrame, column: str) -> np.ndarray:
        """The positions in `column`, on the line."""
        return table[column].to_numpy(np.int64) + _per_row(self._shift, table)

    def limits(self, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Where each row's chromosome starts and ends."""
        return _per_row(self._low, table), _per_row(self._high, table)

    def rotations(
        self, table: pd.DataFrame, column: str, *, grid: int, shuffles: int, seed: int
    ) -> Iterator[np.ndarray]:
        """The positions in `column`, moved by one random distance per chromosome, and wrapped.

        That keeps their spacing. They stay near the stretch that they cover, and on the grid that
        they share with multiples of `grid`.
        """
        positions = self.place(table, column)
        chrom, names = pd.factorize(table["chrom"])
        by_chrom = pd.Series(positions).groupby(chrom)
        low, high = self.limits(table)
        low = np.maximum(low, by_chrom.transform("min").to_numpy() - _MARGIN)
        high = np.minimum(high, by_chrom.transform("max").to_numpy() + _MARGIN)
        step = np.gcd.reduce(table[column].to_numpy(np.int64), initial=max(grid, 1))
        period = ((high - low) // step + 1) * step
        rng = np.random.default_rng(seed)
        for _ in range(shuffles):
            turn = rng.random(len(names))[chrom]
            distance = (turn * period).astype(np.int64) // step * step
            yield low + (positions - low + distance) % period


def _per_row(by_chrom: pd.Series, table: pd.DataFrame) -> np.ndarray:
    return by_chrom.reindex(table["chrom"].to_numpy()).to_numpy(np.int64)


def shuffled_pvalue(observed: float, draws: np.ndarray) -> float:
    """The share of the draws, with the observation among them, that reach the observation."""
    if len(draws) == 0 or np.isnan(observed):
        return np.nan
    return float((1 + (draws >= observed).sum()) / (1 + len(draws)))
