import os
import pickle
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.io.panel.lock import parts_folder
from cooltools_robustad.panel import build as panels
from cooltools_robustad.simulation.maps import recovery

GENOME = "chr1:25Mb,chr2:5Mb"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("panels")


@pytest.fixture(scope="module")
def related(folder):
    return [
        robustad.simulate(folder / f"s{i}.cool", GENOME, sample=i)[0].filename for i in range(1, 7)
    ]


@pytest.fixture(scope="module")
def panel(related, folder):
    return robustad.build_panel(related, folder / "panel.h5")


@pytest.fixture(scope="module")
def shallow(folder):
    return robustad.simulate(folder / "shallow.cool", GENOME, depth="40M")


def content(panel):
    tracks = [panel.sample(row).tracks for row in range(len(panel.samples))]
    return [
        {chrom: [track.tolist() for track in pair] for chrom, pair in sample.items()}
        for sample in tracks
    ]


@pytest.mark.slow
def test_a_panel_raises_the_accuracy_of_a_shallow_map(shallow, panel):
    clr, truth = shallow
    runs = ({}, {"panel": panel, "rescue": False}, {"panel": panel})
    alone, refined, rescued = (
        recovery(robustad.call_tads(clr, **run)[1], truth)[2] for run in runs
    )
    assert alone < refined < rescued
    assert rescued > alone + 0.15


def test_a_panel_is_advised_only_to_those_without_one(shallow, panel):
    for given, ending in ((None, r"kb, or add a `panel`\.$"), (panel, r"kb\.$")):
        with pytest.warns(robustad.RobustadWarning, match=f"too shallow.*{ending}"):
            robustad.call_boundaries(shallow[0], panel=given)


@pytest.mark.filterwarnings("ignore:None of")
@pytest.mark.slow
def test_a_panel_invents_no_boundaries(panel, tmp_path):
    flat, _ = robustad.simulate(tmp_path / "flat.cool", GENOME, depth="62M", drop=1)
    assert (
        robustad.call_boundaries(flat, panel=panel).filter(like="_boundary").to_numpy().sum() <= 2
    )
    half, truth = robustad.simulate(tmp_path / "half.cool", GENOME, depth="62M", drop=0.5)
    table = robustad.call_boundaries(half, panel=panel)
    edges = {(row.chrom, edge) for row in truth.itertuples() for edge in (row.start, row.end)}
    rescued = [*table[table.is_left_rescued][["chrom", "start"]].values]
    rescued += [*table[table.is_right_rescued][["chrom", "end"]].values]
    assert len(rescued) > 10
    assert np.mean([tuple(site) not in edges for site in rescued]) <= 0.1


