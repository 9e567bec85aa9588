"""Whatever weights a map has, each region gets ones that flatten its coverage."""

import shutil
from dataclasses import replace

import cooler
import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maps import pixels_of, random_counts, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.core.weights.coverage import Coverage
from cooltools_robustad.io.maps.contact_map import MapOptions, open_map
from cooltools_robustad.method import SCORERS
from cooltools_robustad.record import RunRecord
from cooltools_robustad.simulation.maps import recovery

pytestmark = pytest.mark.filterwarnings("ignore:Weights of", "ignore:None of")


def with_columns(clr, path, attrs=(), **columns):
    """A copy of `clr` whose only weights are `columns`."""
    with h5py.File(shutil.copy(clr.filename, path), "r+") as file:
        del file["bins/weight"]
        for name, values in columns.items():
            file["bins"].create_dataset(name, data=values).attrs.update(attrs)
    return path


def used(table):
    return [facts["weights"] for facts in RunRecord.of(table).regions.values()]


@pytest.fixture(scope="module")
def weights(clr):
    return clr.bins()["weight"][:].to_numpy()


@settings(max_examples=4)
@given(st.integers(0, 2**32))
def test_balancing_is_coolers(tmp_path_factory, seed):
    rng = np.random.default_rng(seed)
    bias = rng.lognormal(0, 0.3, 150) * rng.choice([1, 0.05, 0], 150, p=[0.9, 0.07, 0.03])
    counts = np.triu(rng.poisson(random_counts(rng, 150, 20) * np.outer(bias, bias)))
    clr = write_cooler(tmp_path_factory.mktemp("balance") / "x.cool", {"c": counts})
    expected, _ = cooler.balance_cooler(clr, cis_only=True)
    contacts = open_map(clr, MapOptions())
    part = replace(contacts.part(contacts.regions(None)[0]), weightings=())
    np.testing.assert_allclose(part.read(0).weights, expected, rtol=0.01)


@given(st.integers(0, 2**32), st.integers(1, 30))
def test_coverage_sums_the_rows(seed, n):
    rng = np.random.default_rng(seed)
    counts, weights = random_counts(rng, n), rng.uniform(0.5, 2, n)
    starts, diagonals, values = pixels_of(counts)
    coverage = Coverage(weights)
    coverage.add(
        starts, np.int32(diagonals + np.repeat(np.arange(n), np.diff(starts))), values, 0, 0
    )
    distance = abs(np.subtract(*np.indices(counts.shape)))
    for slot in range(3):
        part = counts * (np.where(distance < 2, 2, distance % 2) == slot)
        np.testing.assert_allclose(coverage._sums[slot], np.c_[part.sum(1), part @ weights])


@pytest.mark.slow
def test_sound_weights_are_left_alone(clr, calls, weights, tmp_path):
    assert used(calls[0]) == ["weight", "weight"]
    assert used(robustad.call_boundaries(clr, "chr1:3Mb-5Mb")) == ["weight"]
    for options in ({}, {"ignore_diags": 0}):
        genome_wide, _ = cooler.balance_cooler(clr, tol=1e-3, **options)
        path = with_columns(clr, tmp_path / "x.cool", weight=genome_wide)
        assert used(robustad.call_boundaries(path)) == ["weight", "weight"]


@pytest.mark.parametrize(
    ("power", "attrs", "note"),
    [
        (None, {}, "balanced in memory, because the map has no weights"),
        (-1, {}, "weight, the other way up"),
        (0, {}, "balanced in memory, because weight does not flatten"),
        (0.4, {}, "balanced in memory, because weight does not flatten"),
        (0.75, {"converged": False}, "balanced in memory, because the balancing of weight stopped"),
    ],
)
@pytest.mark.slow
def test_faulty_weights_are_replaced(cli, clr, calls, weights, tmp_path, power, attrs, note):
    columns = {} if power is None else {"weight": weights**power}
    path = with_columns(clr, tmp_path / "x.cool", attrs, **columns)
    domains = robustad.call_tads(path)[1]
    assert recovery(domains, calls[1])[2] > 0.95
    assert all(own.startswith(note) for own in used(domains))
    for words in (["boundaries", path], ["armatus", path, "-o", tmp_path / "a"]):
        assert cli(*words).stderr.count(note) == 1


def test_a_column_that_lacks_a_chromosome(cli, clr, calls, weights, tmp_path):
    partial = np.where(clr.bins()["chrom"][:] == "chr1", 1 / weights, np.nan)
    path = with_columns(clr, tmp_path / "x.cool", KR=partial, SCALE=1 / weights)
    domains = robustad.call_tads(path)[1]
    assert_frame_equal(domains, calls[1], atol=1e-4)
    assert used(domains) == ["KR", "SCALE, because there are reads but no KR"]
    assert "no KR (chr2)" in cli("boundaries", path, "--clr-weight-name", "KR").stderr


def test_counts_that_were_already_balanced(clr, calls, weights, tmp_path):
    balanced = {"chr1": np.nan_to_num(clr.matrix().fetch("chr1"))}
    twice = write_cooler(tmp_path / "x.cool", balanced, weight=weights[:1200])
    assert recovery(robustad.call_tads(twice)[1], calls[1].query("chrom == 'chr1'"))[2] > 0.85


@pytest.mark.parametrize("scorer", SCORERS)
def test_raw_counts_are_flattened_except_as_published(tmp_path, scorer):
    clr, _ = robustad.simulate(tmp_path / "x.cool", "c:6Mb", depth="2G", drop=1, bias=0.4)
    domains = robustad.call_tads(clr, clr_weight_name="", scorer=scorer)[1]
    assert domains.empty and used(domains)[0].endswith("the raw coverage is uneven")
    assert used(robustad.call_boundaries(clr, clr_weight_name="", preset="paper")) == ["raw counts"]


@pytest.mark.parametrize("name", ["K562_5kb.low", "HFF_10kb.full", "GM12878_10kb.low"])
def test_real_maps_without_their_weights(data, tmp_path, name):
    clr = cooler.Cooler(str(data / "scoreboard" / f"{name}.cool"))
    stored = robustad.call_boundaries(clr)
    ours = robustad.call_boundaries(with_columns(clr, tmp_path / "x.cool"))
    assert set(used(stored)) == {"weight"}
    a, b = (table.filter(like="_boundary").to_numpy() for table in (stored, ours))
    assert (a & b).sum() >= 0.95 * (a | b).sum()


@pytest.mark.parametrize("wrong", [slice(0), slice(None, 10_000), slice(-10_000, None)])
def test_the_sample_of_a_long_region_shows_wrong_weights_at_either_end(wrong):
    n, width = 40_000, 20
    rng = np.random.default_rng(0)
    visibility = rng.lognormal(0, 0.5, n)
    rows = np.repeat(np.arange(n - width), width)
    columns = rows + np.tile(np.arange(width), n - width)
    counts = rng.poisson(20 * visibility[rows] * visibility[columns]).astype(np.float32)
    weights = 1 / visibility
    weights[wrong] = 1
    coverage = Coverage(weights)
    coverage.add(np.searchsorted(rows, np.arange(n + 1)), columns.astype(np.int32), counts, 0, 0)
    assert coverage.is_unbiased() == (wrong == slice(0))
