"""Armatus: the best domain sets at each scale gamma."""

from typing import NamedTuple

import numpy as np

from ..core.jit import inner_kernel, kernel, u
from .matrix import Columns

_BLOCK = 32  # starts that share one bound on their quality, and are passed over together
_OPT = 0  # the paper's two tables: the best sets, and the best that finish with a domain
_OPT_D = 1
_TOTAL = 0  # a solution is a row of total, step, rank and quality, as in `_Tables`
_FIELDS = 4

ENSEMBLE = np.dtype(
    [
        ("gamma", "f8"),
        ("rank", "i8"),
        ("start", "i8"),
        ("end", "i8"),
        ("quality", "f8"),
        ("weight", "f8"),
    ]
)


class _Tables(NamedTuple):
    """The paper's OPT and OPT_D, as [table, gamma, rank, bins covered]."""

    best: np.ndarray  # the set's total quality
    steps: np.ndarray  # its last piece, a domain or a gap, as 2 * start + is_domain
    ranks: np.ndarray  # the rank of the set that this piece extends
    qualities: np.ndarray  # of that piece


class _Triangles(NamedTuple):
    """The triangle sums that end at the current bin.

    The sum from bin k is that of the rows from k on. So a new column only adds its pixels to their
    rows and blocks, and the sums of a block are worked out when a domain might start in it.
    """

    rows: np.ndarray  # each row's sum, up to the current bin
    blocks: np.ndarray  # each block's sum of rows
    positives: np.ndarray  # the same for positive pixels alone; a logarithm may be negative
    later: np.ndarray  # the sum of all later blocks
    most_excess: np.ndarray  # a bound on a sum less its length's mean, in this block and later ones
    sums: np.ndarray  # the triangle sum from each start
    summed_to: np.ndarray  # the end for which a block's `sums` hold


class _Mask(NamedTuple):
    """Where a column has stand-ins, as (first or stop, run of rows). No run leaves its block."""

    runs: np.ndarray  # for the column of a valid bin: the masked bins
    blocks: np.ndarray  # for that of a masked bin: all rows
    stand_ins_before: np.ndarray  # their running sum

    @classmethod
    def of(cls, matrix: Columns) -> "_Mask":
        n = len(matrix.valid)
        block_edges = np.r_[0:n:_BLOCK, n]
        edges = np.union1d(np.flatnonzero(np.diff(matrix.valid)) + 1, block_edges)
        runs = np.array([edges[:-1], edges[1:]]).compress(~matrix.valid[edges[:-1]], axis=1)
        blocks = np.array([block_edges[:-1], block_edges[1:]])
        return cls(runs, blocks, np.r_[0, np.cumsum(matrix.stand_ins)])


def ensemble(
    matrix: Columns, gammas: np.ndarray, top_k: int, min_size: int, min_samples: int
) -> np.ndarray:
    """The `top_k` domain sets at each gamma, as `ENSEMBLE` records with half-open bins.

    Tables by length run from the longest, so that they are contiguous in a domain's start.
    """
    lengths = np.arange(len(matrix.stand_ins), 0, -1)
    scales = lengths ** -gammas[:, None]
    means = _mean_sums(matrix, lengths, min_size, min_samples)
    mu = means * scales
    least_means = np.minimum.accumulate(means)
    valid_before = np.r_[0, np.cumsum(matrix.valid)]

    shape = (2, len(gammas), top_k, len(matrix.valid) + 1)
    tables = _Tables(
        best=np.full(shape, -np.inf),
        steps=np.zeros(shape, np.int32),
        ranks=np.zeros(shape, np.int16),
        qualities=np.zeros(shape),
    )
    n_blocks = len(matrix.valid) // _BLOCK + 1
    triangles = _Triangles(
        rows=np.zeros(n_blocks * _BLOCK),
        blocks=np.zeros(n_blocks),
        positives=np.zeros(n_blocks),
        later=np.zeros(n_blocks),
        most_excess=np.zeros(n_blocks),
        sums=np.zeros(n_blocks * _BLOCK),
        summed_to=np.zeros(n_blocks, np.int64),
    )
    _fill(matrix, _Mask.of(matrix), triangles, valid_before, scales, mu, least_means, *tables)

    totals = tables.best[_OPT, :, :, -1]
    found = [np.empty(0, ENSEMBLE)]
    for g, rank in np.argwhere(totals > 0):
        start, end, quality = _trace_back(tables, g, rank)
        records = np.empty(len(start), ENSEMBLE)
        records["gamma"] = gammas[g]
        records["rank"] = rank + 1
        records["start"] = start
        records["end"] = end
        records["quality"] = quality
        records["weight"] = totals[g, rank] / totals[g, 0]
        found.append(records[::-1])
    return np.concatenate(found)


