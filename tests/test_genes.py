"""Genes in each format, and the columns of signal tables."""

import gzip
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cooltools_robustad.chromosomes import using_aliases
from cooltools_robustad.errors import InputError, RobustadWarning
from cooltools_robustad.io.tables.genes import read_genes
from cooltools_robustad.io.tables.signal import mean_signal
from cooltools_robustad.io.tables.track import signal_in
from cooltools_robustad.io.tables.viewers import write_bigwig

UCSC_HEADER = (
    "#bin|name|chrom|strand|txStart|txEnd|cdsStart|cdsEnd|exonCount|exonStarts|exonEnds|score|name2"
)
BIOMART_HEADER = (
    "Gene start (bp)|Gene end (bp)|Chromosome/scaffold name|Strand|Gene name|"
    "Exon region start (bp)|Exon region end (bp)"
)
FORMATS = ["gtf", "gff3", "genepred", "refflat", "dump", "ucsc", "biomart", "bed"]


def save(folder, lines, name="genes.txt"):
    path = folder / name
    path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines))
    return path


def genes_in(source):
    return [[np.asarray(cell).tolist() for cell in row] for row in read_genes(source).to_numpy()]


def commas(numbers):
    return "".join(f"{number}," for number in numbers)


def written(genes, form):
    lines = {"ucsc": [UCSC_HEADER], "biomart": [BIOMART_HEADER]}.get(form, [])
    for i, (chrom, start, end, name, strand, starts, ends) in enumerate(genes):
        exons = list(zip(starts, ends))
        pred = f"{chrom}|{strand}|{start}|{end}|{start}|{end}|{len(exons)}"
        pred += f"|{commas(starts)}|{commas(ends)}"
        row = f"{chrom}|x|{{}}|{{}}|{{}}|.|{strand}|.|{{}}".format
        if form == "gtf":
            tags = f'gene_id "{name}"; transcript_id "t{i}"; gene_name "{name}";'
            lines += [row("exon", low + 1, high, tags) for low, high in exons]
        elif form == "gff3":
            lines += [row("exon", low + 1, high, f"Parent=t{i}") for low, high in exons]
            lines += [row("mRNA", start + 1, end, f"ID=t{i};Parent=g{i}")]
            lines += [row("gene", start + 1, end, f"ID=g{i};Name={name}")]
        elif form == "biomart":
            gene = f"{start + 1}|{end}|{chrom}|{int(strand + '1')}|{name}"
            lines += [f"{gene}|{low + 1}|{high}" for low, high in exons]
        elif form == "bed":
            sizes = commas(high - low for low, high in exons)
            blocks = f"{len(exons)}|{sizes}|{commas(low - start for low in starts)}"
            lines += [f"{chrom}|{start}|{end}|{name}|0|{strand}|{start}|{end}|0|{blocks}"]
        elif form == "genepred":
            lines += [f"{name}|{pred}"]
        elif form == "refflat":
            lines += [f"{name}|t{i}|{pred}"]
        else:
            lines += [f"585|t{i}|{pred}|0|{name}" + "|cmpl|cmpl|0," * (form == "dump")]
    return lines


@st.composite
def random_genes(draw):
    genes = []
    position = 0
    for _ in range(draw(st.integers(1, 4))):
        steps = draw(st.lists(st.tuples(*[st.integers(1, 10**6)] * 2), min_size=1, max_size=4))
        edges = (position + np.cumsum(steps)).tolist()
        position = edges[-1]
        name = draw(st.sampled_from(["A", "U6", "HLA-B", "a.1"]))
        strand = draw(st.sampled_from("+-"))
        genes.append(["chr1", edges[0], position, name, strand, edges[::2], edges[1::2]])
    return genes


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=20, deadline=None)
@given(genes=random_genes())
def test_written_genes_are_read_back(form, genes, tmp_path_factory):
    assert genes_in(save(tmp_path_factory.mktemp("genes"), written(genes, form))) == genes


TWO = [
    ["chr1", 123, 956, "ALPHA", "+", [123, 701], [311, 956]],
    ["chr1", 2321, 2654, "BETA", "-", [2321], [2654]],
]


@pytest.mark.parametrize("form", FORMATS)
def test_damaged_files_are_read_or_refused(form, tmp_path):
    rng = random.Random(0)
    scraps = ["", "|", "\n", '"', ",", ";", "=", "-", "#", " ", "9" * 30, "\0", "nan", "é"]
    for _ in range(60):
        text = "\n".join(written(TWO, form))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.randrange(4) :]
        try:
            genes = read_genes(save(tmp_path, [text]))
        except InputError:
            continue
        assert (genes["start"] >= 0).all() and (genes["start"] <= genes["end"]).all()


