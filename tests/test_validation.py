"""Scoring, comparing, enriching and exporting any domains."""

import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import cooltools
import naive
import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from maps import balanced, intervals_table, random_counts, random_weights, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.evidence.agreement import MEASURES, blocks, shuffle_lengths
from cooltools_robustad.simulation.maps import recovery

KB = 1000
bed = partial(intervals_table, chrom="c", unit=KB)


def test_scores_of_crossing_domains(tmp_path):
    rng = np.random.default_rng(2)
    counts, weights = random_counts(rng, 60), random_weights(rng, 60)
    clr = write_cooler(tmp_path / "x.cool", {"c": counts}, weight=weights)
    m = balanced(counts, weights)
    spans = [(20, 30), (5, 40), (8, 22), (10, 15), (5, 40), (35, 60), (0, 9), (21, 38)]
    table = robustad.score_domains(
        clr, bed(*spans, unit=10_000).eval("start = start + 1"), divisive_weights=False
    )
    for (a, end), row in zip(spans, table.itertuples(), strict=True):
        nested = [(p, q - 1) for p, q in spans if a <= p and q <= end and (p, q) != (a, end)]
        assert row.score == pytest.approx(
            naive.domain_score(m, a, end - 1, nested, 1.2, False), abs=1e-6
        )
        assert row.unmasked_score == pytest.approx(
            naive.domain_score(m, a, end - 1, [], 1.2, False), abs=1e-6
        )
        ratios = [
            np.diag(m[a:end, a:end], k) / np.nanmean(np.diag(m, k)) for k in range(2, end - a)
        ]
        assert row.mean_oe == pytest.approx(np.nanmean(np.concatenate(ratios)), abs=1e-5)


def test_score_agrees_with_call_and_cooltools(cli, clr, prefix, calls, tmp_path):
    cooltools.expected_cis(clr).to_csv(tmp_path / "e.tsv", sep="\t", index=False, na_rep="nan")
    insulation = cooltools.insulation(clr, [100_000])
    table = robustad.score_domains(
        clr, f"{prefix}.domains.bed", expected=tmp_path / "e.tsv", insulation=insulation
    )
    columns = ["name", "score", "unmasked_score", "level", "parent", "kind"]
    assert_frame_equal(table[columns], calls[1][columns], check_dtype=False)
    np.testing.assert_allclose(
        table.mean_oe, robustad.score_domains(clr, calls[1]).mean_oe, atol=1e-6
    )
    at_end = (
        calls[1].merge(insulation, on=["chrom", "end"], how="left").log2_insulation_score_100000
    )
    np.testing.assert_array_equal(table.right_log2_insulation_score_100000, at_end)
    with pytest.raises(ValueError, match="same view and resolution"):
        robustad.score_domains(
            clr, calls[1], expected=cooltools.expected_cis(clr).query("dist < 600")
        )


def test_unscorable_rows_are_kept(clr, calls):
    gap = calls[0][calls[0].is_bad_bin.rolling(8).sum() == 8].iloc[0]
    rows = [
        ("chr1", 100, 4000),
        ("chrUn", 0, 10**6),
        (gap.chrom, gap.end - 80_000, gap.end),
        ("chr2", 7_800_000, 8_003_000),
    ]
    table = robustad.score_domains(clr, pd.DataFrame(rows, columns=["chrom", "start", "end"]))
    assert table.score.isna().tolist() == [True, True, True, False]


@pytest.mark.filterwarnings("ignore:.*every local minimum")
@pytest.mark.parametrize("threshold", ["Li", 0])
def test_insulation_boundaries_become_domains(simulated, threshold):
    clr, truth = simulated
    domains = robustad.call_domains(
        clr, cooltools.insulation(clr, [50_000, 100_000], threshold=threshold)
    )
    assert recovery(domains, truth, 10_000)[2] > 0.65


def test_measures_of_a_small_case():
    a, b = bed((0, 40), (40, 100)), bed((0, 50), (80, 100))
    row = robustad.compare_domains(a, b).iloc[0]
    assert row.tolerance == 20 * KB
    assert row.moc == pytest.approx(
        (40**2 / 2000 + 10**2 / 3000 + 30**2 / 1800 + 20**2 / 1200 - 1) / (6**0.5 - 1)
    )
    entropy = scipy.stats.entropy
    assert row.vi == pytest.approx(
        2 * entropy([40, 10, 30, 20]) - entropy([40, 60]) - entropy([50, 30, 20])
    )
    assert (row.covered_jaccard, row.boundary_jaccard, row.domain_jaccard) == pytest.approx(
        (0.7, 3 / 4, 1 / 3)
    )
    assert robustad.compare_domains(a, b, tolerance=0).boundary_jaccard[0] == pytest.approx(2 / 5)
    assert robustad.compare_domains(a, pd.concat([a, bed((0, 100))])).moc[0] == pytest.approx(1)
    assert len(robustad.compare_domains(a, b, b)) == 3


