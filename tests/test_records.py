"""A result carries its settings to the next step."""

import json
import shutil
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.method import PRESETS, SCORERS
from cooltools_robustad.record import RecordedMap, RunRecord

RELEASED = Path(__file__).parent / "data" / "v0.1.0"


@pytest.fixture(scope="module")
def shallow(tmp_path_factory):
    path = tmp_path_factory.mktemp("shallow") / "shallow.cool"
    return robustad.simulate(path, "c:6Mb", depth="150M", stripes=0.5)[0].filename


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("scorer", SCORERS)
@pytest.mark.slow
def test_two_steps_equal_one(cli, shallow, tmp_path, scorer, preset):
    boundaries, domains = robustad.call_tads(shallow, scorer=scorer, preset=preset)
    assert len(domains) > 5
    assert_frame_equal(robustad.call_domains(shallow, boundaries), domains)
    words = "--scorer", scorer, "--preset", preset
    cli("call", shallow, *words, "-o", tmp_path / "one")
    cli("boundaries", shallow, *words, "-o", tmp_path / "b.tsv")
    expected = (tmp_path / "one.domains.tsv").read_text()
    for table in ("b.tsv", "one.boundaries.tsv"):
        assert cli("domains", shallow, tmp_path / table).stdout == expected
    assert_frame_equal(
        robustad.call_domains(shallow, robustad.read_table(tmp_path / "b.tsv")), domains
    )


@pytest.mark.parametrize("settings", [{"scorer": "stripe"}, {"preset": "paper"}])
def test_a_lost_record_is_verified_against_the_map(shallow, settings):
    boundaries, domains = robustad.call_tads(shallow, **settings)
    boundaries.attrs.clear()
    assert_frame_equal(robustad.call_domains(shallow, boundaries), domains)


def test_settings_that_cannot_be_verified_are_asked_for(shallow, tmp_path):
    boundaries, domains = robustad.call_tads(shallow, scorer="ranksum", gamma=1.5)
    panel = robustad.build_panel({"a": boundaries}, tmp_path / "p.h5")
    boundaries.attrs.clear()
    for use in (
        lambda: robustad.call_domains(shallow, boundaries),
        lambda: robustad.refine_boundaries(boundaries, panel),
        lambda: robustad.add_to_panel(panel, {"b": boundaries}),
    ):
        with pytest.raises(ValueError, match=r"no record.*`scorer`"):
            use()
    told = robustad.call_domains(shallow, boundaries, scorer="ranksum", gamma=1.5)
    assert_frame_equal(told, domains)
    assert len(robustad.add_to_panel(panel, {"b": boundaries}, scorer="ranksum").samples) == 2


def test_a_stale_record_is_noticed(cli, shallow, tmp_path):
    cli("call", shallow, "--preset", "paper", "-o", tmp_path / "x")
    cli("panel", "build", tmp_path / "x.boundaries.tsv", "-o", tmp_path / "p.h5")
    cli("call", shallow, "--scorer", "stripe", "-o", tmp_path / "y")
    words = "panel", "add", tmp_path / "p.h5", "--name", "new"
    cli(*words, tmp_path / "y.boundaries.tsv", refusal="--scorer stripe against ranksum")
    shutil.copy(tmp_path / "y.boundaries.tsv", tmp_path / "x.boundaries.tsv")
    cli(*words, tmp_path / "x.boundaries.tsv", refusal="no record")
    result = cli("domains", shallow, tmp_path / "x.boundaries.tsv")
    assert "does not describe" in result.stderr
    assert result.stdout == (tmp_path / "y.domains.tsv").read_text()


def test_filtering_keeps_a_record_and_other_scores_lose_it(calls):
    boundaries, domains = calls
    record = RunRecord.of(boundaries)
    strict = boundaries.assign(is_left_boundary=boundaries.left_qvalue < 0.001)
    for table in (strict, boundaries[::-1], boundaries.query("is_right_boundary"), domains[::2]):
        assert record.describes(table)
    for table in (boundaries, boundaries.query("is_left_boundary")):
        assert not record.describes(table.assign(left_score=table.left_score + 1e-4))


