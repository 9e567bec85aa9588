"""Each kernel against the literal equation."""

from dataclasses import replace

import naive
import numpy as np
import pytest
import scipy.signal
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import balanced, band_of, pixels_of, random_counts, random_weights

from cooltools_robustad.core import decoy
from cooltools_robustad.core.band import Band
from cooltools_robustad.core.boundaries import peaks, refinement
from cooltools_robustad.core.boundaries.detection import Boundaries
from cooltools_robustad.core.boundaries.scorers import ranksum, stripe
from cooltools_robustad.core.domains import nesting
from cooltools_robustad.core.domains.given import score_intervals
from cooltools_robustad.core.domains.hierarchy import hierarchy
from cooltools_robustad.core.domains.rule import DomainRule
from cooltools_robustad.core.domains.tallies import Tallies
from cooltools_robustad.core.tuning import TUNING
from cooltools_robustad.method import Method

rngs = st.integers(0, 2**32).map(np.random.default_rng)
gammas = st.sampled_from([1.0, 1.2, 2.0])
depths = st.sampled_from([0.3, 3.0, 60.0])


def assert_holds(band, matrix):
    for k, diagonal in enumerate(band.dense(band.width)):
        np.testing.assert_allclose(diagonal[: max(len(matrix) - k, 0)], matrix.diagonal(k))
        assert (np.diff(band.rows[band.starts[k] : band.starts[k + 1]]) > 0).all()


@given(rngs, st.integers(1, 30), st.integers(1, 12), depths, st.integers(1, 4))
def test_threads_share_the_rows_of_a_band(rng, n, width, depth, threads):
    counts, weights = random_counts(rng, n, depth), random_weights(rng, n)
    band = Band.from_pixels(pixels_of(counts), weights, width, 1, threads)
    assert_holds(band, balanced(counts, weights))


@given(rngs, st.integers(1, 30), st.integers(1, 12), st.sampled_from([0, 0.3, 60.0]))
def test_a_piece_of_a_band_is_that_square_of_the_map(rng, n, width, depth):
    counts, weights = random_counts(rng, n, depth), random_weights(rng, n)
    low, high = np.sort(rng.choice(n + 1, 2, replace=False))
    piece = band_of(counts, weights, 10).piece(low, high, width)
    assert piece.width == min(width, 10, high - low)
    assert_holds(piece, balanced(counts, weights)[low:high, low:high])


@given(
    rngs, st.integers(2, 30), st.integers(2, 9), depths, gammas, st.booleans(), st.integers(0, 3)
)
def test_boundary_scores(rng, n, top, depth, gamma, drop, ignore_diags):
    counts, weights = random_counts(rng, n, depth), random_weights(rng, n)
    m, windows = balanced(counts, weights, ignore_diags), range(rng.integers(1, top + 1), top + 1)
    diagonals = band_of(counts, weights, top + 1, ignore_diags).dense(top + 1)
    both = ranksum.both_scores(diagonals, windows[0], gamma, drop)
    for got, literal in zip(both, [naive.left_score, naive.right_score]):
        np.testing.assert_allclose(
            got, [literal(m, i, windows, gamma, drop) for i in range(n)], atol=1e-6
        )


@settings(max_examples=25)
@given(rngs, st.integers(3, 40), st.integers(2, 20), depths, st.sampled_from([2500, 50_000]))
def test_stripe_scores(rng, n, top, depth, binsize):
    counts, weights, low = (
        random_counts(rng, n, depth),
        random_weights(rng, n),
        int(rng.integers(1, min(top, 15) + 1)),
    )
    method = Method(min_window=max(low, 2) * binsize, max_window=top * binsize)
    rule = method.resolve(binsize).boundary_rule
    rule = replace(rule, tuning=replace(rule.tuning, most_visibility=np.inf))
    shapes = Method().resolve(binsize).boundary_rule
    shapes = {
        "stripe": shapes.stripe._replace(min_window=low, max_window=top),
        "block": shapes.block._replace(min_window=low, max_window=rule.block.max_window),
    }
    scorer = stripe.StripeScorer(band_of(counts, weights, top + 1), replace(rule, **shapes))
    got = scorer.scale(None, [])(scorer.measure())
    fine, coarse = (
        [(4, 26, 1, top), (20, 12, 2 / 3, top)],
        [(2, 4, 1, top), (4, 4, 2 / 3, min(top, 15))],
    )
    contrasts = fine if binsize == 2500 else coarse
    for a in rng.integers(n, size=4):
        left = naive.stripe_score(counts, weights, a, range(low, top + 1), contrasts)
        right = naive.stripe_score(
            counts[::-1, ::-1], weights[::-1], n - 1 - a, range(low, top + 1), contrasts
        )
        np.testing.assert_allclose(got[:, a], [left, right], atol=1e-4)


