"""Tumours, smoothed maps, very deep ones, fragments, arrays, windows and other pipelines."""

import gc
import re
import shutil
from pathlib import Path

import cooler
import h5py
import numpy as np
import pandas as pd
import pytest
from hard_maps import BIN, called, distances, drawn, f1, planted
from hypothesis import given
from hypothesis import strategies as st
from maps import band_of, random_counts, random_weights, write_cooler
from pandas.testing import assert_frame_equal
from scipy import ndimage

import cooltools_robustad as robustad
from cooltools_robustad.core.smoothness import SmoothShuffle, blur_of
from cooltools_robustad.core.tuning import TUNING
from cooltools_robustad.core.weights.balancing import fit_to_decay
from cooltools_robustad.io.maps.contact_map import MapOptions, open_map
from cooltools_robustad.method import SCORERS
from cooltools_robustad.record import RunRecord
from cooltools_robustad.simulation.maps import recovery

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning"),
]
RATE, TRUTH = planted(0)
SMOOTHERS = {
    "box": lambda x: ndimage.uniform_filter(x, 3),
    "wide box": lambda x: ndimage.uniform_filter(x, 7),
    "gaussian": lambda x: ndimage.gaussian_filter(x, 1.5),
    "enlarged": lambda x: ndimage.zoom(x.reshape(500, 2, 500, 2).mean((1, 3)), 2, order=1),
}


def with_copies(rate, fold, low=450, high=550):
    copies = np.ones(len(rate))
    copies[low:high] = fold
    return drawn(rate * np.sqrt(np.outer(copies, copies)))


@pytest.mark.parametrize("caller", [*SCORERS, "armatus"])
@pytest.mark.parametrize("fold", [0.1, 30, 300])
def test_copy_number_changes_no_far_call(caller, fold):
    def far_f1(fold):
        clr = robustad.as_map(with_copies(RATE / 2, fold), "c", BIN)
        if caller == "armatus":
            domains = robustad.call_multiscale(clr).consensus
        else:
            domains = robustad.call_tads(clr, scorer=caller).domains
        is_far = "end < 3.5e6 or start > 6.5e6"
        return f1(domains.query(is_far), TRUTH.query(is_far), 2 * BIN)

    assert far_f1(fold) > far_f1(1) - 0.15 > 0.3


def test_a_capture_map_says_how_much_is_masked():
    with pytest.warns(robustad.RobustadWarning, match=r"capture map: [\d.]+ Mb outside"):
        boundaries, domains = called(with_copies(RATE / 10_000, 300_000, 400, 600))
    assert boundaries.is_bad_bin.sum() == 800
    assert f1(domains, TRUTH.query("start >= 4e6 and end <= 6e6")) == 1


def test_weights_that_leave_out_a_stretch_are_replaced(clr, calls, tmp_path):
    with h5py.File(shutil.copy(clr.filename, tmp_path / "x.cool"), "r+") as file:
        file["bins/weight"][200:500] = np.nan
    with pytest.warns(robustad.RobustadWarning, match=r"weight leaves out [\d.]+ Mb that have"):
        domains = robustad.call_tads(tmp_path / "x.cool").domains
    assert recovery(domains, calls.domains)[2] > 0.95
    as_published = robustad.call_boundaries(tmp_path / "x.cool", preset="paper")
    assert as_published.is_bad_bin[200:500].all()


def test_a_lost_copy_is_not_filtered_out():
    boundaries, domains = called(with_copies(RATE * 20, 0.4))
    assert not boundaries.is_bad_bin[450:550].any() and f1(domains, TRUTH) > 0.9


def smoothed(rate, name):
    decay = 1 / (distances(len(rate)) + 1)
    smooth = SMOOTHERS[name](drawn(rate) / decay) * decay * (rate > 0)
    return robustad.as_map(np.triu(smooth), "c", BIN)


