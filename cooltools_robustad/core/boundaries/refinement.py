"""What a reference panel adds: calls moved to the shared peak, and weak boundaries rescued."""

from typing import NamedTuple

import numpy as np

from ..decoy import benjamini_hochberg, count_at_least
from ..jit import kernel, u
from ..tuning import Tuning
from .detection import DECIMALS, Boundaries
from .peaks import discounted, find_peaks
from .rule import BoundaryRule

# A panel holds scores as 16-bit multiples of SCALE.
SCALE = 1e-4
MISSING = -(2**15)


class PanelTracks(NamedTuple):
    """One side's scores and calls in a panel's samples."""

    scores: np.ndarray  # (sample, bin), from `quantise`
    call_samples: np.ndarray  # int64, rising
    call_bins: np.ndarray  # int64, rising within a sample
    weights: np.ndarray  # of each sample in a mean, where the study has 1


class Refinement(NamedTuple):
    """What the panel did to each call, as (side, bin)."""

    shift: np.ndarray  # bins moved; NaN away from calls
    support: np.ndarray  # samples with a call nearby; NaN away from calls
    rescued: np.ndarray  # whether the call is there only thanks to the panel

    @classmethod
    def none(cls, n_bins: int) -> "Refinement":
        """For a region without calls."""
        return cls(
            np.full((2, n_bins), np.nan), np.full((2, n_bins), np.nan), np.zeros((2, n_bins), bool)
        )


def quantise(scores: np.ndarray) -> np.ndarray:
    """Scores as a panel holds them."""
    multiples = np.rint(scores / SCALE).clip(MISSING + 1, -MISSING - 1)
    return np.where(np.isfinite(scores), multiples, MISSING).astype(np.int16)


