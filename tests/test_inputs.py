"""Maps as users have them."""

import shutil
from pathlib import Path

import cooler
import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import random_counts, random_weights, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.method import SCORERS

pytestmark = pytest.mark.filterwarnings("ignore:None of")


def assert_same(got, expected):
    for ours, theirs in zip(got, expected, strict=True):
        assert_frame_equal(ours, theirs, atol=1e-3)


def without_strengths(table):
    return table.drop(columns=table.filter(like="strength").columns)


@pytest.fixture
def copy(clr, tmp_path):
    return shutil.copy(clr.filename, tmp_path / "copy.cool")


@pytest.mark.filterwarnings("ignore:Weights of")
@pytest.mark.parametrize(
    ("name", "power", "stated"),
    [
        ("KR", -1, None),
        ("GW_SCALE", -1, None),
        ("mine", -1, None),
        ("weight", -1, True),
        ("KR", 1, None),
        ("VC", -1, False),
    ],
)
def test_weights_are_applied_the_right_way_up(copy, calls, name, power, stated):
    with h5py.File(copy, "r+") as file:
        file["bins"][name] = file["bins"].pop("weight")[:] ** power
        file["bins"][name].attrs.update({} if stated is None else {"divisive_weights": stated})
    assert_same(robustad.call_tads(copy, clr_weight_name=name), calls)
    overridden = robustad.call_boundaries(copy, clr_weight_name=name, divisive_weights=power > 0)
    assert (overridden.left_score - calls[0].left_score).abs().mean() > 0.02


@pytest.mark.slow
def test_balance_is_coolers_and_leaves_the_file(cli, copy):
    with h5py.File(copy, "r+") as file:
        del file["bins/weight"]
    before = Path(copy).read_bytes()
    got = robustad.call_tads(copy, balance=True, nproc=2)
    assert Path(copy).read_bytes() == before
    cooler.balance_cooler(cooler.Cooler(str(copy)), store=True)
    assert_same(got, robustad.call_tads(copy))


def test_odd_weights_and_attributes(cli, copy, calls):
    with h5py.File(copy, "r+") as file:
        weights = file["bins/weight"][:]
        weights[np.isnan(weights)] = np.resize([0, -1, np.inf], np.isnan(weights).sum())
        file["bins/weight"][:] = weights
        file["bins/weight"].attrs["converged"] = [True, False]
        del file.attrs["sum"]
        file.attrs["format-version"] = 2
    assert_same(robustad.call_tads(copy), calls)


def test_square_storage_and_normalised_counts(clr, calls, tmp_path):
    counts = {chrom: clr.matrix(balance=False).fetch(chrom) for chrom in ["chr1"]}
    weights, expected = (
        clr.bins().fetch("chr1").weight.to_numpy(),
        calls[1].query("chrom == 'chr1'"),
    )
    square = write_cooler(tmp_path / "square.cool", counts, square=True, weight=weights)
    assert_frame_equal(robustad.call_tads(square)[1], expected)
    normalised = write_cooler(
        tmp_path / "float.cool", {"chr1": np.nan_to_num(clr.matrix().fetch("chr1"))}
    )
    boundaries, domains = robustad.call_tads(normalised, clr_weight_name=None, scorer="ranksum")
    from_reads = robustad.call_tads(square, scorer="ranksum")[1]
    assert_frame_equal(without_strengths(domains), without_strengths(from_reads), atol=1e-3)
    # Without the weights every pixel counts alike, so strengths scatter by about one error.
    moved = domains.strength - from_reads.strength
    assert moved.abs().max() < 0.2 and moved.std() < 0.08 and abs(moved.mean()) < 0.02
    np.testing.assert_array_equal(boundaries.is_bad_bin, np.isnan(weights))


def test_maps_that_are_refused(cli, clr, tmp_path):
    (tmp_path / "cut.cool").write_bytes(Path(clr.filename).read_bytes()[:100_000])
    (tmp_path / "text.cool").write_text("chr1\t0\t5\n")
    write_cooler(tmp_path / "coarse.cool", {"c": np.ones((50, 50), int)}, 2_500_000)
    for name, message in {
        "cut": "cut.cool",
        "text": "text.cool",
        "coarse": "too coarse",
    }.items():
        for command in ("call", "armatus"):
            cli(command, tmp_path / f"{name}.cool", "-o", tmp_path / "out", refusal=message)
    assert not list(tmp_path.glob("*out*"))


