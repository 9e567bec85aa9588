"""Domain scores, and the dynamic programme that pairs boundaries into nested domains.

An *end* is an edge between two bins at which a domain may start (a left end) or stop (a right end).
"""

from typing import NamedTuple

import numpy as np

from ..jit import inner_kernel, kernel, summing_kernel, u
from ..threads import in_order, lookahead
from .rule import NO_SCREEN, DomainRule, Screen
from .screen import Verdicts, plausible_pairs
from .tallies import PAIRS_SHIFT, Tallies

# The mixing step of a multiplicative hash: 2^64 over the golden ratio, then high bits folded down.
_MIX_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MIX_SHIFT = np.uint64(29)
_MIX_ROUNDS = 3
_HIGHEST_SCORE = 1


class Domains(NamedTuple):
    """Half-open runs of bins, by rising start and then falling end."""

    start: np.ndarray
    end: np.ndarray
    score: np.ndarray
    unmasked_score: np.ndarray
    is_cut: np.ndarray  # one of its ends is that of the region

    def subset(self, keep: np.ndarray) -> "Domains":
        """Those that `keep` flags."""
        return Domains(*(column[keep] for column in self))


class _Cells(NamedTuple):
    """The paper's table T. ``[i, j - i]`` describes the best domains between ends i and j."""

    total: np.ndarray  # the sum of their scores
    split: np.ndarray  # the paper's k, as k - i
    score: np.ndarray  # of the domain (i, j) itself; NaN if it is not one
    unmasked: np.ndarray  # the same score, with the pixels of its children left in
    outermost: np.ndarray  # a 64-bit fingerprint of the outermost domains
    levels: np.ndarray  # of the domain (i, j): 1 + its children's most
    replaced: np.ndarray  # the near-copy that the domain (i, j) stands in for, as ends less i


