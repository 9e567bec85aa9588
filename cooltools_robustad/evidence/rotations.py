"""The random rotations of a set of sites that make a baseline."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..line import Line

MOST_SHUFFLES = 1_000_000
_MARGIN = 500_000  # bp past a chromosome's outermost sites, to which a rotation may carry them


def rotations(
    line: Line, table: pd.DataFrame, column: str, *, grid: int, shuffles: int, seed: int
) -> Iterator[np.ndarray]:
    """The positions in `column`, moved by one random distance per chromosome, and wrapped.

    That keeps their spacing. They stay near the stretch that they cover, and on the grid that
    they share with multiples of `grid`.
    """
    positions = line.place(table, column)
    chrom, names = pd.factorize(table["chrom"])
    by_chrom = pd.Series(positions).groupby(chrom)
    low, high = line.limits(table)
    low = np.maximum(low, by_chrom.transform("min").to_numpy() - _MARGIN)
    high = np.minimum(high, by_chrom.transform("max").to_numpy() + _MARGIN)
    step = np.gcd.reduce(table[column].to_numpy(np.int64), initial=max(grid, 1))
    period = ((high - low) // step + 1) * step
    rng = np.random.default_rng(seed)
    for _ in range(shuffles):
        turn = rng.random(len(names))[chrom]
        distance = (turn * period).astype(np.int64) // step * step
        yield low + (positions - low + distance) % period


def shuffled_pvalue(observed: float, draws: np.ndarray) -> float:
    """The share of the draws, with the observation among them, that reach the observation."""
    if len(draws) == 0 or np.isnan(observed):
        return np.nan
    return float((1 + (draws >= observed).sum()) / (1 + len(draws)))
