"""Adding our columns to a user's table."""

import pandas as pd

from ..errors import Notice, some, warn


def side_by_side(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Both tables' columns. The user's keep their names."""
    names = {}
    for name in added.columns.intersection(rows.columns):
        names[name] = name
        while names[name] in rows:
            names[name] += "_"
    if names:
        warn(f"The rows have {some(names, 3)} already; the new columns end in _.", Notice)
    return pd.concat([rows.reset_index(drop=True), added.rename(columns=names)], axis=1)
