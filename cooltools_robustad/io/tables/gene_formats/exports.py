"""Tables from genome databases: genePred, refFlat, UCSC's Table Browser, and BioMart."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ....errors import InputError
from .lines import Line, is_row
from .transcript import Transcript, exons_of, listed, span_of, strand_of

_SEPARATORS = ("\t", ";", ",", " ")
# Headers in lower case, without punctuation, and best first.
_UCSC = {
    "chrom": ["chrom"],
    "start": ["txstart"],
    "end": ["txend"],
    "strand": ["strand"],
    "exon_starts": ["exonstarts"],
    "exon_ends": ["exonends"],
    "names": ["genesymbol", "name2", "genename", "name"],
}
_BIOMART = {
    "chrom": ["chromosomescaffoldname", "chromosomename"],
    "start": ["genestartbp", "startposition", "transcriptstartbp", "transcriptstart"],
    "end": ["geneendbp", "endposition", "transcriptendbp", "transcriptend"],
    "strand": ["strand"],
    "exon_starts": ["exonregionstartbp", "exonchromstart"],
    "exon_ends": ["exonregionendbp", "exonchromend"],
    "names": [
        *("genename", "externalgenename", "associatedgenename", "hgncsymbol", "mgisymbol"),
        *("genestableid", "ensemblgeneid", "genestableidversion", "transcriptstableid"),
    ],
}
# From the strand on: the transcript, its coding part, the number of exons, and their two lists.
_GENEPRED = re.compile(r"[-+.](\t\d+){5}(\t\d[\d,]*){2}")
_GENEPRED_WIDTH = 8
_NUMBER = re.compile(r"[\d.]+([eE]\+\d+)?")
_NAME2 = 9  # columns after the strand. knownGene has an id there, as its last column
_MISSING = ("", "NA", "nan", "n/a", ".")


class Layout(NamedTuple):
    """Where a table has what, and whether it counts from 0 or from 1."""

    separator: str
    header: Line | None
    origin: int
    places: dict[str, int]
    names: list[int]  # best first


def export_layout(top: Sequence[Line]) -> Layout | None:
    """The layout of a table with these first lines, if it is one of the databases'."""
    for separator in _SEPARATORS:
        for line in top:
            if layout := _from_header(line, separator):
                return layout
    for separator in _SEPARATORS:
        rows = [_cells(text, separator) for _, text in top if is_row(text)]
        if layout := _from_genepred(rows, separator):
            return layout
    return None


def _cells(text: str, separator: str) -> list[str]:
    text = text.lstrip("\ufeff").rstrip("\r\n")
    cells = text.split() if separator == " " else text.split(separator)
    if '"' in text:
        with suppress(csv.Error):  # the quotes are then plain text
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _from_header(line: Line, separator: str) -> Layout | None:
    # A joined table of UCSC's has columns like hg38.refGene.name2.
    cells = [re.sub(r"^#?\w+\.\w+\.(?=\w\w\w)", "", cell) for cell in _cells(line[1], separator)]
    words = [re.sub(r"[^a-z\d]", "", cell.lower()) for cell in cells]
    for origin, spellings in enumerate((_UCSC, _BIOMART)):
        found = {
            role: [words.index(word) for word in choices if word in words]
            for role, choices in spellings.items()
        }
        names = found.pop("names")
        places = {role: columns[0] for role, columns in found.items() if columns}
        if {"chrom", "start", "end"} <= set(places):
            return Layout(separator, line, origin, places, names)
    return None


def _from_genepred(rows: list[list[str]], separator: str) -> Layout | None:
    """The strand is in column 3, or in 4 after UCSC's bin or refFlat's gene."""
    for at in (2, 3):
        fitting = [
            row for row in rows if _GENEPRED.fullmatch("\t".join(row[at : at + _GENEPRED_WIDTH]))
        ]
        if not fitting:
            continue
        names = [at - 2]
        if at == 3 and not _has_bins(fitting):
            names.insert(0, 0)
        elif any(any(row[at + _NAME2 + 1 :]) for row in fitting):
            names.insert(0, at + _NAME2)
        places = {"chrom": at - 1, "strand": at, "start": at + 1, "end": at + 2}
        places |= {"exon_starts": at + 6, "exon_ends": at + 7}
        return Layout(separator, None, 0, places, names)
    return None


def _has_bins(rows: list[list[str]]) -> bool:
    """Whether most rows start with a number. A few genes have one for a name."""
    return 2 * sum(bool(_NUMBER.fullmatch(row[0])) for row in rows) > len(rows)


def read_export(lines: Iterable[Line], layout: Layout, name: str) -> Iterator[Transcript]:
    """A transcript for each row."""
    header_number, header = layout.header or (0, "")
    for number, text in lines:
        if number <= header_number or not is_row(text) or text.strip() == header.strip():
            continue
        try:
            yield _transcript(_cells(text, layout.separator), layout)
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}.") from error


def _transcript(cells: list[str], layout: Layout) -> Transcript:
    if len(cells) <= max(layout.places.values()):
        raise ValueError(f"it has only {len(cells)} columns")
    row = {role: cells[at] for role, at in layout.places.items()}
    if not row["chrom"]:
        raise ValueError("the chromosome is missing")
    names = [cells[at] for at in layout.names if at < len(cells) and cells[at] not in _MISSING]
    exons = []
    if "exon_starts" in row and "exon_ends" in row:
        exons = exons_of(listed(row["exon_starts"]), listed(row["exon_ends"]), layout.origin)
    start, end = span_of(row["start"], row["end"], layout.origin)
    if exons and not start <= min(exons) <= max(exons) <= end:
        raise ValueError("its exons lie outside it")
    strand = strand_of(row.get("strand", ""))
    if strand == "." and row.get("strand", "") not in _MISSING:
        raise ValueError(f"{row['strand']!r} is not a strand; write +, -, 1 or -1")
    return Transcript(row["chrom"], names[0] if names else "", strand, start, end, exons)
