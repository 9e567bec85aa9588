"""Structural variants: their formats, and what they do to domains."""

import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.errors import InputError
from cooltools_robustad.variants.reading import read_structural

HEADER = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO\n"
FORMATS = {
    "symbolic.vcf": HEADER
    + "chr1 150000 a N <DEL> . . END=250000\n"
    + "chr1 150000 b N <DUP:TANDEM> . . END=350000\n"
    + "chr1 50000 c N <INV> . . END=250000\n",
    "delly.vcf": HEADER
    + "chr1 150000 a N <DEL> . . END=250000;CT=3to5\n"
    + "chr1 150000 b N <DUP> . . END=350000;CT=5to3\n"
    + "chr1 50000 c N <INV> . . END=250000;CT=3to3\n",
    "mates.vcf": HEADER
    + "chr1 150000 a N N[chr1:250001[ . . SVTYPE=BND\n"
    + "chr1 350000 b N N[chr1:150001[ . . SVTYPE=BND\n"
    + "chr1 50000 c N N]chr1:250000] . . SVTYPE=BND\n"
    + "chr1 250001 a2 N ]chr1:150000]N . . SVTYPE=BND\n",
    "pairs.bedpe": "chr1 149999 150000 chr1 250000 250001 a . + -\n"
    "chr1 349999 350000 chr1 150000 150001 b . + -\n"
    "chr1 49989 50010 chr1 249999 250000 c . + +\n",
    "typed.bed": "chr1 150000 250000 a deletion\n"
    "chr1 150000 350000 b DUP\nchr1 50000 250000 c inv\n",
}


def save(folder, name, text):
    (folder / name).write_text(text.replace(" ", "\t"))
    return folder / name


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_rows(tmp_path, name):
    found = read_structural(save(tmp_path, name, FORMATS[name]))
    assert found.to_numpy().tolist() == [
        ["a", "DEL", "chr1", 150_000, "+", "chr1", 250_000, "-", ""],
        ["b", "DUP", "chr1", 150_000, "-", "chr1", 350_000, "+", ""],
        ["c", "INV", "chr1", 50_000, "+", "chr1", 250_000, "+", ""],
    ]
    assert found["pos1"].dtype == found["pos2"].dtype == "int64"
    pd.testing.assert_frame_equal(read_structural(found), found)


def test_a_vcf_may_be_a_dataframe(tmp_path):
    path = save(tmp_path, "mates.vcf", FORMATS["mates.vcf"])
    frame = pd.read_csv(path, sep="\t", skiprows=1)
    pd.testing.assert_frame_equal(read_structural(frame), read_structural(path))


def test_unusable_variants_have_a_reason(tmp_path):
    lines = (
        "1 10 . A C . . .\n1 20 . A <INS> . . .\n1 30 . A A. . . .\n"
        "1 40 . A <TRA> . . CHR2=2;END=9\n9 50 . A A[1:7[ . . .\n"
    )
    path = save(tmp_path, "odd.vcf", HEADER + lines)
    found = read_structural(path, known=["chr1"])
    assert found[["name", "chrom1", "chrom2", "reason"]].to_numpy().tolist() == [
        ["1:9", "chr1", "chr1", "not structural"],
        ["1:20", "chr1", "chr1", "a type with no junction"],
        ["1:30", "chr1", ".", "no second breakend"],
        ["1:39", "chr1", "2", "no orientation"],
        ["1:6", "chr1", "9", ""],
    ]
    with pytest.raises(InputError, match="names differ"):
        read_structural(path, known=["chrX"])


def test_a_file_may_have_no_variants(tmp_path):
    assert read_structural(save(tmp_path, "none.vcf", HEADER), known=["chr1"]).empty


