"""Simulated single cells, and the figure of cell types."""

import cooler
import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.simulation.cells import Population, write_scool

SMALL = ["--chromsizes", "chr1:6Mb", "--resolution", "20kb"]
PIXELS = pd.DataFrame(
    {"bin1_id": [0, 0, 1, 9], "bin2_id": [1, 12, 2, 9], "count": [10, 20, 30, 40]}
)


def test_the_command_writes_labelled_cells_of_uneven_depth(cli, tmp_path):
    for _ in range(2):
        cli("simulate", "-o", tmp_path / "t", "--cells", 12, *SMALL)
    obs = pd.read_csv(tmp_path / "t.obs.csv", index_col=0)
    path = str(tmp_path / "t.scool")
    assert cooler.fileops.list_scool_cells(path) == [f"/cells/{name}" for name in obs.index]
    assert obs["cell_type"].value_counts().to_dict() == {"A": 4, "B": 4, "C": 4}
    depths = [cooler.Cooler(f"{path}::cells/{name}").info["sum"] for name in obs.index]
    assert max(depths) > 2 * min(depths)
    assert len({(tmp_path / f"t.{name}.truth.bed").read_text() for name in "ABC"}) == 3


@pytest.mark.parametrize(("n", "refusal"), [(2, "cells"), (100_001, "limit is 100000")])
def test_the_number_of_cells_is_limited(cli, tmp_path, n, refusal):
    cli("simulate", "-o", tmp_path / "t", "--cells", n, refusal=refusal)


def test_a_users_labels_are_kept(cli, tmp_path):
    (tmp_path / "t.obs.csv").write_text(",cell_type\nAACG,neuron\n")
    cli("simulate", "-o", tmp_path / "t", "--cells", 3, *SMALL, refusal="not a file that we wrote")


def test_clumps_keep_the_mean_and_raise_the_variance():
    population = Population(PIXELS)
    rng = np.random.default_rng(0)
    counts = np.array([population.draw(1000, rng)["count"] for _ in range(300)])
    assert (counts.sum(axis=1) == 1000).all()
    np.testing.assert_allclose(counts.mean(axis=0), 10 * PIXELS["count"], rtol=0.04)
    assert counts[:, 3].var() > 4 * 1000 * 0.4 * 0.6


def test_cooler_reads_the_cells_that_are_written(tmp_path):
    path = tmp_path / "t.scool"
    empty = Population(PIXELS).draw(0, np.random.default_rng(0))
    write_scool(path, cooler.binnify(pd.Series({"c": 130}), 10), [("a", PIXELS), ("b", empty)])
    assert cooler.Cooler(f"{path}::cells/a").matrix(balance=False).fetch("c")[12, 0] == 20
    assert cooler.Cooler(f"{path}::cells/b").info["nnz"] == 0


def cell_tables():
    rng = np.random.default_rng(0)
    types = ["Astro", "L2/3", "Oligo"]
    owners = np.repeat([*types, None], [10, 20, 5, 65])
    strengths = {f"strength_{name}": rng.normal(owners == name, 0.2) for name in types}
    boundaries = pd.DataFrame(strengths).assign(specific_to=owners)
    similarity = pd.DataFrame(np.corrcoef(list(strengths.values())), types, types)
    errors = rng.lognormal(-2.5, 0.4, 300)
    cells = pd.DataFrame({"condition": types * 100, "contacts": errors**-2, "strength_se": errors})
    return [
        boundaries,
        pd.DataFrame({"sample": types, "condition": types}),
        similarity.reset_index(names="sample"),
        cells.assign(strength=rng.normal(0.7, errors)),
    ]


def test_the_figure_counts_specific_boundaries_and_cells():
    figure = robustad.plot_cells(*cell_tables())
    ticks = [text for ax in figure.axes for text in ax.get_xticklabels() + ax.get_yticklabels()]
    assert {"L2/3 (20)", "Oligo (5)", "Astro (100)"} <= {text.get_text() for text in ticks}


def test_the_figure_says_when_nothing_is_specific():
    boundaries, *others = cell_tables()
    figure = robustad.plot_cells(boundaries.assign(specific_to=None), *others)
    assert any("No boundary" in text.get_text() for ax in figure.axes for text in ax.texts)