def test_boundaries_of_the_study_alone_stay(panel, tmp_path):
    other, _ = robustad.simulate(tmp_path / "other.cool", GENOME, seed=5)
    before, after = robustad.call_boundaries(other), robustad.call_boundaries(other, panel=panel)
    unshared = after[(after.left_support == 0)]
    assert len(unshared) > 0.6 * before.is_left_boundary.sum()
    assert (unshared.left_shift == 0).all() and before.is_left_boundary[unshared.index].all()
    moved = after[after.is_left_boundary & ~after.is_left_rescued]
    assert before.is_left_boundary[moved.index - (moved.left_shift // 5000).astype(int)].all()


@pytest.mark.parametrize("words", [[], ["--depth-weighted", "--exclude", "s2"]])
def test_steps_equal_one_run(cli, shallow, panel, tmp_path, words):
    path, view = shallow[0].filename, tmp_path / "view.bed"
    view.write_text("chr1\t1000000\t9000000\nchr1\t9000000\t20000000\n")
    cli("call", path, "-o", tmp_path / "plain", "--view", view)
    cli(
        "call",
        path,
        "-o",
        tmp_path / "one",
        "--view",
        view,
        "--panel",
        panel,
        "--no-rescue",
        *words,
    )
    cli(
        "refine",
        tmp_path / "plain.boundaries.tsv",
        "--panel",
        panel,
        "-o",
        tmp_path / "b.tsv",
        *words,
    )
    assert (tmp_path / "b.tsv").read_text() == (tmp_path / "one.boundaries.tsv").read_text()
    assert (
        cli("domains", path, tmp_path / "b.tsv").stdout
        == (tmp_path / "one.domains.tsv").read_text()
    )
    cli("refine", tmp_path / "b.tsv", "--panel", panel, refusal="refined already")


def test_leaving_out_equals_building_without(related, panel, shallow, tmp_path):
    fewer = robustad.build_panel(related[1:], tmp_path / "fewer.h5", nproc=2)
    expected = robustad.call_boundaries(shallow[0], panel=fewer)
    assert_frame_equal(robustad.call_boundaries(shallow[0], panel=panel, exclude="s1"), expected)


def test_maps_tables_and_additions_give_one_panel(cli, related, panel, tmp_path):
    path = tmp_path / "p.h5"
    cli("call", related[0], "-o", tmp_path / "s1")
    cli("panel", "build", tmp_path / "s1.boundaries.tsv", related[1], "-o", path)
    robustad.add_to_panel(path, {"s3": robustad.call_boundaries(related[2])})
    assert "Skipped s2" in cli("panel", "add", path, *related[3:], related[1]).stderr
    cli("panel", "add", path, related[0], "--name", "s2", refusal="another sample named s2")
    assert_frame_equal(robustad.Panel(path).samples, panel.samples)
    assert content(robustad.Panel(path)) == content(panel)
    assert "s6\t" in cli("panel", "info", path).stdout


@pytest.mark.filterwarnings("ignore:.*scored differently")
@pytest.mark.slow
def test_a_ranksum_panel_serves_the_default_and_lends_ranksum_its_settings(
    related, shallow, tmp_path
):
    panel = robustad.build_panel(related[:3], tmp_path / "p.h5", preset="reference")
    table = robustad.call_boundaries(shallow[0], panel=panel)
    assert table.left_score.equals(robustad.call_boundaries(shallow[0]).left_score)
    ranks = robustad.call_boundaries(shallow[0], panel=panel, scorer="ranksum")
    assert ranks.left_score.equals(
        robustad.call_boundaries(shallow[0], preset="reference").left_score
    )
    assert table.is_left_rescued.any()
    for preset in ("paper", "reference"):
        assert not robustad.call_boundaries(
            shallow[0], panel=panel, preset=preset
        ).is_left_rescued.any()
    with pytest.raises(ValueError, match="`max_window` 250000 against 600000"):
        robustad.add_to_panel(panel, {"x": robustad.call_boundaries(related[3], scorer="ranksum")})


@pytest.mark.parametrize(
    ("genome", "resolution", "message"),
    [
        (GENOME, "10kb", "10 kb.*5 kb"),
        ("one:25Mb", "5kb", "has one.*chr1, chr2"),
        ("chr2:4Mb", "5kb", "4000000.*5000000"),
    ],
)
def test_another_genome_is_refused(panel, tmp_path, genome, resolution, message):
    clr, _ = robustad.simulate(tmp_path / "x.cool", genome, resolution=resolution)
    for use in (
        lambda: robustad.call_tads(clr, panel=panel),
        lambda: robustad.add_to_panel(panel, clr),
        lambda: robustad.refine_boundaries(robustad.call_boundaries(clr), panel),
    ):
        with pytest.raises(ValueError, match=message):
            use()


def test_a_genome_is_judged_by_its_lengths(related, tmp_path):
    for name in ("hg38", "genome.chrom.sizes"):
        with h5py.File(shutil.copy(related[0], tmp_path / f"{name}.cool"), "r+") as file:
            file.attrs["genome-assembly"] = np.bytes_(name)
    panel = robustad.build_panel(tmp_path / "hg38.cool", tmp_path / "p.h5")
    table = robustad.call_boundaries(tmp_path / "genome.chrom.sizes.cool", panel=panel)
    assert panel.assembly == "hg38" and table.left_support.max() == 1


def test_a_second_run_skips_finished_samples(related, panel, tmp_path, monkeypatch):
    path = tmp_path / "p.h5"
    before = Path(robustad.build_panel(related[0], path).path).read_bytes()
    score, seen = panels.call_region, []

    def crash_once(part, **keywords):
        seen.append(Path(part.reader.uri).stem)
        if seen.count("s4") == 1 and seen[-1] == "s4":
            raise KeyboardInterrupt
        return score(part, **keywords)

    monkeypatch.setattr(panels, "call_region", crash_once)
    with pytest.raises(KeyboardInterrupt):
        robustad.add_to_panel(path, related[1:])
    assert path.read_bytes() == before
    with pytest.warns(robustad.RobustadWarning, match="Reusing 2 of 5"):
        assert content(robustad.add_to_panel(path, related[1:])) == content(panel)
    assert seen.count("s2") == seen.count("s5") == 2
    assert list(tmp_path.iterdir()) == [path]


def test_two_writers_cannot_lose_samples(related, panel):
    with parts_folder(Path(panel.path)), pytest.raises(ValueError, match="Another run"):
        robustad.add_to_panel(panel, {"new": related[0]})


def test_version_1_opens():
    panel = robustad.Panel(Path(__file__).parent / "data" / "panel_v1.h5")
    assert (panel.binsize, panel.chromsizes) == (10_000, {"chr1": 3_000_000, "NA": 2_005_000})
    assert panel.samples.name.tolist() == ["a", "b"]
    expected = pd.read_csv(Path(__file__).parent / "data" / "panel_v1.b.NA.tsv", sep="\t")
    scores, called = panel.sample(1).tracks["NA"]
    np.testing.assert_allclose(
        np.where(scores == -32768, np.nan, scores / 1e4).T, expected.iloc[:, :2], atol=6e-5
    )
    np.testing.assert_array_equal(called.T, expected.iloc[:, 2:])


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
@pytest.mark.parametrize("spelling", [b"numpy.core", b"numpy._core"])
def test_import(cli, tmp_path, protocol, spelling):
    rows = np.asfortranarray([[0.1, 0, 0.2, 0], [0.5, 1, -0.1, 0], [np.nan, 0, 0.7, 1]])
    data = pickle.dumps({"resol": np.int64(5000), "data": {"x.bed": {"chr1": rows}}}, protocol)
    if protocol < 4:  # later protocols store the length of each name
        data = data.replace(b"numpy._core", b"numpy.core").replace(b"numpy.core", spelling)
    (tmp_path / "hg38_5kb.pkl").write_bytes(data)
    cli("panel", "import", tmp_path / "hg38_5kb.pkl", "-o", tmp_path / "p.h5")
    panel = robustad.Panel(tmp_path / "p.h5")
    scores, called = panel.sample(0).tracks["chr1"]
    assert (panel.assembly, panel.settings["max_window"]) == ("hg38", 600_000)
    assert scores[1, 1:4].tolist() == [2000, -1000, 7000]
    assert np.argwhere(called).tolist() == [[0, 2], [1, 3]]


def test_import_runs_nothing(cli, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    for content in (MakesAFolder(), np.array([None]), [1, 2]):
        (tmp_path / "x.pkl").write_bytes(
            pickle.dumps({"resol": 5000, "data": {"x": {"chr1": content}}})
        )
        cli(
            "panel", "import", tmp_path / "x.pkl", "-o", tmp_path / "p.h5", refusal="RobusTAD panel"
        )
    assert [path.name for path in tmp_path.iterdir()] == ["x.pkl"]
