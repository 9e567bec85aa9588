"""Rearranged maps: a true map is cut into a false reference, and put together again."""

import cooler
import numpy as np
import pandas as pd
import pytest
from maps import blocks_cooler, intervals_table, write_cooler
from pandas.testing import assert_frame_equal

from cooltools_robustad.api.rearrange import call_rearranged
from cooltools_robustad.variants.segments import lift

pytestmark = pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")
EDGES = [20, 60, 95, 130, 175, 210, 245, 280]
CUT = 150  # inside the domain from 130 to 175
SETTINGS = {"max_size": "1.5Mb", "min_window": "50kb", "max_window": "400kb", "min_size": "40kb"}
BEDPE = [
    "chrom1",
    "start1",
    "end1",
    "chrom2",
    "start2",
    "end2",
    "name",
    "score",
    "strand1",
    "strand2",
]


def false_reference(folder, strands, share):
    """Two chromosomes of 300 bins, whose halves at bin 150 are joined in the sample."""
    true = cooler.Cooler(blocks_cooler(folder / "true.cool", EDGES, 0, 2.5, 100, 300))
    counts = np.triu(true.matrix(balance=False)[:])
    counts[:CUT, CUT:] = np.random.default_rng(0).binomial(counts[:CUT, CUT:], share)
    half = np.arange(CUT)
    first = half if strands[0] == "+" else 299 - half
    second = 300 + (CUT + half if strands[1] == "-" else CUT - 1 - half)
    rows, columns = np.nonzero(counts)
    ends = np.sort(np.r_[first, second][np.array([rows, columns])], axis=0)
    pixels = pd.DataFrame({"bin1_id": ends[0], "bin2_id": ends[1], "count": counts[rows, columns]})
    bins = cooler.binnify(pd.Series({"a": 3_000_000, "b": 3_000_000}), 10_000)
    cooler.create_cooler(str(folder / "false.cool"), bins, pixels.sort_values(list(pixels)))
    return folder / "false.cool"


def junction(strands, name="t", at=1_500_000, chrom2="b"):
    one, other = (at - (strand == "+") for strand in strands)
    return pd.DataFrame(
        [("a", one, one + 1, chrom2, other, other + 1, name, 0, *strands)], columns=BEDPE
    )


@pytest.mark.parametrize(("strands", "share"), [("+-", 1), ("++", 0.5), ("--", 0.25), ("-+", 0.5)])
def test_the_domain_across_a_translocation_is_found(tmp_path, strands, share):
    clr = false_reference(tmp_path, strands, share)
    result = call_rearranged(clr, junction(strands), tmp_path / "o.cool", **SETTINGS)
    [row] = result.junctions.itertuples()
    assert (row.domain, row.strand1 + row.strand2) == ("t:1300000-1750000", strands)
    assert row.share == pytest.approx(share, abs=0.15)
    assert row.domain_pos1 == (1_300_000 if strands[0] == "+" else 1_700_000)
    near = result.boundaries[(result.boundaries.start - 1_500_000).abs() <= 20_000]
    assert not near.filter(regex="is_.*_boundary").any(axis=None)


def test_segments_and_sums_give_the_same_contig(tmp_path):
    clr = false_reference(tmp_path, "++", 1)
    plain = call_rearranged(clr, junction("++"), tmp_path / "o.cool", **SETTINGS)
    listed = pd.DataFrame({"chrom": ["a", "b"], "start": 0, "end": 1_500_000, "strand": ["+", "-"]})
    again = call_rearranged(
        clr, listed.assign(name="t"), tmp_path / "o.cool", as_segments=True, **SETTINGS
    )
    assert_frame_equal(plain.junctions, again.junctions)
    cells = [clr, false_reference(tmp_path.joinpath("b").mkdir() or tmp_path / "b", "++", 1)]
    coarse = call_rearranged(
        cells, junction("++"), tmp_path / "o.cool", resolution="50kb", max_size="1.5Mb"
    )
    assert coarse.junctions.share[0] > 0.8 and coarse.clr.binsize == 50_000


def test_what_cannot_be_called_is_listed(tmp_path):
    clr = blocks_cooler(tmp_path / "plain.cool", list(range(30, 700, 40)), 0)
    variants = intervals_table(
        (2050, 3050), (1000, 1010), (2050, 4050), (0, 900), chrom=["c", "c", "c", "z"], unit=1000,
        name=["invented", "tiny", "flip", "away"], type=["DEL", "DEL", "INV", "DEL"],
    )  # fmt: skip
    table = call_rearranged(clr, variants, tmp_path / "o.cool", **SETTINGS).junctions
    assert table.status.tolist() == [
        "no support", "too small for the bins", "no support", "no support", "the map has no z",
    ]  # fmt: skip
    assert table.domain.isna().all()
    precious = write_cooler(tmp_path / "mine.cool", {"c": np.ones((9, 9))}).filename
    with pytest.raises(ValueError, match="force"):
        call_rearranged(clr, variants, precious)


def test_lifting_cuts_and_flips():
    segments = intervals_table((0, 100), (100, 200), chrom="v").assign(
        ref_chrom="c", ref_start=[0, 500], ref_end=[100, 600], strand=["+", "-"]
    )
    rows = intervals_table((90, 510), (300, 400), chrom="c", strand="+")
    assert lift(rows, segments).to_numpy().tolist() == [["v", 90, 100, "+"], ["v", 190, 200, "-"]]


def test_a_hic_file_gives_what_its_cooler_does(data, tmp_path):
    pytest.importorskip("hictkpy")
    hic, cool = (data / "odd" / f"HMEC.hg19.50kb.{end}" for end in ("hic", "hic2cool_KR_VC.cool"))
    chrom = cooler.Cooler(str(cool)).pixels(join=True)[:1].chrom1[0]
    start = int(cooler.Cooler(str(cool)).pixels(join=True)[:1].start1[0]) + 4_000_000
    variant = intervals_table((start, start + 1_000_000), chrom=chrom, name="v", type="INV")
    maps = [
        call_rearranged(own, variant, tmp_path / f"{i}.cool").clr
        for i, own in enumerate((hic, cool))
    ]
    assert maps[0].info["nnz"] > 100
    assert_frame_equal(maps[0].pixels()[:], maps[1].pixels()[:])


def test_delb_joins_pax3_to_the_epha4_domain(data, tmp_path):
    deletion = intervals_table((76_390_000, 78_060_000), chrom="chr1", name="DelB", type="DEL")
    genes = data / "evidence" / "mm9" / "genes.bed.gz"
    mutant, wild = (
        call_rearranged(
            data / "mouse_10kb" / f"Epha4_{own}.cool", deletion, tmp_path / "o.cool", genes=genes
        ).junctions
        for own in ("DelB", "WT")
    )
    assert "Pax3" in mutant.genes_right[0] and wild.status[0] == "no support"
