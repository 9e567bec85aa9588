"""Columns of positions, and refusals that name the row."""

import numpy as np
import pandas as pd

from ...errors import InputError
from .sample import THOUSANDS_MARK

_IN_THOUSANDS = rf"\d{{1,3}}({THOUSANDS_MARK}\d{{3}})+"
_EXACT_FLOATS = 2**53  # from here, a float skips whole numbers


def as_positions(column: pd.Series, place: str) -> pd.Series:
    """`column` as integers. `place` comes before a bad row's index in the refusal."""
    refuse_first(column, column.isna(), place, "is missing")
    if column.dtype == np.int64 and column.between(0, _EXACT_FLOATS - 1).all():
        return column
    values = column
    if column.dtype.kind not in "iuf":
        has_marks = column.astype(str).str.fullmatch(_IN_THOUSANDS)
        values = column.mask(has_marks, column.replace(THOUSANDS_MARK, "", regex=True))
    values = pd.to_numeric(values, errors="coerce").astype(float)
    is_position = (values >= 0) & (values < _EXACT_FLOATS) & (values == np.floor(values))
    problem = "is not a position; write whole numbers without separators"
    refuse_first(column, ~is_position, place, problem)
    return values.astype(np.int64)


def refuse_first(
    column: pd.Series, is_bad: pd.Series | np.ndarray, place: str, problem: str
) -> None:
    """Refuse the first bad cell of `column`, if there is one."""
    if is_bad.any():
        at = is_bad.argmax()
        value = "" if pd.isna(column.iloc[at]) else f" {str(column.iloc[at])!r}"
        raise InputError(f"{place} {column.index[at]}: {column.name}{value} {problem}.")
