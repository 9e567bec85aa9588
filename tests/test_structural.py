"""Structural variants: their formats, and what they do to domains."""

import pandas as pd
import pytest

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
    "typed.bed": "chr1 150000 250000 a deletion\nchr1 150000 350000 b DUP\nchr1 50000 250000 c inv\n",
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
