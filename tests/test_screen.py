"""The work that a call spares itself."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from maps import band_of, random_counts, random_weights

from cooltools_robustad.core.decoy import stretches_of
from cooltools_robustad.core.domains.nesting import ordered_ends
from cooltools_robustad.core.domains.rule import Screen
from cooltools_robustad.core.domains.screen import Verdicts, plausible_pairs
from cooltools_robustad.core.domains.tallies import Tallies


@given(st.integers(0, 999))
def test_the_screen_follows_its_equation(seed):
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, 70)
    band = band_of(random_counts(rng, 70, 10), weights, 40)
    ratios = band.dense(40) / band.decay()[:, None]
    edges, is_right = ordered_ends(rng.integers(1, 60, 4), rng.integers(10, 69, 4))
    got = plausible_pairs(
        Tallies(band, edges, is_right, 1.2, False), len(edges), 40, Screen(8, 1.1)
    )

    def mean(rows_of, diagonals):
        values = np.concatenate([ratios[k, rows_of(k)] for k in diagonals])
        return np.nanmean(values) if np.isfinite(values).any() else np.nan

    for i, j in zip(*np.triu_indices(len(edges), 1)):
        a, b = edges[i], edges[j]
        is_pair = is_right[j] and not is_right[i] and b - a <= 40
        if is_pair and b - a > 8:
            corner = range(int(2 / 3 * (b - a)), b - a)
            inside = mean(lambda k, a=a, b=b: slice(a, b - k), corner)
            crossing = [mean(lambda k, at=at: slice(max(at - k, 0), at), corner) for at in (a, b)]
            if abs(inside - 1.1 * np.fmax(*crossing)) < 1e-4:
                continue
            is_pair = not inside < 1.1 * np.fmax(*crossing)
        assert got[i, j - i] == is_pair


def test_a_small_decoy_spans_its_region():
    positions = stretches_of(np.arange(50_000), 0.3, 20)
    assert len(positions) == 15_000 and (positions[0], positions[-1]) == (0, 49_999)
    assert np.ptp(np.bincount(positions // 10_000)) < 700


def test_a_resample_takes_the_verdicts_of_its_map():
    def long_pairs(counts, left, right, verdicts):
        edges, is_right = ordered_ends(np.array(left), np.array(right))
        tallies = Tallies(band_of(counts, np.ones(120), 80), edges, is_right, 1.2, False)
        i, step = np.nonzero(plausible_pairs(tallies, len(edges), 80, Screen(8, 1.1), verdicts))
        return list(zip(edges[i], edges[i + step]))

    flat = np.full((120, 120), 10.0)
    block = flat.copy()
    block[30:60, 30:60] = 30
    verdicts = Verdicts()
    assert long_pairs(block, [30, 70], [60, 100], verdicts) == [(30, 60)]
    assert long_pairs(flat, [31, 40, 70], [58, 100], verdicts) == [(31, 58)]
    assert long_pairs(flat, [31, 40, 70], [58, 100], None) == []
