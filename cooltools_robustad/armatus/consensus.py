"""Armatus' consensus: the domains that persist across scales."""

import numpy as np


def consensus_of(found: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Start, end and persistence of the disjoint domains of greatest total persistence."""
    stride = found["end"].max(initial=1)  # above every start, so keys sort by end and then start
    keys, which = np.unique(found["end"] * stride + found["start"], return_inverse=True)
    end, start = np.divmod(keys, stride)
    persistence = np.bincount(which, found["weight"], len(keys))

    # Weighted interval scheduling: best[j] is the greatest total among the first j domains.
    n_before = np.searchsorted(end, start, "right").tolist()
    best = [0.0]
    for weight, earlier in zip(persistence.tolist(), n_before):
        best.append(max(best[-1], best[earlier] + weight))
    chosen = []
    j = len(keys)
    while j:
        if best[j] > best[j - 1]:
            chosen.append(j - 1)
            j = n_before[j - 1]
        else:
            j -= 1
    at = np.array(chosen[::-1], int)
    return start[at], end[at], persistence[at]
