"""Commands that take several maps, or a whole .scool, and use their sum."""

import shutil

import cooler
import pandas as pd
import pytest

import cooltools_robustad as robustad

pytestmark = pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")
SMALL = {"chromsizes": "chr1:5Mb", "resolution": "20kb"}
RUNS = ["r0.cool", "r1.cool"]
BY_TYPE = ["--cells", "cells.obs.csv", "--condition", "cell_type"]
REGION = "chr1:1Mb-3Mb"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sums")
    runs = [str(folder / f"r{number}.cool") for number in range(4)]
    for number, path in enumerate(runs):
        robustad.simulate(path, sample=number, **SMALL)
    cooler.merge_coolers(str(folder / "merged.cool"), runs[:2], 10**6)
    robustad.simulate(folder / "cells.scool", cells=6, **SMALL)
    shutil.copy(runs[1], folder / "run.svg")
    (folder / "d.bed").write_text("chr1\t200000\t800000\n")
    rows = [f"{name},r{number}.cool,{name}" for number, name in enumerate("xxyy")]
    (folder / "runs.csv").write_text("\n".join(["sample,path,condition", *rows]))
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(
    ("command", "others", "ending"),
    [
        ("call", [], ".domains.tsv"),
        ("boundaries", [], ""),
        ("score", ["d.bed"], ""),
        ("armatus", [], ".ensemble.tsv"),
    ],
)
def test_several_maps_give_the_result_of_their_merge(cli, command, others, ending):
    tables = []
    for maps in (RUNS, ["merged.cool"]):
        cli(command, *maps, *others, "-o", f"{command}{len(maps)}")
        tables.append(pd.read_csv(f"{command}{len(maps)}{ending}", sep="\t"))
    assert len(tables[0])
    pd.testing.assert_frame_equal(*tables)


def test_no_part_is_overwritten(cli):
    cli("boundaries", "r0.cool", "run.svg", "-o", "run.svg", refusal="an input")
    cli("plot", "r0.cool", "run.svg", "d.bed", REGION, "-o", "run.svg", refusal="an input")
    cli("panel", "build", "runs.csv", "-o", "runs.csv", refusal="an input")
    cli("panel", "build", "runs.csv", "-o", "r3.cool", refusal="an input")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "maps", "label"),
    [
        (["call", *RUNS], RUNS, "the sum of r0.cool"),
        (["call", "cells.scool"], ["cells.scool"], "cells.scool"),
        (["cohort", "runs.csv"], ["r3.cool"], "the sum of r2.cool"),
        (["cohort", "cells.scool", *BY_TYPE], ["cells.scool"], "2 cells of cells.scool"),
    ],
)
def test_plot_and_report_draw_sums(cli, tmp_path, run, maps, label):
    cli(*run, "-o", tmp_path / "out")
    drawn = cli("plot", *maps, tmp_path / "out", REGION, "-o", tmp_path / "out.svg")
    assert ("Drawing the sums" in drawn.stderr) == (run[0] == "cohort")
    cli("report", *maps, tmp_path / "out", "-o", tmp_path / "out.html")
    assert label in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_panel_holds_the_sums_of_a_sheet(cli):
    cli("panel", "build", "runs.csv", "-o", "sheet.h5")
    samples = robustad.Panel("sheet.h5").samples
    listed = robustad.build_panel({"x": RUNS}, "listed.h5").samples
    assert samples["name"].tolist() == ["x", "y"]
    assert samples["depth"][0] == listed["depth"][0] == cooler.Cooler("merged.cool").info["sum"]
    cli("panel", "build", "runs.csv", "r0.cool", "-o", "both.h5", refusal="sheet alone")
