"""Quality control of a cohort: how alike its samples are, and which stand out."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.strength import Strength
from ..errors import some, warn
from .design import Design
from .measuring import SHIFTS
from .significance import overall_scales
from .tuning import TUNING

_DECIMALS = 4
_TINY = 1e-6


def register_shifts(gains: np.ndarray) -> np.ndarray:
    """By how many bins each sample is clearly out of register, from its summed `shift_gains`."""
    z = gains[..., 0] / np.sqrt(np.maximum(gains[..., 1], 1e-9))
    return np.where(z.max(axis=1) >= TUNING.shift_z, np.array(SHIFTS)[z.argmax(axis=1)], 0)


def sample_tables(
    design: Design, boundaries: Strength, facts: Mapping[str, object], shift: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of samples with `facts` as columns, and their correlations over the boundaries."""
    names = design.sheet["sample"].to_numpy()
    similarity = _correlations(boundaries)
    to_others = np.where(np.eye(len(names), dtype=bool), -np.inf, np.nan_to_num(similarity, nan=-1))
    nearest = to_others.argmax(axis=1)
    similarity = similarity.clip(-1, 1).round(_DECIMALS)
    is_outlier = _outliers(to_others.clip(None, 1), _peers(design)) & (shift == 0)
    samples = design.sheet.drop(columns="path").assign(
        **facts,
        mean_strength=pd.DataFrame(boundaries.value).mean().to_numpy().round(_DECIMALS),
        relative_strength=overall_scales(boundaries.value).round(_DECIMALS),
        nearest=names[nearest],
        correlation=similarity[np.arange(len(names)), nearest],
        is_outlier=is_outlier,
        shift=shift,
        is_shifted=shift != 0,
    )
    if is_outlier.any():
        peers = "the samples that it should resemble" if design.tested else "any other sample"
        warn(f"Unlike {peers}: {some(names[is_outlier])}.")
    if shift.any():
        moved = [f"{name} ({own:+d})" for name, own in zip(names, shift) if own]
        left_out = ", and so left out of the tests" if design.tested else ""
        warn(
            f"A bin out of register with the rest{left_out}: {some(moved)}. "
            "Check how its bins are numbered."
        )
    matrix = pd.DataFrame(similarity, columns=names)
    matrix.insert(0, "sample", names, allow_duplicates=True)
    return samples, matrix


def _correlations(boundaries: Strength) -> np.ndarray:
    """As they would be without counting noise, which lowers a shallow sample's (Spearman 1904)."""
    strengths, variances = map(pd.DataFrame, boundaries)
    seen = strengths.corr().to_numpy()
    reliability = (1 - variances.mean() / strengths.var()).fillna(1).to_numpy()
    reliability = np.fmax(reliability, _shared_shares(seen)).clip(TUNING.least_reliability, 1)
    corrected = seen / np.sqrt(np.outer(reliability, reliability))
    np.fill_diagonal(corrected, np.where(strengths.count() > 1, 1, np.nan))
    return corrected


def _shared_shares(correlations: np.ndarray) -> np.ndarray:
    """The share of each sample's variance that the others have too, and that cannot be noise.

    If one signal is common to samples s, t and u, it is r(s, t) r(s, u) / r(t, u) of s.
    """
    apart = np.nan_to_num(correlations) * ~np.eye(len(correlations), dtype=bool)
    through_it = apart.sum(axis=1) ** 2 - (apart**2).sum(axis=1)
    without_it = apart.sum() - 2 * apart.sum(axis=1)
    return through_it / np.where(without_it > _TINY, without_it, np.inf)


def _peers(design: Design) -> np.ndarray:
    """Which samples each should resemble: its replicates, or else the times on both sides of it."""
    is_other = ~np.eye(len(design.sheet), dtype=bool)
    if "condition" in design.factors:
        is_other &= design.factors["condition"] @ design.factors["condition"].T > 0
    if "time" not in design.factors:
        return is_other
    rank = design.factors["time"].argmax(axis=1)
    earlier, same, later = (is_other & (rank - rank[:, None] == step) for step in (-1, 0, 1))
    is_between = (earlier.any(axis=1) & later.any(axis=1))[:, None]
    return same | (is_between & (earlier | later))


def _outliers(likeness: np.ndarray, peers: np.ndarray) -> np.ndarray:
    """The samples that are far less like any of their peers than samples usually are."""
    has_peers = peers.any(axis=1)
    if has_peers.sum() < TUNING.fewest_for_outliers:
        return np.zeros(len(peers), bool)
    to_peers = np.where(peers, likeness, -np.inf)
    best = to_peers.max(axis=1)
    typical = np.median(best[has_peers])
    deviation = np.median(abs(best[has_peers] - typical))
    least = typical - max(TUNING.outlier_deviations * deviation, TUNING.outlier_gap)
    is_unlike = has_peers & (best < least)

    # Of two replicates that differ, the one that is nearer the rest of the study is not to blame.
    partner = to_peers.argmax(axis=1)
    is_pair = is_unlike & is_unlike[partner] & (peers.sum(axis=1) == 1)
    to_anyone = likeness.max(axis=1)
    is_swapped = to_anyone >= least
    blame = np.where(is_swapped, np.inf, -to_anyone)
    return is_unlike & ~(is_pair & (blame < blame[partner]))
