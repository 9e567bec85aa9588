"""Features are read by their format or header, and come back as they were written."""

import gzip
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cooltools_robustad as robustad
from cooltools_robustad.errors import InputError, Notice
from cooltools_robustad.io.tables import reading, vcf
from cooltools_robustad.variants.reading import read_structural

BED = ["chrom", "start", "end"]
EDGES = [100_000, 400_000, 700_000, 1_200_000, 1_500_000]
DOMAINS = pd.DataFrame({"chrom": "chr1", "start": EDGES[:-1], "end": EDGES[1:]})
VCF = "##fileformat=VCFv4.2\n#CHROM|POS|ID|REF|ALT|QUAL|FILTER|INFO\n"


@pytest.fixture
def save(tmp_path):
    def save(text, name="x.txt"):
        (tmp_path / name).write_text(text.replace("|", "\t"))
        return tmp_path / name

    return save


def values(table, columns):
    table = table[columns].astype(object)
    return table.where(table.notna(), None).to_numpy().tolist()


def record(pos, alt, info=".", ref="N", name="v", chrom="chr1"):
    return f"{chrom}|{pos}|{name}|{ref}|{alt}|.|PASS|{info}\n"


@pytest.mark.parametrize("extent", ["END=750456", "SVLEN=-400333"])
def test_structural_variants_span_boundaries(save, extent):
    records = [
        record(350123, "<DEL>", extent),
        record(1100321, "<INV>", "END=1300654"),
        record(150789, "A[chr1:900987["),
        record(150789, "A[chr2:900987["),
        record(500111, "G"),
    ]
    found = robustad.annotate_features(DOMAINS, save(VCF + "".join(records)))
    assert values(found, ["sv_type", "boundaries_spanned", "boundaries_crossed"]) == [
        ["DEL", 2, None],
        ["INV", 1, None],
        ["DEL", 2, 2],
        ["BND", None, None],
        ["", 0, None],
    ]
    again = robustad.annotate_features(DOMAINS, vcf.read_records(save(VCF + "".join(records))))
    assert again.boundaries_spanned.equals(found.boundaries_spanned)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (record(100, "A", ref="A" + "C" * 60), [100, 160, "DEL"]),
        (record(100, "A" + "C" * 60, ref="A"), [100, 100, "INS"]),
        (record(100, "<INS:ME>", "SVLEN=300"), [100, 100, "INS"]),
        (record(100, "<DUP:TANDEM>", "CIEND=-5,5;END=900"), [100, 900, "DUP"]),
        (record(100, "<*>", "END=900"), [99, 900, ""]),
        (record(100, "A", ref="ACG"), [99, 102, ""]),
    ],
)
def test_affected_bases(save, line, expected):
    assert values(vcf.read_records(save(VCF + line)), ["start", "end", "sv_type"]) == [expected]


@pytest.mark.parametrize(
    ("alt", "info", "expected"),
    [
        ("N[chr1:900[", ".", [99, "+", "chr1", 899, "-"]),
        ("N]chr1:900]", ".", [99, "+", "chr1", 899, "+"]),
        ("]chr1:900]N", ".", [99, "-", "chr1", 899, "+"]),
        ("[chr1:900[N", ".", [99, "-", "chr1", 899, "-"]),
        ("]chr1:50]N", ".", [99, "-", "chr1", 49, "+"]),
        ("N.", ".", [99, "+", None, None, None]),
        ("<TRA>", "CHR2=chr2;END=50;CT=5to3", [99, "-", "chr2", 49, "+"]),
        ("<BND>", "CHR2=chr2;END=101;POS2=50;CT=3to3", [99, "+", "chr2", 49, "+"]),
        ("<INV>", "END=900;INV3", [99, "+", "chr1", 899, "+"]),
        ("<INV>", "END=900;INV5", [100, "-", "chr1", 900, "-"]),
    ],
)
def test_junctions(save, alt, info, expected):
    table = vcf.read_records(save(VCF + record(100, alt, info)))
    assert values(table, ["start1", "strand1", "chrom2", "start2", "strand2"]) == [expected]


def test_mates_are_one_variant(save):
    records = [
        record(100, "N[chr2:900[", name="a1"),
        record(300, "N[chr1:700[", "MATEID=b2", name="b1"),
        record(705, "]chr1:300]N", "MATEID=b1", name="b2"),
        record(900, "]chr1:100]N", name="a2", chrom="chr2"),
    ]
    assert read_structural(save(VCF + "".join(records))).name.tolist() == ["a1", "b1"]
    assert vcf.read_records(save(VCF)).empty


