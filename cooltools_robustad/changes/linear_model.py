"""Weighted linear models of every site's strengths, with variances moderated after Smyth (2004).

A strength's variance is its counting variance plus one biological variance that all sites share.
What remains between replicates scales that, after shrinking towards the scale of all sites.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

_BIOLOGICAL_STEPS = 4
_PRIOR_DFS = np.geomspace(4, 1000, 20)
_RANK_TOLERANCE = 1e-9
_MOST_EXCESS = 1.0
_BISECTIONS = 20


class Fit(NamedTuple):
    """One weighted least-squares fit per site."""

    coefficients: np.ndarray  # (site, column)
    covariance: np.ndarray  # (site, column, column), before moderation
    squares: np.ndarray  # the weighted sum of squared residuals
    rank: np.ndarray


class Model:
    """The strengths of all sites under one design.

    Parameters
    ----------
    values, variances
        As (site, sample), with NaN where a sample could not measure a site.
    design
        As (sample, column), for the fullest model.
    """

    def __init__(self, values: np.ndarray, variances: np.ndarray, design: np.ndarray) -> None:
        is_known = np.isfinite(values)
        self._values = np.nan_to_num(values)
        counting = np.where(is_known, variances, np.inf)
        self._weights = 1 / counting
        full = self.fit(design)
        df = is_known.sum(axis=1) - full.rank
        biological = 0.0
        for _ in range(_BIOLOGICAL_STEPS if df.any() else 0):
            # The method of moments: the weighted squares should add up to the degrees of freedom.
            mean_weight = self._weights.sum(axis=1) / np.maximum(is_known.sum(axis=1), 1)
            excess = (full.squares - df)[df > 0].sum() / (mean_weight * df).sum()
            biological = max(biological + excess, 0)
            self._weights = 1 / (counting + biological)
            full = self.fit(design)
        self.scale, self._df = moderated_scale(full.squares, df)

    def fit(self, design: np.ndarray) -> Fit:
        """Fit each site. Columns that its samples cannot tell apart do not add to its rank."""
        weighted = self._weights[:, :, None] * design
        information = weighted.transpose(0, 2, 1) @ design
        sizes, axes = np.linalg.eigh(information)
        is_seen = sizes > _RANK_TOLERANCE * sizes[:, -1:]
        inverse = np.where(is_seen, 1 / np.where(is_seen, sizes, 1), 0)
        covariance = (axes * inverse[:, None]) @ axes.transpose(0, 2, 1)
        totals = np.einsum("sac,sa->sc", weighted, self._values)
        coefficients = np.einsum("scd,sd->sc", covariance, totals)
        residuals = self._values - coefficients @ design.T
        squares = (self._weights * residuals**2).sum(axis=1)
        return Fit(coefficients, covariance, squares, is_seen.sum(axis=1))

    def pvalues(self, full: Fit, reduced: Fit) -> np.ndarray:
        """The moderated F test of what `full` adds. NaN where it adds nothing that can be seen."""
        df = np.where(full.rank > reduced.rank, full.rank - reduced.rank, np.nan)
        statistic = np.maximum(reduced.squares - full.squares, 0) / df / self.scale
        return special.fdtrc(df, self._df, statistic)


def moderated_scale(squares: np.ndarray, df: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each site's variance, shrunk towards 1, and its degrees of freedom.

    The prior is a scaled inverse chi-square of mean 1, with the degrees of freedom that make the
    sites' `squares` most likely. Without replicates, it is certain.
    """
    squares = np.where(df > 0, squares, 0)
    if not df.any():
        return np.ones(len(df)), np.full(len(df), 1e9)
    prior = _PRIOR_DFS[:, None]
    spread = prior - 2
    half = df[df > 0] / 2
    likelihood = (
        prior / 2 * np.log(spread)
        - (prior / 2 + half) * np.log(spread + squares[df > 0])
        - special.betaln(prior / 2, half)
    )
    best = _PRIOR_DFS[likelihood.sum(axis=1).argmax()]
    return (best - 2 + squares) / (best + df), best + df


def joined(
    values: np.ndarray, variances: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean of each unit's samples, and its variance. `members` is (sample, unit)."""
    weights = np.where(np.isfinite(values), 1 / variances, 0)
    totals = weights @ members
    totals[totals == 0] = np.nan
    return (weights * np.nan_to_num(values)) @ members / totals, 1 / totals


def excess_variance(values: np.ndarray, variances: np.ndarray) -> float:
    """What must be added to each variance, for the median site to differ by chance alone."""
    is_known = np.isfinite(values)
    is_used = is_known.sum(axis=1) > 1
    if not is_used.any():
        return 0.0
    counting = np.where(is_known, variances, np.inf)[is_used]
    values = np.nan_to_num(values[is_used])
    by_chance = special.chdtri(is_known[is_used].sum(axis=1) - 1, 0.5)
    low, high = 0.0, _MOST_EXCESS
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        weights = 1 / (counting + middle)
        centres = np.average(values, axis=1, weights=weights)[:, None]
        if np.median((weights * (values - centres) ** 2).sum(axis=1) / by_chance) > 1:
            low = middle
        else:
            high = middle
    return low


def inflation(values: np.ndarray, variances: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each sample, how many times more than `variances` say its unit's samples differ."""
    means = joined(values, variances, members)[0][:, members.argmax(axis=1)]
    squares = np.nansum((values - means) ** 2 / variances, axis=0) @ members
    df = (np.isfinite(values) @ members - 1).clip(0).sum(axis=0)
    return members @ np.maximum(squares / np.maximum(df, 1), 1)
