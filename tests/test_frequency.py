"""Contact frequency within and between domains."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from maps import balanced, band_of, random_counts, random_weights

import cooltools_robustad as robustad
from cooltools_robustad.evidence.distance_sums import frequency_sums


@given(st.integers(0, 2**32).map(np.random.default_rng))
def test_sums_within_and_between(rng):
    counts, weights = random_counts(rng, 30) * 1.0, random_weights(rng, 30)
    counts[rng.random(counts.shape) < 0.05] = np.nan
    start = rng.integers(0, 25, rng.integers(5))
    end = np.minimum(start + rng.integers(1, 20, len(start)), 30)
    is_within = np.zeros(counts.shape, bool)
    for a, b in zip(start, end):
        is_within[a:b, a:b] = True
    got, m = frequency_sums(band_of(counts, weights, 12), start, end), balanced(counts, weights)
    for k, side in np.ndindex(12, 2):
        values = m.diagonal(k)[is_within.diagonal(k) == side]
        np.testing.assert_allclose(got[:, side, k], [np.nansum(values), np.isfinite(values).sum()])


def test_domains_hold_more_contacts(cli, simulated, tmp_path):
    clr, truth = simulated
    table = robustad.contact_frequency(clr, truth).set_index("distance")
    ratios = (table.within / table.between).loc[50_000:300_000]
    assert len(ratios) == 26 and ratios.mean() > 1.4
    cli("armatus", clr.filename, "-o", tmp_path / "a")
    words = "score", clr.filename, tmp_path / "a.ensemble.tsv", "-o", tmp_path / "f.tsv"
    cli(*words, "--by-distance", "--plot", tmp_path / "f.png")
    assert pd.read_csv(tmp_path / "f.tsv", sep="\t").gamma.nunique() == 11
