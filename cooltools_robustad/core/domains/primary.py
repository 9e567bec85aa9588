"""Places in a hierarchy: how deep each domain lies, and one flat set of TADs."""

import numpy as np


def depths(level: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """0 for an outermost domain, else 1 + its parent's depth."""
    depth = np.zeros(len(level), np.int64)
    for own_level in np.unique(level)[::-1]:  # a parent's level is above its children's
        rows = np.flatnonzero((level == own_level) & (parent >= 0))
        depth[rows] = depth[parent[rows]] + 1
    return depth


def primary_set(
    level: np.ndarray, parent: np.ndarray, score: np.ndarray, length: np.ndarray
) -> np.ndarray:
    """Which domains form the flat set of the greatest total score^2 x length.

    The score favours sharp domains. The length keeps a TAD whole unless its pieces are sharper.
    """
    weight = score.clip(0) ** 2 * length
    best_inside = np.zeros(len(level))
    nested = [np.flatnonzero((level == own) & (parent >= 0)) for own in np.unique(level)]
    for rows in nested:
        np.add.at(best_inside, parent[rows], np.maximum(weight, best_inside)[rows])
    beats_inside = weight >= best_inside
    is_covered = np.zeros(len(level), bool)
    for rows in reversed(nested):
        is_covered[rows] = is_covered[parent[rows]] | beats_inside[parent[rows]]
    return beats_inside & ~is_covered
