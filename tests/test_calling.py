"""Calling a map, in Python and in the shell."""

import json
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import bioframe
import naive
import numpy as np
import pandas as pd
import pytest
from maps import balanced, random_counts, random_weights, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.method import SCORERS, Method
from cooltools_robustad.simulation.maps import recovery


def test_tables_have_the_documented_form(calls):
    boundaries, domains = calls
    assert " ".join(boundaries) == (
        "chrom start end region is_bad_bin left_score right_score left_qvalue right_qvalue "
        "is_left_boundary is_right_boundary "
        "left_strength right_strength left_strength_se right_strength_se"
    )
    assert (
        " ".join(domains) == "chrom start end name score unmasked_score level parent kind region "
        "depth is_primary strength strength_se is_cut"
    )
    assert bioframe.is_bedframe(boundaries) and bioframe.is_bedframe(domains)
    assert boundaries[boundaries.is_bad_bin].left_score.isna().all()
    assert (boundaries.is_left_boundary == (boundaries.left_qvalue <= 0.05)).all()
    whole = domains[~domains.is_cut]
    for side, edge in (("left", "start"), ("right", "end")):
        called = boundaries[boundaries[f"is_{side}_boundary"]]
        assert len(whole.merge(called, on=["chrom", edge])) == len(whole) > 0.9 * len(domains)
    nested = domains.merge(domains, left_on="parent", right_on="name", suffixes=("", "_up"))
    assert ((nested.start >= nested.start_up) & (nested.end <= nested.end_up)).all()
    assert (nested.level < nested.level_up).all() and (nested.kind == "subtad").all()
    assert set(domains.kind) == {"singleton", "tad", "subtad"}
    leaves = domains[domains.level == 0]
    assert (leaves.score == leaves.unmasked_score).all()


def test_planted_domains_are_found(simulated, calls):
    assert recovery(calls[1], simulated[1], 10_000)[2] > 0.85


@pytest.mark.filterwarnings("ignore:None of")
@pytest.mark.parametrize("options", [{}, {"preset": "paper"}, {"ignore_diags": 2}])
def test_scores_of_a_cooler_are_the_papers(tmp_path, options):
    rng = np.random.default_rng(1)
    counts, weights = random_counts(rng, 60), random_weights(rng, 60)
    clr = write_cooler(tmp_path / "x.cool", {"a": counts}, weight=weights)
    table = robustad.call_boundaries(
        clr,
        scorer="ranksum",
        divisive_weights=False,
        min_window="30kb",
        max_window="80kb",
        **options,
    ).dropna(subset="left_score")
    m = balanced(counts, weights, options.get("ignore_diags", 1))
    rule = (range(3, 9), 1.0, True) if "preset" in options else (range(3, 9), 1.2, False)
    assert len(table) > 40
    np.testing.assert_allclose(
        table.left_score, [naive.left_score(m, i, *rule) for i in table.index], atol=1e-6
    )
    np.testing.assert_allclose(
        table.right_score, [naive.right_score(m, i, *rule) for i in table.index], atol=1e-6
    )


def test_result_is_the_same_however_it_is_run(clr, calls, monkeypatch):
    monkeypatch.setattr("cooltools_robustad.io.maps.cool.BLOCK_PIXELS", 20_000)
    with ThreadPoolExecutor(2) as pool:
        for run in ({"nproc": 2}, {"nproc": 6}, {"executor": pool}):
            for got, expected in zip(robustad.call_tads(clr, **run), calls):
                assert_frame_equal(got, expected, check_exact=True)
    assert not robustad.call_boundaries(clr, seed=1).left_qvalue.equals(calls[0].left_qvalue)


@pytest.mark.parametrize("view", [None, "chr1\t1005000\t6000000\tp\nchr1\t6000000\t11000000\tq\n"])
def test_two_steps_equal_one(cli, clr, tmp_path, view):
    extra = ["--view", tmp_path / "view.bed"] if view else []
    (tmp_path / "view.bed").write_text(view or "")
    cli("call", clr.filename, "-o", tmp_path / "one", *extra)
    cli("boundaries", clr.filename, "-o", tmp_path / "b.tsv", *extra)
    assert (tmp_path / "b.tsv").read_text() == (tmp_path / "one.boundaries.tsv").read_text()
    assert (
        cli("domains", clr.filename, tmp_path / "b.tsv").stdout
        == (tmp_path / "one.domains.tsv").read_text()
    )


def test_a_table_of_the_calls_alone_gives_the_same_domains(clr, calls):
    only_calls = calls[0].query("is_left_boundary or is_right_boundary")
    assert_frame_equal(robustad.call_domains(clr, only_calls), calls[1])


