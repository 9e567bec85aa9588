"""The default method: its kernels, its hierarchy, and how far its calls can be trusted."""

from itertools import combinations

import bioframe
import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import band_of, random_counts, random_weights, write_cooler
from pandas.testing import assert_frame_equal
from scipy import stats

import cooltools_robustad as robustad
from cooltools_robustad.calling.resampling import resamples_of
from cooltools_robustad.calling.tables import physical_boundaries
from cooltools_robustad.core.band import Band
from cooltools_robustad.core.boundaries import dots
from cooltools_robustad.core.boundaries.contrasts import Counts
from cooltools_robustad.core.coarsening import coarsened
from cooltools_robustad.core.domains.hierarchy import hierarchy
from cooltools_robustad.core.domains.primary import depths, primary_set
from cooltools_robustad.core.tuning import TUNING
from cooltools_robustad.record import RunRecord

pytestmark = pytest.mark.filterwarnings("ignore:Weights of", "ignore:None of", "ignore:The map is")
rngs = st.integers(0, 2**32).map(np.random.default_rng)


def square(diagonals):
    n = diagonals.shape[1]
    return sum(np.diag(np.nan_to_num(own[: n - k]), k) for k, own in enumerate(diagonals[:n]))


def decaying(n, depth):
    return depth / (1 + abs(np.subtract(*np.indices((n, n)))))


@settings(max_examples=20)
@given(rngs, st.sampled_from([4, 30, 2100]), st.integers(3, 18), st.sampled_from([0.5, 30.0]))
def test_dots(rng, n, width, depth):
    n = n if n < 100 or width < 5 else 40
    band = band_of(random_counts(rng, n, depth), random_weights(rng, n), width)
    counts = Counts.of(band, width, np.inf, spare_layers=1)
    dots.local_expected(*counts.layers[:2], TUNING.dot_radius_bins, counts.layers[2])
    observed, expected, local = (np.triu(square(layer), 2) for layer in counts.layers)
    np.testing.assert_allclose(
        local, naive.local_expected(observed, expected), rtol=1e-4, atol=1e-6
    )
    got = dots.anchor_z(counts.layers[0], counts.layers[2], counts.precision, 3, TUNING)
    np.testing.assert_allclose(got, naive.anchor_z(observed, local, counts.precision, 3), atol=1e-3)


@given(rngs, st.integers(1, 40), st.integers(1, 5))
def test_a_coarsened_band_sums_squares(rng, n, factor):
    counts, weights = random_counts(rng, n), random_weights(rng, n)
    coarse = coarsened(band_of(counts, weights, n), factor, n)
    cuts, valid = np.arange(0, n, factor), np.isfinite(weights)
    summed = np.add.reduceat(np.add.reduceat(counts * np.outer(valid, valid), cuts), cuts, 1)
    np.testing.assert_array_equal(
        square(coarse.with_weights(coarse.weights * 0 + 1).dense(n)), np.triu(summed, 1)
    )
    visibility = np.add.reduceat(np.nan_to_num(1 / weights), cuts)
    np.testing.assert_allclose(np.nan_to_num(1 / coarse.weights), visibility)


def test_resampling_is_poisson():
    band = band_of(np.full((300, 300), 3), np.ones(300), 100)
    drawn = next(resamples_of(band, np.random.default_rng(0))).dense(100)
    assert (np.nanmean(drawn), np.nanvar(drawn)) == pytest.approx((3, 3), rel=0.05)


@given(rngs)
def test_the_primary_set_is_the_heaviest_flat_one(rng):
    spans = [(0, 16), (0, 8), (8, 16), (0, 3), (4, 8), (8, 12), (9, 11), (20, 25)]
    start, end = np.array(spans)[rng.random(8) < 0.8].reshape(-1, 2).T
    score = rng.random(len(start))
    weight = score**2 * (end - start)
    apart = (start[:, None] >= end) | (end[:, None] <= start) | np.eye(len(start), dtype=bool)
    subsets = (list(c) for k in range(6) for c in combinations(range(len(start)), k))
    best = max((c for c in subsets if apart[np.ix_(c, c)].all()), key=lambda c: weight[c].sum())
    level, parent = hierarchy(start, end)
    assert np.flatnonzero(primary_set(level, parent, score, end - start)).tolist() == best
    around = (start[:, None] >= start) & (end[:, None] <= end)
    assert depths(level, parent).tolist() == (around.sum(axis=1) - 1).tolist()


def test_the_first_files_that_users_want(cli, clr, prefix, calls):
    primary = robustad.read_table(f"{prefix}.primary.bed")
    assert primary.name.tolist() == calls[1].query("is_primary").name.tolist()
    assert not bioframe.is_overlapping(primary.astype({"chrom": object}))
    edges = robustad.read_table(f"{prefix}.boundaries.bed")
    n_calls = calls[0].filter(like="_boundary").to_numpy().sum()
    assert len(edges) + (edges.name == "both").sum() == n_calls > len(edges)
    assert f"Boundaries: {len(edges)} (" in cli("boundaries", clr.filename).stderr


