"""Small cases that pin the decisions of the analyses and of their readers."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from maps import intervals_table

import cooltools_robustad as robustad
from cooltools_robustad.chromosomes import check_names
from cooltools_robustad.evidence.agreement import blocks, shuffle_lengths
from cooltools_robustad.evidence.clusters import number_by_occupancy
from cooltools_robustad.evidence.permutation import log10_ratio, permutation_test
from cooltools_robustad.io.tables.intervals import check_on_genome, named_tables, one_bin
from cooltools_robustad.io.tables.signal import mean_signal

bed = partial(intervals_table, chrom="c")


def test_touching_intervals_are_separate_blocks():
    assert blocks(np.array([[0, 5], [5, 9], [6, 12]])).tolist() == [[0, 5], [5, 12]]


def test_ends_on_two_chromosomes_are_distinct():
    a = pd.concat([bed((0, 100)), bed((50, 100), chrom="d")])
    b = pd.concat([bed((0, 50)), bed((0, 100), chrom="d")])
    assert robustad.compare_domains(a, b, tolerance=0).boundary_jaccard[0] == pytest.approx(2 / 6)


def test_a_chromosome_ends_a_gap():
    a = pd.concat([bed((0, 100)), bed((0, 100), chrom="d")])
    b = pd.concat([bed((0, 50)), bed((50, 100), chrom="d")])
    assert robustad.compare_domains(a, b, tolerance=0).vi[0] == pytest.approx(np.log(2))


def test_the_baseline_is_shuffled():
    cuts = np.cumsum(np.arange(20)) * 1000
    a = bed(*zip(cuts, cuts[1:]))
    row = robustad.compare_domains(a, a, tolerance=0).iloc[0]
    assert row.domain_jaccard == 1
    assert row.domain_jaccard_shuffled < 0.2


def test_loops_on_two_chromosomes_support_nothing():
    loops = bed((0, 10), (0, 10), chrom2=["c", "d"], start2=90, end2=100)
    assert robustad.loop_support(bed((0, 100)), loops, tolerance=5).n_loops.tolist() == [1]


def test_a_missing_mark_counts_as_a_hundredth_of_its_mean():
    ratios = log10_ratio(np.array([0.0, 200.0]), np.array([10.0, 2.0]))
    np.testing.assert_allclose(ratios, [-1, 2])


def test_the_least_pvalue_is_two_sided_and_above_zero():
    low = np.array([0])
    test = permutation_test(np.arange(1000.0), low, low + 50, 9, np.random.default_rng(0))
    assert test.pvalue.tolist() == [2 / 10]
    assert not test.is_high[0]


def test_histones_count_unmarked_steps_and_skip_empty_domains():
    domains = bed((0, 1000), (1000, 2000), (2000, 3000))
    k27 = bed((0, 1500), value=10.0)
    k36 = bed((0, 1500), value=1.0)
    table = robustad.histone_ratio(domains, k27, k36)
    np.testing.assert_allclose(table.log10_ratio, [1, 1, np.nan])
    table = robustad.histone_ratio(domains, k27.assign(end=1000), k36)
    # Of the 20 steps kept, H3K27me3 has 10 and H3K36me3 15, so their floors are 0.05 and 0.0075.
    assert table.log10_ratio[1] == pytest.approx(np.log10([0.05, 0.05 / 0.0075]).mean())
    assert table.mark[2] == "neither"


def test_clusters_are_numbered_by_the_occupancy_of_their_domains():
    labels = np.array([0, 0, 1, 2])
    numbers = number_by_occupancy(labels, np.array([0, 10, 2, 3]), np.array([9, 1, 1, 1]))
    assert numbers.tolist() == [3, 3, 2, 1]
    assert number_by_occupancy(np.arange(3), np.array([2, 1, 3]), np.ones(3)).tolist() == [2, 3, 1]


def test_the_default_tolerance_is_the_coarser_bin():
    one_based = bed((5001, 20_000), (20_001, 31_234))
    assert one_bin(None, one_based) == 5000
    assert one_bin(None, one_based, bed((25_000, 50_000))) == 25_000
    assert one_bin(None, bed((0, 1_000_000))) == 10_000
    with pytest.warns(UserWarning, match="`tolerance`"):
        assert one_bin(None, bed((10, 50), (17, 90))) == 10_000


def test_tables_get_the_shortest_distinct_names():
    assert list(named_tables(["x/a.bed.gz", "b.tsv"], "set")) == ["a", "b"]
    assert list(named_tables(["x/a.bed", "y/a.bed"], "set")) == ["x/a.bed", "y/a.bed"]
    assert list(named_tables(["a.bed", "a.bed"], "set")) == ["a (1)", "a (2)"]


def test_signal_is_averaged_over_steps():
    domains = bed((0, 25))
    means = mean_signal(bed((0, 15), (10, 25), value=[2, 4]), "x", domains, 10)
    np.testing.assert_allclose(means["c"], [2, 5, 2])
    with pytest.raises(ValueError, match="negative"):
        mean_signal(bed((0, 15), value=-1), "x", domains, 10)
    with pytest.raises(ValueError, match="decimal point"):
        mean_signal(bed((0, 15), value="1,5"), "x", domains, 10)


def test_only_the_innermost_domains_make_the_partition():
    nested = bed((0, 20), (80, 100), (0, 50))
    assert robustad.compare_domains(nested, nested[:2], tolerance=0).vi[0] == 0


def test_domains_match_only_at_both_ends():
    assert robustad.compare_domains(bed((0, 50)), bed((0, 90)), tolerance=5).domain_jaccard[0] == 0


def test_gaps_are_shuffled():
    starts = np.cumsum(np.arange(2, 12))
    before = np.column_stack([starts, starts + 1])
    after = shuffle_lengths(before, np.random.default_rng(0))
    assert sorted(after[:, 0]) != sorted(starts)


def test_an_anchor_must_overlap_the_window():
    loops = bed(*[(0, 1)] * 4, chrom2="c", start2=[94, 95, 104, 105], end2=[95, 96, 105, 106])
    assert robustad.loop_support(bed((0, 100)), loops, tolerance=5).n_loops.tolist() == [2]


def test_two_peaks_tag_a_boundary_once():
    table = robustad.peak_enrichment(bed((1000, 9000)), bed((990, 995), (1001, 1005)), tolerance=50)
    assert table.tagged_share[0] == 0.5


def test_each_domain_takes_the_nearest_steps_of_its_own_chromosome():
    # The mean length is 1 kb, so a step is 100 bp.
    domains = pd.concat([bed((0, 2850)), bed((160, 290), (360, 380), chrom="d")])
    steps = [(start, start + 100) for start in range(0, 500, 100)]
    k27 = pd.concat([bed((0, 3000), value=1), bed(*steps, chrom="d", value=10 ** np.arange(5))])
    table = robustad.histone_ratio(domains, k27, k27.assign(value=1))
    np.testing.assert_allclose(table.log10_ratio, [0, 2, 3], atol=1e-6)


def test_intervals_must_fit_the_genome():
    with pytest.raises(ValueError, match="names differ"):
        check_names(["chr1", "2"], ["chr1", "chr2"], "a", "b")
    check_on_genome(bed((0, 105)), {"c": 100}, "a", "b", slack=5)
    with pytest.raises(ValueError, match="beyond the end"):
        check_on_genome(bed((0, 106)), {"c": 100}, "a", "b", slack=5)
