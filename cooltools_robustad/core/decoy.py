"""Decoy maps, and the false discovery rates that they estimate."""

import numpy as np

from .jit import kernel, u

_DECOY_BINS = 30_000
_MOST_SHUFFLES = 25


def shuffles_for(n_scored: int) -> int:
    """How many shuffles a region needs: a short one yields few decoy peaks, so it gets more."""
    return min(-(-_DECOY_BINS // max(2 * n_scored, 1)), _MOST_SHUFFLES)


def shuffle_diagonals(layers: np.ndarray, rng: np.random.Generator) -> None:
    """Shuffle each diagonal among its valid pixels, in place, moving all layers together.

    `layers` is (layer, diagonal, position), with NaN in layer 0 at missing pixels.
    """
    _fisher_yates(layers, rng.integers(2**64, dtype=np.uint64))


@kernel
def _fisher_yates(layers: np.ndarray, state: np.uint64) -> None:
    """The high bits of a 64-bit congruential generator pick each swap, several times faster than numpy."""
    places, partners = np.empty(layers.shape[2], np.uint32), np.empty(layers.shape[2], np.uint32)
    for k in range(layers.shape[1]):
        m = 0
        for j in range(layers.shape[2]):
            if not np.isnan(layers[0, k, j]):
                places[u(m)] = j
                state = state * u(6364136223846793005) + u(1442695040888963407)
                partners[u(m)] = places[((state >> u(32)) * u(m + 1)) >> u(32)]
                m += 1
        for layer in range(layers.shape[0]):
            x = layers[layer, k]
            for i in range(m):
                x[places[i]], x[partners[i]] = x[partners[i]], x[places[i]]


def count_at_least(values: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
    """How many of `values` reach each cut-off."""
    return len(values) - np.searchsorted(np.sort(values), cutoffs)


def qvalues(target: np.ndarray, decoy: np.ndarray, copies: int) -> np.ndarray:
    """For each target score, the least estimated FDR over the cut-offs that keep it.

    The FDR at a cut-off is (decoys above + 1) / (copies x targets above).
    """
    order = np.argsort(target)
    cutoffs = target[order]
    fdr = (count_at_least(decoy, cutoffs) + 1) / (copies * count_at_least(cutoffs, cutoffs))
    q = np.empty(len(target))
    q[order] = np.minimum(np.minimum.accumulate(fdr), 1)
    return q


def benjamini_hochberg(pvalues: np.ndarray) -> np.ndarray:
    """Q-values. scipy's version takes longer to import than a genome takes to call."""
    order = np.argsort(-pvalues)
    q = np.empty(len(pvalues))
    q[order] = np.minimum.accumulate(pvalues[order] * len(q) / np.arange(len(q), 0, -1))
    return q
