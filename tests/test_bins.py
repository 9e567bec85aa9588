"""Cropped, coarsened and oddly stored maps."""

import shutil

import cooler
import h5py
import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import balanced, band_of, random_counts, random_weights, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.core.domains.given import score_intervals
from cooltools_robustad.io.maps.contact_map import MapOptions, open_map
from cooltools_robustad.record import RunRecord
from cooltools_robustad.simulation.maps import recovery

pytestmark = pytest.mark.filterwarnings("ignore:Weights of", "ignore:None of", "ignore:Resolution")


def with_bins(clr, path, keep, shift=0):
    """A copy of `clr` with only the bins `keep`, moved by `shift` bp."""
    bins, pixels = clr.bins()[:][keep].reset_index(drop=True), clr.pixels()[:]
    pixels = pixels[keep[pixels.bin1_id] & keep[pixels.bin2_id]]
    rows = np.cumsum(keep) - 1
    pixels = pixels.assign(bin1_id=rows[pixels.bin1_id], bin2_id=rows[pixels.bin2_id])
    bins[["start", "end"]] += shift
    cooler.create_cooler(str(path), bins, pixels)
    return path


@pytest.mark.parametrize("shift", [0, 3000])
def test_a_map_without_its_masked_bins(cli, clr, calls, tmp_path, shift):
    path = with_bins(clr, tmp_path / "x.cool", clr.bins()["weight"][:].notna().to_numpy(), shift)
    boundaries, domains = robustad.call_tads(path)
    assert (domains[["start", "end"]] - shift).equals(calls[1][["start", "end"]])
    assert_frame_equal(robustad.call_domains(path, boundaries), domains)
    assert robustad.score_domains(path, domains).score.equals(domains.score)


