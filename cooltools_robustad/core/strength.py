"""Strength: the log2 ratio of contacts inside a boundary or a domain to those that cross it.

On each diagonal take the observed and expected counts inside (Oi, Ei) and crossing (Ox, Ex), and
pool the diagonals as Mantel and Haenszel did:

    strength = log2( sum(Oi Ex / (Ei + Ex)) / sum(Ox Ei / (Ei + Ex)) )

It is a ratio of counts, so unlike the scores it does not grow with depth. The decay cancels within
a diagonal, so an expected count is just the product of two bins' visibilities. Given
`expected` counts instead, the ratio is how much stronger the site is than they are.
"""

from typing import NamedTuple

import numpy as np

from .band import Band
from .boundaries.rule import Contrast
from .domains.given import children_of
from .jit import kernel, summing_kernel, u

_BY_ROW, _BY_COLUMN = 0, 1
_GROUP = 4  # bins whose products are added in one pass
PSEUDOCOUNT = 0.5  # reads on each side, which keep a logarithm finite and nearly unbiased


class Strength(NamedTuple):
    """Log2 ratios, and their variances if counts are Poisson. NaN where they cannot be measured."""

    value: np.ndarray
    variance: np.ndarray

    def error(self, dispersion: float) -> np.ndarray:
        """The standard errors, if counts vary `dispersion` times as much as Poisson ones."""
        return np.sqrt(self.variance * dispersion)


def boundary_strength(
    band: Band, bins: np.ndarray, sides: np.ndarray, rule: Contrast, expected: Band | None = None
) -> Strength:
    """Of left (side 0) and right (side 1) boundaries, at the first or last bin inside a domain."""
    way = 1 - 2 * sides  # from the edge into the domain
    edge = bins + sides
    places = np.array([edge + way * rule.inside, edge, edge - way * rule.crossing])
    inner, edge, outer = places.clip(0, band.n_bins)
    edges, cuts = np.unique(np.c_[inner, edge, outer], return_inverse=True)
    sums = np.zeros((len(bins), 4))
    totals = _cut_totals(band, edges, min(rule.max_window + 1, band.width), expected)
    _sum_boundaries(totals, cuts.reshape(-1, 3), np.ascontiguousarray(sides), sums)
    valid_before = band.valid_before()
    has_inside = 2 * abs(valid_before[inner] - valid_before[edge]) >= rule.inside
    has_crossing = 2 * abs(valid_before[outer] - valid_before[edge]) >= rule.crossing
    return _ratio(sums, has_inside & has_crossing, band.one_read())


def domain_strength(
    band: Band, start: np.ndarray, end: np.ndarray, expected: Band | None = None
) -> Strength:
    """Of half-open runs of bins, each without the pixels of the others that it holds."""
    edges, spans = np.unique(np.c_[start, end], return_inverse=True)
    spans, which = np.unique(spans.reshape(-1, 2) * [1, -1], axis=0, return_inverse=True)
    spans[:, 1] *= -1
    first_child, children = children_of(spans)
    sums = np.zeros((len(spans), 4))
    totals = _cut_totals(band, edges, min((end - start).max(initial=1), band.width), expected)
    _sum_domains(totals, edges, spans, first_child, children, sums)
    valid_before = band.valid_before()
    is_mostly_valid = 2 * (valid_before[end] - valid_before[start]) >= end - start
    return _ratio(sums[which.ravel()], is_mostly_valid, band.one_read())


def _ratio(sums: np.ndarray, is_measurable: np.ndarray, one_read: float) -> Strength:
    """The variance is that of Greenland and Robins (1985)."""
    is_measurable = is_measurable & (sums[:, 2] > 0)
    inside, crossing, spread, weighted_share = np.where(is_measurable, sums.T, np.nan)
    share = weighted_share / spread
    inside += PSEUDOCOUNT * one_read * (1 - share)
    crossing += PSEUDOCOUNT * one_read * share
    spread += 2 * PSEUDOCOUNT * one_read * share * (1 - share)
    return Strength(np.log2(inside / crossing), spread / (inside * crossing) / np.log(2) ** 2)


def _cut_totals(band: Band, edges: np.ndarray, width: int, expected: Band | None) -> np.ndarray:
    """The counts on each diagonal before each edge, as (observed or expected, by, edge, diagonal).

    A pixel is before an edge by row if its row is, and by column if its column is.
    """
    totals = np.zeros((2, 2, len(edges), width))
    edges_passed = np.searchsorted(edges, np.arange(band.n_bins), "right").astype(np.int32)
    _sum_stored(band.starts, band.rows, band.counts, edges_passed, totals[0])
    if expected is not None:
        _sum_stored(expected.starts, expected.rows, expected.counts, edges_passed, totals[1])
        return totals
    visibility = np.nan_to_num(1 / band.weights)
    visibility /= visibility.max() or 1
    both_ways = np.pad([visibility, visibility[::-1]], ((0, 0), (0, width + _GROUP)))
    _sum_products(both_ways, band.n_bins, edges, band.ignore_diags, totals[1])
    if band.holes is not None:
        holes = band.holes
        columns = holes.rows + np.repeat(np.arange(holes.width), np.diff(holes.starts))
        missing = np.zeros_like(totals[1])
        products = (visibility[holes.rows] * visibility[columns]).astype(np.float32)
        _sum_stored(holes.starts, holes.rows, products, edges_passed, missing)
        totals[1] -= missing
    return totals


