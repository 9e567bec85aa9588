"""Which of two histone marks dominates each domain."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.decoy import benjamini_hochberg
from ..errors import require
from .permutation import log10_ratio, permutation_test, sums_before

_STEPS_PER_DOMAIN = 10  # in one of the mean length
_LEAST_STEP = 100  # bp


def signal_step(domains: pd.DataFrame, name: str) -> int:
    """The length, in bp, over which the signals are averaged."""
    mean_length = (domains["end"] - domains["start"]).sum() / max(len(domains), 1)
    step = round(mean_length / _STEPS_PER_DOMAIN)
    require(step >= _LEAST_STEP, f"{name} must hold domains, of 1 kb or more on average.")
    return step


def untested(domains: pd.DataFrame) -> pd.DataFrame:
    """The columns of `dominant_marks`, with no test made."""
    columns = {"log10_ratio": np.nan, "pvalue": np.nan, "qvalue": np.nan, "mark": "neither"}
    return pd.DataFrame(columns, domains.index)


def dominant_marks(
    domains: pd.DataFrame,
    h3k27me3: Mapping[str, np.ndarray],
    h3k36me3: Mapping[str, np.ndarray],
    *,
    step: int,
    fdr: float,
    shuffles: int,
    seed: int,
) -> pd.DataFrame:
    """``log10_ratio pvalue qvalue mark`` for each domain, from each mark's mean signal per step."""
    # Lay the chromosomes that have both marks end to end.
    n_steps = {chrom: len(signal) for chrom, signal in h3k27me3.items() if chrom in h3k36me3}
    origins = dict(zip(n_steps, np.cumsum([0, *n_steps.values()])))
    k27 = np.concatenate([[], *(h3k27me3[chrom] for chrom in n_steps)])
    k36 = np.concatenate([[], *(h3k36me3[chrom] for chrom in n_steps)])
    require(k27.any() and k36.any(), "A histone track has no signal on the domains' chromosomes.")
    runs = _runs_of_steps(domains[domains["chrom"].isin(list(origins))], origins, step)

    # Only domains with some signal are tested.
    has_signal = (k27 > 0) | (k36 > 0)
    with_signal_before = sums_before(has_signal)
    runs = runs[with_signal_before[runs["high"]] > with_signal_before[runs["low"]]]

    # Inside those, a step with no signal is unmarked. Elsewhere it may be unmapped, so it goes.
    is_kept = has_signal.copy()
    for low, high in zip(runs["low"], runs["high"]):
        is_kept[low:high] = True
    kept_before = sums_before(is_kept)

    test = permutation_test(
        log10_ratio(k27[is_kept], k36[is_kept]),
        low=kept_before[runs["low"]],
        high=kept_before[runs["high"]],
        shuffles=shuffles,
        rng=np.random.default_rng(seed),
    )
    qvalues = benjamini_hochberg(test.pvalue)
    stronger = np.where(test.is_high, "H3K27me3", "H3K36me3")
    columns = {
        "log10_ratio": test.mean,
        "pvalue": test.pvalue,
        "qvalue": qvalues,
        "mark": np.where(qvalues > fdr, "neither", stronger),
    }
    return pd.DataFrame(columns, runs.index).reindex(domains.index).fillna(untested(domains))


def _runs_of_steps(domains: pd.DataFrame, origins: Mapping[str, int], step: int) -> pd.DataFrame:
    """Each domain's half-open run of steps, ``low high``, with its ends rounded to the nearest."""
    start = domains["start"].to_numpy()
    end = domains["end"].to_numpy()
    low = (start + step // 2) // step
    high = (end + step // 2) // step
    # A domain that rounds to nothing takes the step around its middle.
    is_empty = high <= low
    middle = (start + end - 1).clip(0) // 2
    low[is_empty] = middle[is_empty] // step
    high[is_empty] = low[is_empty] + 1
    origin = domains["chrom"].map(origins).to_numpy(int)
    return pd.DataFrame({"low": origin + low, "high": origin + high}, domains.index)
