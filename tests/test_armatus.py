"""Multiscale domains, their consensus and their decoy."""

from collections import Counter

import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import pixels_of, random_counts, write_cooler

import cooltools_robustad as robustad
from cooltools_robustad.armatus import recurrence, significance
from cooltools_robustad.armatus.consensus import consensus_of
from cooltools_robustad.simulation.maps import recovery

rngs = st.integers(0, 2**32).map(np.random.default_rng)


@given(
    rngs, st.integers(4, 12), st.integers(1, 5), st.integers(2, 3), st.integers(2, 4), st.booleans()
)
def test_against_exhaustive_search(rng, n, top_k, min_size, min_samples, log):
    m, gammas = (
        np.triu(rng.exponential(size=(n, n))).astype(np.float32).astype(float),
        np.array([0, 0.3, 0.9]),
    )
    matrix = recurrence.Columns.from_pixels(pixels_of(m), np.ones(n), n, 0, log, literal=True)
    found, persistence = (
        recurrence.ensemble(matrix, gammas, top_k, min_size, min_samples),
        Counter(),
    )
    for gamma in gammas:
        literal = naive.armatus(
            np.log(np.where(m > 0, m, 1)) if log else m, gamma, min_samples, min_size
        )[:top_k]
        assert found["rank"][found["gamma"] == gamma].max(initial=0) == len(literal)
        for rank, (total, domains) in enumerate(literal, 1):
            ours = found[(found["gamma"] == gamma) & (found["rank"] == rank)]
            assert ours["quality"].sum() == pytest.approx(total)
            assert np.allclose(ours["weight"], total / literal[0][0])
            if sum(np.isclose(other, total) for other, _ in literal) == 1 and rank < top_k:
                assert tuple(ours[["start", "end"]].tolist()) == domains
            persistence.update(
                dict.fromkeys(ours[["start", "end"]].tolist(), total / literal[0][0])
            )
    start, end, weight = consensus_of(found)
    assert (start[1:] >= end[:-1]).all()
    assert weight.sum() == pytest.approx(naive.heaviest_disjoint(persistence))


@pytest.mark.parametrize("width", [300, 70])
def test_masks_and_long_domains_against_the_plain_recurrence(width):
    rng, n, gamma = np.random.default_rng(0), 300, 0.1
    counts, valid = random_counts(rng, n, 20), rng.random(n) > 0.1
    valid[100:130] = False
    matrix = recurrence.Columns.from_pixels(
        pixels_of(counts), np.where(valid, 1, np.nan), width, 0, False, False
    )
    m = np.triu(counts).astype(float)
    for k in range(n):
        i, known = np.arange(n - k), valid[k:] & valid[: n - k]
        m[i[~known], i[~known] + k] = m[i[known], i[known] + k].mean() if known.any() else 0
    s = {
        d: np.array([m[k : k + d, k : k + d].sum() for k in range(n - d + 1)]) / d**gamma
        for d in range(2, width + 1)
    }
    opt, opt_d = np.zeros(n + 1), np.r_[0, 0, np.full(n - 1, -np.inf)]
    for end in range(2, n + 1):
        for k in range(max(end - width, 0), end - 1):
            q = s[end - k][k] - s[end - k].mean()
            if (
                q > 0
                and end - k <= n - 9
                and valid[k]
                and valid[end - 1]
                and valid[k:end].mean() >= 0.5
            ):
                opt_d[end] = max(opt_d[end], opt[k] + q)
        opt[end] = max(opt_d[end], opt_d[: end - 1].max())
    assert recurrence.ensemble(matrix, np.array([gamma]), 1, 2, 10)[
        "quality"
    ].sum() == pytest.approx(opt[n])


def test_command(cli, simulated, tmp_path):
    clr, truth = simulated
    cli("armatus", clr.filename, "-o", tmp_path / "x", "--top-k", 2, "-p", 2)
    consensus, ensemble = (
        robustad.read_table(tmp_path / f"x.{end}") for end in ("consensus.bed", "ensemble.tsv")
    )
    assert recovery(consensus, truth, 10_000)[0] > 0.5
    assert ensemble.groupby(["chrom", "gamma", "rank"]).ngroups == 2 * 11 * 2
    one = robustad.call_multiscale(clr, gamma=0.35, fdr=1)[0]
    assert one.name.tolist() == ensemble.query("gamma == 0.35 and rank == 1").name.tolist()
    assert robustad.call_multiscale(clr, max_size="200kb")[1].eval("end - start").max() == 200_000
    for extra, text in (([], "Distance"), (["--vi"], "Variation of information")):
        cli("plot", clr.filename, tmp_path / "x", "chr1:1Mb-5Mb", "-o", tmp_path / "x.svg", *extra)
        assert (
            text in (tmp_path / "x.svg").read_text() and "Gamma" in (tmp_path / "x.svg").read_text()
        )
    cli("armatus", clr.filename, "-o", tmp_path / "y", "--gamma-step", 1e-9, refusal="limit")


def test_a_short_region_gives_empty_tables(tmp_path):
    clr = write_cooler(tmp_path / "x.cool", {"a": random_counts(np.random.default_rng(0), 50)})
    with pytest.warns(robustad.RobustadWarning, match="min_samples"):
        assert all(table.empty for table in robustad.call_multiscale(clr))