def test_boundary_scores_across_tiles_and_past_int16():
    rng = np.random.default_rng(0)
    counts, weights = random_counts(rng, 1100, 30), random_weights(rng, 1100, 0.01)
    counts[512:950, 512:950] *= 50
    diagonals = band_of(counts, weights, 401).dense(401)
    left, right = ranksum.both_scores(diagonals, 399, 1.2, False, threads=2)
    for got, literal, a in [
        (left, naive.left_score, 512),
        (left, naive.left_score, 1024),
        (right, naive.right_score, 949),
        (right, naive.right_score, 1030),
    ]:
        expected = literal(balanced(counts, weights), a, [399, 400], 1.2, False)
        assert got[a] == pytest.approx(expected, abs=1e-5)


@given(
    rngs,
    depths,
    gammas,
    st.booleans(),
    st.integers(0, 2),
    st.sampled_from([0.0, 0.05, 0.2]),
    st.booleans(),
)
def test_nested_domains(rng, depth, gamma, drop, ignore_diags, min_score, earned):
    n, max_size = 45, rng.integers(8, 50)
    counts, weights = (
        random_counts(rng, n, depth),
        random_weights(rng, n, rng.choice([0, 0.1, 0.4])),
    )
    left, right = (rng.choice(n, rng.integers(7), replace=False) for _ in range(2))
    m = balanced(counts, weights, ignore_diags)
    rule = DomainRule(3, int(max_size), min_score, *((0.5, 0.35, 0.7) if earned else ()))
    band = band_of(counts, weights, max_size, ignore_diags)
    edges, is_right = nesting.ordered_ends(left, right + 1)
    is_cut = rng.random(len(edges)) < rng.choice([0, 0.3])
    rule = rule._replace(cut_score=min_score + 0.05)
    got = nesting.nested_domains(Tallies(band, edges, is_right, gamma, drop), rule, is_cut)
    literal = naive.nested_domains(m, np.isfinite(weights), left, right, rule, gamma, drop, is_cut)
    found = dict(zip(zip(got.start, got.end - 1), got.score))
    assert found == pytest.approx({span: score for span, score in literal.items() if score > 0})
    unmasked = [naive.domain_score(m, a, b, [], gamma, drop) for a, b in found]
    np.testing.assert_allclose(got.unmasked_score, unmasked, atol=1e-12)


@given(rngs, st.integers(0, 80), st.integers(1, 8))
def test_peaks_are_scipys(rng, n, distance):
    scores = np.repeat(rng.normal(size=n), rng.integers(1, 4, n))
    expected = scipy.signal.find_peaks(scores, height=0, distance=distance)[0]
    np.testing.assert_array_equal(peaks.find_peaks(scores, distance), expected)


def test_a_slope_into_a_gap_is_no_peak():
    scores = np.array([0, 1, 2, np.nan, np.nan, 3, 4, 1, 0])
    assert peaks.find_peaks(scores, 1).tolist() == [6]


@given(st.lists(st.integers(0, 9)), st.lists(st.integers(0, 9)), st.integers(1, 9))
def test_qvalues(target, null, copies):
    got = decoy.qvalues(np.array(target), np.array(null), copies)
    np.testing.assert_allclose(got, naive.qvalues(target, null, copies))


@given(st.lists(st.floats(0, 1), min_size=1))
def test_benjamini_hochberg(pvalues):
    np.testing.assert_allclose(
        decoy.benjamini_hochberg(np.array(pvalues)), scipy.stats.false_discovery_control(pvalues)
    )