def test_files_hold_the_tables(prefix, calls):
    for name, table in zip(("boundaries", "domains"), calls):
        saved = pd.read_csv(f"{prefix}.{name}.tsv", sep="\t")
        assert_frame_equal(
            saved, table.astype({"chrom": str, "region": str}), check_dtype=False, check_exact=True
        )
    bed = bioframe.read_table(f"{prefix}.domains.bed", schema="bed6")
    assert bed.name.tolist() == calls[1].name.tolist()
    record = json.loads(prefix.with_suffix(".json").read_text())
    assert record["settings"]["max_window"] == 600_000
    assert (
        sum(region["left_calls"] for region in record["regions"].values())
        == calls[0].is_left_boundary.sum()
    )


def test_mcool(cli, clr, mcool):
    tables = {}
    for size in (10_000, 20_000):
        tables[size] = cli("boundaries", mcool, "--resolution", size).stdout
        table = pd.read_csv(StringIO(tables[size]), sep="\t")
        assert (table.end - table.start).max() == size
        assert cli("boundaries", f"{mcool}::resolutions/{size}").stdout == tables[size]
    assert tables[10_000] == cli("boundaries", clr.filename).stdout
    assert "Resolution: 10 kb" in cli("boundaries", mcool).stderr
    cli("boundaries", mcool, "--resolution", "5kb", refusal="10000, 20000")


@pytest.mark.parametrize("resolution", [1000, 25_000, 50_000])
@pytest.mark.parametrize("scorer", SCORERS)
@pytest.mark.slow
def test_defaults_suit_any_resolution(tmp_path, resolution, scorer):
    least = 0.75 if scorer == "stripe" or resolution == 50_000 else 0.8
    size = max(5_000_000, 1000 * resolution)
    clr, truth = robustad.simulate(
        tmp_path / "x.cool", {"c": size}, resolution=resolution, depth="2G"
    )
    assert (
        recovery(robustad.call_tads(clr, scorer=scorer)[1], truth, max(resolution, 5000))[1] > least
    )


@pytest.mark.filterwarnings("ignore:None of")
@pytest.mark.parametrize(
    "options", [{"depth": "62M", "bias": 0.8}, {"depth": "4G", "bias": 0.8}, {"depth": "15M"}]
)
@pytest.mark.parametrize("scorer", SCORERS)
@pytest.mark.slow
def test_no_domains_no_calls(tmp_path, scorer, options):
    clr, _ = robustad.simulate(tmp_path / "x.cool", "c:20Mb", drop=1, **options)
    assert (
        robustad.call_boundaries(clr, scorer=scorer).filter(like="_boundary").to_numpy().sum() <= 2
    )


def test_the_default_is_best_in_a_shallow_map(tmp_path):
    clr, truth = robustad.simulate(tmp_path / "x.cool", "c:30Mb", depth="30M", stripes=0.7)
    found = {s: recovery(robustad.call_tads(clr, scorer=s)[1], truth, 5000) for s in SCORERS}
    assert found["combined"][1] > 1.5 * found["ranksum"][1] and found["combined"][0] > 0.75
    panel = robustad.build_panel(clr, tmp_path / "p.h5", scorer="stripe")
    with pytest.raises(ValueError, match="ranksum against stripe"):
        robustad.call_tads(clr, panel=panel, scorer="ranksum")


def test_lengths_and_presets():
    coarse = Method().resolve(50_000)
    assert (coarse.min_window, coarse.max_window, coarse.min_distance, coarse.min_size) == (
        5,
        15,
        3,
        3,
    )
    given = Method(min_size="100kb", max_size="0.5Mb", max_window=120_000).resolve(40_000)
    assert (given.min_size, given.max_size, given.min_window, given.max_window) == (3, 12, 3, 3)
    assert [Method(preset="paper").resolve(5000, depth=lambda d=d: d).fdr for d in (2e8, 4e8)] == [
        0.1,
        0.05,
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--min-window", "10kb"], "at least 20000 bp"),
        (["--min-window", "300kb", "--max-window", "100kb"], "above --max-window"),
        (["--min-size", "2Mb", "--max-size", "1Mb"], "above --max-size"),
        (["--max-size", "big"], "like 50000"),
        (["--fdr", "0"], "--fdr"),
        (["--fdr", "nan"], "--fdr"),
        (["--gamma", "0.9"], "--gamma"),
        (["-p", "0"], "--nproc"),
        (["--clr-weight-name", "KR"], "it has: weight"),
    ],
)
def test_bad_settings_leave_nothing(cli, clr, tmp_path, words, message):
    cli("call", clr.filename, "-o", tmp_path / "x", *words, refusal=message)
    assert not list(tmp_path.iterdir())


def test_a_misspelt_keyword_is_refused(clr):
    with pytest.raises(TypeError, match="max_windows"):
        robustad.call_tads(clr, max_windows=1)