CASES = {
    "copies with one id": (
        [
            f'c|x|{kind}|{start}|{start + 9}|.|+|.|gene_id "T"; transcript_id "t";'
            for start in (11, 9001)
            for kind in ("transcript", "exon")
        ],
        [["c", 10, 20, "T", "+", [10], [20]], ["c", 9000, 9010, "T", "+", [9000], [9010]]],
    ),
    "sequences at the end": (
        ["##gff-version 3", "c|x|gene|11|20|.|+|.|ID=g;Name=A%3B1", "##FASTA", ">c", "ACGT"],
        [["c", 10, 20, "A;1", "+", [], []]],
    ),
    "only CDS": (
        ["c|x|CDS|11|20|.|-|0|ID=1;gene=alpA", "c|x|tRNA|31|40|.|+|.|ID=2;Name=trnA"],
        [["c", 10, 20, "alpA", "-", [10], [20]], ["c", 30, 40, "trnA", "+", [], []]],
    ),
    "an odd kind of transcript": (
        [
            "c|x|gene|11|90|.|+|.|ID=g;Name=A",
            "c|x|NMD_transcript_variant|11|90|.|+|.|ID=t;Parent=g",
            "c|x|exon|81|90|.|+|.|Parent=t,;Name=E",
        ],
        [["c", 10, 90, "A", "+", [80], [90]]],
    ),
    "a circle of parents": (
        ["c|x|mRNA|11|90|.|+|.|ID=t;Parent=t"],
        [["c", 10, 90, "t", "+", [], []]],
    ),
    "bare ids": (
        [
            "c|x|gene|11|90|.|+|.|g1",
            "c|x|transcript|11|90|.|+|.|g1.t1",
            'c|x|exon|11|20|.|+|.|transcript_id "g1.t1"; gene_id "g1";',
        ],
        [["c", 10, 90, "g1", "+", [10], [20]]],
    ),
    "BioMart without a name": (
        [
            "Gene stable ID,Gene start (bp),Gene end (bp),Chromosome name,Strand,Gene name",
            "G1,11,90,1,-1,",
        ],
        [["1", 10, 90, "G1", "-", [], []]],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_unusual_annotations(case, tmp_path):
    lines, expected = CASES[case]
    assert genes_in(save(tmp_path, lines)) == expected


def test_gzipped_files_and_dataframes(tmp_path):
    path = save(tmp_path, written(TWO, "ucsc"))
    assert genes_in(pd.read_csv(path, sep="\t")) == TWO
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert genes_in(path) == TWO


def test_a_bad_row_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 4: 'x' is not a position"):
        read_genes(save(tmp_path, [*written(TWO, "gtf"), "c|x|exon|x|9|.|+|.|."]))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([BIOMART_HEADER, "11|90|1|(1)|A|11|90"], "not a strand"),
        (['c|x|exon|1,001|2,000|.|+|.|gene_id "A";'], "without separators"),
        ([*written(TWO, "gtf"), "c|x|exon|1|9|.|+|.|."], "no gene_id"),
        (["c|x|region|1|9|.|+|.|ID=c"], "no gene, transcript"),
    ],
)
def test_what_cannot_be_a_gene_is_refused(lines, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_genes(save(tmp_path, lines))


@pytest.mark.parametrize("kind", ["genes", "peaks"])
def test_an_empty_track_is_reported_and_aliases_mend_it(kind, tmp_path):
    figure = pytest.importorskip("matplotlib.figure")
    from cooltools_robustad.plots.genes import draw_genes
    from cooltools_robustad.plots.tracks import draw_peaks

    draw = draw_genes if kind == "genes" else draw_peaks
    path = save(tmp_path, ["chr1|123|956|A", "chr10|123|956|B"])
    with pytest.warns(RobustadWarning, match="nothing on chr01.*aliases"):
        draw(path, "chr01:0-5000", ax=figure.Figure().subplots())
    with using_aliases({"chr1": "chr01"}), warnings.catch_warnings():
        warnings.filterwarnings("error", ".*nothing on")
        ax = draw(path, "chr01:0-5000", ax=figure.Figure().subplots())
    assert any(len(line.get_xdata()) for line in ax.lines)


def test_a_column_is_picked_by_name(tmp_path):
    rows = ["chrom|start|end|weight|E1|E2", "c|0|1000|||", "c|1000|2000|0.1|-2|3"]
    path = save(tmp_path, rows, "eigs.tsv")
    assert signal_in(f"{path}:E1", "c", 0, 2000, 2).tolist() == [0, -2]
    domains = pd.DataFrame({"chrom": ["c"], "start": 0, "end": 2000})
    assert mean_signal(f"{path}:E2", "x", domains, 1000)["c"].tolist() == [0, 3]
    for source in (path, f"{path}:E9"):
        with pytest.raises(InputError, match="weight, E1, E2"):
            signal_in(source, "c", 0, 2000, 2)


def test_a_column_is_picked_by_number(tmp_path):
    path = save(tmp_path, ["chr1|0|1000|1|2|3|4", "chr1|1000|2000|10|20|30|40"], "a:b.bm")
    for value in range(1, 5):
        assert signal_in(f"{path}:{value + 3}", "chr1", 0, 2000, 2).tolist() == [value, 10 * value]
    with pytest.raises(InputError, match="columns 4, 5, 6, 7"):
        signal_in(path, "chr1", 0, 2000, 2)


def test_a_bigwig_named_in_capitals(tmp_path):
    pytest.importorskip("pybigtools")
    rows = pd.DataFrame({"chrom": ["c"], "start": 0, "end": 50, "value": 2.0})
    write_bigwig(rows, "value", {"c": 60}, tmp_path / "a.bw")
    assert signal_in((tmp_path / "a.bw").rename(tmp_path / "b.BW"), "c", 0, 50, 1) == [2]


def test_a_bgzipped_signal(tmp_path):
    path = tmp_path / "a.bg.bgz"
    path.write_bytes(gzip.compress(b"c\t0\t1000\t1.5\n"))
    assert signal_in(path, "c", 0, 1000, 1) == [1.5]


def test_a_spreadsheets_error_cell_is_no_comment(tmp_path):
    rows = [
        f"{first}|NM_1|chr1|+|100|900|100|900|1|100,|900,|0|{gene}"
        for first, gene in (("585", "A"), ("#DIV/0!", "B"))
    ]
    assert sorted(read_genes(save(tmp_path, [UCSC_HEADER, *rows]))["name"]) == ["A", "B"]