@pytest.mark.parametrize("options", [{}, {"clr_weight_name": None}, {"balance": True}])
@pytest.mark.slow
def test_a_cropped_map_has_true_coordinates(clr, calls, tmp_path, options):
    path = with_bins(clr, tmp_path / "x.cool", np.arange(clr.shape[0]) >= 200)
    expected = calls[1].query("chrom == 'chr2' or start > 2.1e6")
    assert recovery(robustad.call_tads(path, **options)[1], expected, 10_000)[2] > 0.85


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.integers(1, 5), st.booleans())
def test_coarsening_sums_the_pixels(tmp_path_factory, seed, factor, square):
    rng = np.random.default_rng(seed)
    counts = random_counts(rng, 60, 1)
    path = tmp_path_factory.mktemp("coarse") / "x.cool"
    clr = write_cooler(path, {"a": counts[:7, :7], "c": counts}, square=square)
    options = MapOptions(10_000 * factor, None, preset="paper")
    contacts = open_map(clr, options)
    low, high = np.sort(rng.choice(60 // factor + 1, 2, replace=False))
    region = contacts.genome.chromosomes()[1]._replace(low=low, high=high)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cooltools_robustad.io.maps.cool.BLOCK_PIXELS", 40)
        patch.setattr("cooltools_robustad.io.maps.region_map._FIRST_ROOM", 0)
        got = np.nan_to_num(contacts.part(region).band(60, 0)[0].dense(region.n_bins))
    cuts = np.arange(0, 60, factor)
    summed = np.add.reduceat(np.add.reduceat(np.triu(counts), cuts), cuts, 1)[low:high, low:high]
    for k, diagonal in enumerate(got):
        assert diagonal[: region.n_bins - k].tolist() == summed.diagonal(k).tolist()


def test_coarsening_agrees_with_cooler(cli, clr, mcool, tmp_path):
    expected = robustad.call_tads(mcool, resolution="20kb")[1]
    assert recovery(robustad.call_tads(clr, resolution="20kb")[1], expected)[2] > 0.97
    cli("call", clr.filename, "--resolution", "30kb", "-o", tmp_path / "x")
    two_steps = cli("domains", clr.filename, tmp_path / "x.boundaries.tsv").stdout
    assert two_steps == (tmp_path / "x.domains.tsv").read_text()
    cli("boundaries", clr.filename, "--resolution", "15kb", refusal="a multiple of a stored")


def test_auto_follows_the_depth(tmp_path):
    chosen = []
    for depth in ("15M", "250M", "4G"):
        clr, _ = robustad.simulate(tmp_path / depth, "c:6Mb", resolution=2000, depth=depth)
        chosen.append(RunRecord.of(robustad.call_boundaries(clr, resolution="auto")).binsize)
    assert chosen == [20_000, 4000, 4000]


def test_bins_too_fine_for_the_depth_get_advice(tmp_path):
    clr, _ = robustad.simulate(tmp_path / "x.cool", "c:15Mb", depth="40M")
    with pytest.warns(robustad.RobustadWarning, match=r"shallow for 5 kb.*`resolution` \d\dkb"):
        assert robustad.call_boundaries(clr).is_left_boundary.any()


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_nan_pixels_are_missing(seed):
    rng = np.random.default_rng(seed)
    counts, weights = random_counts(rng, 40) * 1.0, random_weights(rng, 40)
    counts[rng.random(counts.shape) < 0.2] = np.nan
    m, band = balanced(counts, weights), band_of(counts, weights, 25)
    np.testing.assert_allclose(band.dense(25)[3, :37], m.diagonal(3), rtol=1e-6)
    assert band.n_valid()[3] == np.isfinite(m.diagonal(3)).sum()
    got = score_intervals(band, np.array([10]), np.array([30]), 1.2, False)[0, 0]
    assert got == pytest.approx(naive.domain_score(m, 10, 29, [], 1.2, False))


def test_a_map_with_nan_pixels(clr, calls, tmp_path):
    pixels = clr.pixels()[:].astype({"count": float})
    pixels.loc[::11, "count"] = np.nan
    path = str(tmp_path / "x.cool")
    cooler.create_cooler(path, clr.bins()[:], pixels, dtypes={"count": float})
    assert recovery(robustad.call_tads(path)[1], calls[1], 10_000)[2] > 0.85
    assert (
        recovery(robustad.call_multiscale(path)[0], robustad.call_multiscale(clr)[0], 10_000)[2]
        > 0.6
    )


def test_coolers_in_other_groups(cli, clr, mcool, tmp_path):
    path = tmp_path / "x.h5"
    expected = cli("boundaries", clr.filename).stdout
    cooler.fileops.cp(clr.filename, f"{path}::/10000")
    assert cli("boundaries", path).stdout == expected
    cooler.fileops.cp(f"{mcool}::/resolutions/20000", f"{path}::/20000")
    assert cli("boundaries", path, "--resolution", "10kb").stdout == expected
    cooler.fileops.cp(clr.filename, f"{path}::/cells/b")
    cli("boundaries", path, refusal="/10000, /20000, /cells/b")
    assert cli("boundaries", f"{path}::/cells/b").stdout == expected


def test_positions_that_wrapped(cli, clr, tmp_path):
    with h5py.File(shutil.copy(clr.filename, tmp_path / "x.cool"), "r+") as file:
        for name in ("bins/start", "bins/end"):
            file[name][600:1200] = (file[name][600:1200].astype(int) + 2**31).astype("i4")
    cli("boundaries", tmp_path / "x.cool", refusal="2^31")
    cli("simulate", "--chromsizes", "c:4.5Gb", "-o", tmp_path / "y", refusal="2147483647")


def test_a_small_genome_loses_no_chromosome(tmp_path):
    sizes = pd.Series([230, 270, 440, 750, 920, 1090, 1530]) * 1000
    clr, _ = robustad.simulate(tmp_path / "x.cool", sizes.to_dict(), resolution=2000, depth="9G")
    record = RunRecord.of(robustad.call_boundaries(clr, scorer="stripe"))
    assert not record.skipped_regions and record.settings["min_size"] < 20_000


def test_other_formats_are_named(cli, tmp_path):
    (tmp_path / "x.pairs").write_text("## pairs format v1.0\nr\tchr1\t5\tchr1\t90\t+\t-\n")
    cli("call", tmp_path / "x.pairs", "-o", tmp_path / "x", refusal="cooler cload pairs")