def lmcc_peaks(
    scores: np.ndarray, calls: np.ndarray, panel: PanelTracks, radius: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where each call moves, and the size of its LMCC: the samples with a call within `radius`.

    It moves to the highest mean of the study's and those samples' scores, the nearest one on a
    tie, and never to a bin that the study could not score.
    """
    support = _support(panel, radius)[calls]
    moved = calls.copy()
    slots = np.full(len(scores), -1)
    slots[calls] = np.arange(len(calls))
    _lmcc_peaks(scores, *panel, radius, slots, moved)
    return np.where(support > 0, moved, calls), support


def _support(panel: PanelTracks, radius: int) -> np.ndarray:
    """For each bin, the number of samples with a call within `radius`."""
    n = panel.scores.shape[1]
    starts = np.maximum(panel.call_bins - radius, 0)
    ends = np.minimum(panel.call_bins + radius + 1, n)
    # A sample counts once, so each of its windows starts no sooner than the last one ended.
    same_sample = panel.call_samples[1:] == panel.call_samples[:-1]
    starts[1:] = np.maximum(starts[1:], np.where(same_sample, ends[:-1], 0))
    opened = np.bincount(starts, minlength=n + 1)
    closed = np.bincount(ends, minlength=n + 1)
    return np.cumsum(opened - closed)[:n]


def consensus_sites(
    scores: np.ndarray, panel: PanelTracks, radius: int, tuning: Tuning
) -> tuple[np.ndarray, np.ndarray]:
    """The peaks of the panel's mean score that many of its samples call, and how many do.

    The study's `scores` only say which bins can be tested, so a site is a prior hypothesis.
    """
    total, count = np.zeros((2, len(scores)), np.int32)
    _sum_tracks(panel.scores, total, count)
    mean = np.where(count > 0, total / np.maximum(count, 1), np.nan)
    sites = find_peaks(mean, radius + 1)
    sites = sites[np.isfinite(scores[sites])]
    support = _support(panel, radius)[sites]
    is_shared = support >= np.maximum(tuning.fewest_agreeing, tuning.agreeing_share * count[sites])
    return sites[is_shared], support[is_shared]


def refine(found: Boundaries, panels: list[PanelTracks], radius: int) -> Refinement:
    """Move the calls of `found`, with their q-values. Where several land, the best stays."""
    refinement = Refinement.none(len(found.is_bad))
    for side, panel in enumerate(panels):
        calls = np.flatnonzero(found.called[side])
        calls = calls[np.argsort(found.qvalues[side, calls], kind="stable")]
        moved, support = lmcc_peaks(found.scores[side], calls, panel, radius)
        qvalues = found.qvalues[side, calls]
        landed, best = np.unique(moved, return_index=True)
        found.called[side] = False
        found.called[side, landed] = True
        found.qvalues[side, calls] = np.nan
        found.qvalues[side, landed] = qvalues[best]
        refinement.shift[side, landed] = landed - calls[best]
        refinement.support[side, landed] = support[best]
    return refinement


def rescue(
    found: Boundaries,
    refinement: Refinement,
    null: np.ndarray,
    panels: list[PanelTracks],
    radius: int,
    rule: BoundaryRule,
) -> None:
    """Test the consensus sites with no call within `radius`, as one family; add those that pass.

    A site's p-value is the share of the decoy scores in `null` that reach the study's score there,
    once that is `discounted` by the rule's `facing_share`.
    """
    family = []
    for side, panel in enumerate(panels):
        sites, support = consensus_sites(found.scores[side], panel, radius, rule.tuning)
        calls = np.flatnonzero(found.called[side])
        calls_before = np.searchsorted(calls, sites - radius)
        calls_up_to = np.searchsorted(calls, sites + radius, "right")
        is_new = calls_before == calls_up_to
        family.append(np.array([np.full(len(sites), side), sites, support])[:, is_new])
    sides, sites, support = np.concatenate(family, axis=1)

    null = null[np.isfinite(null)]
    n_reaching = count_at_least(null, discounted(found.scores, rule.facing_share)[sides, sites])
    pvalues = (n_reaching + 1) / (len(null) + 1)
    qvalues = benjamini_hochberg(pvalues).round(DECIMALS)
    passed = (qvalues <= rule.fdr) & (found.scores[sides, sites] > 0)

    at = (sides[passed], sites[passed])
    found.called[at] = True
    found.qvalues[at] = qvalues[passed]
    refinement.rescued[at] = True
    refinement.shift[at] = 0
    refinement.support[at] = support[passed]


@kernel
def _lmcc_peaks(
    study: np.ndarray,
    scores: np.ndarray,
    call_samples: np.ndarray,
    call_bins: np.ndarray,
    weights: np.ndarray,
    radius: int,
    slots: np.ndarray,
    calls: np.ndarray,
) -> None:
    """Move `calls` in place. `slots` gives each bin's index in `calls`, or -1."""
    # The weighted sum of the LMCC's scores around each call, as [call, offset + radius].
    total, weight = np.zeros((2, len(calls), 2 * radius + 1))
    last_added = np.full(len(calls), -1)  # so that a sample with two calls nearby counts once
    for sample, at in zip(call_samples, call_bins):
        for call in range(max(at - radius, 0), min(at + radius + 1, len(study))):
            c = slots[u(call)]
            if c >= 0 and last_added[c] != sample:
                last_added[c] = sample
                for j in range(max(call - radius, 0), min(call + radius + 1, len(study))):
                    if scores[u(sample), u(j)] != MISSING:
                        total[u(c), u(j - call + radius)] += (
                            weights[u(sample)] * SCALE * scores[u(sample), u(j)]
                        )
                        weight[u(c), u(j - call + radius)] += weights[u(sample)]
    for c, call in enumerate(calls):
        best = -np.inf
        for step in range(2 * radius + 1):
            offset = step // 2 if step % 2 == 0 else -(step + 1) // 2  # nearest first
            if 0 <= call + offset < len(study):
                summed = study[call + offset] + total[c, offset + radius]
                mean = summed / (1 + weight[c, offset + radius])
                if mean > best:
                    best = mean
                    calls[c] = call + offset


@kernel
def _sum_tracks(scores: np.ndarray, total: np.ndarray, count: np.ndarray) -> None:
    """Sum and count the samples' scores at each bin, leaving out the missing ones."""
    for sample in range(len(scores)):
        for j in range(len(total)):
            score = scores[sample, j]
            total[j] += np.int32(0) if score == MISSING else score
            count[j] += score != MISSING