def test_sparse_maps_and_scaffolds(cli, tmp_path):
    counts = {
        "big": random_counts(np.random.default_rng(0), 300, 0.02, 0),
        "empty": np.zeros((100, 100), int),
    }
    write_cooler(
        tmp_path / "x.cool", counts | {f"scaffold{i}": np.ones((2, 2), int) for i in range(500)}
    )
    messages = cli("call", tmp_path / "x.cool", "-o", tmp_path / "x", "--bigwig").stderr
    assert "no resolution would serve" in messages and "1 (empty): no reads" in messages
    assert "500 (scaffold0, scaffold1, scaffold2, ...): no longer than --max-window" in messages
    assert robustad.read_table(tmp_path / "x.domains.tsv").empty
    cli("export", tmp_path / "x", "--format", "bigbed", refusal="no domains")
    assert (
        len(cli("domains", tmp_path / "x.cool", tmp_path / "x.boundaries.tsv").stdout.splitlines())
        == 1
    )
    assert (
        len(cli("score", tmp_path / "x.cool", tmp_path / "x.domains.bed").stdout.splitlines()) == 1
    )


@pytest.mark.parametrize("scorer", SCORERS)
def test_gaps_and_a_missing_diagonal_cause_no_calls(tmp_path, scorer):
    counts, weights = random_counts(np.random.default_rng(0), 1500, 20, 0), np.ones(1500)
    counts[np.abs(np.subtract(*np.indices(counts.shape))) == 3] = 0
    weights[300:500] = weights[900:910] = np.nan
    table = robustad.call_boundaries(
        write_cooler(tmp_path / "x.cool", {"c": counts}, weight=weights), scorer=scorer
    )
    assert not table.filter(like="_boundary").any(axis=None)


def test_names_stay_text(cli, tmp_path):
    names = ["1", "NA", "chr1#alt", "2L", "01"]
    clr, _ = robustad.simulate(
        tmp_path / "x.cool", dict.fromkeys(names, "4Mb"), resolution="10kb", depth="1G"
    )
    cli("call", clr.filename, "-o", tmp_path / "x")
    expected = (tmp_path / "x.domains.tsv").read_text()
    assert cli("domains", clr.filename, tmp_path / "x.boundaries.tsv").stdout == expected
    scored = robustad.score_domains(clr, tmp_path / "x.domains.bed")
    assert list(scored.chrom.unique()) == names and scored.mean_oe.notna().all()
    assert (
        list(robustad.build_panel(tmp_path / "x.boundaries.tsv", tmp_path / "p.h5").scored) == names
    )


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.sampled_from([0.37, 1000.0]), st.sampled_from(list(SCORERS)))
@pytest.mark.slow
def test_properties(tmp_path_factory, seed, factor, scorer):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("properties")
    counts, weights = random_counts(rng, 200, 20, 25), random_weights(rng, 200, 0.03)

    def call(name, counts, weights, view=None):
        clr = write_cooler(folder / name, counts, weight=weights)
        return robustad.call_tads(clr, view, fdr=0.3, scorer=scorer, divisive_weights=False)

    boundaries, domains = plain = call("plain", {"c": counts}, weights)
    mirrored = call("mirrored", {"c": counts[::-1, ::-1]}, weights[::-1])[0]
    np.testing.assert_allclose(
        boundaries[["left_score", "right_score"]],
        mirrored[["right_score", "left_score"]][::-1],
        atol=0.05 if scorer == "combined" else 1e-5,  # its unit comes from the decoys
    )
    assert_same(call("weights", {"c": counts}, weights * factor), plain)
    for scaled, table in zip(call("counts", {"c": counts * factor}, weights), plain):
        assert_frame_equal(without_strengths(scaled), without_strengths(table), atol=1e-3)
        # Whole multiples pass for reads, which changes the errors and the pseudocount's share.
        strengths = table.filter(regex="strength$").columns
        assert_frame_equal(scaled[strengths], table[strengths], atol=0.02)
    with_others = call(
        "others", {"a": counts[:90, :90], "c": counts}, np.r_[weights[:90], weights]
    )[1]
    assert_frame_equal(
        with_others.query("chrom == 'c'").reset_index(drop=True), domains, check_dtype=False
    )
    start, end = domains.start.to_numpy(), domains.end.to_numpy()
    assert not ((start[:, None] < start) & (start < end[:, None]) & (end[:, None] < end)).any()
