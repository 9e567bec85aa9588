"""Tables as users have them."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad
from cooltools_robustad.errors import Notice
from cooltools_robustad.io.tables import reading
from cooltools_robustad.io.tables.intervals import one_bin
from cooltools_robustad.io.tables.signal import mean_signal
from cooltools_robustad.io.tables.write import write_table

pytestmark = pytest.mark.filterwarnings("ignore:None of", "ignore:.*1 bp off")

BED = ["chrom", "start", "end"]
EDGES = [120_000, 380_000, 640_000, 1_100_000, 1_460_000]


@pytest.fixture
def save(tmp_path):
    def save(text, name="x.txt"):
        (tmp_path / name).write_text(text.replace("|", "\t"))
        return tmp_path / name

    return save


def rows_of(table):
    return [tuple(row) for row in table[BED].to_numpy().tolist()]


def domains_at(edges, chrom="chr1"):
    return pd.DataFrame({"chrom": chrom, "start": edges[:-1], "end": edges[1:]})


ROWS = "chr1\t100\t200\nchr2\t300\t400\n"


@pytest.mark.parametrize(
    "text",
    [
        "chrom\tstart\tend\n" + ROWS,
        "#chr\tchromStart\tchromEnd\n" + ROWS,
        'browser position chr1\ntrack name="a b"\n' + ROWS,
        "\ufeff" + ROWS.replace("\n", "\r\n\r\n"),
        ROWS.replace("\t", "  "),
        ROWS.replace("\t100", "\t0,100").replace("\n", " \n"),
        "Chr;Start;End\n" + ROWS.replace("\t", ";") + ";;\n",
        "chr1\t1e+02\t200.0\tx\t0\t.\t1.5\t2\t3\t50\nchr2\t300\t400\ty\t0\t.\t1.5\t2\t3\t50",
        "chr1\tx1\tx2\tchr2\ty1\ty2\nchr1\t100\t200\tchr1\t100\t200\nchr2\t300\t400\tchr2\t300\t400\n",
    ],
)
@pytest.mark.parametrize("name", ["x.bed", "x.bed.gz"])
def test_text_forms(tmp_path, text, name):
    (tmp_path / name).write_bytes((gzip.compress if name.endswith("gz") else bytes)(text.encode()))
    table = robustad.read_table(tmp_path / name)
    assert table[["chrom", "start", "end"]].to_numpy().tolist() == [
        ["chr1", 100, 200],
        ["chr2", 300, 400],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scaffold\t0\t500000\n", "has scaffold, but"),
        ("chr2\t0\t9000000\n", "same assembly"),
        ("chr1\t0\t5\nchr1\t1.000.000\t2.000.000\n", "line 2"),
    ],
)
def test_mismatches_are_named(cli, clr, tmp_path, text, message):
    (tmp_path / "x.bed").write_text(text)
    cli("score", clr.filename, tmp_path / "x.bed", refusal=message)
    cli("boundaries", clr.filename, "--view", tmp_path / "x.bed", refusal=message)


def test_spreadsheet_habits(tmp_path):
    (tmp_path / "x.tsv").write_text(
        "CHROM\tSTART\tEND\tSTRAND\tIS_LEFT_BOUNDARY\nchr1\t1,000,000\t1,010,000\t+ \tTRUE\n"
    )
    table = robustad.read_table(tmp_path / "x.tsv")
    assert table[["start", "strand", "is_left_boundary"]].iloc[0].tolist() == [1_000_000, "+", True]


def test_a_table_from_another_resolution(clr, calls):
    with pytest.raises(ValueError, match=r"5 kb.*10 kb"):
        robustad.call_domains(
            clr, calls[0].assign(start=calls[0].start // 2, end=calls[0].end // 2)
        )


# A header and a row. s1 is the 1-based start, e1 the inclusive end; i counts from 0, and n from 1.
LAYOUTS = {
    "bed3": ("", "{c}|{s}|{e}"),
    "bed12": ("track name=x\n", "{c}|{s}|{e}|d{i}|0|+|{s}|{e}|0,0,255|1|{w},|0,"),
    "numbered": ("", "{c}|{s}|{e}|{n}|{n}|50"),
    "1-based": ("", "{c}|{s1}|{e}"),
    "armatus": ("", "{c}|{s}|{e1}"),
    "bedpe": ("", "{c}|{s}|{e}|{c}|{s}|{e}"),
    "arrowhead": (
        "#chr1|x1|x2|chr2|y1|y2|name|score|color\n# juicer_tools version 2\n",
        "{c}|{s}|{e}|{c}|{s}|{e}|.|.|255,255,0",
    ),
    "topdom": (
        "chr|from.id|from.coord|to.id|to.coord|tag|size\n",
        "{c}|{n}|{s}|{n}|{e}|domain|{w}",
    ),
    "hicexplorer": ("", "{c}|{s}|{e}|ID_0.01_{n}|-0.4|.|{s}|{e}|31,120,180"),
    "spectraltad": ('"chr" "start" "end" "Level"\n', '"{n}" "{c}" {s:e} {e:e} 1'),
    "write.csv": ('"","chr","start","end"\n', '"{n}","{c}",{s},{e}'),
    "write.table": ('"V1" "V2" "V3"\n', '"{n}" "{c}" {s} {e}'),
    "r defaults": ("X1|X2|X3\n", "{c}|{s}|{e}"),
    "granges": ("seqnames|start|end|width|strand\n", "{c}|{s1}|{e}|{w}|*"),
    "pandas": (",chrom,start,end\n", "{i},{c},{s}.0,{e}.0"),
    "pandas unnamed": ("|0|1|2\n", "{i}|{c}|{s}|{e}"),
    "ucsc": ("#bin|chrom|chromStart|chromEnd|name\n", "585|{c}|{s}|{e}|d{i}"),
    "sheet": ("Table 2. Domains of 2014;;\n;;\nID;End (bp);Chr;Start (bp)\n", "T{n};{e};{c};{s}"),
    "titled": ("Sample 2 of 2014\nChr|Start|End|Score at 50000\n", "{c}|{s}|{e}|0.5"),
    "thousands": ("Chromosome,Start,End\n", '{c},"{s:,}","{e:,}"'),
    "concatenated": ("", "chr|start|end\n{c}|{s}|{e}"),
    "stray quotes": ("", '{c}|{s}|{e}|"a\n'),
    "gff": ("##gff-version 3\n", "{c}|tool|TAD|{s1}|{e}|.|.|.|ID=d{i};Name=x"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=10)
@given(
    steps=st.lists(st.integers(11, 90), min_size=1, max_size=8),
    first=st.integers(0, 50),
    binsize=st.sampled_from([10_000, 25_000, 40_000]),
    chrom=st.sampled_from(["chr1", "1", "X", "2L", "NA", "chr1#alt"]),
)
def test_domains_read_back_from_each_layout(tmp_path_factory, layout, steps, first, binsize, chrom):
    rows = rows_of(domains_at(np.cumsum([first, *steps]) * binsize, chrom))
    header, row = LAYOUTS[layout]
    lines = [
        row.format(c=c, s=s, e=e, s1=s + 1, e1=e - 1, w=e - s, i=i, n=i + 1)
        for i, (c, s, e) in enumerate(rows)
    ]
    path = tmp_path_factory.getbasetemp() / "layout.txt"
    path.write_text((header + "\n".join(lines) + "\n").replace("|", "\t"))
    assert rows_of(reading.read_domains(path, "x")) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1|90|0|1.2|8.0\n4|30|1|1.5|0.3\n", "bin numbers"),  # OnTAD
        ("#|start|end|score\n1|1|14|5.0\n2|15|33|7.0\n", "bin numbers"),  # TADbit
        ("start|end|dom_order\n120000|380000|1\n", "no chromosome"),  # rGMAP
        ("chr1|3|17\nchr1|18|41\n", "bin numbers"),
        ("chr1|13|120000|38|380000|domain\n", "two ways.*'chr1 13 120000.*`columns`"),
        ("0|1|120000|380000\n1|1|380000|640000\n", "two ways"),
        ("chr1|120.000|380.000\n", "120.000. Write whole"),
        pytest.param(
            "".join(f"c|{i}0000|{i + 1}0000|0.3\n" for i in range(1, 200)), "every bin", id="track"
        ),
        ("chr1|NA|NA\nchr1|0|500000\nchr1|500000|900000\n", "line 1"),
        ("chr1|120000\nchr1|0|500000\nchr1|500000|900000\n", "line 1"),
        ("chrom,start,end\nchr1,120,000,380,000\n", "line 2 has more cells"),
        ("chrom|start|end|gamma|weight\nc|0|50000|0|1\nc|0|90000|0.5|1\n", "ensemble of 2"),
    ],
)
def test_what_is_no_set_of_domains_is_refused(save, text, message):
    with pytest.raises(ValueError, match=message):
        reading.read_domains(save(text), "x")


@pytest.mark.parametrize("columns", ["1,3,5", [1, 3, 5], "a, c, E", ("a", 3, "e")])
def test_columns_settle_the_reading(save, columns):
    path = save("a|b|c|d|e\nchr1|13|120000|38|380000\n")
    for source in (path, pd.read_table(path)):
        table = reading.read_domains(source, "x", columns=columns)
        assert rows_of(table) == [("chr1", 120_000, 380_000)]


@pytest.mark.parametrize("columns", ["1", "0,1,2", "1,2,9", "1,2,2", "a,b,c"])
def test_impossible_columns_are_refused(save, columns):
    with pytest.raises(ValueError, match="`columns`"):
        reading.read_domains(save(ROWS), "x", columns=columns)


def test_rows_tagged_as_no_domain_are_left_out_aloud(save):
    with pytest.warns(Notice, match="2 rows"):
        table = reading.read_domains(
            save("c|0|200000|gap\nc|200000|500000|domain\nc|500000|540000|boundary\n"), "x"
        )
    assert rows_of(table) == [("c", 200_000, 500_000)]


def test_a_few_small_domains_are_no_boundary_list():
    starts = np.array([100_000, 500_000, 900_000])
    table = pd.DataFrame({"chrom": "c", "start": starts, "end": starts + 100_000})
    assert_frame_equal(reading.read_domains(table, "x"), table, check_dtype=False)


def test_a_longer_row_far_down_keeps_its_cells(save):
    table = robustad.read_table(save("c|0|500\n" * 300 + "c|0|500|a|b\n"))
    assert table.shape == (301, 5) and table.iloc[-1].tolist()[3:] == ["a", "b"]


@pytest.mark.parametrize("text", ["", "\n", "# none\n", "chrom|start|end\n", "#chr|x1|x2\n"])
def test_empty_tables_are_valid(save, text):
    assert reading.read_sites(save(text), "x").edges.empty
    for read in (reading.read_domains, reading.read_pairs, reading.read_signal):
        assert read(save(text), "x", known={"c": 10}).empty


BOUNDARY_LISTS = {
    "centred": ("", "chr1|{before}|{after}|B1|-0.3|."),
    "gff": ("", "chr1|tool|boundary|{before}|{after}|-0.3|.|.|ID=B1;delta=0.1"),
    "bins": ("", "chr1|{at}|{after}"),
    "1-based": ("", "chr1|{at1}|{after}|.|0.8|+"),
    "points": ("", "chr1|{at}|{at1}"),
    "positions": ("chr|position\n", "chr1|{at}"),
    "ours": ("", "chr1|{before}|{after}|both|0.5|."),
    "sides": ("chrom|start|end|side\n", "chr1|{before}|{at}|right\nchr1|{at}|{after}|left"),
    "authors": ("", "chr1|{before}|{at}|0.1|0.0|0.7|1.0\nchr1|{at}|{after}|0.6|1.0|-1e-05|0.0"),
    "old insulation": (
        "chrom|start|end|log2_insulation_score_50000|boundary_strength_50000\n",
        "chr1|{before}|{at}|0.1|\nchr1|{at}|{after}|-0.6|0.7",
    ),
    "insulation": (
        "chrom|start|end|is_boundary_50000\n",
        "chr1|{before}|{at}|False\nchr1|{at}|{after}|True",
    ),
}


def boundary_list(layout, edges):
    header, row = BOUNDARY_LISTS[layout]
    rows = (row.format(at=at, at1=at + 1, before=at - 10_000, after=at + 10_000) for at in edges)
    return header + "\n".join(rows) + "\n"


@pytest.mark.parametrize("layout", BOUNDARY_LISTS)
def test_boundary_lists_are_sites_and_no_domains(save, layout):
    path = save(boundary_list(layout, EDGES))
    edges, domains, is_boundaries = reading.read_sites(path, "x")
    assert is_boundaries and domains.empty
    assert edges.groupby("side").start.apply(list).to_dict() == {"left": EDGES, "right": EDGES}
    with pytest.raises(ValueError, match="boundaries, not domains"):
        reading.read_domains(path, "x")


@pytest.mark.parametrize("layout", BOUNDARY_LISTS)
def test_any_boundary_list_is_paired(save, simulated, layout):
    clr, truth = simulated
    planted = truth[(truth.chrom == "chr1") & truth.start.between(1, 9e6)]
    path = save(boundary_list(layout, np.unique(planted[["start", "end"]])))
    found = robustad.call_domains(clr, path)
    assert len(set(rows_of(found)) & set(rows_of(planted))) >= 0.8 * len(planted)


def test_our_boundaries_bed_gives_our_domains(cli, clr, prefix):
    result = cli("domains", clr.filename, f"{prefix}.boundaries.bed", "--columns", "1,2,3")
    called = robustad.read_table(f"{prefix}.domains.tsv")
    assert [row.split("\t")[3] for row in result.stdout.splitlines()[1:]] == called.name.tolist()
    assert "Warning" not in result.stderr
    cli("domains", clr.filename, f"{prefix}.domains.bed", refusal="list of boundaries")


def test_whole_bins_are_paired_on_another_resolution(save, simulated):
    clr, truth = simulated
    planted = truth[(truth.chrom == "chr1") & truth.start.between(1, 9e6)]
    starts = np.unique(planted[["start", "end"]])
    table = pd.DataFrame({"chrom": "1", "start": starts, "end": starts + 5000})
    with pytest.warns(Notice, match="1 as chr1"):
        found = robustad.call_domains(clr, table.assign(is_boundary_50000=True))
    assert len(set(rows_of(found)) & set(rows_of(planted))) >= 0.8 * len(planted)


@pytest.mark.parametrize(
    "header",
    [
        "",
        "BIN1_CHR|BIN1_START|BIN1_END|BIN2_CHROMOSOME|BIN2_START|BIN2_END\n",
        "chrom1|start1|end1|chrom2|start2|end2\n",
        "seqnames1|start1|end1|seqnames2|start2|end2\n",
        "a|b|c|d|e|f\n",
    ],
)
@pytest.mark.parametrize("read", [reading.read_pairs, reading.read_features])
@pytest.mark.parametrize("names", [("chr2L", "chr3R"), ("2", "3")])
def test_pairs_keep_their_trans_rows(save, header, read, names):
    rows = "{0}|5000|10000|{1}|0|5000\n{0}|5000|10000|{0}|90000|95000\n".format(*names)
    table = read(save(header + rows), "x")
    assert table[["chrom2", "start2"]].to_numpy().tolist() == [[names[1], 0], [names[0], 90_000]]


@pytest.mark.parametrize(
    "text",
    [
        "chr1|1233|1236|p|0|.|5.5|3|2|1\n",
        "seqnames|start|end|width\nchr1|1234|1236|3\n",
        "##fileformat=VCFv4.2\n#CHROM|POS|ID|REF|ALT\nchr1|1234|rs1|ACG|A\n",
        'chr1|src|gene|1234|1236|.|-|.|gene_id "A"; gene_name "B";\n',
        "#bin|name|chrom|strand|txStart|txEnd|cdsStart|cdsEnd\n5|NM_1|chr1|+|1233|1236|1234|1235\n",
    ],
)
def test_peaks_genes_and_variants(save, text):
    assert rows_of(reading.read_peaks(save(text), "x")) == [("chr1", 1233, 1236)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("track type=bedGraph\nc|0|500|2.5\n", 2.5),
        ("c|0|500|p1|900|.|2.5|7|6|250\n", 2.5),
        ("c|0|500|p1|900|.|2.5|7|6\n", 2.5),
        ("c|0|500|p1|900|.|2.5|7|6|250|\n", 2.5),
        ("c|0|500|7|2.5|+\n", 2.5),
        ("seqnames|start|end|width|strand|score\nc|1|500|500|*|2.5\n", 2.5),
        ("chrom|start|end|H3K27me3\nc|0|500|2.5\n", 2.5),
        ("c|0|500|p1|0|.\n", 1),
        ("c|0|500\n", 1),
    ],
)
def test_signal_comes_from_the_column_that_the_format_names(save, text, value):
    assert reading.read_signal(save(text), "x").to_numpy().tolist() == [["c", 0, 500, value]]


def test_a_chromosome_that_a_track_lacks_is_named():
    domains = pd.concat([domains_at(EDGES), domains_at(EDGES, "chr2")])
    with pytest.warns(UserWarning, match="no signal on chr2"):
        assert list(mean_signal(domains_at(EDGES), "x", domains, 1000)) == ["chr1"]


def test_names_are_matched_only_if_that_is_unambiguous():
    table = pd.concat([domains_at(EDGES, "1"), domains_at(EDGES, "MT")])
    with pytest.warns(Notice, match="1, MT as chr1, chrM"):
        assert set(reading.read_domains(table, "x", known=["chr1", "chrM"]).chrom) == {
            "chr1",
            "chrM",
        }
    with pytest.raises(ValueError, match="names differ"):
        reading.read_domains(pd.concat([table, domains_at(EDGES)]), "x", known=["chr1"])
    with pytest.raises(ValueError, match="names differ"):
        reading.read_domains(table, "x", known=["chr1", "Chr1"])


def test_only_a_last_bin_may_overhang():
    table = domains_at(EDGES)
    assert reading.read_domains(table, "x", known={"chr1": 1_451_234}).end.max() == 1_451_234
    with pytest.raises(ValueError, match="same assembly"):
        reading.read_domains(table, "x", known={"chr1": 1_400_000})


def test_one_row_does_not_change_the_bin_size():
    edges = np.cumsum([1, 6, 7, 9, 4, 11, 8, 5, 3]) * 40_000
    assert one_bin(None, domains_at(np.r_[edges, edges[-1] + 220_000])) == 40_000
    assert one_bin(None, domains_at(np.sort(np.r_[edges, 500_000]))) == 40_000
    assert one_bin(None, domains_at(edges // 2)) == 20_000


def test_our_own_tables_read_back_exactly(tmp_path):
    words = ["01", "NA", '"open', 'a "b"', "a\tb", "a\nb"]
    table = pd.DataFrame({"chrom": "01", "start": np.arange(6) * 7, "end": 99, "name": words})
    table = table.assign(score=np.random.default_rng(0).random(6) / 3, sample="01", gene=words)
    table["specific_to"] = ["1", "2", "01", "NA", np.nan, "1"]
    write_table(table, tmp_path / "x.tsv")
    assert_frame_equal(
        robustad.read_table(tmp_path / "x.tsv"), table, check_exact=True, check_dtype=False
    )


def test_a_dataframe_keeps_its_attrs_and_is_not_changed():
    table = domains_at(EDGES).assign(start=lambda table: table.start + 1)
    table.attrs["mine"] = 1
    assert reading.read_domains(table, "x", known={"chr1": 1_451_234}).attrs == {"mine": 1}
    assert table.start[0] == EDGES[0] + 1 and table.end.max() == EDGES[-1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"balanced.avg": "0,5"}, "numbers"),
        ({"balanced.avg": -1.0}, "numbers"),
        ({"dist_bp": 7}, "resolution"),
    ],
)
def test_an_expected_table_must_be_numeric_and_fit(clr, calls, change, message):
    sizes = clr.bins()[:].groupby("chrom", observed=True).cumcount()
    chroms = clr.bins()[:].chrom.astype(str)
    expected = pd.DataFrame({"region1": chroms, "region2": chroms, "dist": sizes, "n_valid": 9})
    expected["balanced.avg"] = 0.5
    with pytest.raises(ValueError, match=message):
        robustad.score_domains(clr, calls[1], expected=expected.assign(**change))
