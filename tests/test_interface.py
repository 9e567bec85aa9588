"""What help(), completion and messages show in Python, and the forms of a view."""

import inspect
import typing

import numpy as np
import pandas as pd
import pytest
from maps import random_counts, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.core.boundaries.detection import best_edges
from cooltools_robustad.core.boundaries.peaks import scorable
from cooltools_robustad.runs.panel_selection import PanelOptions

FUNCTIONS = [name for name in robustad.__all__ if name.islower()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_keyword_is_explicit_typed_and_described(name):
    function = getattr(robustad, name)
    parameters = inspect.signature(function).parameters
    assert all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters.values())
    assert set(typing.get_type_hints(function)) == {*parameters, "return"}
    lines = inspect.getdoc(function).splitlines()
    headings = [line.partition(" : ")[0] for line in lines if " : " in line]
    assert set(parameters) <= {n.lstrip("*") for heading in headings for n in heading.split(", ")}


def test_errors_name_keywords_and_warnings_point_at_the_caller(clr):
    with pytest.raises(ValueError, match="`min_window`") as error:
        robustad.call_tads(clr, min_window="10kb")
    assert "--" not in str(error.value)
    with pytest.warns(robustad.RobustadWarning, match="None of") as caught:
        robustad.call_boundaries(clr, "chr2", fdr=1e-9)
    assert caught.pop(robustad.RobustadWarning).filename == __file__
    with pytest.raises(TypeError, match="min_size"):
        robustad.call_boundaries(clr, min_size="1Mb")


def test_views_by_name(cli, clr, calls):
    whole = calls[1].query("chrom == 'chr2'").reset_index(drop=True)
    assert_frame_equal(robustad.call_tads(clr, "chr2")[1], whole)
    view = pd.DataFrame({"chrom": ["chr1", "chr2"], "start": [4_100_000, 0], "end": [9e6, 5e6]})
    expected = robustad.call_boundaries(clr, view)
    for named in (["chr2:0-5Mb", ("chr1", 4_100_000, 9_000_000)], "chr1:4,100,000-9Mb,chr2:0-5e6"):
        assert_frame_equal(robustad.call_boundaries(clr, named), expected)
    text = cli(
        "boundaries", clr.filename, "--view", "chr1:4.1Mb-9Mb", "--view", "chr2:0-5Mb"
    ).stdout
    assert len(text.splitlines()) == len(expected) + 1
    for view, message in {"chr3": "neither a file", "chr1,chr1:0-1Mb": "overlap"}.items():
        cli("boundaries", clr.filename, "--view", view, refusal=message)


def test_a_bin_needs_half_a_window_on_each_side():
    valid = np.r_[np.ones(10, bool), np.zeros(6, bool), np.ones(10, bool)]
    assert np.flatnonzero(scorable(valid, 4)).tolist() == [*range(2, 8), *range(18, 24)]


def test_an_insulation_bin_gives_its_better_edge():
    scores = np.zeros((2, 120))
    scores[0, 60] = scores[1, 59] = 0.5
    assert [best_edges(scores, np.array([at]), 3).tolist() for at in (59, 60)] == [[60], [60]]


def test_a_deeper_sample_weighs_more(tmp_path):
    counts = random_counts(np.random.default_rng(0), 200, 20, 20)
    maps = [write_cooler(tmp_path / f"{f}.cool", {"c": counts * f}) for f in (1, 4)]
    panel = robustad.build_panel(maps, tmp_path / "p.h5")
    selection = PanelOptions(panel, depth_weighted=True).select(
        panel, 2 * maps[0].info["sum"], ["c"]
    )
    assert selection.weights.tolist() == [0.5, 2]
