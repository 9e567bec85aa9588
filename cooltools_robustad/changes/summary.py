"""Counting the outcomes of a cohort's tests."""

import numpy as np
import pandas as pd

from ..annotation.columns import changed_rows
from ..calling.tables import edge_numbers


def has_changed(table: pd.DataFrame) -> pd.Series:
    """Which sites have changed, between conditions or over time."""
    return pd.Series(changed_rows(table), table.index)


def outcomes_of(table: pd.DataFrame, binsize: int) -> pd.DataFrame:
    """Any ``change trend event`` of each domain or physical boundary, and two flags.

    A boundary's left and right call count once, as the one that tells most. ``is_at_copy_edge`` is
    set only where a site has changed.
    """
    is_changed = has_changed(table)
    outcomes = table.filter(["change", "trend", "event"]).assign(
        is_called=table.get("is_called", True),
        is_at_copy_edge=is_changed & table.get("is_at_copy_edge", False),
    )
    if "side" not in table:
        return outcomes
    edge = np.where(table["side"] == "left", table["start"], table["end"])
    calls = pd.DataFrame({"chrom": table["chrom"].astype(str), "edge": edge, "name": table["side"]})
    numbers = edge_numbers(calls.sort_values(["chrom", "edge"]), binsize)
    has_event = outcomes.filter(["event"]).notna().any(axis=1)
    is_tested = ~outcomes.isin(["untested"]).any(axis=1)
    telling = is_tested.astype(int) + is_changed + has_event
    return outcomes.loc[telling.groupby(numbers).idxmax()]