spans = st.lists(
    st.tuples(st.integers(0, 30), st.integers(1, 9)).map(np.cumsum), min_size=1, max_size=8
)


@given(spans, spans)
@pytest.mark.slow
def test_properties_of_the_measures(a, b):
    ab, ba, aa = (
        robustad.compare_domains(bed(*x), bed(*y), tolerance=KB, shuffles=0).iloc[0]
        for x, y in ((a, b), (b, a), (a, a))
    )
    assert ab[[*MEASURES]].tolist() == pytest.approx(ba[[*MEASURES]].tolist())
    assert aa[[*MEASURES]].tolist() == pytest.approx([1, 0, 1, 1, 1])
    assert all(-1e-12 <= ab[name] <= (np.inf if name == "vi" else 1 + 1e-12) for name in MEASURES)


@given(spans)
def test_a_shuffle_keeps_the_lengths_of_domains_and_gaps(intervals):
    before = np.array(intervals)
    after = shuffle_lengths(before, np.random.default_rng(0))
    np.testing.assert_array_equal(np.diff(before), np.diff(after))
    assert sorted(np.diff(blocks(before).ravel())) == sorted(np.diff(blocks(after).ravel()))


def test_peak_enrichment_of_a_small_case():
    domains = bed((1000, 3000), (5010, 7000))
    peaks = bed((1002, 1003), (1450, 1451), (2984, 2985), (6999, 7000), strand=["+", "+", "-", "-"])
    far = bed((0, 1), (8000, 8001), strand="+")  # so that all the flanks are on the chromosome
    table = robustad.peak_enrichment(domains, pd.concat([peaks, far]))
    summary = table.groupby(["side", "strand"]).first()
    assert summary.fold_change["both", "any"] == pytest.approx((2 / 5) / (1 / 42) - 1)
    assert (
        summary.tagged_share.to_dict().items()
        >= {("left", "+"): 0.5, ("left", "-"): 0, ("right", "-"): 0.5}.items()
    )
    profile = table.query("side == 'right' and strand == '-' and peaks_per_boundary > 0")
    assert profile[["offset", "peaks_per_boundary"]].to_numpy().tolist() == [
        [-15_000, 0.5],
        [0, 0.5],
    ]


def test_loop_support_of_a_small_case():
    loops = bed((105, 106), (480, 495), (100, 110)).assign(
        chrom2="c", start2=[295 * KB, 310 * KB, 520 * KB]
    )
    table = robustad.loop_support(
        bed((100, 300), (310, 500), (100, 500)), loops.eval("end2 = start2 + 1000")
    )
    assert table.n_loops.tolist() == [1, 1, 0]


