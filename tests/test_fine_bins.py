import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooltools_robustad as robustad
from cooltools_robustad.core.band import Band
from cooltools_robustad.core.boundaries import fine_bins
from cooltools_robustad.core.domains.nesting import end_keys, ordered_ends
from cooltools_robustad.method import Method

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=[1000, 2000])
def fine(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("fine") / "map.cool"
    clr, truth = robustad.simulate(path, "chr1:20003kb", resolution=request.param, depth="1G")
    return clr, truth, *robustad.call_tads(clr)


def test_domains_lie_within_5_kb_of_the_planted_ones(fine):
    _, truth, _, domains = fine
    ends = ["start", "end"]
    errors = abs(domains[ends].to_numpy()[:, None] - truth[ends].to_numpy()).max(axis=2)
    assert (errors.min(axis=1) <= 5000).mean() >= 0.85
    assert (errors.min(axis=0) <= 5000).mean() >= 0.85
    assert (errors.min(axis=1) == 0).mean() >= 0.6  # not just to the nearest coarse bin


def test_calls_keep_their_promises(fine):
    clr, _, boundaries, domains = fine
    for side in ("left", "right"):
        calls = boundaries[boundaries[f"is_{side}_boundary"]]
        assert np.diff(calls["start"]).min() >= 25_000
        assert not calls["is_bad_bin"].any()
    whole = domains[~domains["is_cut"]]
    assert set(whole["start"]) <= set(boundaries.query("is_left_boundary")["start"])
    assert set(whole["end"]) <= set(boundaries.query("is_right_boundary")["end"])
    start, end = domains[["start", "end"]].to_numpy().T
    assert not ((start[:, None] < start) & (start < end[:, None]) & (end[:, None] < end)).any()
    assert (end - start).min() >= 40_000
    pd.testing.assert_frame_equal(robustad.call_domains(clr, boundaries), domains)


def test_a_panel_and_resamples_work_on_fine_bins(fine, tmp_path):
    clr, _, _, domains = fine
    panel = robustad.build_panel(clr, tmp_path / "panel.h5")
    _, again = robustad.call_tads(clr, panel=panel, resamples=2, nproc=2)
    assert domains["name"].isin(again["name"]).mean() > 0.9
    assert again["stability"].mean() > 0.5


@pytest.mark.parametrize(
    ("binsize", "given", "factor"),
    [
        (1000, {}, 5),
        (2000, {}, 2),
        (5000, {"min_window": "100kb"}, 1),
        (1000, {"min_window": "10kb"}, 1),
        (1000, {"preset": "paper"}, 1),
    ],
)
def test_only_the_default_coarsens_and_only_where_its_lengths_allow(binsize, given, factor):
    assert Method(**given).resolve(binsize).coarsening == factor


@given(st.sets(st.integers(0, 60)), st.sets(st.integers(0, 60), min_size=1), st.integers(1, 5))
def test_coarse_ends_keep_their_order(left, right, factor):
    edges, is_right = ordered_ends(np.array(list(left), int), np.array(list(right), int))
    coarse = fine_bins.coarse_ends(edges, is_right, factor)
    assert (np.diff(end_keys(coarse, is_right)) > 0).all()
    if (np.diff(edges) >= factor).all():
        assert (abs(coarse * factor - edges) <= factor / 2).all()


@given(st.integers(0, 1000), st.integers(6, 25), st.integers(1, 4), st.integers(2, 6))
def test_sharpness_is_a_binomial_z(seed, n, flank, window):
    rng = np.random.default_rng(seed)
    visibility = rng.uniform(0.5, 2, n)
    observed, expected = np.zeros((2, n, n))
    counts = np.zeros((window, n), np.float32)
    for k in range(1, window):
        i = np.arange(n - k)
        observed[i, i + k] = counts[k, i] = rng.poisson(2, n - k)
        products = visibility[i] * visibility[i + k]
        expected[i, i + k] = products * counts[k].sum() / products.sum()
    found = fine_bins._sharpness(Band.from_dense(counts, 1 / visibility, 1), flank, window)
    for edge in range(n + 1):
        both = slice(max(edge - flank, 0), edge + flank)
        for side, inside in enumerate([slice(edge, both.stop), slice(both.start, edge)]):
            reads, exposure = observed.sum(axis=1 - side), expected.sum(axis=1 - side)
            total = reads[both].sum()
            share = exposure[inside].sum() / (exposure[both].sum() or 1)
            z = (reads[inside].sum() - total * share) / np.sqrt(total * share * (1 - share) + 1)
            assert found[side, edge] == pytest.approx(z, abs=1e-6)