def _mean_sums(matrix: Columns, lengths: np.ndarray, min_size: int, min_samples: int) -> np.ndarray:
    """The mean triangle sum of each length; infinite where no domain may have that length.

    The paper's mu(d) is this over d^gamma, so one set of means serves every gamma. For bins k to l,
    d is their number, l - k + 1, where the paper has l - k.
    """
    totals = matrix.window_sums()[::-1]
    n_windows = len(matrix.valid) - lengths + 1
    least_windows = max(min_samples, 2)  # a lone window is its own mean, so its quality is 0
    is_allowed = (n_windows >= least_windows) & (lengths >= min_size)
    return np.where(is_allowed, totals / n_windows, np.inf)


@kernel
def _trace_back(tables: _Tables, g: int, rank: int) -> tuple[list[int], list[int], list[float]]:
    """Start, end and quality of each domain in one set, from the last."""
    starts = []
    ends = []
    qualities = []
    table = _OPT
    end = tables.best.shape[-1] - 1
    while end > 1:
        cell = (table, g, rank, end)
        start, is_domain = divmod(tables.steps[cell], 2)
        if is_domain:
            starts.append(start)
            ends.append(end)
            qualities.append(tables.qualities[cell])
        table = _OPT if is_domain else _OPT_D  # a gap follows a domain, never another gap
        rank = tables.ranks[cell]
        end = start
    return starts, ends, qualities


