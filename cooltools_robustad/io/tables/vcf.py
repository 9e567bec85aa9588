"""Variants, from VCF and BCF."""

import gzip
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from ...errors import InputError, import_extra, reason, require
from .alleles import SHORTEST_STRUCTURAL, Variant, info_fields, variant_of
from .positions import as_positions, refuse_first
from .sample import FIRST, Sample, has_extension
from .text import decoded, read_text

BREAKENDS = ["chrom1", "start1", "end1", "chrom2", "start2", "end2", "strand1", "strand2"]
MOST_CHARACTERS = 2 * 10**9  # of a file as text; parsing takes several times as many bytes
_FIXED = ["CHROM", "POS", "ID", "REF", "ALT"]
_VCF_STARTS = (b"##fileformat=VCF", b"#CHROM\tPOS\tID\tREF\tALT")
_BCF_START = b"BCF\x02"
_BYTES_TO_RECOGNISE = 32


def is_variant_file(path: Path) -> bool:
    """Whether a file is named or starts as VCF or BCF does."""
    is_named = has_extension(path.name, ".vcf", ".bcf")
    return is_named or _first_bytes(path).startswith((*_VCF_STARTS, _BCF_START))


def read_records(path: Path, as_typed: bool = False) -> pd.DataFrame:
    """One row per record: ``chrom start end``, the file's other columns, and ``sv_type``.

    The interval has the affected bases, without the padding base of a structural variant. The
    columns of `BREAKENDS` follow if any record states a junction; its own end comes first. The
    joined piece lies to the left of a ``+`` and to the right of a ``-``.
    """
    table = read_text(path, _column_names, as_typed, _text_of(path))
    return parse_records(table, f"{path}, line")


def parse_records(table: pd.DataFrame, place: str) -> pd.DataFrame:
    """`read_records`, of a table with ``chrom pos REF ALT``. `place` comes before a bad row."""
    for column in ("chrom", "REF"):
        refuse_first(table[column], table[column].fillna("") == "", place, "is missing")
    pos = as_positions(table.pop("pos"), place)
    alleles = table.reindex(columns=["REF", "ALT", "INFO"]).astype(object).fillna(".").astype(str)
    start = (pos - 1).clip(0)
    table.insert(1, "start", start)
    table.insert(2, "end", start + alleles["REF"].str.len().astype(np.int64))

    variants = _structural(table["chrom"], pos, alleles, place)
    for edge in ("start", "end"):
        table.loc[variants.index, edge] = variants[edge].to_numpy(np.int64)
    table["sv_type"] = variants["sv_type"].reindex(table.index, fill_value="")
    if variants["start1"].notna().any():
        table = table.assign(**_breakends(table, variants))
    return table.reset_index(drop=True)


def _first_bytes(path: Path) -> bytes:
    """How a file starts, once unzipped. A pipe is left alone, as it can be read only once."""
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            return stream.read(_BYTES_TO_RECOGNISE).removeprefix(b"\xef\xbb\xbf")
    except (OSError, EOFError, zlib.error):
        return b""  # reading it gives the refusal


def _text_of(path: Path) -> str:
    if _first_bytes(path).startswith(_BCF_START):
        text = _bcf_as_text(path)
    else:
        text = decoded(path, MOST_CHARACTERS + 1)
    require(
        len(text) <= MOST_CHARACTERS,
        f"{path} holds over {MOST_CHARACTERS / 1e9:g} GB of text. Leave out the genotypes with "
        "'bcftools view -G', or split it by chromosome.",
    )
    return text


def _bcf_as_text(path: Path) -> str:
    pysam = import_extra("pysam", "bcf")
    verbosity = pysam.set_verbosity(0)  # htslib would complain that there is no index
    try:
        with path.open("rb") as stream, pysam.VariantFile(stream) as file:
            lines = [str(file.header)]
            size = 0
            for record in file:
                lines.append(str(record))
                size += len(lines[-1])
                if size > MOST_CHARACTERS:
                    break
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} as BCF: {reason(error)}.") from error
    finally:
        pysam.set_verbosity(verbosity)
    return "".join(lines)


def _column_names(sample: Sample) -> list[str]:
    header = sample.header or ([] if sample.rows else _FIXED)
    require(
        [name.upper() for name in header[: len(_FIXED)]] == _FIXED,
        f"{sample.name} is not VCF: it has no line that starts with #{' '.join(_FIXED)}.",
    )
    names = ["chrom", "pos", *_FIXED[2:]]
    taken = {*names, *FIRST, *BREAKENDS, "name", "sv_type"}
    for name in header[len(_FIXED) :]:
        name = "INFO" if name.upper() == "INFO" else name
        while name in taken:
            name += "_"
        taken.add(name)
        names.append(name)
    return names


def _structural(
    chroms: pd.Series, pos: pd.Series, alleles: pd.DataFrame, place: str
) -> pd.DataFrame:
    """The `Variant` of each record that may cover other bases than those of its REF."""
    is_long = alleles["REF"].str.len() + alleles["ALT"].str.len() >= SHORTEST_STRUCTURAL
    is_marked = alleles["ALT"].str.contains(r"[<\[\]]|\.\w|\w\.")
    has_keys = alleles["INFO"].str.contains(r"SVTYPE=|END=")
    records = pd.concat([chroms, pos, alleles], axis=1)[is_long | is_marked | has_keys]
    variants = []
    for line, *record in records.itertuples(name=None):
        try:
            variants.append(variant_of(*record))
        except ValueError as error:
            raise InputError(f"{place} {line}: {error}.") from error
    return pd.DataFrame(variants, records.index, Variant._fields)


def _breakends(table: pd.DataFrame, variants: pd.DataFrame) -> dict[str, pd.Series]:
    """The columns of `BREAKENDS`, for all rows of `table`."""
    variants = variants.reindex(table.index)
    columns = {"chrom1": table["chrom"].where(variants["start1"].notna())}
    for name in ("chrom2", "strand1", "strand2"):
        columns[name] = variants[name].astype(table["chrom"].dtype)
    for end in "12":
        columns[f"start{end}"] = variants[f"start{end}"].astype("Int64")
        columns[f"end{end}"] = columns[f"start{end}"] + 1
    return {name: columns[name] for name in BREAKENDS}


def is_second_mate(records: pd.DataFrame) -> np.ndarray:
    """Which breakends mirror an earlier one, or are named by it as its mate."""
    is_second = np.zeros(len(records), bool)
    awaited: set[object] = set()
    pairs = records[(records["sv_type"] == "BND") & records["chrom2"].notna()]
    for record in pairs.fillna({"strand1": ".", "strand2": "."}).itertuples():
        own = (record.chrom1, record.start1, record.strand1)
        mate = (record.chrom2, record.start2, record.strand2)
        if (own, mate) in awaited or record.ID in awaited:
            is_second[record.Index] = True
            continue
        awaited.add((mate, own))
        if mate_id := info_fields(getattr(record, "INFO", "")).get("MATEID"):
            awaited.add(mate_id)
    return is_second
