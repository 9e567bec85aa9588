"""Quality control of a cohort: how alike its samples are, and which stand out."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..errors import some, warn
from .region import SHIFTS
from .significance import overall_scales

_FEWEST_FOR_OUTLIERS = 4
_OUTLIER_MADS = 4
_OUTLIER_GAP = 0.1  # in correlation
_LEAST_RELIABILITY = 0.2
_DECIMALS = 4


def sample_tables(
    sheet: pd.DataFrame,
    strengths: np.ndarray,
    errors: np.ndarray,
    facts: Mapping[str, object],
    by_shift: np.ndarray,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of samples with `facts` as columns, and their correlations over the boundaries."""
    names = sheet["sample"].to_numpy()
    table = pd.DataFrame(strengths)
    similarity = table.corr().to_numpy()
    to_others = np.where(np.eye(len(names), dtype=bool), -np.inf, np.nan_to_num(similarity, nan=-1))
    nearest = to_others.argmax(axis=1)

    # Counting noise lowers a shallow sample's correlations, which does not make it an outlier.
    reliability = 1 - pd.DataFrame(errors**2).mean() / table.var()
    reliability = reliability.fillna(1).clip(_LEAST_RELIABILITY).to_numpy()
    corrected = (to_others / np.sqrt(np.outer(reliability, reliability))).max(axis=1).clip(None, 1)
    typical = np.median(corrected)
    gap = max(_OUTLIER_MADS * np.median(abs(corrected - typical)), _OUTLIER_GAP)
    is_outlier = (corrected < typical - gap) & (len(names) >= _FEWEST_FOR_OUTLIERS)

    unmoved = by_shift[:, SHIFTS.index(0)]
    shift = np.where(by_shift.max(axis=1) > unmoved, np.array(SHIFTS)[by_shift.argmax(axis=1)], 0)
    shift[unmoved <= 0] = 0  # a sample without boundaries has no register
    samples = sheet.drop(columns="path").assign(
        **facts,
        mean_strength=table.mean().to_numpy().round(_DECIMALS),
        relative_strength=overall_scales(strengths).round(_DECIMALS),
        nearest=names[nearest],
        correlation=similarity[np.arange(len(names)), nearest].round(_DECIMALS),
        is_outlier=is_outlier,
        shift=shift,
        is_shifted=shift != 0,
    )
    if is_outlier.any():
        warn(f"Unlike any other sample: {some(names[is_outlier])}.")
    if shift.any():
        moved = [f"{name} ({own:+d})" for name, own in zip(names, shift) if own]
        warn(
            f"A bin out of register with the rest: {some(moved)}. Check how its bins are numbered."
        )
    matrix = pd.DataFrame(similarity.round(_DECIMALS), columns=names)
    matrix.insert(0, "sample", names, allow_duplicates=True)
    return samples, matrix
