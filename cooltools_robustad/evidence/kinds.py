"""Which analysis made a table. The answer travels in the dataframe's ``attrs``."""

import pandas as pd

_ATTRIBUTE = "robustad_kind"


def tag(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Note that `table` is of this `kind`, one of those that `plot_result` draws; return it."""
    table.attrs[_ATTRIBUTE] = kind
    return table


def kind_of(table: pd.DataFrame) -> str | None:
    """The table's kind; None if it has lost it, as one read from a file has."""
    return table.attrs.get(_ATTRIBUTE)
