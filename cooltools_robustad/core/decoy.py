"""Decoy maps, and the false discovery rates that they estimate."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from .band import Band
from .jit import kernel, u
from .smoothness import SmoothShuffle

Scramble = Callable[[np.ndarray], None]
# Knuth's 64-bit linear congruential generator, from MMIX. Only its high half is random enough.
_LCG_MULTIPLIER = np.uint64(6364136223846793005)
_LCG_INCREMENT = np.uint64(1442695040888963407)
_HALF_BITS = np.uint64(32)


def shuffles_for(n_scored: int, decoy_bins: int, most: int) -> int:
    """How many shuffles a region needs: a short one yields few decoy peaks, so it gets more."""
    scores_per_shuffle = max(2 * n_scored, 1)
    return min(math.ceil(decoy_bins / scores_per_shuffle), most)


def stretches_of(values: np.ndarray, share: float, n_stretches: int) -> np.ndarray:
    """A `share` of the bins on the last axis, in even stretches from the first bin to the last."""
    if share >= 1:
        return values
    n_bins = values.shape[-1]
    length = max(int(share * n_bins / n_stretches), 1)
    firsts = np.linspace(0, n_bins - length, n_stretches).astype(int)
    return np.concatenate([values[..., first : first + length] for first in firsts], axis=-1)


def scrambler(band: Band, width: int, rng: np.random.Generator) -> Scramble:
    """What turns dense layers of `band` into a decoy: the same decay and noise, with no domains."""
    if band.blur:
        return SmoothShuffle(band, width, rng)
    return partial(shuffle_diagonals, rng=rng)


def shuffle_diagonals(layers: np.ndarray, rng: np.random.Generator) -> None:
    """Shuffle each diagonal among its valid pixels, in place, moving all layers together.

    `layers` is (layer, diagonal, position), with NaN in layer 0 at missing pixels.
    """
    _fisher_yates(layers, rng.integers(2**64, dtype=np.uint64))


@kernel
def _fisher_yates(layers: np.ndarray, state: np.uint64) -> None:
    """Swap each valid pixel with one at or before it. The LCG is faster than numpy's generator."""
    places = np.empty(layers.shape[2], np.uint32)  # of a diagonal's valid pixels
    partners = np.empty(layers.shape[2], np.uint32)  # the place that each is swapped with
    for k in range(layers.shape[1]):
        m = 0
        for j in range(layers.shape[2]):
            if not np.isnan(layers[0, k, j]):
                places[u(m)] = j
                state = state * _LCG_MULTIPLIER + _LCG_INCREMENT
                pick = ((state >> _HALF_BITS) * u(m + 1)) >> _HALF_BITS  # uniform from 0 to m
                partners[u(m)] = places[pick]
                m += 1
        for layer in range(layers.shape[0]):
            x = layers[layer, k]
            for i in range(m):
                x[places[i]], x[partners[i]] = x[partners[i]], x[places[i]]


def count_at_least(values: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
    """How many of `values` reach each cut-off."""
    return len(values) - np.searchsorted(np.sort(values), cutoffs)


def qvalues(target: np.ndarray, decoy: np.ndarray, copies: float) -> np.ndarray:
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
    ranks = np.arange(len(pvalues), 0, -1)
    q = np.empty(len(pvalues))
    q[order] = np.minimum.accumulate(pvalues[order] * len(pvalues) / ranks)
    return q
