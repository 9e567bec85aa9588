"""Testing each site of a cohort for a change between conditions, or over time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from ..core.boundaries.detection import DECIMALS
from ..core.decoy import benjamini_hochberg
from ..core.strength import Strength
from ..errors import error_rate, number_in
from .design import Design
from .linear_model import Fit, Model, excess_variance, joined
from .tuning import TUNING

_LEAST_P = 1e-300


@dataclass(frozen=True)
class ChangeRule:
    """When a site counts as changed, and from what."""

    change_fdr: float
    min_effect: float
    relative: bool
    reference: str | None = None

    def __post_init__(self) -> None:
        error_rate("change_fdr", self.change_fdr)
        number_in("min_effect", self.min_effect, 0, 10)


class Observations(NamedTuple):
    """What the tests of one kind of site rest on. Each strength is (site, sample)."""

    strengths: Strength
    edges: Strength  # at the boundaries; for domains, their strengths again
    quiet_edges: Strength
    is_scanned: np.ndarray  # chosen for their change, out of `n_scanned`
    n_scanned: int


class Comparison(NamedTuple):
    """The conditions that each site's effect compares, as weights in (site, condition)."""

    changed_in: np.ndarray
    baseline: np.ndarray

    def effect(self, means: np.ndarray) -> np.ndarray:
        """The difference in any measure of the conditions."""
        own = means[np.arange(len(means)), self.changed_in]
        return own - (np.nan_to_num(means) * self.baseline).sum(axis=1)


def baselines(is_measured: np.ndarray, condition: np.ndarray, rule: ChangeRule) -> np.ndarray:
    """The weights of what each site's `condition` is set against: the first, or all the others."""
    columns = np.arange(is_measured.shape[1])
    is_used = is_measured & (columns != condition[:, None])
    if rule.reference is not None:
        is_used &= columns == 0
    n_used = is_used.sum(axis=1, keepdims=True)
    return is_used / np.where(n_used > 0, n_used, np.nan)


def overall_scales(strengths: np.ndarray) -> np.ndarray:
    """Each sample's median strength relative to the mean of all samples, over the clear sites."""
    is_used = np.isfinite(strengths).any(axis=0)
    complete = strengths[np.isfinite(strengths[:, is_used]).all(axis=1)][:, is_used]
    scales = np.ones(strengths.shape[1])
    if complete.size and (is_clear := complete.mean(axis=1) > TUNING.clear_strength).any():
        clear = complete[is_clear]
        scales[is_used] = np.median(clear / clear.mean(axis=1, keepdims=True), axis=0)
    return scales.clip(0.05, None)


class _Levels(NamedTuple):
    """One measure of the sites, fitted with a mean for each level of a factor, and without."""

    model: Model
    means: np.ndarray  # NaN where a level is not measured
    full: Fit
    reduced: Fit


class _Result(NamedTuple):
    effect: np.ndarray
    pvalues: np.ndarray

    @classmethod
    def of(cls, effect: np.ndarray, pvalues: np.ndarray, means: np.ndarray) -> "_Result":
        """A share by which all sites differ may come from the protocol, and counts as error."""
        dilution = min(TUNING.dilution_spread * np.ptp(overall_scales(means)), TUNING.most_dilution)
        # Dilution cannot halve a site, so it explains nothing of a change that does.
        shared = dilution * (np.fmin.reduce(means, axis=1) - abs(effect)).clip(0)
        z = -special.ndtri(pvalues.clip(_LEAST_P) / 2)
        z /= np.hypot(1, z * shared / np.maximum(abs(effect), _LEAST_P**0.5))
        return cls(effect, 2 * special.ndtr(-z))


