"""From a band to scored, tested boundaries."""

from functools import partial
from typing import NamedTuple

import numpy as np

from .. import decoy
from ..band import Band
from ..coarsening import coarsened
from .fine_bins import interpolated, place_peaks
from .peaks import find_peaks, keep_apart, scorable
from .rule import BoundaryRule, WideRule
from .scorers import Scale, Scorer, make_scorer
from .shoulders import drop_shoulders
from .wide import WideNull, wide_peaks

# Scores are rounded where they are made, so that a saved table equals the one in memory.
DECIMALS = 7


class Boundaries(NamedTuple):
    """Tracks over a region's bins; those with two rows have left, then right."""

    is_bad: np.ndarray
    scores: np.ndarray
    qvalues: np.ndarray
    called: np.ndarray

    @classmethod
    def none(cls, is_bad: np.ndarray) -> "Boundaries":
        """Tracks for a region that was not scored."""
        shape = (2, len(is_bad))
        return cls(is_bad, np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape, bool))


class Null(NamedTuple):
    """What a region's decoys show. Resamples of the region can share it."""

    scale: Scale
    tracks: np.ndarray  # (copy, bin); a shuffled map has no direction, so each side is a copy
    heights: np.ndarray  # of all their peaks
    copies: float  # how many times the region's own bins those are
    wide: WideNull | None = None


def find_boundaries(
    band: Band,
    rule: BoundaryRule,
    rng: np.random.Generator,
    null: Null | None = None,
    threads: int = 1,
) -> tuple[Boundaries, Null | None]:
    """Score every bin, and give each peak its q-value against `null` or a new one."""
    if rule.coarse is not None:
        coarse = coarsened(band, rule.coarsening, rule.coarse.reach)
        on_coarse, new_null = find_boundaries(coarse, rule.coarse, rng, null, threads)
        if null is None and new_null is not None:
            null = new_null._replace(tracks=_stretched(new_null.tracks, rule.coarsening, band))
        return _on_fine_bins(on_coarse, band, rule), null
    found = Boundaries.none(~band.valid)
    is_scorable = scorable(band.valid, rule.min_window)
    if not is_scorable.any():
        return found, None
    scorer = make_scorer(band, rule, threads)
    measured = np.where(is_scorable, scorer.measure(), np.nan)
    if null is None:
        null = _make_null(band, scorer, measured, is_scorable, rule, rng)
    found.scores[:] = _rounded(null.scale(measured))
    for scores, qvalues in zip(found.scores, found.qvalues):
        peaks = find_peaks(scores, rule.min_distance)
        qvalues[peaks] = _rounded(decoy.qvalues(scores[peaks], null.heights, null.copies))
    if rule.traits.drops_shoulders:
        drop_shoulders(found.scores, found.qvalues, band, rule)
    if rule.wide is not None:
        wide, wide_null = wide_peaks(band, rule.wide, rule, rng, null.wide)
        null = null._replace(wide=wide_null)
        for side, (bins, qvalues) in enumerate(wide):
            calls = np.flatnonzero(found.qvalues[side] <= rule.fdr)
            below = np.searchsorted(calls, bins - rule.wide.clearance)
            is_clear = below == np.searchsorted(calls, bins + rule.wide.clearance, "right")
            passed = is_clear & (qvalues <= rule.fdr)
            for at, qvalue in zip(bins[passed], _rounded(qvalues[passed])):
                _add_wide_call(
                    found.scores[side], found.qvalues[side], at, qvalue, rule.wide, rule.fdr
                )
    found.called[:] = found.qvalues <= rule.fdr
    return found, null


def _on_fine_bins(coarse: Boundaries, band: Band, rule: BoundaryRule) -> Boundaries:
    """Each candidate keeps its score and its q-value, and moves to the bin that fits it best."""
    found = Boundaries.none(~band.valid)
    is_candidate = ~np.isnan(coarse.qvalues)
    bins = place_peaks(band, is_candidate, rule)
    for side, candidates in enumerate(is_candidate):
        scores = interpolated(coarse.scores[side], bins[side], rule.coarsening, band.n_bins)
        found.scores[side, band.valid] = _rounded(scores[band.valid])
        peaks = np.flatnonzero(candidates)
        is_called = coarse.called[side, peaks]
        priority = coarse.scores[side, peaks] + is_called
        peaks = peaks[keep_apart(bins[side, peaks], priority, rule.min_distance)]
        found.scores[side, bins[side, peaks]] = coarse.scores[side, peaks]
        found.qvalues[side, bins[side, peaks]] = coarse.qvalues[side, peaks]
    found.called[:] = found.qvalues <= rule.fdr
    return found


def _stretched(tracks: np.ndarray, factor: int, band: Band) -> np.ndarray:
    bins = np.arange(tracks.shape[1]) * factor
    n_bins = min(len(bins) * factor, band.n_bins)
    return np.array([interpolated(track, bins, factor, n_bins) for track in tracks])


def _rounded(values: np.ndarray) -> np.ndarray:
    return values.astype(float).round(DECIMALS)


def _make_null(
    band: Band,
    scorer: Scorer,
    measured: np.ndarray,
    is_scorable: np.ndarray,
    rule: BoundaryRule,
    rng: np.random.Generator,
) -> Null:
    """It leaves the scorer's pixels shuffled. Of a long region, it takes what it needs."""
    decoys = []
    n_scored = int(is_scorable.sum())
    scramble = decoy.scrambler(band, scorer.layers.shape[1], rng)
    share = rule.decoy_bins / (2 * n_scored)
    if share < 1 and not rule.is_published and not band.blur:
        sample = partial(decoy.stretches_of, share=share, n_stretches=rule.tuning.decoy_stretches)
        scorer.keep(sample)
        is_scorable = sample(is_scorable)
    for _ in range(decoy.shuffles_for(n_scored, rule.decoy_bins, rule.tuning.most_shuffles)):
        scramble(scorer.layers)
        decoys.append(np.where(is_scorable, scorer.measure(), np.nan))
    scale = scorer.scale(measured, decoys)
    tracks = np.concatenate([_rounded(scale(statistics)) for statistics in decoys])
    heights = [track[find_peaks(track, rule.min_distance)] for track in tracks]
    return Null(
        scale, tracks, np.concatenate(heights), len(tracks) * (is_scorable.sum() / n_scored)
    )


def _add_wide_call(
    scores: np.ndarray, qvalues: np.ndarray, at: int, qvalue: float, rule: WideRule, fdr: float
) -> None:
    """Unless there is a call nearby, give a wide peak's q-value to the best candidate beside it."""
    if (qvalues[max(at - rule.clearance, 0) : at + rule.clearance + 1] <= fdr).any():
        return
    near = np.arange(max(at - rule.snap, 0), min(at + rule.snap + 1, len(scores)))
    candidates = near[np.isfinite(qvalues[near])]
    if len(candidates):
        qvalues[candidates[scores[candidates].argmax()]] = qvalue


def best_edges(scores: np.ndarray, bins: np.ndarray, min_distance: int) -> np.ndarray:
    """For each boundary that is a whole bin, as insulation's are, the better of its two edges.

    Of those nearer than `min_distance`, as from several windows, the best stays.
    """
    left, right = np.nan_to_num(scores)
    edge_scores = np.r_[left, 0] + np.r_[0, right]
    edges = np.unique(bins + (edge_scores[bins + 1] > edge_scores[bins]))
    return edges[keep_apart(edges, edge_scores[edges], min_distance)]
