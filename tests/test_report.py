"""What the report's page holds, read back without a browser."""

import base64
import json
import re
import shutil
import zlib

import numpy as np
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.core.band import Band
from cooltools_robustad.report.depth import halved
from cooltools_robustad.report.pyramid import encode_map
from cooltools_robustad.report.survey import pile
from cooltools_robustad.report.verdict import recovery_level


def unpacked(text):
    return zlib.decompress(base64.b64decode(text))


def table_in(page, name):
    return json.loads(unpacked(re.search(f'id="packed-{name}"[^>]*>([^<]*)', page.read_text())[1]))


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