DOMAINS = pd.DataFrame(
    [
        (chrom, start * 1000, end * 1000, strength, is_primary)
        for chrom in ("chr1", "chr2")
        for start, end, strength, is_primary in [
            (0, 200, 1.0, True),
            (200, 300, 3.0, True),
            (320, 500, 2.0, True),
            (320, 400, 0.5, False),
        ]
    ],
    columns=["chrom", "start", "end", "strength", "is_primary"],
)
GENES = pd.DataFrame(
    [
        (chrom, start, start + 20_000, f"{chrom}_{start}", "+-"[start // 30_000 % 2])
        for chrom in ("chr1", "chr2")
        for start in range(0, 540_000, 30_000)
    ],
    columns=["chrom", "start", "end", "name", "strand"],
)
ADDED = ["sv_type", "domain1", "domain2", "consequence", "affected_boundary", "genes_exposed"]


def added(features, **keywords):
    found = robustad.annotate_features(DOMAINS, features, genes=GENES, **keywords)[ADDED]
    return found.astype(object).where(found.notna(), None).to_numpy().tolist()


def naive(ends, domains):
    """The added columns of one junction, from its two (chrom, cut, strand)."""
    (chrom, _, strand1), (chrom2, _, strand2) = ends
    kind = {"+-": "DEL", "-+": "DUP"}.get(strand1 + strand2, "INV") if chrom == chrom2 else "BND"
    edges = [(edge, row.strength) for row in domains for edge in (row.start, row.end)]

    def base(end):
        return end[1] - (end[2] == "+")

    def parted(one, other):
        return [edge for edge in edges if base(one) < edge[0] <= base(other)]

    def domain(end):
        holders = [row for row in domains if row.start <= base(end) < row.end]
        row = min(holders, key=lambda row: row.end - row.start, default=None)
        return row and f"{end[0]}:{row.start}-{row.end}"

    names = [domain(end) for end in ends]
    crossed = [] if kind == "BND" else parted(*ends)
    consequence = None
    if kind == "DUP" and crossed:
        consequence = "neo_domain"
    elif all(names):
        consequence = "fusion" if kind == "DEL" else "shuffled"
        consequence = "within_domain" if names[0] == names[1] else consequence
    elif kind in ("INV", "BND") and any(names) and all(base(end) < 500_000 for end in ends):
        consequence = "shuffled"

    joined = [] if consequence in (None, "within_domain") else list(ends)
    others = [(own, cut, "-" if strand == "+" else "+") for own, cut, strand in ends]
    if joined and kind == "INV" and parted(*others):
        joined += others
    exposed = []
    for gene in GENES.itertuples():
        site = (gene.chrom, gene.start if gene.strand == "+" else gene.end - 1, "-")
        is_cut = any(own == gene.chrom and gene.start < cut < gene.end for own, cut, _ in ends)
        sides = [e for e in joined if e[0] == gene.chrom and (site[1] < e[1]) == (e[2] == "+")]
        if not is_cut and any(not parted(site, e) and not parted(e, site) for e in sides):
            exposed.append(gene.name)
    strongest = min(crossed, key=lambda edge: (-edge[1], edge[0]), default=[None])[0]
    return [kind, *names, consequence, strongest, ",".join(exposed) or None]


@pytest.mark.parametrize("all_levels", [False, True])
def test_consequences_match_a_naive_version(all_levels):
    rng = np.random.default_rng(0)
    junctions = []
    for _ in range(300):
        cuts = np.sort(rng.choice(np.arange(10_000, 550_000, 10_000), 2, replace=False))
        chroms = sorted(rng.choice(["chr1", "chr2"], 2, p=[0.8, 0.2]).tolist())
        junctions.append(list(zip(chroms, cuts.tolist(), rng.choice(["+", "-"], 2).tolist())))
    pairs = pd.DataFrame(
        [(a[0], a[1], a[1], b[0], b[1], b[1], a[2], b[2]) for a, b in junctions],
        columns=["chrom1", "start1", "end1", "chrom2", "start2", "end2", "strand1", "strand2"],
    )
    domains = DOMAINS[(DOMAINS["chrom"] == "chr1") & (DOMAINS["is_primary"] | all_levels)]
    expected = [naive(ends, list(domains.itertuples())) for ends in junctions]
    assert added(pairs, all_levels=all_levels) == expected


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_has_the_same_consequences(tmp_path, name):
    found = added(save(tmp_path, name, FORMATS[name]))[:3]
    assert [row[3] for row in found] == ["fusion", "neo_domain", "shuffled"]
    assert found == added(save(tmp_path, "typed.bed", FORMATS["typed.bed"]))


def test_an_insertion_has_no_consequence(tmp_path):
    path = save(tmp_path, "one.vcf", HEADER + "chr1 20 . A <INS> . . .\n")
    assert added(path) == [["INS", *[None] * 5]]


def test_the_epha4_mice(data):
    domains = robustad.call_tads(data / "mouse_10kb/Epha4_WT.cool").domains
    variants = pd.DataFrame(
        [("chr1", 76_390_000, 78_060_000, "DEL"), ("chr1", 74_830_000, 75_900_000, "INV")],
        columns=["chrom", "start", "end", "type"],
    )
    found = robustad.annotate_features(domains, variants, genes=data / "evidence/mm9/genes.bed.gz")
    assert found["consequence"].tolist() == ["fusion", "shuffled"]
    assert "Pax3" in found["genes_exposed"][0].split(",")
    assert "Wnt6" not in found["genes_exposed"][1].split(",")  # the rounded cut lies within it