def test_physical_boundaries():
    table = pd.DataFrame({"chrom": "c", "start": np.arange(30) * 10_000}).eval(
        "end = start + 10000"
    )
    table = table.assign(
        left_score=0.5,
        right_score=0.7,
        is_left_boundary=table.index.isin([5, 10, 20]),
        is_right_boundary=table.index.isin([4, 10, 17]),
    )
    assert physical_boundaries(table).iloc[:, 1:].to_numpy().tolist() == [
        [40_000, 60_000, "both", 0.7],
        [100_000, 110_000, "both", 0.7],
        [170_000, 180_000, "right", 0.7],
        [200_000, 210_000, "left", 0.5],
    ]


def test_typing_the_defaults_changes_nothing(clr, calls):
    typed = RunRecord.of(calls[1]).settings
    del typed["binsize"]
    assert_frame_equal(robustad.call_tads(clr, **typed)[1], calls[1], check_exact=True)


def test_stability(tmp_path):
    clr, truth = robustad.simulate(tmp_path / "x.cool", "a:10Mb,b:4Mb", depth="60M")
    plain = robustad.call_tads(clr)
    boundaries, domains = robustad.call_tads(clr, resamples=8)
    assert_frame_equal(domains.drop(columns="stability"), plain[1])
    assert_frame_equal(robustad.call_tads(clr, resamples=8, nproc=2)[1], domains)
    assert boundaries.left_stability.notna().equals(boundaries.is_left_boundary)
    is_true = domains.name.isin(truth.name)
    assert domains.stability[is_true].mean() > domains.stability[~is_true].mean() + 0.2
    assert domains.stability.max() == 1


def test_a_large_domain_with_soft_edges(tmp_path):
    rate = decaying(900, 60)
    inside = 1 / (1 + np.exp((abs(np.arange(900) - 450) - 90) / 3))
    is_far = abs(np.subtract(*np.indices(rate.shape))) > 55
    counts = np.random.default_rng(0).poisson(rate * (1 + np.outer(inside, inside) * is_far))
    clr = write_cooler(tmp_path / "x.cool", {"c": counts})
    assert robustad.call_tads(clr, scorer="stripe")[1].empty
    domains = robustad.call_tads(clr)[1]
    assert len(domains.query("abs(start - 3.6e6) <= 1e5 and abs(end - 5.4e6) <= 1e5")) == 1


def test_a_capture_has_no_domains_of_its_own(tmp_path):
    rng = np.random.default_rng(0)
    bias = rng.lognormal(0, 0.3, 1500)
    rate = decaying(1500, 1.5) * np.outer(bias, bias)
    rate[600:800, 600:800] *= 300
    clr = write_cooler(tmp_path / "x.cool", {"c": rng.poisson(rate)}, other=0)
    assert len(robustad.call_tads(clr)[1]) <= 1
    rate[650:700, 650:700] *= 2
    clr = write_cooler(tmp_path / "y.cool", {"c": rng.poisson(rate)}, other=0)
    assert "c:6500000-7000000" in robustad.call_tads(clr)[1].name.tolist()


@pytest.mark.slow
def test_a_very_deep_map_has_no_shoulders_and_does_not_saturate(tmp_path):
    clr, truth = robustad.simulate(tmp_path / "x.cool", "c:25Mb", depth="8G", seed=2)
    calls = robustad.call_boundaries(clr).query("is_left_boundary")
    errors = abs(calls.start.to_numpy()[:, None] - truth.start.to_numpy()).min(axis=1)
    assert (errors > 5000).mean() <= 0.08 and calls.left_score.max() < 0.9


def test_large_domains_and_near_copies_in_real_maps(data):
    domains = robustad.call_tads(data / "scoreboard" / "GM12878_10kb.full.cool")[1]
    for start, end in ((28_130_000, 30_150_000), (31_370_000, 32_460_000)):
        assert len(domains.query(f"abs(start - {start}) <= 5e4 and abs(end - {end}) <= 5e4")) == 1
    assert domains.level.max() <= 7
    limb = robustad.call_tads(data / "mouse_10kb" / "Epha4_WT.cool")[1]
    assert len(limb.query("start < 75.8e6 and 77.35e6 < end < 77.55e6")) == 1


@pytest.mark.parametrize("mean", [1, 7, 31, 32, 200])
def test_resampled_counts_are_poisson(mean):
    n = 100_000
    band = Band.from_dense(np.full((1, n), mean, np.float32), np.ones(n), 0)
    reads = np.sort(next(resamples_of(band, np.random.default_rng(0))).diagonal(0))
    values = np.arange(3 * mean + 5)
    shares = np.searchsorted(reads, values, "right") / n
    assert abs(shares - stats.poisson.cdf(values, mean)).max() < 0.006
