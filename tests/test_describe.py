"""The genes, peaks and signal at each site; and groups by any column."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import intervals_table

import cooltools_robustad as robustad

pytestmark = pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")
DOMAINS = intervals_table((100, 400), (400, 700), chrom="c", unit=1000, note=["x", "y"])
BOUNDARIES = intervals_table(
    (100, 110), (390, 400), (400, 410), chrom="c", unit=1000,
    side=["left", "right", "left"], change=["weaker", "unchanged", "weaker"],
)  # fmt: skip
GENES = intervals_table(
    (150, 160), (380, 450), (385, 460), chrom="c", unit=1000, name=list("ABC"), strand=list("++-")
)
MOTIFS = intervals_table(
    (101, 102), (398, 399), (699, 700), chrom="c", unit=1000, strand=list("+-+")
)


def test_domains_keep_their_columns_and_get_genes_by_start_site():
    table = robustad.describe_sites(DOMAINS, genes=GENES, peaks={"M": MOTIFS}, tolerance="10kb")
    assert table.note.tolist() == ["x", "y"] and table.genes.tolist() == ["A,B", "C"]
    assert table.M_left_count.tolist() == [1, 1] and table.M_right_count.tolist() == [1, 1]
    assert table.M_left_inward.tolist() == table.M_right_inward.tolist() == [True, False]


def test_boundaries_get_near_genes_and_inward_motifs():
    table = robustad.describe_sites(BOUNDARIES, genes=GENES, peaks={"M": MOTIFS}, flank="20kb")
    assert table.genes.fillna("").tolist() == ["", "B,C", "B,C"]
    assert (table.nearest_gene[0], table.gene_distance.tolist()) == ("A", [50_000, 0, 0])
    assert table.M_inward.tolist() == [True, True, False]


@given(st.integers(0, 999))
def test_the_nearest_gene_is_nearest(seed):
    rng = np.random.default_rng(seed)
    start = rng.integers(0, 600_000, 6)
    genes = pd.DataFrame({"chrom": "c", "start": start, "end": start + rng.integers(1, 200_000, 6)})
    table = robustad.describe_sites(BOUNDARIES, genes=genes.assign(name=list("abcdef")))
    edges = np.array([[100_000], [400_000], [400_000]])
    gaps = np.maximum(genes.start.to_numpy() - edges, edges - genes.end.to_numpy()).clip(0)
    assert table.gene_distance.tolist() == gaps.min(axis=1).tolist()


def test_an_eigenvector_shows_a_switch(cli, tmp_path):
    bins = intervals_table(*[(i, i + 100) for i in range(0, 800, 100)], chrom="c", unit=1000)
    bins.assign(weight=1, E1=[1, 1, np.nan, 2, -1, -1, -1, -1], E2=7).to_csv(
        tmp_path / "e.tsv", sep="\t", index=False
    )
    signal = {"E1": f"{tmp_path / 'e.tsv'}:E1"}
    assert robustad.describe_sites(DOMAINS, signal=signal).E1_mean.tolist() == [1.5, -1]
    BOUNDARIES.to_csv(tmp_path / "b.tsv", sep="\t", index=False)
    cli("describe", tmp_path / "b.tsv", "--signal", f"E1={signal['E1']}", "-o", tmp_path / "o.tsv")
    table = pd.read_csv(tmp_path / "o.tsv", sep="\t")
    assert table[["E1_upstream", "E1_downstream"]].to_numpy().tolist() == [[1, 1], [2, -1], [2, -1]]


def test_a_chromosome_that_an_input_lacks_gets_no_zero():
    domains = pd.concat([DOMAINS, DOMAINS.assign(chrom="d")], ignore_index=True)
    with pytest.warns(robustad.RobustadWarning, match="lies on d"):
        table = robustad.describe_sites(domains, genes=GENES)
    assert table.n_genes.isna().tolist() == [False, False, True, True]


def test_a_prefix_gives_its_domains_or_its_calls(prefix, calls):
    boundaries, domains = calls
    genes = domains[["chrom", "start", "end"]].assign(name="g")
    assert robustad.describe_sites(prefix, genes=genes).name.tolist() == domains.name.tolist()
    table = robustad.describe_sites(prefix, genes=genes, of_boundaries=True)
    assert len(table) == (boundaries.is_left_boundary | boundaries.is_right_boundary).sum()


def test_peaks_by_any_column():
    table = robustad.peak_enrichment(BOUNDARIES, MOTIFS[:1], by="change", shuffles=0)
    rows = table.query("offset == 0 and strand == 'any'").set_index("group")
    assert rows.tagged_share.to_dict() == {"unchanged": 0, "weaker": 0.5}
    assert [ax.get_title() for ax in robustad.plot_result(table).axes] == [
        "unchanged (1)",
        "weaker (2)",
    ]
    with pytest.raises(ValueError, match="has chrom"):
        robustad.peak_enrichment(BOUNDARIES, MOTIFS, by="colour")


def test_pileups_of_boundaries_by_a_column_in_several_maps(clr, calls):
    pytest.importorskip("coolpuppy.coolpup")
    sites = calls[0].query("is_left_boundary and not is_right_boundary and start > 1e6")[:8]
    sites = sites.assign(change=["weaker"] * 3 + ["unchanged"] * 5)
    pups = robustad.pileup_domains({"one": clr, "two": clr}, sites, by="change", flank="50kb")
    assert pups[["map", "label", "n"]].to_numpy().tolist()[3:] == [
        ["two", "all", 8], ["two", "unchanged", 5], ["two", "weaker", 3],
    ]  # fmt: skip
    assert robustad.plot_result(pups).axes[3].get_title() == "two\nall (8)"