def test_histone_ratio(tmp_path):
    pybigtools = pytest.importorskip("pybigtools")
    rng, edges = np.random.default_rng(0), np.arange(0, 50_001, 10)
    domains = bed(*[(at, at + 100) for at in range(0, 50_000, 100)])
    k27, k36 = (
        bed(*zip(edges, edges[1:]), value=rng.lognormal(size=5000).astype("f4")) for _ in range(2)
    )
    null = robustad.histone_ratio(domains, k27, k36)
    np.testing.assert_allclose(
        null.log10_ratio, np.log10(k27.value / k36.value).groupby(k27.index // 10).mean(), atol=1e-6
    )
    assert (
        scipy.stats.kstest(null.pvalue, "uniform").pvalue > 0.01 and (null.mark == "neither").all()
    )
    k27.loc[:99, "value"] *= 100
    k36.loc[100:199, "value"] *= 100
    pybigtools.open(str(tmp_path / "k27.bw"), "w").write(
        {"c": 50_000_000}, map(tuple, k27[["chrom", "start", "end", "value"]].values)
    )
    k36[["chrom", "start", "end", "value"]].to_csv(
        tmp_path / "k36.bedGraph", sep="\t", header=False, index=False
    )
    table = robustad.histone_ratio(domains, tmp_path / "k27.bw", tmp_path / "k36.bedGraph")
    assert table.mark[:20].tolist() == ["H3K27me3"] * 10 + ["H3K36me3"] * 10
    np.testing.assert_allclose(table.log10_ratio[20:], null.log10_ratio[20:], atol=1e-5)


@pytest.mark.slow
def test_clusters_follow_occupancy():
    pytest.importorskip("umap")
    rng, starts = np.random.default_rng(0), np.arange(200) * 1010
    is_active = np.arange(200) < 100
    peaks = {
        f"f{i}": bed(
            *[(s, s + 1) for s in starts[rng.random(200) < np.where(is_active, 0.85, 0.15)]]
        )
        for i in range(12)
    }
    table = robustad.cluster_domains(bed(*zip(starts, starts + 500)), peaks, n_clusters=2)
    assert ((table.cluster == 1) == is_active).mean() > 0.95
    assert table.left_f0.sum() == len(peaks["f0"]) and not table.right_f0.any()
    assert robustad.plot_result(table).axes[0].get_xlabel() == "UMAP 1"


def test_commands_write_a_table_and_a_figure(cli, clr, prefix, calls, tmp_path):
    domains = f"{prefix}.domains.tsv"
    peaks = tmp_path / "peaks.bed"
    loops = tmp_path / "loops.bedpe"
    ends = calls[1].assign(after=calls[1].start + 500, before=calls[1].end - 500)
    ends[["chrom", "start", "after"]].to_csv(peaks, sep="\t", header=False, index=False)
    ends[["chrom", "start", "after", "chrom", "before", "end"]].to_csv(
        loops, sep="\t", header=False, index=False
    )
    for words, column, text in [
        (["score", clr.filename, domains], "mean_oe", "Unmasked score"),
        (["compare", domains, loops], "moc", "shuffled lengths"),
        (
            ["enrich", "peaks", f"{prefix}.boundaries.tsv", peaks],
            "fold_change",
            "Peaks per boundary",
        ),
        (["enrich", "loops", domains, loops], "is_supported", "100%"),
        (["enrich", "histones", domains, peaks, loops], "qvalue", "neither"),
    ]:
        header = cli(*words, "--plot", tmp_path / "x.svg").stdout.splitlines()[0]
        assert column in header.split("\t")
        assert text in (tmp_path / "x.svg").read_text()


def test_pileup_names_its_missing_extra(cli, clr, prefix, tmp_path):
    if find_spec("coolpuppy"):
        pytest.skip("the pileup extra is installed")
    domains = f"{prefix}.domains.tsv"
    cli("pileup", clr.filename, domains, "-o", tmp_path / "x", refusal="'pileup' extra")


def test_pileup(cli, clr, prefix, tmp_path):
    coolpuppy_io = pytest.importorskip("coolpuppy.lib.io")
    words = "pileup", clr.filename, f"{prefix}.domains.tsv", "-o", tmp_path / "x", "--by-level"
    cli(*words)
    pups = coolpuppy_io.load_pileup_df(str(tmp_path / "x.clpy")).set_index("level")
    assert {"all", "0", "1"} <= set(pups.index) and pups.n["all"] == pups.n.drop("all").sum()
    square = pups["data"]["all"]
    assert square[35:45, 55:64].mean() > 1.4 * square[20:31, 40:50].mean()


def test_exports(cli, clr, calls, tmp_path):
    pybigtools = pytest.importorskip("pybigtools")
    cli("call", clr.filename, "-o", tmp_path / "x", "--bigwig")
    for format in ("juicebox", "higlass", "bigbed"):
        cli("export", tmp_path / "x", "--format", format)
    boundaries, domains = (table[table.chrom == "chr2"] for table in calls)
    for name in ("x.domains.bedpe", "x.domains.higlass.bedpe"):
        assert robustad.read_table(tmp_path / name).end2.tolist() == calls[1].end.tolist()
    assert (tmp_path / "x.domains.bedpe").read_text().split("\t")[10] == "color"
    records = list(pybigtools.open(str(tmp_path / "x.domains.bb")).records("chr2"))
    assert {record[2] for record in records} == set(domains.name)
    assert len({record[-1] for record in records}) == domains.level.clip(upper=3).nunique()
    track = list(pybigtools.open(str(tmp_path / "x.right_score.bw")).records("chr2"))
    np.testing.assert_allclose(
        track, boundaries[["start", "end", "right_score"]].dropna(), atol=1e-6
    )


def test_pygenometracks_draws_the_outputs(cli, clr, calls, tmp_path):
    pytest.importorskip("pygenometracks")
    cli("call", clr.filename, "-o", tmp_path / "x", "--bigwig")
    tracks = (
        "[d]\nfile = x.domains.bed\nfile_type = domains\ncolor = none\n"
        "[s]\nfile = x.left_score.bw\n"
    )
    (tmp_path / "t.ini").write_text(tracks)
    words = [
        Path(sys.executable).with_name("pyGenomeTracks"),
        "--tracks",
        "t.ini",
        "--region",
        "chr1:1000000-5000000",
    ]
    subprocess.run([*words, "-o", "t.svg"], cwd=tmp_path, check=True, capture_output=True)
    assert (
        (tmp_path / "t.svg").read_text().count('id="patch_')
        >= len(calls[1].query("chrom == 'chr1' and start > 1e6 and end < 5e6"))
        > 10
    )
