"""The model of changes: its kernels against their equations, its events, and real designs."""

import shutil

import cooler
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import band_of, blocks_cooler, random_counts, write_cooler
from test_cohort import EDGES, FOLDS, NAMES, sheet_of

import cooltools_robustad as robustad
from cooltools_robustad.changes.edges import edge_deviations
from cooltools_robustad.changes.linear_model import excess_variance
from cooltools_robustad.changes.shares import Margins, fit_shares
from cooltools_robustad.core.boundaries.rule import Contrast

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning"),
]
CHANGED = ["stronger", "weaker"]


def slow_edge(observed, expected, edge, rows, window):
    def total(matrix, pixels):
        return sum(matrix[i, j] for i, j in pixels if i >= 0 and j < len(matrix))

    numerator = denominator = spread = overlap = 0
    for k in range(1, window + 1):
        crossing = [(i, i + k) for i in range(edge - k, edge)]
        left = [(i, i + k) for i in range(edge, edge + rows)], crossing[-rows:]
        right = [(j - k, j) for j in range(edge - rows, edge)], crossing[:rows]
        shares = []
        for inside, across in (left, right):
            share = total(expected, inside) / (total(expected, inside + across) or 1)
            numerator += total(observed, inside) * (1 - share)
            denominator += total(observed, across) * share
            spread += total(expected, across) * share
            shares.append(share)
        overlap += total(expected, set(left[1]) & set(right[1])) * np.prod(shares)
    variance = (spread + 2 * overlap) / spread**2 / np.log(2) ** 2
    return np.log2((numerator + 0.5) / (denominator + 0.5)), variance


@given(st.integers(0, 999), st.integers(2, 5), st.integers(4, 15))
def test_edges_follow_their_equation(seed, rows, window):
    rng = np.random.default_rng(seed)
    observed = random_counts(rng, 40)
    expected = (observed + random_counts(rng, 40)) / 2
    bands = [band_of(own, np.ones(40), 20) for own in (observed, expected)]
    got = np.array(edge_deviations(*bands, Contrast(rows, rows, window, window)))
    for edge in rng.integers(rows, 40 - rows, 3):
        slow = slow_edge(observed, expected, edge, rows, window)
        np.testing.assert_allclose(got[:, edge], slow, rtol=1e-4, atol=1e-6)


@given(st.integers(0, 999), st.integers(2, 4))
def test_shares_recover_each_library(seed, n_samples):
    """Noiseless samples that differ only in bias and decay are expected exactly as they are."""
    rng = np.random.default_rng(seed)
    shared = 1e4 * (random_counts(rng, 50) + 1.0)
    distance = abs(np.subtract(*np.indices(shared.shape))) + 1.0
    biases = rng.lognormal(0, 0.15, (n_samples, 50))
    maps = [shared * np.outer(own, own) * distance ** -rng.uniform(0, 0.5) for own in biases]
    bands = [band_of(own, np.ones(50), 30) for own in maps]
    total = band_of(sum(maps), np.ones(50), 30)
    shares = fit_shares(total, [Margins.of(band, range(5, 25)) for band in bands], range(5, 25))
    for sample, band in enumerate(bands):
        np.testing.assert_allclose(shares.expected(sample).counts, band.counts, rtol=0.05)


def test_the_excess_variance_ignores_a_few_changes():
    rng = np.random.default_rng(0)
    values = rng.normal(0, np.sqrt(0.01 + 0.04), (4000, 2))
    values[:80, 0] += 5
    assert excess_variance(values, np.full(values.shape, 0.01)) == pytest.approx(0.04, rel=0.2)


def altered(path, source, keep):
    """A map with a share `keep(rows, columns)` of each pixel's reads."""
    counts = cooler.Cooler(source).matrix(balance=False)[:]
    thinned = np.random.default_rng(0).binomial(counts, keep(*np.indices(counts.shape)))
    return write_cooler(path, {"c": thinned}, other=0).filename


