"""What the report's page holds, read back without a browser."""

import base64
import json
import re
import shutil
import zlib

import cooler
import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.changes.summary import outcomes_of
from cooltools_robustad.core.band import Band
from cooltools_robustad.io.maps.resolution import Choice
from cooltools_robustad.report import charts
from cooltools_robustad.report.depth import halved
from cooltools_robustad.report.lineup import line_up
from cooltools_robustad.report.pyramid import encode_map
from cooltools_robustad.report.study import Study
from cooltools_robustad.report.summing import BandSum
from cooltools_robustad.report.survey import pile
from cooltools_robustad.report.verdict import map_verdict, recovery_level


def unpacked(text):
    return zlib.decompress(base64.b64decode(text))


def table_in(page, name):
    return json.loads(unpacked(re.search(f'id="packed-{name}"[^>]*>([^<]*)', page.read_text())[1]))


def index_of(page):
    return json.loads(re.search('id="index"[^>]*>([^<]*)', page.read_text())[1])


@pytest.fixture(scope="module")
def band():
    rng = np.random.default_rng(0)
    counts = rng.poisson(400 / np.arange(1, 129)[:, None], (128, 900)).astype(np.float32)
    weights = rng.uniform(0.8, 1.2, 900)
    for k, diagonal in enumerate(counts):
        diagonal[900 - k :] = 0
    return Band.from_dense(counts, weights, 1)


def test_a_small_map_comes_back_at_full_resolution(band):
    pyramid, text = encode_map(band, 1e7, band.decay())
    assert pyramid["layers"][0]["diagonals"] == band.width
    codes = np.frombuffer(unpacked(text), np.uint8)[: 128 * 900].reshape(128, 900)
    ratio = band.dense(128) / band.decay()[:, None]
    assert ((codes == 0) == np.isnan(ratio)).all()
    shown = pyramid["lowest"] + (codes - 1.0) * pyramid["step"]
    assert np.nanmax(abs(shown[1:5] - np.log2(ratio[1:5]))) < pyramid["step"]


def test_a_map_fits_its_budget_and_keeps_its_reach(band):
    pyramid, text = encode_map(band, 9000, band.decay())
    last = pyramid["layers"][-1]
    assert 4000 < len(text) <= 9000
    assert last["diagonals"] * last["factor"] == band.width


def test_a_pile_is_the_sum_of_dense_snippets(band):
    bins = np.array([[-1, 0, 3, 200], [10, 10, 50, 60], [880, 890, 899, 900]])
    ratio = band.dense(128) / band.decay()[:, None]
    expected = np.zeros((2, 4, 4))
    for row in bins:
        for i, j in np.ndindex(4, 4):
            low, high = sorted((row[i], row[j]))
            if low >= 0 and high < 900 and 0 < high - low < 128:
                expected[:, i, j] += ratio[high - low, low], 1
    np.testing.assert_allclose(pile(band, bins, band.decay()), expected, rtol=1e-5)


def test_halving_and_its_verdict(band):
    thin = halved(band, 1, np.random.default_rng(0))
    assert thin.counts.sum() / band.counts.sum() == pytest.approx(0.5, abs=0.005)
    assert thin.counts.min() == 1
    cases = [(3, 1), (50, 0.9), (50, 0.7), (50, 0.3)]
    assert [recovery_level(*case) for case in cases] == ["unknown", "ample", "fair", "short"]


def test_the_page_holds_the_calls(clr, prefix, calls, tmp_path):
    page = robustad.write_report(clr, prefix, tmp_path / "page.html", title="<i>mine")
    assert table_in(page, "domains")["start"] == calls[1]["start"].tolist()
    assert "<h1>&lt;i&gt;mine</h1>" in page.read_text()
    assert "Half of the reads give" in page.read_text()


