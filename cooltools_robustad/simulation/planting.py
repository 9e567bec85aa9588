"""A synthetic chromosome: nested domains, and read pairs drawn around them."""

from collections.abc import Iterator

import numpy as np

from ..core.jit import kernel

DOMAIN = np.dtype(
    [
        ("start", "i8"),
        ("end", "i8"),
        ("depth", "i8"),
        ("fold", "f8"),
        ("stripe", "f8"),
        ("dot", "f8"),
    ]
)
_DEPTHS = 3

_SMALLEST_BP = 70_000
_SMALLEST_BINS = 6
# An outermost domain's size is log-normal, in multiples of the smallest.
_MEDIAN_SIZE = 6
_SIZE_SIGMA = 0.6
_SIZE_LIMITS = (1.5, 35)
_SPACER_CHANCE = 0.15  # that plain bins follow an outermost domain
_SPLIT_CHANCE = 0.55  # that a large domain is cut in two
_CHILD_CHANCE = 0.85  # that each part is then a domain
# Enrichment of a domain's pixels, of its outer row and column, and of its corner.
_FOLD_LIMITS = (1.5, 2.1)
_STRIPE_FOLD = 2
_DOT_FOLD = 3

_CHUNK_PIXELS = 4_000_000


def plant(
    n: int,
    binsize: int,
    gap: tuple[int, int],
    stripes: float,
    dots: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Nested domains over `n` bins, outside `gap`. Shares `stripes` and `dots` have those."""
    smallest = max(_SMALLEST_BP // binsize, _SMALLEST_BINS)
    planted: list[tuple[float, ...]] = []

    def add(start: int, end: int, depth: int) -> None:
        stripe = _STRIPE_FOLD if rng.random() < stripes else 1
        dot = _DOT_FOLD if rng.random() < dots else 1
        planted.append((start, end, depth, rng.uniform(*_FOLD_LIMITS), stripe, dot))
        can_split = depth + 1 < _DEPTHS and end - start >= 3 * smallest
        if can_split and rng.random() < _SPLIT_CHANCE:
            middle = int(rng.integers(start + smallest, end - smallest + 1))
            for child in ((start, middle), (middle, end)):
                if rng.random() < _CHILD_CHANCE:
                    add(*child, depth + 1)

    for arm_start, arm_end in ((0, gap[0]), (gap[1], n)):
        at = arm_start + smallest
        while True:
            multiple = np.clip(rng.lognormal(np.log(_MEDIAN_SIZE), _SIZE_SIGMA), *_SIZE_LIMITS)
            size = int(smallest * multiple)
            if at + size > arm_end - smallest:
                break
            add(at, at + size, 0)
            at += size
            if rng.random() < _SPACER_CHANCE:
                at += int(rng.integers(smallest, 3 * smallest))
    return np.array(planted, DOMAIN)


def draw_pixels(
    domains: np.ndarray,
    bias: np.ndarray,
    n: int,
    cis_pairs: float,
    trans_rate: float,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, ...]]:
    """Sorted rows, columns and counts for a chromosome of `n` bins, a few million at a time.

    `bias` covers this chromosome and all later ones, and is 0 at masked bins. A cis pixel on
    diagonal k is Poisson, with a mean proportional to both biases, 1 / (k + 1), and the folds of
    its domains.
    """
    around = np.full((n, _DEPTHS), -1)  # the domain around each bin at each depth, or -1
    outer_fold = np.ones(n)  # the product of the folds placed so far
    mass = _triangle(n)  # the sum of all cis means, before they are scaled to `cis_pairs`
    for d, (start, end, depth, fold, _, _) in enumerate(domains.tolist()):  # parents come first
        around[start:end, depth] = d
        mass += outer_fold[start] * (fold - 1) * _triangle(end - start)
        outer_fold[start:end] *= fold
    row = 0
    while row < n:
        out = np.empty((3, _CHUNK_PIXELS + len(bias)), np.int32)
        row, kept = _draw_rows(domains, around, bias, cis_pairs / mass, trans_rate, row, rng, out)
        yield tuple(out[:, :kept])


def _triangle(size: int) -> float:
    """The decay, summed over the upper triangle of `size` bins."""
    k = np.arange(size)
    return float(((size - k) / (k + 1)).sum())


@kernel
def _draw_rows(
    domains: np.ndarray,
    around: np.ndarray,
    bias: np.ndarray,
    scale: float,
    trans_rate: float,
    i: int,
    rng: np.random.Generator,
    out: np.ndarray,
) -> tuple[int, int]:
    """Draw rows from row i until `out` is full; return the next row and the number of pixels.

    Near pixels, which lie in a domain or expect about a read or more, are drawn one by one.
    """
    n = len(around)
    most_bias = bias.max()
    kept = 0
    while i < n and kept + len(bias) <= out.shape[1]:
        if bias[i]:
            near_end = min(i + int(scale * bias[i]), n)
            for d in around[i]:
                if d >= 0:
                    near_end = max(near_end, domains[d].end)
            for j in range(i, near_end):
                plain_mean = scale * bias[i] * bias[j] / (j - i + 1)
                count = rng.poisson(_enriched(plain_mean, domains, around, i, j))
                if count:
                    out[0, kept], out[1, kept], out[2, kept] = i, j, count
                    kept += 1
            kept = _draw_far(bias, most_bias, scale, True, i, near_end, n, rng, out, kept)
            kept = _draw_far(bias, most_bias, trans_rate, False, i, n, len(bias), rng, out, kept)
        i += 1
    return i, kept


@kernel
def _enriched(mean: float, domains: np.ndarray, around: np.ndarray, i: int, j: int) -> float:
    """`mean`, times the folds of the domains, stripes and dots that cover pixel (i, j)."""
    for depth in range(_DEPTHS):
        d = around[i, depth]
        if d >= 0 and j < domains[d].end:
            from_start = i - domains[d].start
            from_end = domains[d].end - 1 - j
            mean *= domains[d].fold
            if from_start == 0 or from_end == 0:
                mean *= domains[d].stripe
            if from_start <= 1 and from_end <= 1:
                mean *= domains[d].dot
    return mean


@kernel
def _draw_far(
    bias: np.ndarray,
    most_bias: float,
    rate: float,
    decays: bool,
    i: int,
    start: int,
    stop: int,
    rng: np.random.Generator,
    out: np.ndarray,
    kept: int,
) -> int:
    """Add the reads of row i from column `start` to `stop`; return the new number of pixels.

    Reads are proposed at a rate that no later pixel exceeds and then thinned to the true one, so
    empty pixels cost nothing.
    """
    at = float(start)
    while at < stop:
        bound = most_bias * (rate / (int(at) - i + 1) if decays else rate)
        at += rng.standard_exponential() / (bound * bias[i])
        if not at < stop:
            break
        j = int(at)
        true_rate = bias[j] * (rate / (j - i + 1) if decays else rate)
        if rng.random() * bound < true_rate:
            is_new_pixel = kept == 0 or out[0, kept - 1] != i or out[1, kept - 1] != j
            if is_new_pixel:
                out[0, kept], out[1, kept], out[2, kept] = i, j, 0
                kept += 1
            out[2, kept - 1] += 1
    return kept