def test_the_record_gives_the_resolution_and_the_weights(cli, mcool, tmp_path):
    reading = "--resolution", "20kb", "--clr-weight-name", ""
    cli("call", mcool, *reading, "--preset", "paper", "-o", tmp_path / "x")
    called = robustad.read_table(tmp_path / "x.domains.tsv")
    scored = robustad.score_domains(mcool, tmp_path / "x.domains.bed")
    assert len(called) > 10 and scored.score.equals(called.score)
    two_steps = cli("domains", mcool, tmp_path / "x.boundaries.tsv").stdout
    assert two_steps == (tmp_path / "x.domains.tsv").read_text()
    cli("plot", mcool, tmp_path / "x", "chr2", "-o", tmp_path / "x.svg")
    assert "20 kb bins" in (tmp_path / "x.svg").read_text()


def test_results_of_the_first_release_open(tmp_path):
    table = robustad.read_table(RELEASED / "run.boundaries.tsv")
    record = RunRecord.of(table)
    saved = json.loads((RELEASED / "run.json").read_text())
    assert {key: getattr(record, key) for key in saved} == saved
    assert (
        RunRecord.of(robustad.read_table(RELEASED / "run.domains.tsv")).settings == record.settings
    )
    assert robustad.build_panel({"a": table}, tmp_path / "p.h5").settings["scorer"] == "stripe"
    assert not RunRecord.read(RELEASED / "run.json").describes(table.assign(left_qvalue=0.5))


def test_a_preset_that_the_user_names_wins_over_the_record(shallow):
    boundaries = robustad.call_boundaries(shallow, preset="paper")
    settings = RunRecord.of(robustad.call_domains(shallow, boundaries, preset="reference")).settings
    assert (settings["gamma"], settings["min_score"]) == (1.2, 0.1)


def test_another_map_keeps_its_own_weights(clr, tmp_path):
    other, _ = robustad.simulate(tmp_path / "o.cool", clr.chromsizes, resolution="10kb", sample=3)
    domains = robustad.call_tads(other, clr_weight_name=None, preset="paper")[1]
    assert RunRecord.of(robustad.score_domains(clr, domains)).clr_weight_name == "weight"


def test_the_record_keeps_the_view_of_a_filtered_table(clr):
    boundaries, domains = robustad.call_tads(clr, "chr1:2Mb-7Mb")
    calls = boundaries.query("is_left_boundary or is_right_boundary")
    assert_frame_equal(robustad.call_domains(clr, calls), domains)


SECOND_RELEASE = RELEASED.with_name("v0.2.0")


RECORDS = {
    "run.boundaries.tsv": "run.json",
    "run.boundaries.bed": "run.json",
    "run.domains.tsv": "run.json",
    "run.primary.bed": "run.json",
    "run.boundaries.diff.tsv": "run.diff.json",
    "run.domains.diff.tsv": "run.diff.json",
    "run.boundaries.cohort.tsv": "run.cohort.json",
    "run.domains.cohort.tsv": "run.cohort.json",
}
OF_SECOND_RELEASE = RECORDS | {
    "run.consensus.tsv": "run.armatus.json",
    "run.ensemble.tsv": "run.armatus.json",
    "refined.tsv": "refined.tsv.json",
}


@pytest.mark.parametrize(
    ("release", "table", "record"),
    [
        *(("v0.2.0", *files) for files in OF_SECOND_RELEASE.items()),
        *(("v0.3.0", *files) for files in RECORDS.items()),
    ],
)
def test_results_of_later_releases_open_whole(release, table, record):
    folder = RELEASED.with_name(release)
    lines = (folder / table).read_text().splitlines()
    read = robustad.read_table(folder / table)
    if table.endswith(".tsv"):
        assert list(read) == lines.pop(0).split("\t")
    assert len(read) == len(lines) > 0
    saved = json.loads((folder / record).read_text())
    del saved["digests"]  # a table in memory keeps only its own
    if "maps" in saved:  # their paths start from the record's folder
        maps = [own | {"path": str(folder / own["path"])} for own in saved["maps"]]
        saved["maps"] = [RecordedMap(**own) for own in maps]
    assert {key: getattr(RunRecord.of(read), key) for key in saved} == saved


def test_a_panel_of_the_second_release_refines_as_it_did():
    refined = robustad.refine_boundaries(
        SECOND_RELEASE / "run.boundaries.tsv", SECOND_RELEASE / "panel.h5"
    )
    assert_frame_equal(refined, robustad.read_table(SECOND_RELEASE / "refined.tsv"))