def test_no_domains(cli, clr, tmp_path):
    cli("call", clr.filename, "--fdr", 1e-9, "-o", tmp_path / "none")
    cli("report", clr.filename, tmp_path / "none", "-o", tmp_path / "page.html")
    assert "There are no domains" in (tmp_path / "page.html").read_text()


def test_results_without_the_newer_columns(cli, clr, prefix, tmp_path):
    for ending in ("boundaries.tsv", "domains.tsv"):
        table = robustad.read_table(f"{prefix}.{ending}")
        table = table.drop(columns=table.filter(regex="strength|depth|is_primary").columns)
        table.to_csv(tmp_path / f"old.{ending}", sep="\t", index=False, na_rep="nan")
    shutil.copy(f"{prefix}.json", tmp_path / "old.json")
    cli("report", clr.filename, tmp_path / "old", "-o", tmp_path / "page.html")
    assert list(table_in(tmp_path / "page.html", "domains"))[3:] == ["level", "score"]


def test_refusals(cli, clr, prefix, tmp_path):
    page = tmp_path / "page.html"
    cli("report", clr.filename, tmp_path / "x", "-o", page, refusal="no results with the prefix")
    (tmp_path / "x.consensus.tsv").touch()
    cli("report", clr.filename, tmp_path / "x", "-o", page, refusal="'armatus'")
    cli("report", clr.filename, prefix, "-o", f"{prefix}.domains.tsv", refusal="--force")
    assert not page.exists()


def test_a_tight_budget_drops_the_finest_layers(band):
    pyramid, text = encode_map(band, 3000, band.decay())
    assert pyramid["layers"][0]["factor"] > 1
    assert len(unpacked(text)) == sum(own["diagonals"] * own["bins"] for own in pyramid["layers"])
    assert len(text) <= 3000


def test_a_sum_undoes_each_replicates_bias():
    rng = np.random.default_rng(0)
    bands = []
    for depth in (100, 300):
        bias = rng.uniform(0.7, 1.3, 200)
        counts = np.array([np.r_[bias[: 200 - k] * bias[k:], np.zeros(k)] for k in range(20)])
        bands.append(Band.from_dense((depth * counts).astype(np.float32), 1 / bias, 1))
    total = BandSum(bands[0])
    for own in bands:
        total.add(own)
    summed = total.total()
    np.testing.assert_allclose(summed.counts, bands[0].counts + bands[1].counts)
    assert np.nanstd(summed.dense(20) / summed.decay()[:, None]) < 0.02


def test_the_verdict_is_the_worse_of_two_and_counts_the_reads():
    ample = np.array([100, 90, 80, 70])
    assert map_verdict(ample, 0.5, None, 5000).level == "ample"
    sparse = map_verdict(ample, 4.2, Choice(10_000, True), 5000)
    assert sparse.is_bad and "roughly 4 times the reads; or use 10 kb" in sparse.text
    # The odds double with the reads, from 1 at half of them to the 4 that is ample.
    assert "roughly 4 times" in map_verdict(np.array([300, 150, 100, 60]), 0.5, None, 5000).text


def test_replicates_are_left_out_before_conditions():
    samples = pd.DataFrame({"name": list("pqrs"), "condition": list("xxyy"), "time": None})
    lineup = line_up(Study(samples, ["y", "x"], "y"), {n: n for n in "pqrs"}, "x", 350, 100)
    assert [own.members for own in lineup.maps] == [("r", "s"), ("p", "q"), ("p",)]
    assert sum(own.budget for own in lineup.maps) == pytest.approx(350)
    assert lineup.halves == [0, 1] and "(3): q, r, s" in lineup.left_out


def test_a_large_heatmap_names_its_groups():
    names = [f"s{i}" for i in range(200)]
    chart = charts.similarity(pd.DataFrame(np.eye(200), names, names), ["x"] * 150 + ["y"] * 50)
    assert chart["layout"]["yaxis"]["ticktext"] == ["x", "y"]
    assert chart["layout"]["yaxis"]["tickvals"] == [74, 174]