@given(rngs, st.integers(1, 60), st.integers(1, 6), st.integers(1, 5))
def test_refinement(rng, n, samples, radius):
    study, *scores = np.where(
        rng.random((samples + 1, n)) < 0.1, np.nan, rng.uniform(-1, 1, (samples + 1, n)).round(4)
    )
    calls = np.flatnonzero((rng.random(n) < 0.2) & np.isfinite(study))
    called, weights = rng.random((samples, n)) < 0.1, rng.uniform(0.2, 5, samples)
    panel = refinement.PanelTracks(
        refinement.quantise(np.array(scores)), *map(np.copy, np.nonzero(called)), weights
    )
    literal = [
        naive.refine(study, call, scores, list(map(np.flatnonzero, called)), weights, radius)
        for call in calls
    ]
    assert list(zip(*refinement.lmcc_peaks(study, calls, panel, radius))) == literal


def test_shuffle_is_uniform_and_keeps_layers_and_gaps():
    row = np.array([0, 1, np.nan, 2, 3], np.float32)
    layers = np.stack([np.tile(row, (24_000, 1)), np.tile(row + 10, (24_000, 1))])
    decoy.shuffle_diagonals(layers, np.random.default_rng(0))
    assert np.isnan(layers[:, :, 2]).all()
    np.testing.assert_array_equal(layers[1], layers[0] + 10)
    _, times = np.unique(np.delete(layers[0], 2, axis=1), axis=0, return_counts=True)
    assert len(times) == 24
    assert 850 < times.min() < times.max() < 1150


def test_hierarchy_with_crossing_and_repeated_intervals():
    start, end = np.array([[0, 10], [0, 4], [1, 3], [1, 3], [8, 14], [8, 10], [20, 25]]).T
    level, parent = hierarchy(start, end)
    assert level.tolist() == [2, 1, 0, 0, 1, 0, 0]
    assert parent.tolist() == [-1, 0, 1, 1, -1, 4, -1]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 8)), max_size=25))
def test_hierarchy(starts_and_sizes):
    intervals = [(start, start + size) for start, size in starts_and_sizes]
    level, parent = hierarchy(*np.array(intervals, np.int64).reshape(-1, 2).T)
    assert (level.tolist(), parent.tolist()) == naive.hierarchy(intervals)


def test_hierarchy_of_200_000_nested_intervals():
    start = np.arange(200_000)
    level, parent = hierarchy(start, 400_000 - start)
    np.testing.assert_array_equal(level, start[::-1])
    np.testing.assert_array_equal(parent, start - 1)


@settings(max_examples=25)
@given(rngs, st.booleans())
def test_given_domains_may_cross_and_repeat(rng, drop):
    counts, weights = random_counts(rng, 24), random_weights(rng, 24)
    m = balanced(counts, weights)
    start = rng.integers(0, 12, 6)
    end = start + rng.integers(2, 13, 6)
    expected = np.r_[np.nan, np.nan, np.arange(2.0, 24)]
    got = score_intervals(band_of(counts, weights, 24), start, end, 1.2, drop, expected)
    spans = list(zip(start, end - 1))
    for (a, b), row in zip(spans, got):
        nested = [(p, q) for p, q in spans if a <= p and q <= b and (p, q) != (a, b)]
        ratios = [m[i, i + k] / k for k in range(2, 24) for i in naive.diagonal(m, k, a, b)]
        literal = [naive.domain_score(m, a, b, masked, 1.2, drop) for masked in (nested, [])]
        np.testing.assert_allclose(row, [*literal, np.mean(ratios or np.nan)], atol=1e-6)


@pytest.mark.parametrize(
    ("n_masked", "min_size", "max_size", "above_score", "n_found"),
    [
        (0, 8, 8, 0, 1),
        (0, 9, 20, 0, 0),
        (0, 3, 7, 0, 0),
        (0, 3, 20, 1e-9, 0),
        (4, 3, 20, 0, 1),
        (5, 3, 20, 0, 0),
    ],
)
def test_the_limits_on_a_domain_are_inclusive(n_masked, min_size, max_size, above_score, n_found):
    counts, weights = np.ones((24, 24)), np.ones(24)
    counts[8:16, 8:16] = 5
    weights[10 : 10 + n_masked] = np.nan
    band, start, end = band_of(counts, weights, 24), np.array([8]), np.array([16])
    score = score_intervals(band, start, end, 1.2, False)[0, 0]
    tallies = Tallies(band, *nesting.ordered_ends(start, end), 1.2, False)
    rule = DomainRule(min_size, max_size, score + above_score)
    found = nesting.nested_domains(tallies, rule, np.zeros(2, bool))
    assert len(found.start) == n_found