@pytest.mark.parametrize("name", SMOOTHERS)
def test_smoothed_noise_has_no_domains(name):
    clr = smoothed(planted(0, fold=1)[0], name)
    with pytest.warns(robustad.RobustadWarning, match="is smooth"):
        assert len(robustad.call_tads(clr).domains) <= 2
    assert len(robustad.call_multiscale(clr).consensus) <= 2
    scored = robustad.score_domains(clr, planted(1, sizes=(15, 25))[1])
    assert 0.5 < (scored.strength / scored.strength_se).std() < 1.3


@pytest.mark.parametrize("name", ["box", "gaussian"])
def test_a_smoothed_map_keeps_its_domains(name):
    domains = robustad.call_tads(smoothed(RATE, name), resamples=1).domains
    assert f1(domains, TRUTH, 2 * BIN) > 0.85 and domains.stability.isna().all()


@pytest.mark.parametrize(
    ("depth", "width", "blur"), [(5, 1, 0), (1e5, 1, 0), (60, 3, 3), (60, 5, 5)]
)
def test_the_blur_is_the_width_of_a_box(depth, width, blur):
    decay = 1 / (distances(1000) + 1)
    matrix = ndimage.uniform_filter(drawn(planted(0, depth=depth)[0]) / decay, width) * decay
    assert blur_of(band_of(matrix, np.ones(1000), 80), TUNING) == pytest.approx(blur, abs=0.7)


def test_a_smooth_decoy_keeps_each_diagonal_and_its_correlation():
    contacts = open_map(smoothed(planted(0, fold=1)[0], "box"), MapOptions())
    band, _ = contacts.part(contacts.regions(None)[0]).band(80, 1)
    before = band.dense(80)
    after = before.copy()
    SmoothShuffle(band, 80, np.random.default_rng(0))(after[None])
    np.testing.assert_array_equal(np.sort(after), np.sort(before))
    real, decoy = (pd.Series(own[30]).corr(pd.Series(own[31])) for own in (before, after))
    assert (
        decoy == pytest.approx(real, abs=0.15)
        and abs(pd.Series(after[30]).corr(pd.Series(before[30]))) < 0.2
    )


FINE = {"min_size": "5kb", "min_window": "5kb", "min_distance": "2kb", "max_window": "100kb"}


@pytest.mark.parametrize("depth", [50, 3000])
def test_domains_of_5_to_20_kb_are_found(depth):
    rate, truth = planted(0, depth=depth, sizes=(10, 41), binsize=500)
    assert f1(called(drawn(rate), 500, **FINE).domains, truth, 1000) > 0.9


@pytest.mark.parametrize(("depth", "seed"), [("20G", 0), ("20G", 1), ("200G", 1)])
def test_a_very_deep_map_has_no_ripples(tmp_path, depth, seed):
    clr, truth = robustad.simulate(
        tmp_path / "x.cool", "c:2Mb", resolution=500, depth=depth, seed=seed
    )
    calls = robustad.call_boundaries(clr, **{k: v for k, v in FINE.items() if k != "min_size"})
    starts = calls.query("is_left_boundary or is_right_boundary").start.to_numpy()
    off = abs(starts[:, None] - truth[["start", "end"]].to_numpy().ravel()).min(axis=1)
    assert len(off) >= 8 and (off <= 5000).mean() >= 0.8


def fragment_map(path, ends, counts):
    bins = pd.DataFrame({"chrom": "c", "start": np.r_[0, ends[:-1]], "end": ends})
    i, j = np.nonzero(np.triu(counts))
    pixels = pd.DataFrame({"bin1_id": i, "bin2_id": j, "count": counts[i, j]})
    cooler.create_cooler(str(path), bins, pixels)
    return str(path)


def read_densely(path, resolution):
    contacts = open_map(path, MapOptions(resolution, clr_weight_name=None, preset="paper"))
    region = contacts.regions(None)[0]
    band, _ = contacts.part(region).band(region.n_bins, 0)
    matrix = np.zeros((region.n_bins, region.n_bins))
    for k in range(region.n_bins):
        np.fill_diagonal(matrix[:, k:], band.diagonal(k))
    return matrix