class FactorTest:
    """The test of one factor."""

    def __init__(self, seen: Observations, design: Design, factor: str, rule: ChangeRule) -> None:
        self._seen = seen
        self._rule = rule
        self._factor = factor
        self._design, self._members = design.independent(factor)
        self._excess = 0.0
        if not self._design.has_replicates:
            self._excess = excess_variance(*joined(*seen.quiet_edges, self._members))
        self._own = self._fit(seen.strengths)
        self._edges = self._fit(seen.edges) if seen.n_scanned else self._own

    def _fit(self, measured: Strength) -> _Levels:
        design = self._design
        values, variances = measured
        if self._rule.relative:
            scales = overall_scales(values)
            values, variances = values / scales, variances / scales**2
        values, variances = joined(values, variances, self._members)
        model = Model(values, variances + self._excess, design.full)
        levels = design.factors[self._factor]
        covariates = design.covariates(self._factor)
        full = model.fit(np.hstack([levels, covariates]))
        reduced = model.fit(np.hstack([design.intercept, covariates]))
        means = full.coefficients[:, : levels.shape[1]]
        means = np.where(np.isfinite(values) @ levels > 0, means, np.nan)
        return _Levels(model, means, full, reduced)

    def _judge(self, own: _Result, of_edge: _Result) -> tuple[np.ndarray, ...]:
        """The effects, the p- and q-values, and which sites have changed.

        A site that was not chosen for its change is tested among its like. A boundary's edge is
        also tested among all edges, and the lower q-value counts.
        """
        seen = self._seen
        is_tested = np.isfinite(own.pvalues) & np.isfinite(own.effect)
        effect = np.where(is_tested, own.effect.round(DECIMALS), np.nan)
        pvalues = np.where(is_tested, _rounded(own.pvalues), np.nan)
        is_unbiased = is_tested & ~seen.is_scanned
        qvalues = np.where(is_tested, 1.0, np.nan)
        qvalues[is_unbiased] = benjamini_hochberg(pvalues[is_unbiased])
        if seen.n_scanned:
            agrees = is_tested & (effect * of_edge.effect > 0) & np.isfinite(of_edge.pvalues)
            in_scan = np.where(agrees, _rounded(of_edge.pvalues), 1)
            among_all = benjamini_hochberg(in_scan) * max(seen.n_scanned / max(len(effect), 1), 1)
            is_better = is_tested & (seen.is_scanned | (among_all < qvalues))
            pvalues[is_better] = in_scan[is_better]
            qvalues[is_better] = among_all[is_better].clip(None, 1)
        has_changed = (qvalues <= self._rule.change_fdr) & (abs(effect) >= self._rule.min_effect)
        return effect, pvalues, qvalues, has_changed

    def of_conditions(self) -> tuple[dict[str, np.ndarray], Comparison]:
        """The columns of the test for any difference between conditions."""
        names = np.array(self._design.conditions, object)
        means = self._own.means
        comparison = _largest_difference(means, self._rule)
        own, of_edge = (
            _Result.of(
                comparison.effect(fit.means), fit.model.pvalues(fit.full, fit.reduced), fit.means
            )
            for fit in (self._own, self._edges)
        )
        effect, pvalues, qvalues, has_changed = self._judge(own, of_edge)
        if len(names) == 2:
            standing_out = (effect > 0).astype(int)
        else:
            against_others = ChangeRule(1, 0, relative=False)
            standing_out = _largest_difference(means, against_others).changed_in
        classes = [np.isnan(effect), ~has_changed, effect > 0]
        columns = {
            **{f"mean_{name}": own.round(DECIMALS) for name, own in zip(names, means.T)},
            "effect": effect,
            "pvalue": pvalues,
            "qvalue": qvalues,
            "change": np.select(classes, ["untested", "unchanged", "stronger"], "weaker"),
            "changed_in": np.where(has_changed, names[comparison.changed_in], None),
            "specific_to": np.where(has_changed, names[standing_out], None),
        }
        return columns, comparison

    def of_time(self) -> dict[str, np.ndarray]:
        """A trend over the times' ranks, or any difference between times: the better one counts."""
        is_transient, when = _turns_back(self._own)
        own, of_edge = (
            self._over_time(fit, is_transient, when) for fit in (self._own, self._edges)
        )
        effect, pvalues, qvalues, has_changed = self._judge(own, of_edge)
        classes = [np.isnan(effect), ~has_changed, is_transient, effect > 0]
        trends = ["untested", "unchanged", "transient", "rising"]
        return {
            "time_effect": effect,
            "time_pvalue": pvalues,
            "time_qvalue": qvalues,
            "trend": np.select(classes, trends, "falling"),
        }

    def _over_time(self, fit: _Levels, is_transient: np.ndarray, when: np.ndarray) -> _Result:
        design = self._design
        line = fit.model.fit(np.c_[design.progress, design.intercept, design.covariates("time")])
        pvalues = fit.model.pvalues(line, fit.reduced)
        n_tests = 1 if len(design.times) == 2 else 2
        pvalues = np.fmin(pvalues, fit.model.pvalues(fit.full, fit.reduced))
        turn = fit.means[np.arange(len(when)), when] - fit.means[:, 0]
        best = _Result.of(np.where(is_transient, turn, line.coefficients[:, 0]), pvalues, fit.means)
        return best._replace(pvalues=np.minimum(n_tests * best.pvalues, 1))


def _rounded(pvalues: np.ndarray) -> np.ndarray:
    """So that the order of the samples leaves no trace. float32 itself would make a tiny p 0."""
    digits, exponents = np.frexp(pvalues)
    return np.ldexp(digits.astype(np.float32).astype(float), exponents)


def _largest_difference(means: np.ndarray, rule: ChangeRule) -> Comparison:
    """The condition that lies farthest from its baseline. Of two, it is always the second."""
    n_sites, n_conditions = means.shape
    is_measured = np.isfinite(means)
    sizes = np.zeros(means.shape)
    for condition in range(n_conditions):
        own = np.full(n_sites, condition)
        sizes[:, condition] = abs(Comparison(own, baselines(is_measured, own, rule)).effect(means))
    changed_in = np.nan_to_num(sizes, nan=-1).argmax(axis=1)
    if n_conditions == 2:
        changed_in[:] = 1
    return Comparison(changed_in, baselines(is_measured, changed_in, rule))


def _turns_back(levels: _Levels) -> tuple[np.ndarray, np.ndarray]:
    """Which sites have a peak or a dip clearly beyond their first and their last time, and when."""
    means = levels.means
    n_times = means.shape[1]
    if n_times < 3:
        return np.zeros(len(means), bool), np.zeros(len(means), int)
    variances = np.einsum("scc->sc", levels.full.covariance)[:, :n_times]
    variances = variances * levels.model.scale[:, None]
    middle = means[:, 1:-1, None]
    ends = means[:, None, [0, -1]]
    errors = np.sqrt(variances[:, 1:-1, None] + variances[:, None, [0, -1]])
    spread = (np.fmax.reduce(means, axis=1) - np.fmin.reduce(means, axis=1))[:, None, None]
    gaps = middle - ends
    is_clear = (abs(gaps) >= TUNING.turn_z * errors) & (abs(gaps) >= TUNING.turn_share * spread)
    turns = is_clear.all(axis=2) & (gaps[..., 0] * gaps[..., 1] > 0)
    return turns.any(axis=1), 1 + abs(np.where(turns, gaps[..., 0], 0)).argmax(axis=1)