def test_a_new_boundary_splits_a_domain_that_is_still_there(cli, tmp_path):
    a, full = (blocks_cooler(tmp_path / f"{i}.cool", EDGES, i, 4, depth=150) for i in (0, 1))
    b = altered(tmp_path / "b.cool", full, lambda i, j: 1 - 0.5 * ((i < 210) != (j < 210)))
    for first, second, boundary, domain in ((a, b, "gained", "split"), (b, a, "lost", "merged")):
        boundaries, domains = robustad.diff_tads(first, second)
        with_event = boundaries.dropna(subset="event")
        assert set(with_event.event) == {boundary} and (abs(with_event.start - 2.1e6) <= 1e4).all()
        assert domains.set_index("name").event[NAMES[4]] == domain
        assert not (domains.event.isin(["lost", "gained"]) & (domains.change == "unchanged")).any()
    summary = cli("diff", "-a", a, "-b", b, "-o", tmp_path / "x").stderr
    assert "Boundaries by event: 1 (gained: 1)" in summary and "the reference, a" in summary


def test_a_change_that_makes_no_boundary_is_found_by_the_scan(tmp_path):
    """Contacts across one edge are in excess in a, and ordinary in b."""
    full = [blocks_cooler(tmp_path / f"{i}.cool", EDGES, i, depth=200) for i in (0, 1)]
    a = altered(tmp_path / "a.cool", full[0], lambda i, j: 0.6 + 0.4 * ((i < 210) != (j < 210)))
    boundaries = robustad.diff_tads(a, full[1]).boundaries
    [peak] = boundaries[~boundaries.is_called].itertuples()
    assert (peak.start, peak.change, pd.isna(peak.event)) == (2_100_000, "stronger", True)
    assert peak.effect == pytest.approx(peak.strength_b1 - peak.strength_a1, abs=1e-5)
    assert peak.qvalue > 100 * peak.pvalue
    given_sites = robustad.diff_tads(a, full[1], sites=robustad.call_boundaries(a)).boundaries
    assert given_sites.is_called.all()


def test_a_change_at_a_step_in_copy_number_gets_no_event(tmp_path):
    a, full = (blocks_cooler(tmp_path / f"{i}.cool", EDGES, i, depth=200) for i in (0, 1))

    def fewer_copies(i, j):
        return 1 - 0.6 * (((i >= 210) & (i < 410)) | ((j >= 210) & (j < 410)))

    boundaries, domains = robustad.diff_tads(a, altered(tmp_path / "b.cool", full, fewer_copies))
    changed = boundaries[boundaries.change.isin(CHANGED)]
    assert len(changed) and changed.is_at_copy_edge.all()
    assert (np.sign(changed.coverage_step) == np.where(changed.start < 3e6, -1, 1)).all()
    assert boundaries.event.isna().all() and domains.event.isna().all()


def test_the_reference_and_the_column_are_obeyed(cli, tmp_path):
    sheet = sheet_of(tmp_path, [{6: 1}, {6: 3}, {6: 3}], genotype=["ko", "WT", "het"])
    with pytest.warns(robustad.RobustadWarning, match="Nothing is tested.*genotype"):
        assert "change" not in robustad.call_cohort(sheet).domains
    sheet.to_csv(tmp_path / "s.csv", index=False)
    options = "--condition", "genotype", "--reference", "wt", "-o", tmp_path / "x"
    assert "the reference, WT" in cli("cohort", tmp_path / "s.csv", *options).stderr
    row = robustad.read_table(tmp_path / "x.domains.cohort.tsv").set_index("name").loc[NAMES[6]]
    assert (row.change, row.changed_in, row.event) == ("weaker", "ko", "lost")
    assert row.effect == pytest.approx(row.mean_ko - row.mean_WT, abs=1e-5)


