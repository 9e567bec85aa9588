"""Which intervals lie inside which."""

import numpy as np

from ..jit import inner_kernel, kernel


def hierarchy(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Level and parent of each interval, in O(n log n).

    Parameters
    ----------
    start, end
        Half-open intervals, in any order. They may cross or repeat.

    Returns
    -------
    level
        0 for an interval that holds no other, else 1 + the highest level inside it.
    parent
        Index of the smallest interval around it, the leftmost on a tie, or -1. Equal intervals do
        not hold each other, and the first of them is the parent.
    """
    # In this order, a distinct interval is held by the earlier ones that end no sooner.
    order = np.lexsort((-end, start))
    start = start[order]
    end = end[order]
    is_first = np.ones(len(order), bool)
    is_first[1:] = (start[1:] != start[:-1]) | (end[1:] != end[:-1])
    distinct = np.empty(len(order), np.int64)  # for each given interval, which distinct one it is
    distinct[order] = np.cumsum(is_first) - 1
    start = start[is_first]
    end = end[is_first]

    by_size = np.argsort(end - start, kind="stable")
    ends = np.unique(end)
    end_rank = np.searchsorted(ends, end)
    # An empty interval on another's end is outside it.
    least_end_rank = end_rank + (start == end)
    level, parent_rank = _sweep(end_rank, least_end_rank, np.argsort(by_size))
    index_by_size = np.append(order[is_first][by_size], -1)
    return level[distinct], index_by_size[parent_rank][distinct]


@kernel
def _sweep(
    end_rank: np.ndarray, least_end_rank: np.ndarray, size_rank: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each interval's level, and the size rank of its parent (n if it has none).

    Both are an extreme over the intervals seen so far whose end passes a bound, which a Fenwick
    tree gives in O(log n). A holder of interval i ends at rank ``least_end_rank[i]`` or later.
    """
    n = len(end_rank)
    parent_rank = np.empty(n, np.int64)
    tree = np.empty(n + 1, np.int64)
    tree[:] = 0
    for i in range(n):  # ranks are reversed, since the tree gives the highest value in a prefix
        parent_rank[i] = n - _highest_up_to(tree, n - least_end_rank[i])
        _raise_at(tree, n - end_rank[i], n - size_rank[i])

    level = np.empty(n, np.int64)
    tree[:] = 0
    for i in range(n - 1, -1, -1):
        level[i] = _highest_up_to(tree, end_rank[i] + 1)
        _raise_at(tree, least_end_rank[i] + 1, level[i] + 1)
    return level, parent_rank


@inner_kernel
def _highest_up_to(tree: np.ndarray, position: int) -> int:
    """The highest value in a Fenwick tree from position 1 to `position`, or 0."""
    highest = 0
    while position > 0:
        highest = max(highest, tree[position])
        position -= position & -position
    return highest


@inner_kernel
def _raise_at(tree: np.ndarray, position: int, value: int) -> None:
    """Record `value` at a position of a Fenwick tree, counting from 1."""
    while position < len(tree):
        tree[position] = max(tree[position], value)
        position += position & -position
