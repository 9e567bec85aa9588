"""The ``rearrange`` command, the tracks that it carries, and its figure."""

import pandas as pd
import pytest

import cooltools_robustad as robustad
from cooltools_robustad.io.tables.genes import read_genes
from cooltools_robustad.variants.tracks import carry_genes, carry_peaks, carry_signal

PLACE = ["chrom", "start", "end"]
SEGMENTS = pd.DataFrame(
    [("v", 0, 1000, "chr1", 1000, 2000, "+"), ("v", 1000, 2000, "chr2", 5000, 6000, "-")],
    columns=[*PLACE, "ref_chrom", "ref_start", "ref_end", "strand"],
)


def test_a_reversed_gene_that_is_cut_in_an_intron_keeps_its_exons(tmp_path):
    path = tmp_path / "genes.bed"
    path.write_text("2\t5500\t6500\tg\t0\t+\t5500\t6500\t0\t3\t100,50,100,\t0,200,900,\n")
    [gene] = read_genes(carry_genes(path, SEGMENTS)).itertuples()
    assert (gene.chrom, gene.start, gene.end, gene.strand) == ("v", 1000, 1500, "-")
    exons = list(zip(gene.exon_starts, gene.exon_ends))
    assert exons == [(1000, 1001), (1250, 1300), (1400, 1500)]


def test_peaks_without_names_become_bed6():
    peaks = pd.DataFrame([("chr2", 5100, 5200), ("chr2", 10, 20)], columns=PLACE)
    assert carry_peaks(peaks, SEGMENTS).to_numpy().tolist() == [["v", 1800, 1900, ".", 0, "."]]


def test_a_bigwig_is_carried_as_its_bedgraph_is(tmp_path):
    pybigtools = pytest.importorskip("pybigtools")
    rows = [("chr1", 900, 1100, 2.0), ("chr2", 5000, 5100, 3.0)]
    path = str(tmp_path / "signal.bw")
    pybigtools.open(path, "w").write({"chr1": 1500, "chr2": 9000}, iter(rows))
    for source in (path, pd.DataFrame(rows, columns=[*PLACE, "value"])):
        carried = carry_signal(source, SEGMENTS).to_numpy().tolist()
        assert carried == [["v", 0, 100, 2.0], ["v", 1900, 2000, 3.0]]


@pytest.fixture(scope="module")
def run(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rearranged")
    clr = robustad.simulate(folder / "map.cool", "chr1:8Mb", resolution="20kb", depth="200M")[0]
    events, track = folder / "events.tsv", folder / "track.bed"
    events.write_text(
        "chrom\tstart\tend\tstrand\tname\nchr1\t4000000\t7000000\t-\tv\n"
        "chr1\t1000000\t4000000\t-\tv\nchr9\t0\t900000\t+\tlost\nchr1\t0\t900000\t+\tlost\n"
    )
    track.write_text("chr1\t3000000\t3200000\tg\t5\t+\n")
    tracks = ["--genes", track, "--peaks", f"p={track}", "--signal", f"s={track}"]
    words = ["rearrange", clr.filename, events, "--as-segments", "-o", folder / "sv", *tracks]
    return folder / "sv", words, cli(*words, "--plot", folder / "sv.pdf").stderr


def test_the_summary_names_what_was_left_out_and_a_run_can_be_repeated(cli, run):
    prefix, words, summary = run
    assert "Junctions: 1 (" in summary
    assert "Left out 1 (lost)" in summary
    assert prefix.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert "sv.junctions.tsv" in cli(*words).stderr


def test_other_commands_take_the_prefix(cli, run, tmp_path):
    prefix = run[0]
    cool = f"{prefix}.cool"
    tracks = ["--genes", f"{prefix}.genes.bed", "--signal", f"{prefix}.s.bedgraph"]
    peaks = ["--peaks", f"{prefix}.p.peaks.bed"]
    cli("plot", cool, prefix, "v", *tracks, *peaks, "-o", tmp_path / "v.svg")
    assert "chr1: 7\N{EN DASH}4 Mb" in (tmp_path / "v.svg").read_text(encoding="utf-8")
    cli("report", cool, prefix, *tracks, "-o", tmp_path / "v.html")
    assert (tmp_path / "v.html").stat().st_size
    assert "\nv\t" in cli("score", cool, f"{prefix}.primary.bed").stdout


def test_an_unknown_variant_is_refused(run):
    with pytest.raises(robustad.InputError, match="No contig is called w"):
        robustad.plot_rearranged(f"{run[0]}.cool", f"{run[0]}.segments.tsv", variant="w")
