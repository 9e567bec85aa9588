"""Strength, dispersion, pooling and the linear models, against their equations."""

import naive
import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from maps import band_of, random_counts, random_weights

import cooltools_robustad as robustad
from cooltools_robustad.changes.linear_model import Model
from cooltools_robustad.core.boundaries.rule import Contrast
from cooltools_robustad.core.dispersion import own_dispersion
from cooltools_robustad.core.pooling import Pool
from cooltools_robustad.core.strength import boundary_strength, domain_strength
from cooltools_robustad.io.maps.contact_map import MapOptions, open_map
from cooltools_robustad.method import Method

rngs = st.integers(0, 2**32).map(np.random.default_rng)


def with_holes(rng, n):
    counts = np.triu(random_counts(rng, n, 10) * 1.0)
    counts[rng.random((n, n)) < rng.choice([0, 0.1])] = np.nan
    return np.triu(counts) + np.triu(counts, 1).T


@given(rngs, st.integers(1, 6), st.integers(2, 12))
def test_boundary_strength(rng, rows, window):
    counts, weights, a = with_holes(rng, 40), random_weights(rng, 40), int(rng.integers(6, 34))
    rule = Contrast(rows, rows, 1, window)
    got = boundary_strength(band_of(counts, weights, 20), np.array([a, a]), np.array([0, 1]), rule)
    mirrored = counts[::-1, ::-1], weights[::-1], 39 - a
    for side, (m, w, at) in enumerate([(counts, weights, a), mirrored]):
        strata = [
            (k, range(at, at + rows), range(at - min(rows, k), at)) for k in range(1, window + 1)
        ]
        halves = np.isfinite(w[at - rows : at + rows]).reshape(2, -1).mean(axis=1)
        expected = naive.strength(m, w, strata) if halves.min() >= 0.5 else [np.nan] * 2
        np.testing.assert_allclose([got.value[side], got.variance[side]], expected, atol=1e-5)


@given(rngs)
def test_domain_strength(rng):
    counts, weights = with_holes(rng, 40), random_weights(rng, 40, 0.05)
    spans = [(5, 35), (8, 20), (15, 28), (9, 14), (5, 35), (30, 38)]
    got = domain_strength(band_of(counts, weights, 31), *np.array(spans).T)
    for row, (a, end) in enumerate(spans):
        nested = [(p, q) for p, q in spans if a <= p and q <= end and (p, q) != (a, end)]
        strata = [
            (
                k,
                [i for i in range(a, end - k) if not any(p <= i < q - k for p, q in nested)],
                [*range(a - k, a), *range(end - k, end)],
            )
            for k in range(1, end - a)
        ]
        if np.isfinite(weights[a:end]).mean() >= 0.5:
            expected = naive.strength(counts, weights, strata)
            np.testing.assert_allclose([got.value[row], got.variance[row]], expected, atol=1e-4)


def test_strength_is_free_of_depth_and_its_error_is_right(tmp_path):
    def measure(depth, sample):
        path = tmp_path / f"{depth}{sample}"
        clr, truth = robustad.simulate(
            path, "c:30Mb", resolution="10kb", depth=depth, sample=sample
        )
        return robustad.score_domains(clr, truth)

    deep, shallow, again = measure("1G", 0), measure("60M", 1), measure("60M", 2)
    assert shallow.strength.mean() == pytest.approx(deep.strength.mean(), abs=0.05)
    z = (shallow.strength - again.strength) / np.hypot(shallow.strength_se, again.strength_se)
    assert z.std() == pytest.approx(1, abs=0.2)


@pytest.mark.slow
def test_a_boundarys_strength_is_free_of_depth(tmp_path):
    means = []
    for depth in ("15M", "1G"):
        clr, truth = robustad.simulate(tmp_path / depth, "c:80Mb", resolution="10kb", depth=depth)
        contacts = open_map(clr, MapOptions())
        band, _ = contacts.part(contacts.regions(None)[0]).band(61, 1)
        bins = truth.start.unique() // 10_000
        rule = Method().resolve(10_000).strength_rule
        means.append(np.nanmean(boundary_strength(band, bins, 0 * bins, rule).value))
    assert means[0] == pytest.approx(means[1], abs=0.06)


def test_calls_have_the_strength_that_score_gives(clr, calls):
    boundaries, domains = calls
    scored = robustad.score_domains(clr, domains)
    np.testing.assert_allclose(
        scored[["strength", "strength_se"]], domains[["strength", "strength_se"]], atol=1e-6
    )
    assert boundaries.left_strength.notna().equals(boundaries.is_left_boundary)
    assert boundaries.right_strength.median() > 5 * boundaries.right_strength_se.median()


@pytest.mark.parametrize("copies", [1, 4])
def test_dispersion_counts_duplicates_and_not_structure(copies):
    counts = random_counts(np.random.default_rng(0), 1500, 10, blocks=150) * copies
    band = band_of(counts, np.ones(1500), 100)
    assert own_dispersion(band, 100) == pytest.approx(copies, rel=0.2)


@given(rngs, st.sampled_from([1.0, 0.5]))
def test_a_pool_adds_the_counts(rng, scale):
    bands = [band_of(with_holes(rng, 25), random_weights(rng, 25), 10) for _ in range(3)]
    pool = Pool()
    for band in bands:
        pool.add(band, scale)
    for k in range(1, 10):
        expected = scale * sum(band.diagonal(k) for band in bands)
        np.testing.assert_array_equal(pool.band().diagonal(k), expected)
    assert (pool.band().valid == np.any([band.valid for band in bands], axis=0)).all()


@pytest.mark.parametrize(("replicates", "biological"), [(1, 0), (2, 0), (2, 1), (4, 1)])
def test_pvalues_are_uniform(replicates, biological):
    rng = np.random.default_rng(0)
    design = np.repeat(np.eye(3), replicates, axis=0)
    variances = rng.lognormal(size=(4000, len(design)))
    own = biological * 8 / rng.chisquare(10, (4000, 1))
    values = rng.normal(0.5, np.sqrt(variances + own))
    values[rng.random(values.shape) < 0.05] = np.nan
    model = Model(values, variances, design)
    pvalues = model.pvalues(model.fit(design), model.fit(np.ones((len(design), 1))))
    pvalues = pvalues[np.isfinite(pvalues)]
    assert scipy.stats.kstest(pvalues, "uniform").statistic < 0.03
    assert (pvalues < 0.001).mean() < 0.003