def test_a_peak_must_be_positive():
    assert peaks.find_peaks(np.array([-1.0, 0, -1, 1, -1]), 1).tolist() == [3]


def test_short_regions_get_more_shuffles_up_to_a_limit():
    assert [decoy.shuffles_for(n, 30_000, 25) for n in (0, 100, 7_000, 15_000)] == [25, 25, 3, 1]


def panel_calling(sites, n_calling=2, n_samples=2, n_missing=0):
    """Tracks of 30 bins that peak at `sites`, which the first `n_calling` samples call."""
    scores = np.zeros((n_samples, 30))
    scores[:, sites] = 0.5
    scores[n_samples - n_missing :] = np.nan
    called = np.zeros(scores.shape, bool)
    called[:n_calling, sites] = True
    calls = map(np.copy, np.nonzero(called))
    return refinement.PanelTracks(refinement.quantise(scores), *calls, np.ones(n_samples))


def study_with(scores, calls=()):
    """Boundaries over 30 bins, from {(side, bin): score} and {(side, bin): q-value}."""
    tracks, qvalues = np.zeros((2, 30)), np.full((2, 30), np.nan)
    for at, score in scores.items():
        tracks[at] = score
    for at, q in dict(calls).items():
        qvalues[at] = q
    return Boundaries(
        scores=tracks, qvalues=qvalues, called=np.isfinite(qvalues), is_bad=np.zeros(30, bool)
    )


@pytest.mark.parametrize(
    ("n_calling", "n_samples", "n_missing", "is_site"),
    [(1, 1, 0, False), (1, 4, 0, False), (2, 8, 0, True), (2, 9, 0, False), (2, 9, 1, True)],
)
def test_a_consensus_site_needs_two_samples_and_a_quarter(n_calling, n_samples, n_missing, is_site):
    panel = panel_calling([10], n_calling, n_samples, n_missing)
    sites, support = refinement.consensus_sites(np.zeros(30), panel, 2, TUNING)
    assert list(zip(sites, support)) == ([(10, n_calling)] if is_site else [])


def test_consensus_sites_are_scorable_and_beyond_each_others_radius():
    study = np.zeros(30)
    study[20] = np.nan
    assert refinement.consensus_sites(study, panel_calling([5, 7, 20]), 2, TUNING)[0].tolist() == [
        5
    ]


def test_of_calls_that_land_together_the_best_stays():
    found = study_with({}, {(0, 9): 0.04, (0, 12): 0.01})
    done = refinement.refine(found, [panel_calling([10]), panel_calling([])], 2)
    assert np.argwhere(found.called).tolist() == [[0, 10]]
    assert np.argwhere(np.isfinite(found.qvalues)).tolist() == [[0, 10]]
    assert (found.qvalues[0, 10], done.shift[0, 10], done.support[0, 10]) == (0.01, -2, 2)


def test_a_call_stays_put_on_a_tie():
    moved, _ = refinement.lmcc_peaks(np.zeros(30), np.array([10]), panel_calling([8, 10, 12]), 2)
    assert moved.tolist() == [10]


@pytest.mark.parametrize(("side", "facing"), [(0, (1, 9)), (1, (0, 11))])
@pytest.mark.parametrize(
    ("own", "facing_score", "call", "fdr", "q"),
    [
        (0.505, 0, None, 0.5, 0.5),
        (0.505, 0, None, 0.49, None),
        (0.505, 0.905, None, 1, 0.6),
        (0, 0, None, 1, None),
        (0.505, 0, 8, 1, None),
        (0.505, 0, 12, 1, None),
        (0.505, 0, 13, 1, 0.5),
    ],
)
def test_rescue(side, facing, own, facing_score, call, fdr, q):
    found = study_with({(side, 10): own, facing: facing_score}, {(side, call): 0} if call else {})
    panels = [panel_calling([10] if s == side else []) for s in range(2)]
    null = np.r_[np.arange(1, 100) / 100, np.nan]
    done = refinement.Refinement.none(30)
    rule = replace(Method(scorer="ranksum").resolve(5000).boundary_rule, fdr=fdr)
    refinement.rescue(found, done, null, panels, 2, rule)
    assert found.called[side, 10] == done.rescued[side, 10] == (q is not None)
    np.testing.assert_equal(found.qvalues[side, 10], q or np.nan)
