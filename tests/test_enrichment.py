"""Baselines, groupings and empty sets in enrich, cluster and compare; the choice of figure."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import intervals_table
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.evidence.overlaps import motif_pairs
from cooltools_robustad.evidence.rotations import rotations
from cooltools_robustad.evidence.signal_profiles import signal_profiles
from cooltools_robustad.line import Line

KB = 1000
bed = partial(intervals_table, chrom="chr1", unit=KB)


def points(positions, **columns):
    return bed(*[(at, at + 0.1) for at in positions], **columns)


def tiling(seed, n=60):
    cuts = 10 * np.cumsum(np.random.default_rng(seed).integers(10, 80, n + 1))
    return bed(*zip(cuts, cuts[1:]))


def corners(domains):
    return domains.assign(
        end=domains.start + KB, chrom2=domains.chrom, start2=domains.end - KB, end2=domains.end
    )


def summary(table):
    rows = table.query("offset == 0 and strand == 'any'")
    return rows.set_index(rows.columns[0])


@pytest.mark.parametrize("spacing", [1, 2.5, 5])
def test_evenly_spaced_peaks_are_not_enriched(spacing):
    domains = bed((0, 200), (200, 550), (550, 900))
    table = robustad.peak_enrichment(domains, points(np.arange(0.3, 900, spacing)))
    np.testing.assert_allclose(table[["fold_change", "fold_change_shuffled"]], 0, atol=1e-12)
    assert (table.pvalue == 1).all()
    legend = robustad.plot_result(table).axes[0].get_legend()
    assert "1.0-fold" in legend.get_texts()[0].get_text()


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_profiles_equal_a_loop(seed):
    rng = np.random.default_rng(seed)
    domains = pd.concat([tiling(seed, 2), tiling(seed + 1, 1).assign(chrom="chr2")])
    peaks = points(rng.integers(0, 2000, 200) / 2, chrom=["chr1", "chr2"] * 100)
    counts = {offset: [] for offset in range(-500 * KB, 501 * KB, 5 * KB)}
    tagged = []
    for chrom, own in domains.groupby("chrom"):
        near = peaks[peaks.chrom == chrom]
        middles = (near.start + near.end).to_numpy() // 2
        first, last = min(*own.start, *near.start), max(*own.end, *near.end)
        for site in {*own.start, *own.end}:
            tagged.append(((near.start < site + 3 * KB) & (near.end > site - 3 * KB)).any())
            for offset, found in counts.items():
                low, high = site + offset - 2500, site + offset + 2500
                if first <= low and high <= last:
                    found.append(((low <= middles) & (middles < high)).sum())
    table = robustad.peak_enrichment(domains, peaks, tolerance=3 * KB, shuffles=0)
    both = table.query("side == 'both'")
    expected = [np.mean(found) if found else np.nan for found in counts.values()]
    np.testing.assert_allclose(both.peaks_per_boundary, expected)
    assert both.tagged_share.iloc[0] == pytest.approx(np.mean(tagged))
    assert both.pvalue.isna().all()


def test_rotations_keep_to_the_chromosome_and_the_grid():
    domains = pd.concat([tiling(0, 5), tiling(1, 5).assign(chrom="chr2")])
    line = Line.covering([domains], gap=1)
    low, high = line.limits(domains)
    for moved in rotations(line, domains, "start", grid=10 * KB, shuffles=50, seed=0):
        assert ((low <= moved) & (moved <= high)).all()
        assert not ((moved - line.place(domains, "start")) % (10 * KB)).any()
        assert len(set(moved)) == len(moved)


def test_peaks_at_boundaries_beat_the_baseline():
    domains = tiling(0)
    noise = np.random.default_rng(1).integers(0, 30_000, 500)
    peaks = points([*domains.start / KB, *noise])
    table = robustad.peak_enrichment(domains, peaks)
    row = summary(table).loc["both"]
    assert row.pvalue < 0.02
    assert abs(row.fold_change_shuffled) < 0.2
    assert row.tagged_share > 2 * row.tagged_share_shuffled
    assert_frame_equal(table, robustad.peak_enrichment(domains, peaks))
    assert not table.equals(robustad.peak_enrichment(domains, peaks, seed=1))


def test_unrelated_peaks_get_even_pvalues():
    rng = np.random.default_rng(0)
    pvalues = [
        robustad.peak_enrichment(
            tiling(seed), points(rng.integers(0, 35_000, 3000)), shuffles=19
        ).pvalue[0]
        for seed in range(30)
    ]
    assert 0.35 < np.mean(pvalues) < 0.7


def test_loops_at_corners_beat_the_baseline():
    domains = tiling(0)
    table = robustad.loop_support(domains, corners(domains))
    assert table.is_supported.all()
    assert 0 < table.supported_shuffled.mean() < 0.05
    assert table.support_pvalue[0] < 0.02
    assert robustad.loop_support(domains, corners(tiling(1))).support_pvalue[0] > 0.05


def test_boundaries_are_grouped_by_the_domains_that_share_them():
    domains = bed((100, 300), (100, 300), (100, 500), (300, 500), (100, 700))
    table = robustad.peak_enrichment(domains, points([100, 300]), by="sharing")
    assert summary(table).n_boundaries.to_dict() == {1: 1, 2: 2, 3: 1, 4: 0}
    np.testing.assert_allclose(summary(table).tagged_share, [0, 0.5, 1, np.nan])


def test_domains_against_gaps():
    domains = bed((0, 400), (100, 200), (400, 500), (600, 1100), (1200, 1500))
    table = robustad.peak_enrichment(domains, points([150, 510, 550, 590, 1600]), by="gaps")
    rows = summary(table)[["n_boundaries", "tagged_share", "peaks_per_mb"]]
    np.testing.assert_allclose(rows.loc["domain"], [4, 0.25, 1 / 1.3])
    np.testing.assert_allclose(rows.loc["gap"], [2, 0.5, 15])


def test_the_nearest_motifs_give_the_orientation():
    domains = bed((100, 200), (200, 300), (100, 300), (300, 400), (400, 500))
    motifs = points([100, 105, 200, 300, 400], strand=list("+--+."))
    assert motif_pairs(domains, motifs, 10 * KB, "x").orientation.tolist() == [
        "convergent",
        "divergent",
        "tandem",
        "single",
        "none",
    ]
    with pytest.raises(robustad.InputError, match="no strands"):
        motif_pairs(domains, points([100]), 10 * KB, "x")


def test_signal_is_profiled_around_each_end():
    domains = pd.concat([bed((50, 200), (200, 600)), bed((0, 100), chrom="chr2")])
    with pytest.warns(robustad.RobustadWarning, match="chr2"):
        table = signal_profiles(domains.reset_index(drop=True), bed((195, 210), value=4.0))
    around = ["signal_right_-10000", "signal_right_0", "signal_right_10000"]
    np.testing.assert_allclose(table.loc[0, around], [0, 4, 2])
    assert table.signal_left_0[1] == 4
    assert np.isnan(table["signal_left_-60000"][0])
    assert table.loc[2].isna().all()


def test_histones_name_a_chromosome_that_a_track_lacks():
    domains = pd.concat([bed((0, 100)), bed((0, 100), chrom="chr2")])
    with pytest.warns(robustad.RobustadWarning, match="chr2"):
        table = robustad.histone_ratio(domains, domains.assign(value=10), bed((0, 100), value=1))
    np.testing.assert_allclose(table.log10_ratio, [1, np.nan])


def test_many_sets_make_a_figure_of_normal_size():
    table = robustad.compare_domains({f"set {i}": tiling(i, 9) for i in range(17)}, shuffles=0)
    assert table.size_median_a[0] == tiling(0, 9).eval("end - start").median()
    figure = robustad.plot_result(table)
    assert max(figure.get_size_inches()) < 10
    assert figure.axes[0].images[0].get_array().shape == (17, 17)


def test_each_gamma_is_compared_by_its_best_solution():
    ensemble = pd.concat(
        [
            tiling(0).assign(gamma=0.0, rank=1),
            tiling(1).assign(gamma=0.0, rank=2),
            tiling(2, 40).assign(gamma=0.5, rank=1),
        ]
    )
    table = robustad.compare_domains(ensemble, tiling(0), by_gamma=True)
    assert table[["gamma", "n_a"]].to_numpy().tolist() == [[0, 60], [0.5, 40]]
    assert table.moc.tolist() == pytest.approx(
        [1, robustad.compare_domains(tiling(2, 40), tiling(0)).moc[0]]
    )
    table.attrs.clear()
    assert robustad.plot_result(table).axes[-1].get_xlabel() == "Gamma"
    with pytest.raises(robustad.InputError, match="no column gamma"):
        robustad.compare_domains(tiling(0), tiling(0), by_gamma=True)


def test_the_figure_follows_what_made_the_table():
    def label(table, **options):
        return robustad.plot_result(table, **options).axes[0].get_xlabel()

    domains = tiling(0)
    loops = robustad.loop_support(domains, corners(domains)).assign(cluster=1, data=2, moc=3)
    assert label(loops) == "Size (Mb)"
    track = domains.assign(value=1)
    both = robustad.histone_ratio(loops, track, track)
    assert "H3K27me3" in label(both)
    assert label(both, kind="loops") == "Size (Mb)"
    loops.attrs.clear()
    both.attrs.clear()
    assert label(loops) == "Size (Mb)"
    with pytest.raises(robustad.InputError, match="`kind`"):
        label(both)
    with pytest.raises(robustad.InputError, match="umap1"):
        label(loops, kind="cluster")


@pytest.mark.parametrize(
    ("words", "n_rows"),
    [
        ("enrich peaks none ctcf", 3 * 2 * 201),
        ("enrich peaks none ctcf --by sharing", 4 * 2 * 201),
        ("enrich peaks none ctcf --by gaps", 2 * 2 * 201),
        ("enrich loops none dots", 0),
        ("enrich histones none ctcf ctcf", 0),
        ("cluster none ctcf --motifs ctcf --signal ctcf", 0),
        ("compare none some", 1),
        ("compare none none some none", 6),
        ("compare gammas some --by-gamma", 1),
    ],
)
def test_no_domains_are_valid_input(cli, tmp_path, words, n_rows):
    tables = {
        "some": tiling(0),
        "ctcf": points([100], name=".", score=1, strand="+"),
        "dots": corners(tiling(0)),
        "gammas": tiling(0).assign(gamma=0)[:0],
    }
    paths = {name: tmp_path / f"{name}.bed" for name in [*tables, "none"]}
    paths["none"].touch()
    for name, table in tables.items():
        table.to_csv(paths[name], sep="\t", index=False, header=name == "gammas")
    arguments = [paths.get(word, word) for word in words.split()]
    cli(*arguments, "-o", tmp_path / "x.tsv", "--plot", tmp_path / "x.svg")
    table = pd.read_table(tmp_path / "x.tsv")
    assert len(table) == n_rows
    assert table.filter(["moc", "fold_change", "pvalue"]).isna().all(axis=None)
    assert (tmp_path / "x.svg").stat().st_size


def test_other_spellings_layouts_and_lists_of_boundaries(tmp_path):
    domains = tiling(0)
    peaks = points(domains.start / KB)
    expected = robustad.peak_enrichment(domains, peaks, shuffles=0)
    with pytest.warns(robustad.RobustadWarning, match="chr1"):
        bare = robustad.peak_enrichment(domains, peaks.assign(chrom="1"), shuffles=0)
    assert_frame_equal(bare, expected)

    path = tmp_path / "reversed.txt"
    domains[["end", "start", "chrom"]].to_csv(path, sep="\t", header=False, index=False)
    assert_frame_equal(robustad.peak_enrichment(path, peaks, shuffles=0, columns="3,2,1"), expected)
    assert robustad.compare_domains(path, domains, columns="3,2,1").domain_jaccard[0] == 1

    boundaries = domains.assign(start=domains.start - 5 * KB, end=domains.start + 5 * KB)
    row = robustad.peak_enrichment(boundaries, peaks, shuffles=0).iloc[0]
    assert (row.n_boundaries, row.tagged_share) == (len(domains), 1)
    with pytest.raises(robustad.InputError, match="boundaries"):
        robustad.peak_enrichment(boundaries, peaks, by="gaps")
