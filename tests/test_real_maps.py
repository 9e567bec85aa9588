"""Against the authors' results and outside evidence. These need ROBUSTAD_TEST_DATA."""

import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.api.simulate import recovery


@pytest.mark.parametrize("sample", range(4))
def test_reference_preset_gives_the_authors_scores(data, sample):
    stem = data / "parity" / "robustad" / f"sample{sample}"
    theirs = pd.read_csv(f"{stem}.boundary.bed", sep="\t", header=None)
    ours = robustad.call_boundaries(f"{stem}.cool", preset="reference").set_index("start").loc[theirs[1]]
    np.testing.assert_allclose(ours[["left_score", "right_score"]][130:-130], theirs[[3, 5]][130:-130], atol=1e-5)


@pytest.mark.filterwarnings("ignore:None of")
def test_a_map_without_domains(data):
    table = robustad.call_boundaries(data / "maps" / "no_domains.5kb.cool")
    assert table.is_left_boundary.sum() + table.is_right_boundary.sum() <= 2


def test_an_independent_planted_map(data):
    _, domains = robustad.call_tads(data / "scoreboard" / "planted_5kb.cool")
    assert recovery(domains, robustad.read_table(data / "scoreboard" / "planted_5kb.truth.bed"), 5000)[2] >= 0.85


def test_the_authors_panel_is_imported_on_their_bins(data, tmp_path):
    folder = data / "parity" / "robustad"
    panel = robustad.import_panel(folder / "panel.pkl", tmp_path / "panel.h5")
    assert panel.samples.name.tolist() == ["sample1", "sample2", "sample3"]
    for row, name in enumerate(panel.samples.name):
        theirs = pd.read_csv(folder / f"{name}.boundary.bed", sep="\t", header=None)
        scores, called = panel.sample(row).tracks["chrS"]
        for side, column in enumerate((3, 5)):
            assert (np.flatnonzero(called[side]) * 5000).tolist() == theirs[1][theirs[column + 1] > 0].tolist()
            np.testing.assert_allclose(scores[side, theirs[1] // 5000] / 1e4, theirs[column], atol=6e-5)
    assert robustad.call_boundaries(folder / "sample0.cool", panel=panel).left_support.max() == 3


def test_a_panel_paints_nothing_onto_a_map_without_cohesin(data, tmp_path):
    maps = sorted((data / "conditions_50kb").glob("*.cool"))
    panel, name = robustad.build_panel(maps, tmp_path / "panel.h5"), "HCT116_auxin_washoff_20min"
    study = data / "conditions_50kb" / f"{name}.cool"
    assert len(robustad.call_tads(study, panel=panel, exclude=name)[1]) < 1.15 * len(robustad.call_tads(study)[1])


@pytest.mark.parametrize(
    ("name", "cool"),
    [("K562_chr22_10kb", "K562.hg38.chr22.10kb"), ("GM12878_chr20_25kb", "GM12878_rep.hg19.chr20.25kb")],
)
def test_armatus_gives_the_authors_domains(data, name, cool):
    def theirs(part):
        table = robustad.read_table(data / "parity" / "armatus" / f"{name}.{part}.txt")
        return set(zip(table.start, table.end + 1))

    consensus, ensemble = robustad.call_multiscale(data / "maps" / f"{cool}.cool", preset="reference")
    assert ensemble.gamma.nunique() == 11
    for gamma, ours in ensemble.groupby("gamma"):
        assert set(zip(ours.start, ours.end)) == theirs(f"gamma.{gamma:g}.0")
    chosen = theirs("consensus")
    assert consensus.persistence.sum() == sum(span in chosen for span in zip(ensemble.start, ensemble.end))
