"""Columns of true and false, as different programs write them."""

import pandas as pd

from ...errors import InputError

_TRUE = ("true", "t", "1", "1.0")
_FALSE = ("false", "f", "0", "0.0", "nan", "na")


def as_flags(column: pd.Series, name: str) -> pd.Series:
    """`column` of the table `name`, as booleans. A missing value is false."""
    if column.dtype == bool:
        return column
    words = column.astype(str).fillna("nan").str.strip().str.lower()
    unread = column[~words.isin(_TRUE + _FALSE)]
    if len(unread):
        raise InputError(
            f"{name}: {column.name} must be True or False, but has '{unread.iloc[0]}'."
        )
    return words.isin(_TRUE)