def test_repeats_of_one_subject_are_not_replicates(tmp_path):
    """Subjects differ at every domain, and the conditions do not."""
    rng = np.random.default_rng(1)
    of_subjects = [dict(enumerate(FOLDS * rng.lognormal(0, 0.25, len(FOLDS)))) for _ in range(4)]
    subjects = np.repeat(range(4), 4)
    sheet = sheet_of(tmp_path, [of_subjects[own] for own in subjects], donor=subjects)
    nested = sheet.assign(condition=subjects // 2)
    assert robustad.call_cohort(nested).domains.change.isin(CHANGED).any()
    assert not robustad.call_cohort(nested, subject="donor").domains.change.isin(CHANGED).any()


def test_pairs_cancel_what_differs_between_subjects(tmp_path):
    rng = np.random.default_rng(1)
    folds = []
    for _ in range(3):
        own = dict(enumerate(FOLDS * rng.lognormal(0, 0.4, len(FOLDS))))
        folds += [own, own | {8: 1.5 * own[8]}]
    sheet = sheet_of(tmp_path, folds, condition=list("xy") * 3, mouse=list("ppqqrr"))
    unpaired, paired = (
        robustad.call_cohort(sheet, subject=own).domains.set_index("name").change[NAMES[8]]
        for own in (None, "mouse")
    )
    assert (unpaired, paired) == ("unchanged", "stronger")


def test_faults_of_a_design_are_named(tmp_path):
    sheet = sheet_of(tmp_path, [{}] * 4, condition=list("xxyy"))
    with pytest.warns(robustad.RobustadWarning, match="Condition and time are confounded"):
        robustad.call_cohort(sheet.assign(time=[0, 0, 1, 1]))
    moved = blocks_cooler(tmp_path / "moved.cool", EDGES, 9, FOLDS, shift=1)
    with pytest.warns(robustad.RobustadWarning, match=r"left out of the tests: s3 \(\+1\)"):
        table = robustad.call_cohort(sheet.assign(path=[*sheet.path[:3], moved])).boundaries
    np.testing.assert_allclose(table.mean_y, table.strength_s2, atol=1e-5)
    copy = shutil.copy(sheet.path[0], tmp_path / "copy.cool")
    with pytest.raises(ValueError, match="s0, s1 hold the same counts"):
        robustad.call_cohort(sheet.assign(path=[sheet.path[0], copy, *sheet.path[2:]]))


def test_an_outlier_is_judged_within_its_condition(tmp_path):
    other = dict(enumerate(FOLDS[::-1]))
    sheet = sheet_of(tmp_path, [{}] * 4 + [other, other, {}], condition=list("xxxxyyy"))
    assert robustad.call_cohort(sheet).samples.is_outlier.tolist() == [False] * 6 + [True]
    alone = sheet[:5]
    assert not robustad.call_cohort(alone).samples.is_outlier.any()


def test_masked_bins_are_no_deletion(tmp_path):
    a, full = (blocks_cooler(tmp_path / f"{i}.cool", EDGES, i) for i in (0, 1))
    clr = cooler.Cooler(full)
    weight = clr.bins()["weight"][:].mask(np.arange(clr.shape[0]) // 100 == 2)
    b = write_cooler(tmp_path / "b.cool", {"c": clr.matrix(balance=False)[:]}, weight=weight)
    with pytest.warns(robustad.RobustadWarning) as said:
        robustad.diff_tads(a, b, preset="paper")
    text = " ".join(str(own.message) for own in said)
    assert "masked" in text and "deletion" not in text


def test_real_changes(data):
    maps = [data / "mouse_25kb" / f"{name}.cool" for name in ("ES", "neurons")]
    boundaries, domains = robustad.diff_tads(*maps)
    assert domains.set_index("name").event["chr18:53975000-56350000"] == "split"
    assert boundaries.query("start == 55e6").event.tolist() == ["gained"]
    mouse = [data / "mouse_10kb" / f"CH12_{name}.cool" for name in ("WT", "CTCF_mutant")]
    changes = robustad.diff_tads(*mouse).boundaries.change
    assert (changes == "weaker").sum() >= 25 and (changes == "stronger").sum() <= 2
