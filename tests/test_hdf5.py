"""Reading parts of HDF5 datasets, and of a panel."""

import h5py
import numpy as np
import pytest

from cooltools_robustad.genome import Layout
from cooltools_robustad.io.hdf5 import Slicer, open_runs
from cooltools_robustad.io.panel import store


@pytest.mark.parametrize("chunks", [(1, 7), (2, 7)])
@pytest.mark.parametrize("dtype", ["<i2", "<i4", ">i4", "<i8", "<f4", "<f8"])
def test_slicer_agrees_with_h5py(tmp_path, dtype, chunks):
    values = (np.arange(60).reshape(2, 30) * 300 - 12_000).astype(dtype)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        dataset = file.create_dataset("x", data=values, chunks=chunks, shuffle=True, compression=4)
        for wanted in (np.int32, np.float64):
            np.testing.assert_array_equal(
                Slicer(dataset).read(9, 23, wanted, (1,)), values[1, 9:23]
            )


def test_slicer_keeps_large_integers(tmp_path):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        dataset = file.create_dataset("x", data=[2**40], shuffle=True, compression=4)
        assert Slicer(dataset).read(0, 1, np.int64).tolist() == [2**40]


def test_a_panel_returns_the_chosen_samples_within_a_region(tmp_path):
    path = tmp_path / "panel.h5"
    scores = np.arange(10, dtype=np.int16).reshape(2, 5)
    called = np.array([[1, 1, 0, 0, 0], [0, 0, 1, 1, 1]], bool)
    store.create_panel(path, Layout(10, None, {"c": (45, 45)}), {})
    tracks = [{"c": (scores, called)}, {"c": (scores + 10, called)}, {}]
    store.append_samples(path, [store.Sample(f"s{i}", 1, "", t) for i, t in enumerate(tracks)])
    panel = store.Panel(path)
    assert panel.samples.right_calls.tolist() == [3, 3, 0]
    left, right = panel.read(store.Region("r", "c", 1, 4), panel.rows(["s0"]), np.ones(2))
    assert left.scores.tolist() == [[11, 12, 13], [store.MISSING] * 3]
    assert (left.call_samples.tolist(), left.call_bins.tolist()) == ([0], [0])
    assert right.call_bins.tolist() == [1, 2]
    np.testing.assert_array_equal(panel.sample(1).tracks["c"], [scores + 10, called])
    beyond, _ = panel.read(store.Region("r", "c", 6, 8), np.array([0]), np.ones(1))
    assert (beyond.scores == store.MISSING).all()


@pytest.mark.parametrize("dtype", ["<i2", "<i4", "<i8", "<f4", "<f8"])
def test_listed_chunks_are_read_without_hdf5(tmp_path, dtype, monkeypatch):
    path = str(tmp_path / "x.h5")
    for most in (10, 30_000):  # the second file replaces one whose chunks are remembered
        values = np.random.default_rng(0).integers(-most, most, 500).astype(dtype)
        with h5py.File(path, "w") as file:
            file.create_dataset("x", data=values, chunks=(7,), shuffle=True, compression=4)
        with open_runs(path, ["x"], 1) as (runs,):
            np.testing.assert_array_equal(runs.read(0, 500, np.float64), values)
    monkeypatch.delattr(h5py, "File")
    with open_runs(path, ["x"], 1) as (runs,):
        for low, high in [(0, 7), (95, 125), (113, 600), (9, 9)]:
            np.testing.assert_array_equal(runs.read(low, high, np.int32), values[low:high])


@pytest.mark.parametrize("userblock", [0, 512])
def test_runs_of_unusual_files(tmp_path, userblock):
    path = str(tmp_path / "x.h5")
    with h5py.File(path, "w", userblock_size=userblock) as file:
        options = {"chunks": (2,), "shuffle": True, "compression": 4}
        file.create_dataset("whole", data=np.arange(6), **options)
        file.create_dataset("gap", (6,), "i8", **options)[4:] = 9
    with open_runs(path, ["whole", "gap"], 1) as (whole, gap):
        assert whole.read(1, 6, np.int64).tolist() == [1, 2, 3, 4, 5]
        assert gap.read(1, 6, np.int64).tolist() == [0, 0, 0, 9, 9]