@kernel
def _sum_stored(
    starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    edges_passed: np.ndarray,
    out: np.ndarray,
) -> None:
    n_edges, width = out.shape[1:]
    up_to = np.empty((2, n_edges + 1))  # the running total at the last pixel before each edge
    for k in range(width):
        up_to[:] = 0
        total = 0.0
        for p in range(starts[k], starts[k + 1]):
            total += counts[u(p)]
            up_to[_BY_ROW, u(edges_passed[u(rows[u(p)])])] = total
            up_to[_BY_COLUMN, u(edges_passed[u(rows[u(p)] + k)])] = total
        for by in range(2):
            total = 0.0
            for edge in range(n_edges):
                total = max(total, up_to[by, edge])
                out[by, edge, k] = total


@kernel
def _sum_products(
    visibility: np.ndarray, n_bins: int, edges: np.ndarray, first: int, out: np.ndarray
) -> None:
    """`visibility` is padded with zeros. Its second row is reversed, so both are read forwards."""
    width = out.shape[2]
    own = np.empty(_GROUP)
    for by in range(2):
        totals = np.empty(width)
        totals[:] = 0
        for edge in range(len(edges)):
            low = edges[edge - 1] if edge else 0
            high = edges[edge]
            if by == _BY_COLUMN:
                low, high = n_bins - high, n_bins - low
            for i in range(low, high, _GROUP):
                for member in range(_GROUP):
                    own[member] = visibility[by, i + member] if i + member < high else 0
                for k in range(first, width):
                    total = totals[u(k)]
                    for member in range(_GROUP):
                        total += own[member] * visibility[by, u(i + member + k)]
                    totals[u(k)] = total
            for k in range(width):
                out[by, edge, k] = totals[k]


@summing_kernel
def _pool_diagonals(inside: np.ndarray, crossing: np.ndarray, size: int, out: np.ndarray) -> None:
    """From (observed or expected, diagonal): the numerator, the denominator, and their spread.

    Last comes the spread times the inside's mean share of the expected counts.
    """
    numerator = denominator = spread = weighted_share = 0.0
    for k in range(size):
        if inside[1, k] > 1e-9 and crossing[1, k] > 1e-9:
            share = inside[1, k] / (inside[1, k] + crossing[1, k])
            numerator += inside[0, k] * (1 - share)
            denominator += crossing[0, k] * share
            own_spread = (inside[0, k] + crossing[0, k]) * share * (1 - share)
            spread += own_spread
            weighted_share += own_spread * share
    out[0] = numerator
    out[1] = denominator
    out[2] = spread
    out[3] = weighted_share


@kernel
def _sum_boundaries(
    totals: np.ndarray, cuts: np.ndarray, sides: np.ndarray, out: np.ndarray
) -> None:
    """A left boundary is cut by rows, and a right one by columns."""
    width = totals.shape[3]
    inside = np.empty((2, width))
    crossing = np.empty((2, width))
    for site in range(len(cuts)):
        inner, edge, outer = cuts[site]
        by = sides[site]
        for kind in range(2):
            before = totals[kind]
            for k in range(width):
                inside[kind, k] = abs(before[by, inner, k] - before[by, edge, k])
                all_crossing = before[_BY_ROW, edge, k] - before[_BY_COLUMN, edge, k]
                crossing[kind, k] = min(
                    abs(before[by, edge, k] - before[by, outer, k]), all_crossing
                )
        _pool_diagonals(inside, crossing, width, out[site])


@kernel
def _sum_domains(
    totals: np.ndarray,
    edges: np.ndarray,
    spans: np.ndarray,
    first_child: np.ndarray,
    children: np.ndarray,
    out: np.ndarray,
) -> None:
    """A reversed child adds back the pixels that two crossing children share."""
    width = totals.shape[3]
    inside = np.empty((2, width))
    crossing = np.empty((2, width))
    for site in range(len(spans)):
        a, b = spans[site]
        size = min(edges[b] - edges[a], width)
        for kind in range(2):
            by_row = totals[kind, _BY_ROW]
            by_column = totals[kind, _BY_COLUMN]
            for k in range(size):
                inside[kind, k] = by_column[b, k] - by_row[a, k]
                crossing[kind, k] = by_row[a, k] - by_column[a, k] + by_row[b, k] - by_column[b, k]
            for c in range(first_child[site], first_child[site + 1]):
                low = min(children[c, 0], children[c, 1])
                high = max(children[c, 0], children[c, 1])
                sign = 1 if children[c, 0] < children[c, 1] else -1
                for k in range(min(edges[high] - edges[low], size)):
                    inside[kind, k] -= sign * (by_column[high, k] - by_row[low, k])
        _pool_diagonals(inside, crossing, size, out[site])
