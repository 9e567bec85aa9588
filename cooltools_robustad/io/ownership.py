"""Whether an existing file is one that we wrote, in any release. Its content decides."""

import re
from contextlib import suppress
from pathlib import Path

from ..errors import InputError

_HEAD_BYTES = 65_536
_PLACE = r"[^\t\n]+\t\d+\t\d+"
_DOMAIN_ROW = rf"{_PLACE}\t[^\t\n]+:\d+-\d+\t\S+\t\.\n"
_HEADER = r"chrom\tstart\tend\t(.*\t)?"
CARRIED = 'description="Carried onto rearranged contigs"'
# How each file under a prefix starts.
_STARTS = {
    "boundaries.tsv": _HEADER + r"left_score\tright_score\t",
    "domains.tsv": _HEADER + r"unmasked_score\t",
    "consensus.tsv": _HEADER + r"persistence\t",
    "ensemble.tsv": _HEADER + r"gamma\trank\t",
    "boundaries.diff.tsv": _HEADER + r"effect\tpvalue\tqvalue\t",
    "domains.diff.tsv": _HEADER + r"effect\tpvalue\tqvalue\t",
    "boundaries.cohort.tsv": _HEADER + r"strength\tstrength_",
    "domains.cohort.tsv": _HEADER + r"strength\tstrength_",
    "samples.tsv": r"sample\t(.*\t)?depth\tdispersion\tmean_strength\t",
    "similarity.tsv": r"sample\t.*\n[^\t]+\t(1\.0|nan)\t",
    "cells.tsv": r"cell\t(.*\t)?contacts\tstrength\tstrength_se\n",
    "own_domains.tsv": _HEADER + r"is_cut\t(condition|time)\n",
    "boundaries.bed": rf"{_PLACE}\t(left|right|both)\t\S+\t\.\n",
    "domains.bed": _DOMAIN_ROW,
    "primary.bed": _DOMAIN_ROW,
    "consensus.bed": _DOMAIN_ROW,
    "truth.bed": _DOMAIN_ROW,
    "segments.tsv": _HEADER + r"ref_chrom\tref_start\tref_end\t",
    "junctions.tsv": _HEADER + r"name\tshare\tdomain\t",
    "genes.bed": f"track {CARRIED}",
    "peaks.bed": f"track {CARRIED}",
    "bedgraph": f"track {CARRIED}",
}
_EXPORTED = (
    r"#chr1\tx1\tx2\tchr2\ty1\ty2\tname\tscore\tstrand1\tstrand2\tcolor\tlevel"
    rf"|{_PLACE}\t{_PLACE}\t.*\t\.\t\.\t\d+,\d+,\d+\t\d"
    rf"|{_PLACE}\t\S+\t\d+\t\.\t\d+\t\d+\t\d+,\d+,\d+\n"
    r"|\[x-axis\]\nwhere = top\n\n\[(map|domains)\]\n"
)
_OUR_BIGBED = 'table domains "Domains, coloured by'
_EMPTY_TRACK = (0, 1, 0.0)
_ROWS_AT_ONCE = 10_000


def is_result(path: Path) -> bool:
    """Whether a file under a prefix is what we write under its ending."""
    if path.suffix == ".json":
        return is_record(path)
    if path.suffix == ".bw":
        return _is_score_track(path)
    [start] = [start for ending, start in _STARTS.items() if path.name.endswith(f".{ending}")]
    return re.match(start, _head(path)) is not None


def is_record(path: Path) -> bool:
    """Whether a file is the record of a run."""
    from ..record import RunRecord

    try:
        RunRecord.read(path)
    except InputError:
        return False
    return True


def is_exported(path: Path) -> bool:
    """Whether a file comes from `export_domains`."""
    head = _head(path) if path.is_file() else ""
    return _OUR_BIGBED in head or re.match(_EXPORTED, head) is not None


def is_pileup(path: Path) -> bool:
    """Whether a file is coolpuppy's. Those are HDF5, as maps are."""
    import h5py

    if not h5py.is_hdf5(path):
        return False
    with h5py.File(path, "r") as file:
        return "annotation" in file and "pixels" not in file


def _head(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(_HEAD_BYTES)


def _is_score_track(path: Path) -> bool:
    """A bigWig has no place for a mark, but ours starts with a score of the table beside it."""
    import pandas as pd

    from .tables.signal import open_bigwig

    column = path.suffixes[-2].lstrip(".")
    table = path.with_suffix("").with_suffix(".boundaries.tsv")
    with suppress(OSError, ValueError, KeyError, StopIteration), open_bigwig(str(path)) as track:
        wanted = ["chrom", "start", "end", column]
        with pd.read_csv(
            table, sep="\t", usecols=wanted, converters={"chrom": str}, chunksize=_ROWS_AT_ONCE
        ) as pieces:
            for piece in pieces:
                for chrom, start, end, score in piece.dropna().itertuples(index=False):
                    first = next(track.records(chrom))
                    return first[:2] == (start, end) and abs(first[2] - score) < 1e-6
        return list(track.records(next(iter(track.chroms())))) == [_EMPTY_TRACK]
    return False
