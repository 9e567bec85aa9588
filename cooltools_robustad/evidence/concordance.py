"""How alike two partitions of one line are.

Each is given by the positions at which it cuts the line, in an array of any shape. The line runs
from the first cut of either to the last, so intervals and the gaps between them are all segments.
"""

import numpy as np


def variation_of_information(a: np.ndarray, b: np.ndarray) -> float:
    """VI = H(A) + H(B) - 2 I(A, B), in nats."""
    shared, in_a, in_b = _pieces(a, b)
    return float((shared * np.log(in_a * in_b / shared**2)).sum() / shared.sum())


def measure_of_concordance(a: np.ndarray, b: np.ndarray) -> float:
    """MoC of Zufferey et al.: (sum of |Ai & Bj|^2 / (|Ai| |Bj|) - 1) / (sqrt(n_a n_b) - 1)."""
    shared, in_a, in_b = _pieces(a, b)
    # The shares of a segment's pieces add up to 1, so these count the segments.
    n_a = round((shared / in_a).sum())
    n_b = round((shared / in_b).sum())
    if n_a == n_b == 1:
        return 1.0
    overlap = (shared**2 / (in_a * in_b)).sum()
    return float((overlap - 1) / (np.sqrt(n_a * n_b) - 1))


def _pieces(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Make the cuts of both: each piece's length, and that of its segment in `a` and in `b`."""
    cuts = np.union1d(a, b)
    return np.diff(cuts).astype(float), _segment_lengths(a, cuts), _segment_lengths(b, cuts)


def _segment_lengths(partition: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """For each piece between two `cuts`, the length of the segment of `partition` around it."""
    own_cuts = np.union1d(partition, cuts[[0, -1]])
    segment = np.searchsorted(own_cuts, cuts[:-1], "right") - 1
    return np.diff(own_cuts)[segment].astype(float)