def test_bcf_and_gzip_equal_vcf(save, tmp_path):
    pysam = pytest.importorskip("pysam")
    meta = '##contig=<ID=chr1>\n##INFO=<ID=END,Number=1,Type=Integer,Description="">\n#CHROM'
    text = VCF.replace("#CHROM", meta) + record(9, "<DEL>", "END=90") + record(95, "N[chr1:900[")
    path = save(text, "x.vcf")
    with (
        pysam.VariantFile(path) as source,
        pysam.VariantFile(tmp_path / "x.bcf", "wb", header=source.header) as target,
    ):
        for variant in source:
            target.write(variant)
    (tmp_path / "x.vcf.bgz").write_bytes(gzip.compress(path.read_bytes()))
    for name in ("x.bcf", "x.vcf.bgz"):
        pd.testing.assert_frame_equal(vcf.read_records(tmp_path / name), vcf.read_records(path))


def test_bad_and_huge_vcfs_are_refused(save, monkeypatch):
    with pytest.raises(InputError, match=r"line 3: .*neither END nor SVLEN"):
        vcf.read_records(save(VCF + record(9, "<DEL>")))
    monkeypatch.setattr(vcf, "MOST_CHARACTERS", 20)
    with pytest.raises(InputError, match="GB of text"):
        vcf.read_records(save(VCF))


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("chrom|peak_start|peak_end|gene_start|gene_end\nchr1|150100|150400|82000|86000\n", 150100),
        ("chrom|gene_start|gene_end|cre_start|cre_end\nchr1|82000|86000|150100|150400\n", 150100),
        ("chr|pos|rsid|gene_start|gene_end\nchr1|150123|a|820000|860000\n", 150122),
    ],
)
def test_a_gene_s_coordinates_come_last(save, text, start):
    with pytest.warns(Notice, match="2 sets of coordinates"):
        assert robustad.read_table(save(text)).start.tolist() == [start]


# A name, a header and a row. p is the position from 1; points have no other length.
FORMATS = {
    "x.bed": ("", "{c}|{s}|{e}|a|0|+"),
    "x.bedpe": ("", "{c}|{s}|{e}|{c}|{s}|{e}|a|0|+|-"),
    "x.vcf": (VCF, "{c}|{s}|a|N|<DEL>|.|.|END={e}"),
    "point.vcf": (VCF, "{c}|{p}|a|A|G|.|.|."),
    "point.bim": ("", "{c}|a|0|{p}|A|G"),
    "point.assoc": ("CHR|SNP|BP|P\n", "{c}|a|{p}|1e-9"),
    "point.n.tsv": ("CHR|BP|N|P\n", "{c}|{p}|812345|1e-9"),
    "point.ssf.tsv": ("chromosome|base_pair_location|effect_allele|p_value\n", "{c}|{p}|A|#NA"),
}


def written(name, rows):
    header, row = FORMATS[name]
    lines = (row.format(c=c, s=s, e=e, p=s + 1) + "\n" for c, s, e in rows)
    return (header + "".join(lines)).replace("|", "\t")


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=15, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["chr1", "1", "X", "2L"]), st.integers(1, 10**9), st.integers(1, 10**6)
        ),
        min_size=1,
        max_size=5,
    )
)
def test_features_read_back(tmp_path_factory, name, rows):
    rows = [[c, s, s + (1 if "point" in name else length)] for c, s, length in rows]
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(written(name, rows))
    assert values(reading.read_features(path, "x"), BED) == rows


@pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")
@pytest.mark.parametrize("name", FORMATS)
def test_damaged_files_are_read_or_refused(tmp_path, name):
    rng = random.Random(name)
    pieces = [
        "\t",
        "\n",
        '"',
        "#",
        ".",
        "-1",
        "[",
        "]",
        "<",
        ",",
        ";",
        " ",
        "\0",
        "9" * 25,
        "é",
        "",
    ]
    for _ in range(40):
        text = written(name, [("chr1", 150_123, 450_000), ("chr1", 500, 900)])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randint(0, 4) :]
        (tmp_path / name).write_text(text, encoding="utf-8")
        read = vcf.read_records if name.endswith("vcf") else robustad.read_table
        try:
            table = read(tmp_path / name)
        except InputError:
            continue
        assert (table.start <= table.end).all(), text


