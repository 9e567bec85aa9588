"""Where a sample's coverage departs from the others': steps in copy number, and gaps."""

import numpy as np

from .tuning import TUNING

_MAD_TO_DEVIATION = 1.4826


def coverage_steps(reads: np.ndarray, edges: np.ndarray, window: int) -> np.ndarray:
    """The log2 ratio of the reads after each edge to those before it."""
    reach = max(round(TUNING.step_share * window), 1)
    before = np.r_[0, np.cumsum(reads)]
    low, at, high = before[(edges + np.array([[-reach], [0], [reach]])).clip(0, len(reads))]
    return np.log2((high - at + 1) / (at - low + 1))


def is_copy_edge(steps: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Which `steps` in relative coverage are too large for the bias that `usual` ones show."""
    sizes = abs(usual[np.isfinite(usual)])
    deviation = _MAD_TO_DEVIATION * np.median(sizes) if len(sizes) else 0
    return abs(steps) >= np.clip(
        TUNING.step_deviations * deviation, TUNING.least_step, TUNING.sure_step
    )


def gaps_of(
    is_lacking: np.ndarray, reads: np.ndarray, of_others: np.ndarray, shortest: int
) -> np.ndarray:
    """The runs of bins that a sample lacks, as rows (start, end, whether its reads are missing)."""
    runs = np.flatnonzero(np.diff(np.r_[False, is_lacking, False])).reshape(-1, 2)
    runs = runs[runs[:, 1] - runs[:, 0] >= shortest]
    foretold = of_others * reads.sum() / max(of_others.sum(), 1)
    seen, expected = (np.diff(np.r_[0, np.cumsum(own)][runs])[:, 0] for own in (reads, foretold))
    is_missing = (seen < TUNING.missing_share * expected) & (expected >= TUNING.least_missing_reads)
    return np.c_[runs, is_missing]
