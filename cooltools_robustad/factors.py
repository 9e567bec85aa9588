"""Numbering the values of a long column."""

import numpy as np
import pandas as pd


def factorize(column: pd.Series) -> tuple[np.ndarray, np.ndarray | pd.Index]:
    """`pandas.factorize`. It hashes a column of text faster as a plain array."""
    if isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "python":
        return pd.factorize(np.asarray(column))
    return pd.factorize(column)
