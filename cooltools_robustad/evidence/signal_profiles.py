"""A track's signal around the ends of domains."""

import numpy as np
import pandas as pd

from ..io.tables.intervals import Table
from ..io.tables.signal import mean_signal
from .overlaps import ENDS

_STEP = 10_000  # bp
_HALF_STEP = _STEP // 2
_OFFSETS = np.arange(-10, 11) * _STEP


def signal_profiles(domains: pd.DataFrame, track: Table) -> pd.DataFrame:
    """``signal_SIDE_OFFSET``: the mean signal in the step around each offset from each end."""
    means = {}
    if len(domains):
        means = mean_signal(track, "The signal", domains, _HALF_STEP, is_signed=True)
    rows_on = domains.groupby("chrom").indices
    columns = {}
    for side, column in ENDS.items():
        positions = domains[column].to_numpy()
        values = np.full((len(domains), len(_OFFSETS)), np.nan)
        for chrom, halves in means.items():
            rows = rows_on[chrom]
            # Element i is the mean of the two half steps that meet at i, if both are known.
            steps = np.r_[np.nan, (halves[:-1] + halves[1:]) / 2, np.nan]
            nearest = np.rint((positions[rows, None] + _OFFSETS) / _HALF_STEP).astype(int)
            values[rows] = steps.take(nearest, mode="clip")
        for offset, at_offset in zip(_OFFSETS, values.T):
            columns[f"signal_{side}_{offset}"] = at_offset
    return pd.DataFrame(columns, domains.index)
