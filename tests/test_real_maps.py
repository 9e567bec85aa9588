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
