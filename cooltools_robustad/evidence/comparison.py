"""The rows of `compare_domains`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import require
from ..io.tables.intervals import one_bin, shared_chroms
from ..units import Length
from .agreement import MEASURES, Agreement, Comparison, split_by_chrom

_SIZE_QUANTILES = {"q1": 0.25, "median": 0.5, "q3": 0.75}


def distinct_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Each interval that has a length, once."""
    return table[["chrom", "start", "end"]].query("end > start").drop_duplicates()


def best_by_gamma(ensemble: pd.DataFrame, name: str) -> dict[float, pd.DataFrame]:
    """The domains of the best solution at each gamma."""
    require(
        "gamma" in ensemble,
        f"{name} has no column gamma. With `by_gamma`, give the ensemble of 'armatus' first.",
    )
    if "rank" in ensemble:
        ensemble = ensemble[ensemble["rank"] == ensemble["rank"].min()]
    return {gamma: distinct_intervals(rows) for gamma, rows in ensemble.groupby("gamma")}


def compare_pair(
    a: tuple[str, pd.DataFrame],
    b: tuple[str, pd.DataFrame],
    tolerance: Length | None,
    shuffles: int,
    seed: int,
) -> Mapping[str, Any]:
    """One row, for two named sets. Its measures are NaN if either is empty."""
    name_a, table_a = a
    name_b, table_b = b
    tolerance_bp = one_bin(tolerance, table_a, table_b)
    observed = baseline = Agreement._make([np.nan] * len(MEASURES))
    if len(table_a) and len(table_b):
        chroms = shared_chroms(table_a, table_b, name_a, name_b)
        table_a = table_a[table_a["chrom"].isin(chroms)]
        table_b = table_b[table_b["chrom"].isin(chroms)]
        comparison = Comparison(
            split_by_chrom(table_a, chroms), split_by_chrom(table_b, chroms), tolerance_bp
        )
        observed = comparison.observed()
        baseline = comparison.baseline(shuffles, seed)
    return {
        "a": name_a,
        "b": name_b,
        "n_a": len(table_a),
        "n_b": len(table_b),
        "tolerance": tolerance_bp,
        **observed._asdict(),
        **{f"{name}_shuffled": value for name, value in baseline._asdict().items()},
        **_sizes(table_a, "a"),
        **_sizes(table_b, "b"),
    }


def _sizes(table: pd.DataFrame, which: str) -> dict[str, float]:
    sizes = table["end"] - table["start"]
    return {f"size_{name}_{which}": sizes.quantile(q) for name, q in _SIZE_QUANTILES.items()}