def test_regions_end_with_the_data_and_genes_do_not(cli, clr, tmp_path):
    pixels = clr.pixels()[:].query("bin1_id >= 320 and bin2_id < 800")
    cooler.create_cooler(str(tmp_path / "m.cool"), clr.bins()[:].iloc[:, :3], pixels)
    (tmp_path / "view.bed").write_text("chr1\t0\t10000000\n")
    cli("call", tmp_path / "m.cool", "--view", tmp_path / "view.bed", "-o", tmp_path / "m")
    starts = np.array([1, 5, 50]) * 1_000_000
    genes = pd.DataFrame({"chrom": "chr1", "start": starts, "end": starts + 9, "name": list("ABC")})
    page = robustad.write_report(
        tmp_path / "m.cool", tmp_path / "m", tmp_path / "p.html", genes=genes
    )
    index = index_of(page)
    (region,) = index["regions"]
    assert (region["start"], region["bins"]) == (3_200_000, pytest.approx(480, abs=3))
    assert region["pyramids"][0]["layers"][0]["bins"] == region["bins"]
    assert index["geneExample"] == "B" and index["study"] is None
    assert table_in(page, "genes")["name"] == ["A", "B", "C"]
    assert "limited to chr1:0-10,000,000" in page.read_text()


def test_a_cohorts_page_holds_the_whole_study(cli, tmp_path):
    sheet = pd.DataFrame(
        {"sample": ["k1", "k2", "w1", "w2"], "condition": ["ko", "ko", "wt", "wt"]}
    )
    sheet["path"] = sheet["sample"] + ".cool"
    for seed, name in enumerate(("k", "w")):
        options = {"resolution": "20kb", "depth": "4G", "sample": seed, "drop": (name == "k") / 2}
        whole, *_ = robustad.simulate(tmp_path / f"{name}.cool", "chr1:12Mb", **options)
        bins, pixels = whole.bins()[:].iloc[:, :3], whole.pixels()[:]
        half = np.random.default_rng(seed).binomial(pixels["count"], 0.5)
        for replicate, counts in enumerate((half, pixels["count"] - half), 1):
            path = str(tmp_path / f"{name}{replicate}.cool")
            cooler.create_cooler(path, bins, pixels.assign(count=counts)[counts > 0])
    sheet.to_csv(tmp_path / "s.csv", index=False)
    cli("cohort", tmp_path / "s.csv", "--reference", "wt", "-o", tmp_path / "s")
    page = robustad.write_report(tmp_path / "k2.cool", tmp_path / "s", tmp_path / "p.html")
    index = index_of(page)
    assert [own["condition"] for own in index["maps"]] == ["wt", "ko", "ko", "ko", "wt", "wt"]
    assert index["halves"] == [0, 1] and index["study"]["reference"] == "wt"

    table = robustad.read_table(tmp_path / "s.boundaries.cohort.tsv")
    strengths = pd.DataFrame(table_in(page, "strengths-boundaries"), dtype=float)
    np.testing.assert_allclose(strengths, table[strengths.columns], rtol=1e-3)
    for kind in ("domains", "boundaries"):
        sites = pd.DataFrame(table_in(page, kind))
        assert set(sites.query("event == 'lost'")["absent_in"].map(tuple)) == {("ko",)}
        assert not sites[sites["event"].isna()]["absent_in"].map(len).any()
    n_weaker = (outcomes_of(table, 20_000).query("is_called")["change"] == "weaker").sum()
    link = f'"boundaries" data-filter="change" data-value="weaker">{n_weaker} weaker</a>'
    assert f"{link} in ko than in wt" in " ".join(page.read_text().split())

    (tmp_path / "w2.cool").unlink()
    summary = cli("report", tmp_path / "k2.cool", tmp_path / "s", "-o", page).stderr
    assert "does not draw w2" in summary and len(index_of(page)["maps"]) == 4