@inner_kernel
def _add_column(
    matrix: Columns, mask: _Mask, least_means: np.ndarray, last: int, triangles: _Triangles
) -> None:
    """Extend `triangles` to bin `last`."""
    starts, pixel_rows, values, valid, stand_ins = matrix
    rows, blocks, positives, later, most_excess, _, _ = triangles
    origin = last + 1 - len(stand_ins)
    first = max(origin, 0)
    for p in range(starts[last], starts[last + 1]):
        k = pixel_rows[u(p)]
        rows[u(k)] += values[u(p)]
        blocks[u(k // _BLOCK)] += values[u(p)]
        positives[u(k // _BLOCK)] += max(values[u(p)], 0.0)

    missing = mask.runs if valid[last] else mask.blocks
    for run in range(np.searchsorted(missing[1], first, "right"), missing.shape[1]):
        low = max(missing[0, run], first)
        high = min(missing[1, run], last + 1)
        if low > last:
            break
        for k in range(low, high):
            rows[u(k)] += stand_ins[u(k - origin)]  # never negative
        added = mask.stand_ins_before[u(high - origin)] - mask.stand_ins_before[u(low - origin)]
        blocks[u(low // _BLOCK)] += added
        positives[u(low // _BLOCK)] += added

    total = 0.0
    most = 0.0
    for block in range(last // _BLOCK, first // _BLOCK - 1, -1):
        later[u(block)] = total
        shortest = max(min((block + 1) * _BLOCK, last) - 1 - origin, 0)
        most = max(most, total + positives[u(block)] - least_means[u(shortest)])
        most_excess[u(block)] = most
        total += blocks[u(block)]


@inner_kernel
def _insert(kept: np.ndarray, total: float, step: int, rank: int, quality: float) -> None:
    """Put a solution into `kept`, which is best first. On a tie, it goes ahead."""
    i = len(kept)
    while i and total >= kept[i - 1, _TOTAL]:
        i -= 1
        if i + 1 < len(kept):
            for field in range(_FIELDS):
                kept[i + 1, field] = kept[i, field]
    if i < len(kept):
        kept[i, 0], kept[i, 1], kept[i, 2], kept[i, 3] = total, step, rank, quality


@inner_kernel
def _solution(kept: np.ndarray, i: int) -> tuple[float, float, float, float]:
    """Row i as a tuple, which unlike a view needs no reference counting."""
    return kept[i, 0], kept[i, 1], kept[i, 2], kept[i, 3]


@inner_kernel
def _best_last_domains(
    triangles: _Triangles,
    scale: np.ndarray,
    mu: np.ndarray,
    opt: np.ndarray,
    most_opt: np.ndarray,
    valid_before: np.ndarray,
    end: int,
    floor: float,
    kept: np.ndarray,
) -> None:
    """OPT_D(l) = max over k of OPT(k - 1) + q(k, l), at one gamma, into `kept`.

    A run of blocks of starts k is passed over if the best of each term within it (`most_excess`,
    `scale` and `most_opt`) cannot reach `floor`, which a solution needs in order to be kept.
    The run doubles while that holds, so far starts cost next to nothing.
    `opt` is OPT, as [rank, bins covered].
    """
    rows, _, _, later, most_excess, sums, summed_to = triangles
    last = end - 1
    origin = end - len(scale)  # the start of the longest domain, which may lie before bin 0
    first = max(origin, 0)
    best_opt = opt[0]
    stop = (last - 1) // _BLOCK + 1  # the blocks from here on are done
    run = 1
    while stop > first // _BLOCK:
        block = max(stop - run, first // _BLOCK)
        low = max(block * _BLOCK, first)
        high = min(stop * _BLOCK, last)
        shortest = u(high - 1 - origin)
        most_q = most_excess[u(block)] * scale[shortest]
        if most_q <= 0 or most_opt[u(stop - 1)] + most_q < floor:
            stop = block
            run *= 2
            continue
        if run > 1:
            run = max(run // 4, 1)
            continue
        stop = block
        if summed_to[block] != end:
            summed_to[block] = end
            total = later[block]
            for k in range((block + 1) * _BLOCK - 1, low - 1, -1):
                total += rows[u(k)]
                sums[u(k)] = total
        n_hopeful = 0  # this pass vectorises, and usually spares the next
        for k in range(low, high):
            q = sums[u(k)] * scale[u(k - origin)] - mu[u(k - origin)]
            n_hopeful += (q > 0) & (best_opt[u(k)] + q >= floor)
        if n_hopeful == 0:
            continue
        for k in range(high - 1, low - 1, -1):
            q = sums[u(k)] * scale[u(k - origin)] - mu[u(k - origin)]
            if not (q > 0 and best_opt[u(k)] + q >= floor):
                continue
            starts_valid = valid_before[k + 1] > valid_before[k]
            mostly_valid = 2 * (valid_before[end] - valid_before[k]) >= end - k
            if not (starts_valid and mostly_valid):
                continue
            for rank in range(len(kept)):
                if opt[rank, k] + q < floor:
                    break
                _insert(kept, opt[rank, k] + q, 2 * k + 1, rank, q)
                floor = max(kept[-1, _TOTAL], floor)


@kernel
def _fill(
    matrix: Columns,
    mask: _Mask,
    triangles: _Triangles,
    valid_before: np.ndarray,
    scales: np.ndarray,
    mu: np.ndarray,
    least_means: np.ndarray,
    best: np.ndarray,
    steps: np.ndarray,
    ranks: np.ndarray,
    qualities: np.ndarray,
) -> None:
    """Fill `_Tables`, by OPT(l) = max(OPT_D(l), max over k < l of OPT_D(k - 1)).

    `valid_before` counts the valid bins before each edge.
    `scales` is 1 / d^gamma, and `least_means` the least mean sum of that length or more.
    """
    valid = matrix.valid
    n = len(valid)
    n_gammas, top_k = best.shape[1:3]
    most_opt = np.zeros((n_gammas, n // _BLOCK + 1))  # the highest OPT up to each block's end
    highest = np.zeros(n_gammas)  # and so far
    domains = np.empty((top_k, _FIELDS))  # the best solutions that finish with a domain
    all_gaps = np.full((n_gammas, top_k, _FIELDS), -np.inf)  # and those that finish with a gap
    all_gaps[:, 0] = 0  # no domain at all
    best[_OPT, :, 0, :2] = 0
    for last in range(n):
        _add_column(matrix, mask, least_means, last, triangles)
        if last == 0:
            continue
        end = last + 1
        for g in range(n_gammas):
            opt = best[_OPT, g]
            gaps = all_gaps[g]
            gap_start = end - 2  # a gap has two bins or more
            for rank in range(top_k):
                if best[_OPT_D, g, rank, gap_start] > gaps[-1, _TOTAL]:
                    _insert(gaps, best[_OPT_D, g, rank, gap_start], 2 * gap_start, rank, 0.0)

            # A solution below all that finish with a gap is in no later OPT, as those only rise.
            floor = max(gaps[-1, _TOTAL], 0.0)
            domains.fill(-np.inf)
            if valid[last]:
                _best_last_domains(
                    triangles,
                    scales[g],
                    mu[g],
                    opt,
                    most_opt[g],
                    valid_before,
                    end,
                    floor,
                    domains,
                )

            n_domains = 0
            n_gaps = 0
            for rank in range(top_k):  # OPT merges the two sorted lists
                if gaps[n_gaps, _TOTAL] > domains[n_domains, _TOTAL]:
                    better = _solution(gaps, n_gaps)
                    n_gaps += 1
                else:
                    better = _solution(domains, n_domains)
                    n_domains += 1
                for table, solution in ((_OPT, better), (_OPT_D, _solution(domains, rank))):
                    if solution[_TOTAL] >= 0:
                        cell = (table, g, rank, end)
                        best[cell], steps[cell], ranks[cell], qualities[cell] = solution
            highest[g] = max(highest[g], opt[0, end])
            most_opt[g, end // _BLOCK] = highest[g]