def ordered_ends(left_edges: np.ndarray, right_edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edge of each distinct end, in rising order, and whether it is a right end."""
    keys = np.union1d(end_keys(left_edges, False), end_keys(right_edges, True))
    return keys // 2, keys % 2 == 0


def end_keys(edges: np.ndarray, is_right: np.ndarray | bool) -> np.ndarray:
    """Sort keys for ends. On one edge the right end is first, so that neighbours may touch."""
    return 2 * edges.astype(np.int64) + np.logical_not(is_right)


def table_bytes(edges: np.ndarray, max_size: int) -> float:
    """About how much memory `nested_domains` needs for ends at `edges`."""
    reach = _reach(edges, max_size)
    tallies = 8.0 * max_size * reach * (reach + 1)  # int64, for `reach` left ends and a right one
    pixel_counts = 16 * max_size * len(edges)  # four int32 per diagonal
    cells = 48 * reach * len(edges)  # the fields of `_Cells`
    return tallies + pixel_counts + cells


def _reach(edges: np.ndarray, max_size: int) -> int:
    """The most ends that one domain can span."""
    beyond = np.searchsorted(edges, edges + max_size, "right")
    return int((beyond - np.arange(len(edges))).max(initial=1))


def nested_domains(
    tallies: Tallies,
    rule: DomainRule,
    is_cut: np.ndarray,
    threads: int = 1,
    screen: Screen = NO_SCREEN,
    verdicts: Verdicts | None = None,
) -> Domains:
    """Solve T_ij = max over k of T_ik + T_kj + delta(i, j) for the ends from `ordered_ends`.

    The table is filled only for spans up to `max_size`, and a linear pass chains those. Tallies
    are held only for left ends within `max_size` of the front.

    Parameters
    ----------
    tallies
        The map, and the ends.
    rule
        Which pairs of them may be a domain.
    is_cut
        Which ends are no boundaries, but where the region ends.
    threads
        How many threads tally ahead of the table.
    screen
        Which long pairs are passed over unseen.
    verdicts
        Those of the screen, if they are shared between a map and its resamples.
    """
    band = tallies.band
    edges = tallies.edges
    is_right = tallies.is_right
    n = len(edges)
    max_size = rule.max_size
    reach = _reach(edges, max_size)

    # For each end: the farthest ends within max_size, and the farthest that could be its partner.
    index = np.arange(n)
    oldest = np.searchsorted(edges, edges - max_size)
    is_pair = plausible_pairs(tallies, reach, max_size, screen, verdicts)
    i, step = np.nonzero(is_pair)
    first_left, last_right = index.copy(), index.copy()
    np.minimum.at(first_left, i + step, i)
    np.maximum.at(last_right, i, i + step)
    valid_before = band.valid_before()[edges]

    # Ring buffers of tallies, as [end, other end, diagonal].
    width = min(max_size, band.n_bins)
    lefts = np.empty((reach + lookahead(threads), reach, width), np.int64)
    rights = np.empty((1 + lookahead(threads), reach, width), np.int64)
    cells = _Cells(
        total=np.zeros((n, reach)),
        split=np.zeros((n, reach), np.int32),
        score=np.full((n, reach), np.nan),
        unmasked=np.full((n, reach), np.nan),
        outermost=np.zeros((n, reach), np.uint64),
        levels=np.zeros((n, reach), np.int32),
        replaced=np.zeros((n, reach, 2), np.int32),
    )
    rules = (edges, is_pair, is_cut, valid_before, rule.min_size, np.array(rule[2:], float))

    def tally(j: int) -> None:
        if is_right[j] and first_left[j] < j:
            tallies.fill(j, first_left[j], j, rights[j % len(rights)])
        elif not is_right[j] and last_right[j] > j:
            tallies.fill(j, j, last_right[j], lefts[j % len(lefts)])

    for j, _ in enumerate(in_order(tally, range(n), threads)):
        _fill_column(*cells, *rules, lefts, rights[j % len(rights)], first_left[j], oldest[j], j)

    first, last = _trace_back(cells.split, cells.score, _chain(cells.total, oldest)).T
    copies = first[:, None] + cells.replaced[first, last - first]
    is_kept = ~np.isin(first * n + last, copies @ [n, 1])
    first = first[is_kept]
    last = last[is_kept]
    order = np.lexsort((-last, first))
    first = first[order]
    last = last[order]
    cell = (first, last - first)
    scores = cells.score[cell], cells.unmasked[cell]
    return Domains(edges[first], edges[last], *scores, is_cut[first] | is_cut[last])


@summing_kernel
def domain_score(
    left: np.ndarray, right: np.ndarray, edges: np.ndarray, children: np.ndarray, work: np.ndarray
) -> float:
    """S_[a,b] of the paper, without the pixels of `children`, in O(width).

    `left` and `right` are the tallies of the domain's two ends, and `edges` the positions of the
    ends from its first to its last. `children` are pairs of indices into those. A reversed pair
    adds back the pixels that two crossing children share. `work` is scratch, an int64 per diagonal.
    """
    last = len(edges) - 1
    size = edges[last] - edges[0]
    for k in range(size):
        work[k] = left[last, k] - left[0, k] + right[last, k] - right[0, k]
    for c in range(len(children)):
        a = u(children[c, 0])
        b = u(children[c, 1])
        for k in range(abs(edges[b] - edges[a])):
            work[k] -= left[b, k] - left[a, k] + right[b, k] - right[a, k]
    total = 0.0
    for k in range(1, size):
        net = np.int32(work[u(k)])  # wins minus losses: the low half, with its sign
        pairs = np.int32((work[u(k)] - net) >> PAIRS_SHIFT)
        total += np.float64(size + k) * net / max(pairs, np.int32(1))
    return 2 * total / (3 * size * (size - 1))


@inner_kernel
def _outermost(
    split: np.ndarray, score: np.ndarray, i: int, k: int, j: int, stack: np.ndarray, out: np.ndarray
) -> int:
    """List the outermost domains of cells (i, k) and (k, j), relative to i, and count them.

    The walk goes left to right. It stands at end a, and `stack` holds where the cells to come stop.
    """
    stack[0] = j
    stack[1] = k
    depth = 2
    found = 0
    a = i
    while depth:
        b = stack[depth - 1]
        if not np.isnan(score[a, b - a]):
            out[found, 0] = a - i
            out[found, 1] = b - i
            found += 1
        elif b - a > 1:
            stack[depth] = a + split[a, b - a]
            depth += 1
            continue
        a = b
        depth -= 1
    return found


@inner_kernel
def _fingerprint(i: int, j: int) -> np.uint64:
    """A hash of the domain (i, j). A set's fingerprint is the sum of its domains' hashes."""
    mixed = u((i << 32) + j)
    for _ in range(_MIX_ROUNDS):
        mixed *= _MIX_MULTIPLIER
        mixed ^= mixed >> _MIX_SHIFT
    return mixed


@inner_kernel
def _best_split(total: np.ndarray, i: int, j: int) -> tuple[float, int]:
    """The maximum over k of T_ik + T_kj, and its first k. Adjacent ends give 0 and j."""
    if j == i + 1:
        return 0.0, j
    best = -np.inf
    best_k = j
    for k in range(i + 1, j):
        both = total[i, k - i] + total[k, j - k]
        if both > best:
            best = both
            best_k = k
    return best, best_k


@inner_kernel
def _open_near_copy(
    split: np.ndarray,
    score: np.ndarray,
    span: np.ndarray,
    share: float,
    i: int,
    stack: np.ndarray,
    children: np.ndarray,
    n_children: int,
) -> tuple[int, int, int]:
    """If a child is over `share` of the domain, list its children in its place.

    Returns the new number of children, and that child's ends, or zeros.
    """
    for c in range(n_children):
        a = children[c, 0]
        b = children[c, 1]
        if span[b] - span[a] > share * (span[-1] - span[0]):
            children[c, 0] = children[n_children - 1, 0]
            children[c, 1] = children[n_children - 1, 1]
            rest = children[n_children - 1 :]
            n_inner = 0
            if b - a > 1:
                n_inner = _outermost(
                    split, score, i + a, i + a + split[i + a, b - a], i + b, stack, rest
                )
            for inner in range(n_inner):
                rest[inner, 0] += a
                rest[inner, 1] += a
            return n_children - 1 + n_inner, a, b
    return n_children, 0, 0


@inner_kernel
def _both_ends_earn_it(
    left: np.ndarray,
    right: np.ndarray,
    span: np.ndarray,
    children: np.ndarray,
    work: np.ndarray,
    share: float,
) -> bool:
    """Whether the weaker end's own score reaches `share` of the stronger's."""
    if share < 0:
        return True
    left_score = domain_score(left, left, span, children, work)
    right_score = domain_score(right, right, span, children, work)
    return min(left_score, right_score) >= share * max(left_score, right_score)


@kernel
def _fill_column(
    total: np.ndarray,
    split: np.ndarray,
    score: np.ndarray,
    unmasked: np.ndarray,
    outermost: np.ndarray,
    levels: np.ndarray,
    replaced: np.ndarray,
    edges: np.ndarray,
    is_pair: np.ndarray,
    is_cut: np.ndarray,
    valid_before: np.ndarray,
    min_size: int,
    limits: np.ndarray,
    lefts: np.ndarray,
    right: np.ndarray,
    right_origin: int,
    oldest: int,
    j: int,
) -> None:
    """Fill the cells (i, j) for i from j - 1 down to `oldest`.

    delta(i, j) depends on a split only through the outermost domains that it leaves, so splits with
    the same fingerprint are scored once. The first seven arrays are `_Cells`, and `limits` are the
    floats of a `DomainRule`. `valid_before` counts the valid bins before each end. `lefts` is the
    ring of the left ends' tallies, and `right` is the tally of end j, whose first row belongs to
    end `right_origin`.
    """
    min_score, floor_per_level, weaker_end_share, near_copy_share, cut_score = limits
    reach = len(lefts)
    work = np.empty(right.shape[1], np.int64)
    stack = np.empty(reach + 1, np.int64)
    listed = np.empty((reach, 2), np.int64)
    seen = np.empty(reach, np.uint64)
    for i in range(j - 1, oldest - 1, -1):
        best, best_k = _best_split(total, i, j)
        own_score = np.nan
        size = edges[j] - edges[i]
        mostly_valid = 2 * (valid_before[j] - valid_before[i]) >= size
        has_boundary = not (is_cut[i] and is_cut[j])
        if is_pair[i, j - i] and size >= min_size and mostly_valid and has_boundary:
            floor = min_score
            end_share = weaker_end_share
            if is_cut[i] or is_cut[j]:
                floor = cut_score
                end_share = -1.0  # nothing crosses that end, so it has no score
            tally_i = lefts[i % reach]
            tally_j = right[i - right_origin :]
            span = edges[i : j + 1]
            n_seen = 0
            for k in range(i + 1, max(j, i + 2)):  # with no end between, k = j leaves no children
                base = total[i, k - i] + total[k, j - k]
                if base + _HIGHEST_SCORE < best:
                    continue
                fingerprint = outermost[i, k - i] + outermost[k, j - k]
                is_new = True
                for s in range(n_seen):
                    is_new &= seen[s] != fingerprint
                if not is_new:
                    continue
                seen[n_seen] = fingerprint
                n_seen += 1

                n_listed = _outermost(split, score, i, k, j, stack, listed)
                n_listed, a, b = _open_near_copy(
                    split, score, span, near_copy_share, i, stack, listed, n_listed
                )
                if b > a:
                    base -= score[i + a, b - a]
                children = listed[:n_listed]
                level = 0
                for c in range(n_listed):
                    first = children[c, 0]
                    level = max(level, levels[i + first, children[c, 1] - first])

                delta = domain_score(tally_i, tally_j, span, children, work)
                is_better = (
                    delta >= floor * (1 + floor_per_level * level**3) and base + delta > best
                )
                if is_better and _both_ends_earn_it(
                    tally_i, tally_j, span, children, work, end_share
                ):
                    best = base + delta
                    best_k = k
                    own_score = delta
                    levels[i, j - i] = level + 1
                    replaced[i, j - i, 0] = a
                    replaced[i, j - i, 1] = b
            if not np.isnan(own_score):
                unmasked[i, j - i] = domain_score(tally_i, tally_j, span, listed[:0], work)
        total[i, j - i] = best
        split[i, j - i] = best_k - i
        score[i, j - i] = own_score
        if np.isnan(own_score):
            outermost[i, j - i] = outermost[i, best_k - i] + outermost[best_k, j - best_k]
        else:
            outermost[i, j - i] = _fingerprint(i, j)


@kernel
def _chain(total: np.ndarray, oldest: np.ndarray) -> np.ndarray:
    """For each end j, the i of the last cell (i, j) in the best chain up to j, or -1 to skip j."""
    best = np.empty(len(total))
    previous = np.empty(len(total), np.int64)
    best[:] = 0
    previous[:] = -1
    for j in range(1, len(total)):
        best[j] = best[j - 1]
        for i in range(oldest[j], j):
            if best[i] + total[i, j - i] > best[j]:
                best[j] = best[i] + total[i, j - i]
                previous[j] = i
    return previous


@kernel
def _trace_back(split: np.ndarray, score: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The first and last end of every domain in the chain, walking each cell as in `_outermost`."""
    n = len(split)
    stack = np.empty(n + 1, np.int64)
    out = np.empty((n, 2), np.int64)
    found = 0
    j = n - 1
    while j > 0:
        if previous[j] < 0:
            j -= 1
            continue
        a = previous[j]
        stack[0] = j
        depth = 1
        while depth:
            b = stack[depth - 1]
            if not np.isnan(score[a, b - a]):
                out[found, 0] = a
                out[found, 1] = b
                found += 1
            if b - a > 1:
                stack[depth] = a + split[a, b - a]
                depth += 1
            else:
                a = b
                depth -= 1
        j = previous[j]
    return out[:found]
