"""Testing each site of a cohort for a change between conditions, or over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.boundaries.detection import DECIMALS
from ..core.decoy import benjamini_hochberg
from ..errors import error_rate, number_in, require
from .linear_model import Fit, Model

_CLEAR_STRENGTH = 0.2  # a site this strong on average shows a sample's overall scale
_PEAK_Z = 3
_PEAK_SHARE = 1 / 3  # of a site's range, by which a transient one turns back


@dataclass(frozen=True)
class ChangeRule:
    """When a site counts as changed."""

    change_fdr: float
    min_effect: float
    relative: bool

    def __post_init__(self) -> None:
        error_rate("change_fdr", self.change_fdr)
        number_in("min_effect", self.min_effect, 0, 10)


class Design:
    """The factors of a sample sheet, as columns of zeros and ones."""

    def __init__(self, sheet: pd.DataFrame) -> None:
        self.conditions = list(dict.fromkeys(sheet.get("condition", [])))
        self.times = sorted(set(sheet.get("time", [])))
        self.intercept = np.ones((len(sheet), 1))
        self.factors = {}
        batches = list(dict.fromkeys(sheet.get("batch", [])))
        for name, levels in (
            ("condition", self.conditions),
            ("time", self.times),
            ("batch", batches),
        ):
            if len(levels) > 1:
                self.factors[name] = (sheet[name].to_numpy()[:, None] == np.array(levels)) * 1.0
        if {"condition", "batch"} <= set(self.factors):
            require(
                self._is_separable("condition", "batch"),
                "The batch is confounded with the condition, so no change could be told from a "
                "batch effect. Each condition must share a batch with another. Or drop the column.",
            )
        if {"time", "batch"} <= set(self.factors):
            require(
                self._is_separable("time", "batch"),
                "The batch is confounded with the time. Each time must share a batch with another. "
                "Or drop the column.",
            )

    def _is_separable(self, name: str, *others: str) -> bool:
        own = self.factors[name]
        rest = np.hstack([self.factors[other] for other in others])
        added = np.linalg.matrix_rank(np.hstack([own, rest])) - np.linalg.matrix_rank(rest)
        return bool(added == own.shape[1] - 1)

    def covariates(self, name: str) -> np.ndarray:
        """The other factors that `name` can be told from, centred, the batch first."""
        kept: list[str] = []
        for other in reversed(self.factors):
            if other != name and self._is_separable(name, *kept, other):
                kept.append(other)
        columns = [self.factors[other][:, 1:] for other in kept]
        stacked = np.hstack([self.intercept[:, :0], *columns])
        return stacked - stacked.mean(axis=0)

    @property
    def full(self) -> np.ndarray:
        """All factors together."""
        return np.hstack([self.intercept, *self.factors.values()])

    @property
    def has_replicates(self) -> bool:
        """Whether any variation is left once all factors are fitted."""
        return bool(np.linalg.matrix_rank(self.full) < len(self.intercept))


def overall_scales(strengths: np.ndarray) -> np.ndarray:
    """Each sample's median strength relative to the mean of all samples, over the clear sites."""
    complete = strengths[np.isfinite(strengths).all(axis=1)]
    complete = complete[complete.mean(axis=1) > _CLEAR_STRENGTH]
    if not len(complete):
        return np.ones(strengths.shape[1])
    return np.median(complete / complete.mean(axis=1, keepdims=True), axis=0).clip(0.05, None)


def test_sites(
    strengths: np.ndarray, errors: np.ndarray, design: Design, rule: ChangeRule
) -> dict[str, np.ndarray]:
    """The columns of every test that the design allows. The arrays are (site, sample)."""
    if rule.relative:
        scales = overall_scales(strengths)
        strengths = strengths / scales
        errors = errors / scales
    columns: dict[str, np.ndarray] = {}
    if {"condition", "time"} & set(design.factors):
        model = Model(strengths, errors**2, design.full)
        is_measured = np.isfinite(strengths)
        if "condition" in design.factors:
            columns |= _test_conditions(model, is_measured, design, rule)
        if "time" in design.factors:
            columns |= _test_time(model, is_measured, design, rule)
    return columns


def _level_means(
    model: Model, is_measured: np.ndarray, design: Design, factor: str
) -> tuple[np.ndarray, Fit, Fit]:
    """Each level's fitted strength (NaN if unmeasured), and the fits with and without it."""
    levels = design.factors[factor]
    covariates = design.covariates(factor)
    full = model.fit(np.hstack([levels, covariates]))
    reduced = model.fit(np.hstack([design.intercept, covariates]))
    means = full.coefficients[:, : levels.shape[1]]
    return np.where(is_measured @ levels > 0, means, np.nan), full, reduced


