"""Against the authors' results and outside evidence. These need ROBUSTAD_TEST_DATA."""

import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.simulation.maps import recovery

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("sample", range(4))
def test_reference_preset_gives_the_authors_scores(data, sample):
    stem = data / "parity" / "robustad" / f"sample{sample}"
    theirs = pd.read_csv(f"{stem}.boundary.bed", sep="\t", header=None)
    ours = (
        robustad.call_boundaries(f"{stem}.cool", preset="reference")
        .set_index("start")
        .loc[theirs[1]]
    )
    np.testing.assert_allclose(
        ours[["left_score", "right_score"]][130:-130], theirs[[3, 5]][130:-130], atol=1e-5
    )


@pytest.mark.filterwarnings("ignore:None of")
def test_a_map_without_domains(data):
    table = robustad.call_boundaries(data / "maps" / "no_domains.5kb.cool")
    assert table.is_left_boundary.sum() + table.is_right_boundary.sum() <= 2


def test_an_independent_planted_map(data):
    _, domains = robustad.call_tads(data / "scoreboard" / "planted_5kb.cool")
    assert (
        recovery(domains, robustad.read_table(data / "scoreboard" / "planted_5kb.truth.bed"), 5000)[
            2
        ]
        >= 0.85
    )


def test_the_authors_panel_is_imported_on_their_bins(data, tmp_path):
    folder = data / "parity" / "robustad"
    panel = robustad.import_panel(folder / "panel.pkl", tmp_path / "panel.h5")
    assert panel.samples.name.tolist() == ["sample1", "sample2", "sample3"]
    for row, name in enumerate(panel.samples.name):
        theirs = pd.read_csv(folder / f"{name}.boundary.bed", sep="\t", header=None)
        scores, called = panel.sample(row).tracks["chrS"]
        for side, column in enumerate((3, 5)):
            assert (np.flatnonzero(called[side]) * 5000).tolist() == theirs[1][
                theirs[column + 1] > 0
            ].tolist()
            np.testing.assert_allclose(
                scores[side, theirs[1] // 5000] / 1e4, theirs[column], atol=6e-5
            )
    assert robustad.call_boundaries(folder / "sample0.cool", panel=panel).left_support.max() == 3


def test_a_panel_paints_nothing_onto_a_map_without_cohesin(data, tmp_path):
    maps = sorted((data / "conditions_50kb").glob("*.cool"))
    panel, name = robustad.build_panel(maps, tmp_path / "panel.h5"), "HCT116_auxin_washoff_20min"
    study = data / "conditions_50kb" / f"{name}.cool"
    assert len(robustad.call_tads(study, panel=panel, exclude=name)[1]) < 1.15 * len(
        robustad.call_tads(study)[1]
    )


@pytest.mark.parametrize(
    ("name", "cool"),
    [
        ("K562_chr22_10kb", "K562.hg38.chr22.10kb"),
        ("GM12878_chr20_25kb", "GM12878_rep.hg19.chr20.25kb"),
    ],
)
def test_armatus_gives_the_authors_domains(data, name, cool):
    def theirs(part):
        table = robustad.read_table(data / "parity" / "armatus" / f"{name}.{part}.txt")
        return set(zip(table.start, table.end + 1))

    consensus, ensemble = robustad.call_multiscale(
        data / "maps" / f"{cool}.cool", preset="reference"
    )
    assert ensemble.gamma.nunique() == 11
    for gamma, ours in ensemble.groupby("gamma"):
        assert set(zip(ours.start, ours.end)) == theirs(f"gamma.{gamma:g}.0")
    chosen = theirs("consensus")
    assert consensus.persistence.sum() == sum(
        span in chosen for span in zip(ensemble.start, ensemble.end)
    )


@pytest.mark.parametrize(
    "name", ["maps/GM12878_rep.hg19.chr20.25kb.cool", "scoreboard/GM12878_10kb.full.cool"]
)
def test_calls_agree_with_outside_evidence(data, name):
    domains, evidence = robustad.call_tads(data / name)[1], data / "evidence" / "hg19"
    shifted = domains.assign(start=domains.start + 150_000, end=domains.end + 150_000)
    for factor in ("RAD21_peaks", "SMC3_peaks", "CTCF_peaks_stranded"):
        ours, control = (
            robustad.peak_enrichment(d, evidence / f"GM12878_{factor}.bed.gz")
            for d in (domains, shifted)
        )
        assert ours.fold_change[0] > 0.9 and control.fold_change[0] < 0.4
    tagged = ours.groupby(["side", "strand"]).tagged_share.first()
    assert tagged["left", "+"] > tagged["left", "-"] and tagged["right", "-"] > tagged["right", "+"]
    row = robustad.compare_domains(domains, evidence / "GM12878_Arrowhead.bed.gz").iloc[0]
    assert row.moc > row.moc_shuffled and row.vi < row.vi_shuffled
    assert row.domain_jaccard > 3 * row.domain_jaccard_shuffled


@pytest.mark.filterwarnings("ignore:The balancing")
def test_a_hic_file_and_its_converted_cooler(cli, data, tmp_path, monkeypatch):
    pytest.importorskip("hictkpy")
    monkeypatch.setattr("cooltools_robustad.io.maps.hic._FEWEST_ROWS", 300)
    monkeypatch.setattr("cooltools_robustad.io.maps.hic._STRIP_BYTES", 1)
    hic, cool = (data / "odd" / f"HMEC.hg19.50kb.{end}" for end in ("hic", "hic2cool_KR_VC.cool"))
    domains = robustad.call_tads(hic)[1]
    assert len(domains) > 100 and domains.equals(robustad.call_tads(cool, clr_weight_name="KR")[1])
    view = pd.DataFrame({"chrom": [domains.chrom[0]], "start": [20_010_000], "end": [45_000_000]})
    assert robustad.call_boundaries(hic, view, balance=True).equals(
        robustad.call_boundaries(cool, view, balance=True)
    )
    (tmp_path / "cut.hic").write_bytes(hic.read_bytes()[:300_000])
    cli("boundaries", tmp_path / "cut.hic", refusal="cut.hic")


def test_stripe_on_an_independent_planted_map(data):
    _, domains = robustad.call_tads(data / "scoreboard" / "planted_5kb.cool", scorer="stripe")
    assert (
        recovery(domains, robustad.read_table(data / "scoreboard" / "planted_5kb.truth.bed"), 5000)[
            2
        ]
        >= 0.85
    )


@pytest.mark.filterwarnings("ignore:With one map")
def test_real_replicates_agree_and_cohesin_strengthens(data):
    folder = data / "conditions_50kb"
    for table in robustad.diff_tads(
        folder / "GM12878_primary.cool", folder / "GM12878_replicate.cool"
    ):
        assert (table.change != "unchanged").mean() <= 0.02
    for table in robustad.diff_tads(
        *(folder / f"HCT116_auxin_washoff_{t}min.cool" for t in (20, 180))
    ):
        assert (table.change == "stronger").sum() > max(10, 4 * (table.change == "weaker").sum())


def test_chromatin_states_tell_domains_apart(data):
    evidence = data / "evidence" / "hg19"
    tracks = (
        evidence / f"GM12878_ChromHMM_{name}_proxy.bed.gz"
        for name in ("ReprPC_H3K27me3", "Tx_H3K36me3")
    )
    shares = robustad.histone_ratio(
        evidence / "GM12878_Arrowhead.bed.gz", *tracks
    ).mark.value_counts(normalize=True)
    assert min(shares["H3K27me3"], shares["H3K36me3"]) > 0.05
