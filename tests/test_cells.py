"""Sums of maps, and cohorts of single cells."""

from concurrent.futures import ThreadPoolExecutor

import cooler
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import blocks_cooler, random_counts
from pandas.testing import assert_frame_equal
from test_cohort import EDGES, FOLDS, NAMES

import cooltools_robustad as robustad
from cooltools_robustad.changes.cell_strength import Boundaries, cell_strength
from cooltools_robustad.core.boundaries.rule import Contrast

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning"),
]
TYPES = ["x"] * 8 + ["y"] * 8 + ["z"] * 8


@pytest.fixture(scope="module")
def scool(tmp_path_factory):
    """Only type z has a boundary at bin 210. Every contact is seen three times, as in a clump."""
    folder = tmp_path_factory.mktemp("cells")
    cells = {}
    for number, kind in enumerate(TYPES):
        edges = sorted([*EDGES, 210]) if kind == "z" else EDGES
        path = blocks_cooler(folder / "cell.cool", edges, number, 3, depth=2 + number % 4)
        pixels = cooler.Cooler(path).pixels()[:]
        cells[f"c{number:02}"] = pixels.assign(count=pixels["count"] * (1 + 2 * (pixels.index % 2)))
    bins = cooler.Cooler(path).bins()[:][["chrom", "start", "end"]]
    cooler.create_scool(str(folder / "cells.scool"), bins, cells, ordered=True)
    return str(folder / "cells.scool")


@pytest.fixture
def obs():
    return pd.DataFrame({"cell_type": TYPES}, index=[f"c{i:02}" for i in range(len(TYPES))])


def test_a_scool_is_called_as_its_merged_cells(scool, tmp_path):
    cells = [f"{scool}::{own}" for own in cooler.fileops.list_scool_cells(scool)]
    cooler.merge_coolers(str(tmp_path / "m.cool"), cells, 10**6)
    merged = robustad.call_tads(tmp_path / "m.cool")
    assert len(merged.domains) > 10
    for source in (scool, cells[::-1]):
        for ours, theirs in zip(robustad.call_tads(source), merged):
            assert_frame_equal(ours, theirs)
    with pytest.raises(ValueError, match="summed twice"):
        robustad.call_tads([cells[0], cells[0]])
    with pytest.warns(robustad.RobustadWarning, match="is a single cell"):
        robustad.call_tads(cells[0])


def test_rows_of_one_sample_are_summed(tmp_path):
    paths = [blocks_cooler(tmp_path / f"{i}.cool", EDGES, i, FOLDS) for i in range(3)]
    sheet = pd.DataFrame({"sample": list("aab"), "path": paths, "condition": list("xxy")})
    depths = [cooler.Cooler(path).info["sum"] for path in paths]
    assert robustad.call_cohort(sheet).samples.depth.tolist() == [sum(depths[:2]), depths[2]]
    with pytest.raises(ValueError, match=r"row 1.*another condition"):
        robustad.call_cohort(sheet.assign(condition=list("xyy")))


def test_a_type_gets_its_own_boundary_and_domains(cli, scool, obs, tmp_path):
    obs.to_csv(tmp_path / "obs.csv")
    options = "--cells", tmp_path / "obs.csv", "--condition", "cell_type", "--resolution", "10kb"
    cli("cohort", scool, *options, "-o", tmp_path / "x", "--plot", tmp_path / "x.png")
    boundaries = robustad.read_table(tmp_path / "x.boundaries.cohort.tsv")
    specific = boundaries.dropna(subset="specific_to").query("change == 'stronger'")
    assert set(specific.specific_to) == {"z"} and (abs(specific.start - 2.1e6) <= 1e4).all()
    own = robustad.read_table(tmp_path / "x.own_domains.tsv").groupby("condition").name.agg(set)
    assert "c:1900000-2100000" in own["z"] - own["x"] and NAMES[4] in own["x"]
    cells = obs.join(pd.read_csv(tmp_path / "x.cells.tsv", sep="\t", index_col=0))
    assert (cells.strength > 3 * cells.strength_se).all() and (cells.contacts > 1000).all()


def test_order_seed_and_executor_leave_no_trace(scool, obs):
    first = robustad.call_cohort(scool, cells=obs, condition="cell_type", resolution="10kb")
    with ThreadPoolExecutor(2) as pool:
        again = robustad.call_cohort(
            scool, cells=obs[::-1], condition="cell_type", resolution="10kb", seed=1, executor=pool
        )
    changed = (own.boundaries.dropna(subset="specific_to").start.tolist() for own in (first, again))
    assert next(changed) == next(changed)
    assert_frame_equal(first.cells, again.cells, atol=0.02)


def test_subjects_are_the_replicates(scool, obs):
    donors = obs.assign(donor=list("pq") * 12)
    cohort = robustad.call_cohort(scool, cells=donors, condition="cell_type", subject="donor")
    assert cohort.samples["sample"].tolist() == ["x_p", "x_q", "y_p", "y_q", "z_p", "z_q"]
    assert "z" in set(cohort.boundaries.specific_to)


def test_cells_that_cannot_be_used_are_named(scool, obs):
    labels = obs.assign(cell_type=["rare", None, *TYPES[2:]])[:-1]
    with pytest.warns(robustad.RobustadWarning) as said:
        cohort = robustad.call_cohort(scool, cells=labels, condition="cell_type")
    text = " ".join(str(own.message) for own in said)
    assert "1 cells that The table of cells does not list, and 1 with no label" in text
    assert "untested: rare" in text and cohort.boundaries.mean_rare.isna().all()
    with pytest.raises(ValueError, match=r"'c00-1'.*spelled like 'c00'"):
        robustad.call_cohort(scool, cells=obs.add_suffix("-1", axis=0), condition="cell_type")
    with pytest.raises(ValueError, match="label them in `cells`"):
        robustad.call_cohort(scool)


@given(st.integers(0, 999), st.integers(2, 5))
def test_a_cell_strength_follows_its_equation(seed, block):
    rng = np.random.default_rng(seed)
    counts = np.triu(random_counts(rng, 60))
    weights = rng.uniform(0.5, 2, 60)
    edges, sides = np.array([25, 25, 33]), np.array([0, 1, 1])
    balanced = counts * np.outer(weights, weights)
    inside = crossing = 0
    for edge, side in zip(edges, sides):
        for k in range(1, 13):
            across = min(block, k)
            first = edge if side == 0 else edge - k - block
            inner = range(first, first + block)
            outer = range(edge - across, edge) if side == 0 else range(edge - k, edge - k + across)
            inside += sum(balanced[i, i + k] for i in inner) * across / (block + across)
            crossing += sum(balanced[i, i + k] for i in outer) * block / (block + across)
    sites = Boundaries(edges, sides, weights, Contrast(block, block, 12, 12), 1)
    rows, columns = np.nonzero(counts)
    strength, _ = cell_strength(rows, columns, counts[rows, columns], sites)
    assert strength == pytest.approx(np.log2(inside / crossing))


def test_random_labels_of_real_nuclei_flag_nothing(data):
    path = str(data / "cells" / "fly_BG3.dm3.10kb.scool")
    names = [f"Cell{i}" for i in range(1, 21)]
    labels = pd.DataFrame({"condition": list("xy") * 10}, index=names)
    for table in robustad.call_cohort(path, cells=labels)[:2]:
        assert len(table) > 100 and table.change.isin(["weaker", "stronger"]).mean() <= 0.01
