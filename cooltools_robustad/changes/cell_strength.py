"""A single cell's strength over all boundaries together.

It is the ratio of `core.strength`, in balanced counts summed over the boundaries. A cell's contacts
come in clumps, so its error comes from the spread between the boundaries, and not from the counts.
"""

from typing import NamedTuple

import numpy as np

from ..core.boundaries.rule import Contrast
from ..core.jit import kernel, u


class Boundaries(NamedTuple):
    """The common sites and the sum's weights, on the bins of the whole genome."""

    edges: np.ndarray
    sides: np.ndarray
    weights: np.ndarray  # 0 at masked bins, and 1 on average elsewhere
    rule: Contrast
    ignore_diags: int


def cell_strength(
    rows: np.ndarray, columns: np.ndarray, counts: np.ndarray, sites: Boundaries
) -> tuple[float, float]:
    """The strength and its standard error, from a cell's pixels within chromosomes, by row."""
    rule = sites.rule
    distance = columns - rows
    is_near = (distance >= max(sites.ignore_diags, 1)) & (distance <= rule.max_window)
    rows, columns = rows[is_near], columns[is_near]
    values = counts[is_near] * sites.weights[rows] * sites.weights[columns]
    starts = np.r_[0, np.cumsum(np.bincount(rows, minlength=len(sites.weights)))]
    sums = np.zeros((len(sites.edges), 2))
    _sum_sites(
        starts, columns, values, sites.edges, sites.sides, rule.inside, rule.max_window, sums
    )
    inside, crossing = sums.sum(axis=0)
    if not (inside > 0 and crossing > 0):
        return np.nan, np.nan
    influence = sums[:, 0] / inside - sums[:, 1] / crossing
    by_edge = np.bincount(np.unique(sites.edges, return_inverse=True)[1], influence)
    return np.log2(inside / crossing), np.sqrt(by_edge @ by_edge) / np.log(2)


@kernel
def _sum_sites(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    edges: np.ndarray,
    sides: np.ndarray,
    block: int,
    window: int,
    out: np.ndarray,
) -> None:
    """Each site's inside and crossing contacts, weighted by the other kind's share of pixels."""
    for site in range(len(edges)):
        edge = edges[site]
        is_left = sides[site] == 0
        low = edge - block if is_left else edge - block - window
        high = edge + block if is_left else edge
        for i in range(max(low, 0), min(high, len(starts) - 1)):
            for p in range(starts[i], starts[i + 1]):
                j = columns[u(p)]
                if not is_left and not edge - block <= j < edge + block:
                    continue
                inside_share = block / (block + min(block, j - i))
                if i < edge <= j:
                    out[site, 1] += values[u(p)] * inside_share
                elif is_left == (i >= edge):
                    out[site, 0] += values[u(p)] * (1 - inside_share)