def _qvalues(pvalues: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """P- and q-values, rounded so that the order of the samples leaves no trace."""
    is_tested = np.isfinite(pvalues)
    digits, exponents = np.frexp(pvalues)  # float32 itself would turn a tiny p into 0
    pvalues = np.ldexp(digits.astype(np.float32).astype(float), exponents)
    qvalues = np.full(len(pvalues), np.nan)
    qvalues[is_tested] = benjamini_hochberg(pvalues[is_tested])
    return pvalues, qvalues


def _test_conditions(
    model: Model, is_measured: np.ndarray, design: Design, rule: ChangeRule
) -> dict[str, np.ndarray]:
    means, full, reduced = _level_means(model, is_measured, design, "condition")
    pvalues, qvalues = _qvalues(model.pvalues(full, reduced))
    is_tested = np.isfinite(pvalues)

    # Each condition against the mean of the others. Of two, the effect is that of the second.
    n_others = np.maximum(np.isfinite(means).sum(axis=1, keepdims=True) - 1, 1)
    excess = np.nan_to_num(means - (np.nansum(means, axis=1, keepdims=True) - means) / n_others)
    if len(design.conditions) == 2:
        effect = excess[:, 1]
        standing_out = excess.argmax(axis=1)
    else:
        standing_out = abs(excess).argmax(axis=1)
        effect = excess[np.arange(len(excess)), standing_out]
    effect = np.where(is_tested, effect.round(DECIMALS), np.nan)

    has_changed = (qvalues <= rule.change_fdr) & (abs(effect) >= rule.min_effect)
    classes = [~is_tested, ~has_changed, effect > 0]
    names = np.array(design.conditions, object)[standing_out]
    return {
        **{f"mean_{name}": own.round(DECIMALS) for name, own in zip(design.conditions, means.T)},
        "effect": effect,
        "pvalue": pvalues,
        "qvalue": qvalues,
        "change": np.select(classes, ["untested", "unchanged", "stronger"], "weaker"),
        "specific_to": np.where(has_changed, names, None),
    }


def _test_time(
    model: Model, is_measured: np.ndarray, design: Design, rule: ChangeRule
) -> dict[str, np.ndarray]:
    """A trend over the times' ranks, and any difference between times; the better one counts."""
    means, full, reduced = _level_means(model, is_measured, design, "time")
    n_times = len(design.times)
    progress = design.factors["time"] @ np.linspace(0, 1, n_times)[:, None]
    line = model.fit(np.hstack([progress, design.intercept, design.covariates("time")]))
    pvalues = model.pvalues(line, reduced)
    is_transient = np.zeros(len(means), bool)
    effect = line.coefficients[:, 0]
    if n_times > 2:
        pvalues = np.minimum(2 * np.fmin(pvalues, model.pvalues(full, reduced)), 1)
        is_transient, turn = _turns_back(means, full, model)
        effect = np.where(is_transient, turn, effect)
    pvalues, qvalues = _qvalues(pvalues)
    is_tested = np.isfinite(pvalues)
    effect = np.where(is_tested, effect.round(DECIMALS), np.nan)
    has_changed = (qvalues <= rule.change_fdr) & (abs(effect) >= rule.min_effect)
    classes = [~is_tested, ~has_changed, is_transient, effect > 0]
    return {
        "time_effect": effect,
        "time_pvalue": pvalues,
        "time_qvalue": qvalues,
        "trend": np.select(classes, ["untested", "unchanged", "transient", "rising"], "falling"),
    }


def _turns_back(means: np.ndarray, full: Fit, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Which sites have a peak or a dip clearly beyond both their first and their last time.

    Also returns how far it lies from the first time.
    """
    n_times = means.shape[1]
    variances = np.einsum("scc->sc", full.covariance)[:, :n_times] * model.scale[:, None]
    middle = means[:, 1:-1, None]
    ends = means[:, None, [0, -1]]
    errors = np.sqrt(variances[:, 1:-1, None] + variances[:, None, [0, -1]])
    spread = (np.fmax.reduce(means, axis=1) - np.fmin.reduce(means, axis=1))[:, None, None]
    gaps = middle - ends
    is_clear = (abs(gaps) >= _PEAK_Z * errors) & (abs(gaps) >= _PEAK_SHARE * spread)
    turns = is_clear.all(axis=2) & (gaps[..., 0] * gaps[..., 1] > 0)
    heights = np.where(turns, gaps[..., 0], 0)
    return turns.any(axis=1), heights[np.arange(len(means)), abs(heights).argmax(axis=1)]
