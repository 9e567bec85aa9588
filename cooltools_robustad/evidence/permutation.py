"""A permutation test of the log ratio of two signals over runs of steps."""

from typing import NamedTuple

import numpy as np

from ..core.decoy import count_at_least

_FLOOR = 0.01  # of a signal's mean; stands in for 0, so that the ratio stays finite
_DECIMALS = 9  # means that differ only by the rounding of a running sum must tie


class RunTest(NamedTuple):
    """The outcome for each run."""

    mean: np.ndarray
    pvalue: np.ndarray  # two-sided
    is_high: np.ndarray  # whether the mean lies in the upper half of the null


def log10_ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """log10(a / b), for signals that may be 0 in places."""
    return np.log10(_floored(a)) - np.log10(_floored(b))


def _floored(signal: np.ndarray) -> np.ndarray:
    return np.where(signal > 0, signal, _FLOOR * signal.mean())


def sums_before(values: np.ndarray) -> np.ndarray:
    """Element i is ``values[:i].sum()``, for i from 0 to ``len(values)``."""
    return np.r_[0, np.cumsum(values)]


def run_means(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """``values[low:high].mean()`` for each run."""
    before = sums_before(values)
    return ((before[high] - before[low]) / (high - low)).round(_DECIMALS)


def permutation_test(
    values: np.ndarray, low: np.ndarray, high: np.ndarray, shuffles: int, rng: np.random.Generator
) -> RunTest:
    """Test each run's mean against those of all the runs, pooled over shuffles of `values`."""
    observed = run_means(values, low, high)
    null = np.concatenate([run_means(rng.permutation(values), low, high) for _ in range(shuffles)])
    above = count_at_least(null, observed)
    below = count_at_least(-null, -observed)
    one_sided = (np.minimum(above, below) + 1) / (len(null) + 1)
    return RunTest(mean=observed, pvalue=np.minimum(2 * one_sided, 1), is_high=above < below)