@pytest.mark.parametrize("seed", range(3))
def test_reads_are_dealt_to_bins_by_overlap(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("cooltools_robustad.io.maps.cool.BLOCK_PIXELS", 100)
    rng = np.random.default_rng(seed)
    ends = np.cumsum(np.r_[rng.integers(100, 1200, 39), 2500])
    counts = np.triu(rng.poisson(1e4 * (1 + 50 / (distances(40) + 1))), 1)
    got = read_densely(fragment_map(tmp_path / "x.cool", ends, counts), 1000)
    edges = np.arange(len(got) + 1) * 1000
    overlap = np.diff(edges.clip(np.r_[0, ends[:-1]][:, None], ends[:, None]))
    share = overlap / overlap.sum(axis=1, keepdims=True)
    is_missing = np.triu(share.T @ share > 0.006, 1)
    assert np.isnan(got[is_missing]).all() and not np.isnan(np.triu(got, 4)).any()
    known = ~np.isnan(got)
    assert (got == got.round())[known].all()
    np.testing.assert_allclose(got[known], (share.T @ counts @ share)[known], rtol=0.1, atol=1500)


def test_a_fragment_map_is_called_with_no_empty_bins(cli, tmp_path):
    rng = np.random.default_rng(0)
    ends = np.unique(np.r_[rng.integers(1, 6e6, 1600), 6_000_000])
    middles = (ends + np.r_[0, ends[:-1]]) // 2 // BIN
    size = np.diff(ends, prepend=0) / BIN
    fold = (RATE * (distances(1000) + 1))[np.ix_(middles, middles)]
    apart = abs(np.subtract.outer(*[ends / BIN - size / 2] * 2))
    counts = drawn(2 * fold / (apart + 1) * np.outer(size, size))
    path = fragment_map(tmp_path / "x.cool", ends, counts)
    assert "uneven size, which are summed" in cli("call", path, "-o", tmp_path / "x").stderr
    boundaries, domains = robustad.call_tads(path, resolution="10kb")
    assert boundaries.is_bad_bin.mean() < 0.01
    assert f1(domains, TRUTH.query("end < 5.9e6"), 2 * BIN) > 0.85
    assert len(robustad.call_tads(path, "c:1Mb-5Mb", resolution="10kb", balance=True).domains) > 4


@pytest.mark.parametrize("moved", ["start", "end"])
def test_bins_that_are_one_base_too_long(tmp_path, moved):
    even = write_cooler(tmp_path / "even.cool", {"c": drawn(RATE)}, other=1.0)
    with h5py.File(shutil.copy(even.filename, tmp_path / "x.cool"), "r+") as file:
        file.attrs["bin-size"] = 10_001
        if moved == "start":
            file["bins/start"][1:] -= 1
        else:
            file["bins/end"][:-1] += 1
    assert_frame_equal(*(robustad.call_tads(own).domains for own in (tmp_path / "x.cool", even)))


@pytest.mark.parametrize("values", ["counts", "balanced", "oe", "log_oe", "log2_oe"])
def test_each_kind_of_array(values):
    counts = drawn(RATE[:400, :400] * 10)
    oe = (counts + 0.5) * (distances(400) + 1) / 600
    forms = {"balanced": counts / 7.3, "oe": oe, "log_oe": np.log(oe), "log2_oe": np.log2(oe)}
    clr = robustad.as_map(
        forms.get(values, counts), "c:20,005,000-24,005,000", "10kb", values=values
    )
    truth = TRUTH.query("end < 3.9e6")
    moved = truth.assign(start=truth.start + 20_005_000, end=truth.end + 20_005_000)
    assert f1(robustad.call_tads(clr).domains, moved, 0) > 0.9
    assert (robustad.score_domains(clr, moved).score > 0.3).all()


def test_arrays_go_everywhere_and_leave_nothing():
    a, b = (robustad.as_map(triangle(drawn(RATE, 1)), "c", BIN) for triangle in (np.triu, np.tril))
    assert (robustad.call_cohort([a, b], nproc=2).boundaries.strength > 0).mean() > 0.9
    assert_frame_equal(robustad.call_tads(a).domains, robustad.call_tads(b).domains)
    assert robustad.plot_region(a, "c:1Mb-3Mb").axes[0].images
    file = Path(b.filename)
    del b
    gc.collect()
    assert not file.exists()


def test_what_is_no_array_of_contacts(cli, tmp_path):
    apart = (distances(80) + 1.0) ** (1 / 3)
    for matrix, region, message in (
        (apart, "c", "rise with distance"),
        (np.log(RATE[:80, :80] / 9), "c", "negative"),
        (RATE[:80, :70], "c", "square"),
        (np.random.default_rng(0).random((80, 80)), "c", "triangles"),
        (RATE[:80, :80], "c:0-2Mb", "cover 800000 bp"),
    ):
        with pytest.raises(ValueError, match=message):
            robustad.as_map(matrix, region, BIN)
    path = write_cooler(tmp_path / "x.cool", {"c": apart}).filename
    np.savetxt(tmp_path / "x.txt", RATE[:30, :30])
    np.save(tmp_path / "x.npy", RATE[:30, :30])
    for command in ("call", "armatus"):
        cli(
            command,
            path,
            "-o",
            tmp_path / "o",
            "--max-size",
            "500kb",
            *(["--min-samples", 9] * (command == "armatus")),
            refusal="rise with distance",
        )
    for name in ("x.txt", "x.npy"):
        cli("call", tmp_path / name, "-o", tmp_path / "o", refusal="as_map")


def three_domains(seed, fold=2.5):
    block = np.searchsorted([30, 75], np.arange(110), "right")
    rate = 1000 / (distances(110) + 1) * np.where(block[:, None] == block, fold, 1)
    return robustad.as_map(drawn(rate, seed), "c:5Mb-7.2Mb", "20kb")


def test_a_window_has_cut_domains_whose_cuts_are_no_boundaries():
    clr = three_domains(0)
    boundaries, domains = robustad.call_tads(clr)
    assert domains.start.tolist() == [5_000_000, 5_600_000, 6_500_000]
    assert domains.is_cut.tolist() == [True, False, True]
    assert_frame_equal(robustad.call_domains(clr, boundaries), domains)
    assert not robustad.call_tads(clr, preset="paper").domains.is_cut.any()
    everything = pd.DataFrame({"chrom": ["c"], "start": 4_000_000, "end": 8_000_000})
    assert robustad.annotate_features(domains, everything).boundaries_spanned[0] == 2
    for sites in (None, domains):
        changes = robustad.diff_tads(clr, three_domains(1), sites=sites)
        assert len(changes.boundaries) == 4 and changes.domains.is_cut.sum() == 2


@pytest.mark.parametrize("depth", [30, 1000, 30_000])
def test_no_cut_domain_without_domains(depth):
    for seed in range(4):
        assert not called(drawn(depth / (distances(200) + 1), seed)).domains.is_cut.any()


def test_weights_that_allow_for_the_ends():
    bias = np.random.default_rng(0).lognormal(0, 0.3, 100)
    band = band_of(1e4 / (distances(100) + 1) * np.outer(bias, bias), np.ones(100), 40)
    left = fit_to_decay(band) * bias
    assert left.std() / left.mean() < 0.02


@given(st.integers(0, 2**32), st.integers(0, 20), st.integers(1, 20), st.integers(1, 15))
def test_a_piece_of_a_band(seed, low, size, width):
    rng = np.random.default_rng(seed)
    counts, weights = random_counts(rng, 40), random_weights(rng, 40)
    own = slice(low, low + size)
    got = band_of(counts, weights, 20).piece(low, low + size, width)
    expected = band_of(counts[own, own], weights[own], got.width)
    np.testing.assert_array_equal(got.dense(got.width), expected.dense(got.width))


@pytest.fixture(scope="module")
def pipelines(tmp_path_factory):
    """One map as chr7, as 7, as an accession, and with a last bin more or less."""
    folder = tmp_path_factory.mktemp("pipelines")
    pixels = write_cooler(folder / "x.cool", {"c": drawn(RATE[:600, :600])}).pixels()[:]
    sizes = {"chr7": 6_000_000, "7": 5_996_288, "NC_07.1": 6_004_000, "Chr7": 6_020_000}
    for name, size in sizes.items():
        bins = cooler.binnify(pd.Series({name: size}), BIN)
        cooler.create_cooler(str(folder / f"{name}.cool"), bins, pixels)
    (folder / "aliases.txt").write_text("NC_07.1\tchr7\trefseq\nNC_08.1\tchr8\trefseq\n")
    return folder


@pytest.mark.parametrize(
    ("first", "second"), [("chr7", "7"), ("7", "NC_07.1"), ("NC_07.1", "chr7")]
)
def test_one_genome_from_two_pipelines(cli, pipelines, tmp_path, first, second):
    a, b = (pipelines / f"{name}.cool" for name in (first, second))
    aliases = ["--aliases", pipelines / "aliases.txt"] if "NC" in first + second else []
    if aliases:
        cli("diff", "-a", a, "-b", b, "-o", tmp_path / "d", refusal="--aliases")
    cli("diff", "-a", a, "-b", b, "-o", tmp_path / "d", *aliases)
    table = robustad.read_table(tmp_path / "d.boundaries.diff.tsv")
    assert set(table.chrom) == {first} and len(table) > 15 and (table.effect.abs() < 0.01).all()
    cli("plot", b, tmp_path / "d", f"{first}:1Mb-3Mb", "-o", tmp_path / "d.svg", *aliases)
    cli("panel", "build", a, b, "-o", tmp_path / "p.h5", *aliases)
    cli("call", b, "--panel", tmp_path / "p.h5", "-o", tmp_path / "r", *aliases)
    refined = robustad.read_table(tmp_path / "r.boundaries.tsv")
    assert set(refined.chrom) == {second} and refined.left_support.median() == 2
    assert "nan" not in cli("score", a, tmp_path / "r.primary.bed", *aliases).stdout.split("\t")[-2]


def test_lengths_over_a_bin_apart_are_another_genome(pipelines):
    with pytest.raises(ValueError, match="one assembly"):
        robustad.diff_tads(pipelines / "chr7.cool", pipelines / "Chr7.cool")


@pytest.mark.parametrize("depth", ["1M", "5M", "30M"])
def test_the_advised_resolution_is_autos_and_serves(cli, tmp_path, depth):
    path = robustad.simulate(tmp_path / "x.cool", "c:20Mb", depth=depth)[0].filename
    [size] = re.findall(r"Use --resolution (\w+)", cli("boundaries", path).stderr)
    assert "shallow" not in cli("boundaries", path, "--resolution", size).stderr
    chosen = RunRecord.of(robustad.call_boundaries(path, resolution="auto")).binsize
    assert f"{chosen // 1000}kb" == size


@pytest.mark.parametrize("resolution", ["5kb", "100kb", "auto"])
def test_no_resolution_is_advised_if_none_serves(cli, tmp_path, resolution):
    path = robustad.simulate(tmp_path / "x.cool", "c:60Mb", depth="100k")[0].filename
    messages = cli("boundaries", path, "--resolution", resolution).stderr
    assert messages.count("no resolution would serve") == 1 and "Use --res" not in messages


def test_score_says_why_most_cannot_be_measured(clr):
    short = pd.DataFrame(
        {"chrom": "chr1", "start": [10**6, 2 * 10**6], "end": [1_008_000, 2_900_000]}
    )
    with pytest.warns(
        robustad.RobustadWarning, match="2 of 2.*1 are under 2 bins.*1 lie within no"
    ):
        robustad.score_domains(clr, short, "chr1:0-2Mb", columns="1,2,3")


def test_real_maps(data):
    epha4 = robustad.call_tads(data / "mouse_10kb/Epha4_WT.cool").domains.query("is_primary")
    assert ((epha4.start == 75_640_000) & (epha4.end == 77_930_000)).any()
    assert len(robustad.call_tads(data / "cells/fly_BG3_shuffled_sum.dm3.10kb.cool").domains) <= 2
    for name in ("GM12878_10kb", "HFF_10kb", "K562_5kb"):
        table = robustad.call_boundaries(data / f"scoreboard/{name}.full.cool")
        strengths = table[["left_strength", "right_strength"]].stack().dropna()
        assert (strengths < 0).mean() <= 0.05