@pytest.mark.parametrize(
    ("masked", "is_domain"),
    [
        ([], True),
        ([12, 13, 14, 15], True),
        ([12, 13, 14, 15, 16], False),
        ([10], False),
        ([17], False),
    ],
)
def test_a_domain_has_valid_ends_and_is_at_least_half_valid(masked, is_domain):
    counts, weights = np.ones((40, 40)), np.ones(40)
    counts[10:18, 10:18] = 50
    weights[masked] = np.nan
    matrix = recurrence.Columns.from_pixels(pixels_of(counts), weights, 8, 0, False, False)
    found = recurrence.ensemble(matrix, np.array([0.0]), 50, 8, 1)
    assert (10 in found["start"]) == is_domain


def test_the_default_logarithm_is_of_pixels_over_their_mean():
    counts = np.array([[9.0, 2, 6], [0, 9, 4], [0, 0, 9]])
    matrix = recurrence.Columns.from_pixels(pixels_of(counts), np.ones(3), 3, 1, True, False)
    np.testing.assert_allclose(matrix.values, np.log1p([0, 2 / 4, 0, 6 / 4, 4 / 4, 0]))


@given(rngs, st.integers(2, 20), st.integers(1, 20))
def test_window_sums_against_adding_each_window(rng, n, width):
    width = min(width, n)
    counts = np.triu(rng.poisson(2, (n, n))).astype(float)
    valid = rng.random(n) > 0.3
    weights = np.where(valid, 1, np.nan)
    matrix = recurrence.Columns.from_pixels(pixels_of(counts), weights, width, 0, False, False)
    for i, j in zip(*np.triu_indices(n)):
        if j - i < width and not (valid[i] and valid[j]):
            counts[i, j] = matrix.stand_ins[-1 - (j - i)]
    plain = [
        sum(counts[k : k + d, k : k + d].sum() for k in range(n - d + 1))
        for d in range(1, width + 1)
    ]
    np.testing.assert_allclose(matrix.window_sums(), plain, atol=1e-9)


@given(rngs, st.integers(0, 12), st.integers(2, 12))
def test_edge_scores_against_listing_the_pixels(rng, start, length):
    n, width, end = 24, 8, start + length
    diagonals = rng.exponential(size=(width, n)).astype(np.float32)
    diagonals[rng.random((width, n)) < 0.1] = np.nan
    k, i = np.indices(diagonals.shape)
    diagonals[i + k >= n] = np.nan
    means, variances = rng.uniform(0.5, 2, (2, width))
    span = min(length, width)

    def enrichment(where):
        where = where & (k < span) & ~np.isnan(diagonals)
        mean, variance = means[k[where]], variances[k[where]]
        weight, residual = mean / variance, diagonals[where] - mean
        expected = (weight * mean).sum() or np.nan
        noise = (weight**2 * (variance + residual**2) / 2).sum()
        return (weight * residual).sum() / expected, noise / expected**2

    plain = []
    for edge, low in ((start, start), (end, end - span)):
        inside, inside_noise = enrichment((i >= low) & (i + k < low + span))
        across, across_noise = enrichment((i < edge) & (i + k >= edge))
        plain.append(
            np.nan_to_num((inside - across) / (inside_noise + across_noise + 0.05**2) ** 0.5)
        )
    ours = significance.edge_scores(diagonals, means, variances, np.r_[start], np.r_[end], 0.05)
    assert ours[0] == pytest.approx(min(plain))


@pytest.mark.parametrize(("depth", "bias"), [("30M", 0.25), ("4G", 0.6)])
def test_a_map_without_domains_gives_none(tmp_path, depth, bias):
    clr, _ = robustad.simulate(
        tmp_path / "x.cool", chromsizes="chr1:5Mb", depth=depth, bias=bias, drop=1
    )
    consensus, ensemble = robustad.call_multiscale(clr)
    assert consensus.empty
    assert len(ensemble) > 20
    assert len(robustad.call_multiscale(clr, preset="reference")[0]) > 20
    assert robustad.call_multiscale(clr, preset="reference", fdr=0.05)[0].empty


def test_the_fdr_only_filters_the_consensus(simulated):
    clr, truth = simulated
    consensus, ensemble = robustad.call_multiscale(clr)
    whole, whole_ensemble = robustad.call_multiscale(clr, fdr=1)
    pd.testing.assert_frame_equal(ensemble, whole_ensemble)
    pd.testing.assert_frame_equal(consensus, whole.query("qvalue <= 0.05").reset_index(drop=True))
    assert len(consensus) < len(whole)
    assert recovery(consensus, truth, 10_000)[1] > 0.8 * recovery(whole, truth, 10_000)[1]
    with pytest.raises(robustad.InputError, match="fdr"):
        robustad.call_multiscale(clr, fdr=0)


def test_qvalues_depend_on_the_seed_and_the_region_alone(simulated):
    clr, _ = simulated
    both = robustad.call_multiscale(clr, fdr=1, nproc=2)[0].query("chrom == 'chr2'")
    alone = robustad.call_multiscale(clr, "chr2", fdr=1, seed=0)[0]
    reseeded = robustad.call_multiscale(clr, "chr2", fdr=1, seed=1)[0]
    assert both.qvalue.tolist() == alone.qvalue.tolist()
    assert reseeded.qvalue.tolist() != alone.qvalue.tolist()