def test_columns_give_points_and_pairs_of_points(save):
    path = save("chr1|chr1|+-|350123|750456|deletion\n")
    assert values(robustad.read_table(path, columns="1,4"), BED) == [["chr1", 350_122, 350_123]]
    found = robustad.annotate_features(DOMAINS, path, columns="1,4,2,5")
    assert found.boundaries_crossed.tolist() == [2]


def test_cells_come_back_as_typed(cli, save):
    rows = [
        "#1|chr1|150100|150400|1.10|NA|7",
        "#2|chr1|450100|450500|2E3||8",
        "track a|chr1|750100|750500|1.1|.|9",
    ]
    path = save("id|chrom|start|end|label|p|n\n# a note\n" + "\n".join(rows))
    output = cli("annotate", save("chr1|0|900000\n", "d.bed"), path).stdout
    cells = [line.split("\t") for line in output.splitlines()[1:]]
    assert ["|".join([own[3], *own[:3], *own[4:7]]) for own in cells] == rows
    assert robustad.annotate_features(DOMAINS, path).n.tolist() == [7, 8, 9]


def test_only_domains_are_moved(save):
    found = robustad.annotate_features(DOMAINS, save("chr1|399901|400001|site\n"))
    assert values(found, ["start", "end", "boundaries_spanned"]) == [[399_901, 400_001, 1]]
    with pytest.warns(Notice, match="1 bp off"):
        assert reading.read_domains(save("chr1|100001|400000\n"), "x").start[0] == 100_000


def test_an_unknown_mate_keeps_its_row(save):
    path = save("chr1|150000|155000|.|-1|-1|a\nchr1|150000|155000|chr1|450000|455000|b\n")
    found = robustad.annotate_features(DOMAINS, path)
    assert values(found, ["start2", "boundaries_crossed"]) == [[-1, None], [450_000, 1]]
    with pytest.warns(Notice, match="unknown anchor"):
        assert len(reading.read_pairs(path, "x")) == 1


@pytest.mark.parametrize("name", ["x.gtf", "x.txt"])
def test_a_gtf_gives_its_genes(save, name):
    row = 'chr1|s|{}|150001|{}|.|+|.|gene_id "g"; gene_name "ALPHA";\n'
    path = save(row.format("gene", 160_000) + row.format("exon", 151_000), name)
    found = robustad.annotate_features(DOMAINS, path)
    assert values(found, ["start", "end", "name"]) == [[150_000, 160_000, "ALPHA"]]


def test_a_gff_without_genes_gives_its_rows(save):
    path = save("chr1|s|enhancer|150000|160000|.|+|.|ID=e\n", "x.gff3")
    assert robustad.annotate_features(DOMAINS, path).start.tolist() == [149_999]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chr1|11|100000|110000|chr1|40|390000|400000\n", "two ways.*`columns`"),
        ("chr1|100|400\nchr1|400|700\n", "too short to be domains in bp"),
    ],
)
def test_bins_and_kb_are_no_domains(save, text, message):
    with pytest.raises(InputError, match=message):
        reading.read_domains(save(text), "x")


def test_a_name_does_not_make_boundaries(save):
    path = save("c|100000|150000\nc|150000|200000\n", "between_boundaries.bed")
    assert len(reading.read_domains(path, "x")) == 2


def test_strands_in_the_fourth_column(save):
    path = save("chr1|101234|101247|+\nchr1|398234|398247|-\n")
    assert reading.read_peaks(path, "x").strand.tolist() == ["+", "-"]


def test_features_near_a_changed_boundary(save, tmp_path):
    save("chrom|start|end|change\nchr1|100000|400000|unchanged\n", "x.domains.diff.tsv")
    save(
        "chrom|start|end|side|change\nchr1|100000|110000|left|unchanged\n"
        "chr1|390000|400000|right|weaker\n",
        "x.boundaries.diff.tsv",
    )
    genes = save("chr1|100000|101000|a\nchr1|420000|421000|b\n")
    found = robustad.annotate_features(tmp_path / "x", genes, changed=True)
    assert values(found, ["name", "changed_boundary", "boundary_change"]) == [
        ["b", 400_000, "weaker"]
    ]
    assert robustad.annotate_features(tmp_path / "x", genes, changed=True, flank="10kb").empty


def test_damaged_rows_are_not_taken_for_comments(save):
    with pytest.raises(InputError, match="line 2"):
        robustad.read_table(save("id|chrom|start|end\n#1|c|n/a|9\nb|c|5|9\n"))
    assert robustad.read_table(save("chrom|pos\n#N/A|5\nc|7\n")).chrom.tolist() == ["#N/A", "c"]
