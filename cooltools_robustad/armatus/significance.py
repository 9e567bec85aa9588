"""Q-values for Armatus' consensus domains, from a decoy region that has no domains.

Armatus' quality grows with a domain's size and is positive for any lucky patch of noise. So a
domain is judged by its `edge_scores`, which are in units of their own noise at every size.
"""

from collections.abc import Callable

import numpy as np

from ..core.band import Band, Pixels
from ..core.decoy import qvalues, scrambler
from ..core.jit import kernel, u
from .tuning import ArmatusTuning


def domain_qvalues(
    band: Band,
    start: np.ndarray,
    end: np.ndarray,
    call: Callable[[Pixels], tuple[np.ndarray, np.ndarray]],
    rng: np.random.Generator,
    tuning: ArmatusTuning,
) -> np.ndarray:
    """The q-value of each domain. `call` finds the starts and ends of a decoy's domains."""
    diagonals = band.dense(band.width)
    pools = [diagonal[~np.isnan(diagonal)] for diagonal in diagonals]
    n_valid = max(map(len, pools))
    if len(start) == 0 or n_valid == 0:
        return np.ones(len(start))
    means = np.array([pool.mean(dtype=float) if len(pool) else 0.0 for pool in pools])
    variances = np.array([pool.var(dtype=float) if len(pool) else 0.0 for pool in pools])

    n_bins = max(min(tuning.most_copies * n_valid, tuning.most_decoy_bins), len(diagonals))
    decoy = (
        _shuffled(band, diagonals, means, n_bins, rng) if band.blur else _draw(pools, n_bins, rng)
    )
    decoy_start, decoy_end = call(_as_pixels(decoy))
    scores = edge_scores(diagonals, means, variances, start, end, tuning.balancing_error)
    decoy_scores = edge_scores(
        decoy, means, variances, decoy_start, decoy_end, tuning.balancing_error
    )
    # A decoy may be shorter than its region, so the number of copies is a fraction.
    q = qvalues(scores, decoy_scores, n_bins / n_valid)
    return np.where(scores > 0, q, 1.0)


def _draw(pools: list[np.ndarray], n_bins: int, rng: np.random.Generator) -> np.ndarray:
    """A region in which each pixel is drawn, with replacement, from the pool of its diagonal."""
    decoy = np.full((len(pools), n_bins), np.nan, np.float32)
    for k, pool in enumerate(pools):
        if len(pool):
            decoy[k, : n_bins - k] = pool.take(rng.integers(len(pool), size=n_bins - k))
    return decoy


def _shuffled(
    band: Band, diagonals: np.ndarray, means: np.ndarray, n_bins: int, rng: np.random.Generator
) -> np.ndarray:
    """The same for a smooth map: decoys of its valid rows, end to end."""
    scramble = scrambler(band, band.width, rng)
    copies = []
    for _ in range(-(-n_bins // band.valid.sum())):
        copy = diagonals.copy()
        scramble(copy[None])
        copies.append(copy[:, band.valid])
    decoy = np.hstack(copies)[:, :n_bins]
    for k in range(band.ignore_diags, len(decoy)):
        decoy[k] = np.nan_to_num(decoy[k], nan=means[k])
        decoy[k, n_bins - k :] = np.nan
    return decoy


def _as_pixels(diagonals: np.ndarray) -> Pixels:
    by_row = np.ascontiguousarray(diagonals.T)
    width = len(diagonals)
    places = np.flatnonzero(by_row > 0)
    starts = np.searchsorted(places, np.arange(len(by_row) + 1) * width)
    return Pixels(starts, (places % width).astype(np.int32), by_row.ravel()[places])


def edge_scores(
    diagonals: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    balancing_error: float,
) -> np.ndarray:
    """For each domain, the z-score of its weaker end: the pixels inside against those that cross.

    An end is judged on the domain's nearest `len(diagonals)` bins. One that nothing crosses, as at
    the end of a region, scores 0: balancing brightens such corners in any map.
    """
    scores = np.zeros((2, len(start)))
    span = np.minimum(end - start, len(diagonals))
    _score_ends(diagonals, means, variances, start, start, span, balancing_error, scores[0])
    _score_ends(diagonals, means, variances, end, end - span, span, balancing_error, scores[1])
    return scores.min(axis=0)


@kernel
def _enrichment(
    diagonals: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    first_row: int,
    row_stop: int,
    first_column: int,
    column_stop: int,
    span: int,
) -> tuple[float, float]:
    """Observed over expected, less 1, and its variance, in a rectangle's first `span` diagonals.

    A diagonal is weighted by its mean over its variance, as in least squares. A pixel's variance is
    halfway between its diagonal's and its squared residual, so that one bright pixel proves little.
    """
    excess = 0.0
    expected = 0.0
    noise = 0.0
    for k in range(span):
        if variances[k] == 0:
            continue
        weight = means[k] / variances[k]
        for i in range(max(first_row, first_column - k, 0), min(row_stop, column_stop - k)):
            residual = diagonals[k, u(i)] - means[k]
            if not np.isnan(residual):
                excess += weight * residual
                expected += weight * means[k]
                noise += weight**2 * (variances[k] + residual**2) / 2
    return excess / expected, noise / expected**2


@kernel
def _score_ends(
    diagonals: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    edges: np.ndarray,
    lows: np.ndarray,
    spans: np.ndarray,
    balancing_error: float,
    out: np.ndarray,
) -> None:
    """Compare the triangle of `spans` bins from `lows` with the pixels that cross `edges`."""
    for d in range(len(edges)):
        edge = edges[d]
        low = lows[d]
        span = spans[d]
        inside, inside_noise = _enrichment(
            diagonals, means, variances, low, low + span, low, low + span, span
        )
        across, across_noise = _enrichment(
            diagonals, means, variances, edge - span, edge, edge, edge + span, span
        )
        z = (inside - across) / np.sqrt(inside_noise + across_noise + balancing_error**2)
        out[d] = 0.0 if np.isnan(z) else z
