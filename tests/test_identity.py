"""A map is known by its contents, and a run touches no file that is not its own."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cooler
import cooltools
import h5py
import matplotlib.pyplot as plt
import numpy as np
import pytest
from maps import random_counts, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.io.maps.contact_map import MapOptions, open_map
from cooltools_robustad.io.maps.identity import sample_of
from cooltools_robustad.record import RunRecord
from cooltools_robustad.report.results import Results
from cooltools_robustad.runs.workers import Workers

pytestmark = pytest.mark.slow

GENOME = "c:6Mb"


@pytest.fixture(scope="module")
def moved(cli, tmp_path_factory):
    """A project whose two maps have one file name, after its folder was renamed."""
    folder = tmp_path_factory.mktemp("projects") / "before"
    for sample, name in enumerate(("wt", "ko")):
        (folder / name).mkdir(parents=True)
        options = {"resolution": "20kb", "depth": "1G", "sample": sample, "drop": sample / 2}
        robustad.simulate(folder / name / "matrix.cool", GENOME, **options)
    cli(
        "diff", "-a", folder / "wt/matrix.cool", "-b", folder / "ko/matrix.cool", "-o", folder / "d"
    )
    cli("call", folder / "wt/matrix.cool", "-o", folder / "w")
    return folder.rename(folder.with_name("after"))


@pytest.mark.parametrize("given", ["wt", "ko"])
def test_a_moved_project_keeps_each_map_on_its_half(moved, given):
    maps = Results.read(str(moved / "d")).open_maps(moved / given / "matrix.cool", Workers())
    assert [Path(own.uri).parent.name for own in maps.values()] == ["wt", "ko"]


@pytest.mark.parametrize("mirror", [True, False])
def test_a_moved_project_names_the_right_condition(cli, moved, tmp_path, mirror):
    words = ["--mirror", moved / "wt/matrix.cool"] if mirror else []
    cli("plot", moved / "ko/matrix.cool", moved / "d", "c", *words, "-o", tmp_path / "x.svg")
    assert [text.get_text() for text in plt.gcf().axes[0].texts] == ["wt", "ko"]
    assert "weaker in ko" in (tmp_path / "x.svg").read_text()


def test_a_fingerprint_survives_a_copy_and_new_weights(moved, tmp_path):
    record = RunRecord.read(moved / "d.diff.json")
    copy = f"{tmp_path / 'x.mcool'}::resolutions/20000"
    cooler.fileops.cp(str(moved / "ko/matrix.cool"), copy)
    cooler.balance_cooler(cooler.Cooler(copy), tol=0.01, store=True, store_name="other")
    coarse = copy.replace("20000", "40000")
    cooler.coarsen_cooler(copy, coarse, 2, chunksize=10**6)
    assert {sample_of(own, record) for own in (copy, coarse, tmp_path / "x.mcool")} == {"b1"}


def test_maps_of_one_depth_and_name_differ(tmp_path):
    counts = random_counts(np.random.default_rng(0), 200, 30)
    first = write_cooler(tmp_path / "x.cool", {"c": counts})
    record = RunRecord.of(robustad.call_boundaries(first))
    second = write_cooler(tmp_path / "x.cool", {"c": counts[::-1, ::-1]})
    assert second.info["sum"] == record.pairs and sample_of(second, record) is None


def test_a_record_without_fingerprints_still_tells_its_maps(moved, tmp_path):
    content = json.loads((moved / "d.diff.json").read_text())
    del content["maps"]
    content["inputs"]["b1"] = str(moved / "ko/matrix.cool")
    (tmp_path / "old.json").write_text(json.dumps(content))
    record = RunRecord.read(tmp_path / "old.json")
    assert [sample_of(moved / own / "matrix.cool", record) for own in ("wt", "ko")] == ["a1", "b1"]


def test_weight_options_pass_only_to_the_same_map(moved):
    wt, ko = moved / "wt/matrix.cool", moved / "ko/matrix.cool"
    sites = robustad.call_tads(wt, divisive_weights=True).domains
    plain = sites.copy()
    plain.attrs.clear()
    assert robustad.score_domains(ko, sites).score.equals(robustad.score_domains(ko, plain).score)
    assert robustad.score_domains(wt, sites).score.equals(sites.score)
    record = RunRecord.of(robustad.diff_tads(wt, ko, sites=sites).domains)
    assert [own.divisive_weights for own in record.maps] == [True, None]


def test_a_report_on_another_map_is_refused(cli, moved, tmp_path):
    words = moved / "ko/matrix.cool", moved / "w", "-o", tmp_path / "x.html"
    cli("report", *words, refusal="not the map that was called")


def test_boundaries_from_another_map_are_noticed(cli, moved, tmp_path):
    for path in moved.glob("w.*"):
        shutil.copy(path, tmp_path)
    (genes := tmp_path / "genes.bed").write_text("c\t100000\t900000\n")
    wt, prefix = moved / "wt/matrix.cool", tmp_path / "w"
    cli("boundaries", wt, "--scorer", "stripe", "-o", f"{prefix}.boundaries.tsv")
    cli("annotate", prefix, genes)
    cli("boundaries", moved / "ko/matrix.cool", "-o", f"{prefix}.boundaries.tsv")
    for words in (
        ["annotate", prefix, genes],
        ["plot", wt, prefix, "c", "-o", tmp_path / "x.png"],
        ["export", prefix, "--format", "pygenometracks"],
    ):
        cli(*words, refusal="not from one run")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("s.json", "call"),
        ("s.domains.bed", "call"),
        ("s.boundaries.tsv", "call"),
        ("s.samples.tsv", "cohort"),
        ("s.consensus.tsv", "armatus"),
        ("s.truth.bed", "simulate"),
    ],
)
def test_a_file_that_is_not_ours_needs_force(cli, moved, tmp_path, name, command):
    maps = [shutil.copy(moved / own / "matrix.cool", tmp_path / own) for own in ("wt", "ko")]
    inputs = {"cohort": maps, "simulate": ["--chromsizes", "c:2Mb"]}.get(command, maps[:1])
    words = command, *inputs, "-o", tmp_path / "s"
    (tmp_path / name).write_text(text := "sample\tpath\nmine\tx.cool\n")
    cli(*words, refusal="not a file that we wrote")
    assert (tmp_path / name).read_text() == text
    cli(*words, "--force")
    cli(*words)


def test_released_results_may_be_replaced(cli, moved, tmp_path):
    for release in ("v0.1.0", "v0.2.0"):
        folder = shutil.copytree(Path(__file__).parent / "data" / release, tmp_path / release)
        cli("call", moved / "wt/matrix.cool", "-o", folder / "run")
    maps = [shutil.copy(moved / own / "matrix.cool", tmp_path / own) for own in ("wt", "ko")]
    cli("cohort", *maps, "-o", folder / "run")
    cli("diff", "-a", maps[0], "-b", maps[1], "-o", folder / "run")
    cli("armatus", maps[0], "-o", folder / "run")


def test_only_our_own_leftovers_are_removed(cli, moved, tmp_path):
    pytest.importorskip("pybigtools")
    cli("call", moved / "ko/matrix.cool", "-o", tmp_path / "other", "--bigwig")
    cli("call", moved / "wt/matrix.cool", "-o", tmp_path / "s", "--bigwig")
    shutil.copy(tmp_path / "other.left_score.bw", tmp_path / "s.left_score.bw")
    (tmp_path / "s.domains.tsv.json").write_text("{}")
    cli("call", moved / "wt/matrix.cool", "-o", tmp_path / "s")
    assert [path.name for path in tmp_path.glob("s.*.bw")] == ["s.left_score.bw"]
    assert (tmp_path / "s.domains.tsv.json").exists()


def test_a_table_named_like_a_prefix_keeps_its_record(cli, moved, tmp_path):
    cli("call", moved / "wt/matrix.cool", "-o", tmp_path / "p")
    before = (tmp_path / "p.json").read_text()
    cli("domains", moved / "wt/matrix.cool", tmp_path / "p.boundaries.tsv", "-o", tmp_path / "p")
    assert (tmp_path / "p.json").read_text() == before
    assert (tmp_path / "p").read_text() == (tmp_path / "p.domains.tsv").read_text()


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_named_column_is_obeyed(moved, tmp_path, preset):
    path = shutil.copy(moved / "wt/matrix.cool", tmp_path)
    with h5py.File(path, "r+") as file:
        file["bins/mine"] = file["bins/weight"][:] ** 0.3
    with pytest.warns(robustad.RobustadWarning, match="mine, though mine does not flatten"):
        calls = robustad.call_tads(path, clr_weight_name="mine", preset=preset)
        assert_frame_equal(robustad.call_domains(path, calls.boundaries), calls.domains)
    trusted = robustad.call_tads(
        path, clr_weight_name="mine", divisive_weights=False, preset=preset
    )
    assert_frame_equal(calls.boundaries, trusted.boundaries)
    assert RunRecord.of(calls.domains).clr_weight_name == "mine"
    with pytest.raises(ValueError, match="no weight column 'mine' at 40 kb"):
        robustad.call_tads(path, clr_weight_name="mine", resolution="40kb")


def test_the_record_names_no_column_that_was_replaced(moved, tmp_path):
    path = shutil.copy(moved / "wt/matrix.cool", tmp_path)
    with h5py.File(path, "r+") as file:
        file["bins/weight"][:] = file["bins/weight"][:] ** 0.3
    assert RunRecord.of(robustad.call_boundaries(path)).clr_weight_name == "auto"


def test_balancing_does_not_go_to_a_cluster(moved):
    class Remote(ThreadPoolExecutor):
        def map(self, *args, **options):
            raise AssertionError("its workers cannot see our temporary folder")

    with Remote() as executor:
        calls = robustad.call_tads(moved / "wt/matrix.cool", balance=True, executor=executor)
    assert len(calls.domains) > 5


def test_balancing_that_stops_short_is_checked(moved, monkeypatch):
    balance = cooler.balance_cooler
    monkeypatch.setattr(cooler, "balance_cooler", lambda *a, **k: balance(*a, max_iters=1, **k))
    with pytest.warns(robustad.RobustadWarning, match="balanced in memory.*stopped short"):
        robustad.call_boundaries(moved / "wt/matrix.cool", balance=True)


def test_a_square_map_has_the_pairs_of_its_upper_triangle(tmp_path):
    counts = random_counts(np.random.default_rng(0), 100, 30)
    square = write_cooler(tmp_path / "x.cool", {"c": counts}, square=True)
    assert open_map(square, MapOptions()).pairs == np.triu(counts).sum()


def test_maps_of_two_resolutions_in_either_order(moved, tmp_path):
    fine, coarse = str(moved / "wt/matrix.cool"), str(tmp_path / "coarse.cool")
    cooler.coarsen_cooler(str(moved / "ko/matrix.cool"), coarse, 2, chunksize=10**6)
    one, other = (robustad.diff_tads(*pair).boundaries for pair in ((fine, coarse), (coarse, fine)))
    assert len(one) > 5
    np.testing.assert_allclose(one.effect, -other.effect, atol=1e-6)


def test_our_decay_is_cooltools_expected(clr):
    expected = cooltools.expected_cis(clr, smooth=False).query("region1 == 'chr2'")
    contacts = open_map(clr, MapOptions())
    band, _ = contacts.part(contacts.regions("chr2")[0]).band(300, 2)
    np.testing.assert_allclose(band.decay(), expected["balanced.avg"][:300], rtol=1e-5)


def test_plot_and_report_take_an_expected(cli, moved, tmp_path):
    wt = moved / "wt/matrix.cool"
    expected = cooltools.expected_cis(cooler.Cooler(str(wt)), smooth=False)
    drawn, pages = [], []
    for factor in (1, 2):
        scaled = expected.assign(**{"balanced.avg": factor * expected["balanced.avg"]})
        scaled.to_csv(tmp_path / "e.tsv", sep="\t", index=False, na_rep="nan")
        words = "--expected", tmp_path / "e.tsv", "-o"
        cli("plot", wt, moved / "w", "c", "--vmax", 20, *words, tmp_path / "x.svg")
        drawn.append(plt.gcf().axes[0].images[0].get_array().filled(np.nan).diagonal(5))
        cli("report", wt, moved / "w", *words, tmp_path / "x.html")
        pages.append((tmp_path / "x.html").read_text())
    assert [np.nanmean(2**own) for own in drawn] == pytest.approx([1, 0.5], abs=0.01)
    assert pages[0] != pages[1]
    cli("report", wt, moved / "d", *words, tmp_path / "x.html", refusal="of one map")
