"""GTF, whose rows each name their gene, and GFF3, whose rows name only their parent."""

import csv
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from urllib.parse import unquote

from ....errors import InputError, require
from .lines import Line, is_row
from .transcript import Transcript, span_of, strand_of

_N_COLUMNS = 9
_ROW = re.compile(
    r'"?[^\t#]+?(?P<gap>[\t ,;])[^\t]+?(?P=gap)+"?[^\W\d][^\t]*?(?P=gap)+'
    r'("?\d[\d.eE+]*"?(?P=gap)+){2}[^\t ,;]+(?P=gap)+"?[-+.?]"?(?P=gap)+"?[.012]"?((?P=gap)|\s*$)'
)
_ROW_WITH_ODD_NUMBERS = re.compile(r"[^\t#]+\t[^\t]+\t(gene|exon|CDS)(\t[^\t]*){3}\t[-+]\t[.012]\t")
_ROW_START = 200  # characters, which hold the first eight columns
_GTF_KEY = re.compile(r"\b(gene_id|transcript_id|gene_name) +[^=\s]")
_GENE = re.compile(r"(.*_)?(pseudo)?gene")
_TRANSCRIPT = re.compile(r".*(transcript|RNA|gene_segment)")
_EXONS = {"exon", "pseudogenic_exon", "noncoding_exon"}
# These stand in for the exons of a transcript that lists none.
_PIECES = {
    *("CDS", "start_codon", "stop_codon", "UTR", "5UTR", "3UTR"),
    *("five_prime_UTR", "three_prime_UTR", "five_prime_utr", "three_prime_utr"),
}
_PARTS = _EXONS | _PIECES
_NAME_KEYS = ("gene_name", "Name", "gene", "locus_tag", "gene_id", "ID")  # best first
_KEYS_ON_PARTS = ("gene_name", "gene", "gene_id")
_MOST_GENERATIONS = 8  # from an exon up to its gene; this also ends a circle of parents


class _Feature:
    """The rows of one gene or transcript. Each array alternates start and end."""

    __slots__ = ("exons", "kind", "name", "parent", "pieces", "spans", "strand")

    def __init__(self, strand: str, name: str = "") -> None:
        self.strand = strand_of(strand)
        self.name = name
        self.kind = ""
        self.parent = ""
        self.spans: list[tuple[int, int]] = []
        self.exons = array("q")
        self.pieces = array("q")

    def add(self, kind: str, span: tuple[int, int]) -> None:
        if kind in _EXONS:
            self.exons.extend(span)
        elif kind not in _PIECES:
            self.spans.append(span)
        elif not self.exons:
            self.pieces.extend(span)

    def transcripts(self, chrom: str, name: str, strand: str) -> Iterator[Transcript]:
        """One for each row of its own, as copies may share an id. Else one over all its parts."""
        exons = self.exons or self.pieces
        if len(self.spans) > 1:
            for start, end in self.spans:
                yield Transcript(chrom, name, strand, start, end, _within(exons, start, end))
            return
        edges = [*exons, *(self.spans[0] if self.spans else ())]
        yield Transcript(chrom, name, strand, min(edges), max(edges), exons)


def _within(exons: Sequence[int], start: int, end: int) -> list[int]:
    pairs = zip(exons[::2], exons[1::2])
    return [edge for low, high in pairs if start <= low and high <= end for edge in (low, high)]


def gff_separator(top: Sequence[Line]) -> str | None:
    """What divides the columns, if these are the first lines of GTF or GFF."""
    for _, text in top:
        if row := _ROW.match(text[:_ROW_START]):
            return row["gap"]
        if _ROW_WITH_ODD_NUMBERS.match(text):
            return "\t"
    return "\t" if any(text.startswith("##gff-version") for _, text in top) else None


def read_gff(
    lines: Iterable[Line], top: Sequence[Line], separator: str, name: str
) -> list[Transcript]:
    """The genes and transcripts in `lines`, of which `top` are the first."""
    rows = [text for _, text in top if is_row(text)]
    is_gtf = any(_GTF_KEY.search(text) and "ID=" not in text for text in rows)
    parsed = _rows(lines, separator, name)
    transcripts = list(_from_gtf(parsed, name) if is_gtf else _from_gff3(parsed))
    require(transcripts or not rows, f"{name} has no gene, transcript, exon or CDS in column 3.")
    return transcripts


_Row = tuple[str, str, tuple[int, int], str, str]  # chrom, kind, span, strand, attributes


def _rows(lines: Iterable[Line], separator: str, name: str) -> Iterator[_Row]:
    for number, text in lines:
        cells = text.split("\t")
        try:
            if len(cells) != _N_COLUMNS or text[0] in '#"\t \ufeff' or cells[8][:1] == '"':
                if text.startswith(("##FASTA", ">")):
                    return
                if not is_row(text):
                    continue
                cells = _untidy_cells(text, separator)
            span = span_of(cells[3], cells[4], 1)
        except (ValueError, csv.Error) as error:
            raise InputError(f"{name}, line {number}: {error}.") from error
        yield cells[0].strip(), cells[2].strip(), span, cells[6], cells[8]


def _untidy_cells(text: str, separator: str) -> list[str]:
    """The nine cells of a row that was typed, or saved from a spreadsheet."""
    text = text.strip().lstrip("\ufeff")
    if separator == " ":
        cells = text.split(None, _N_COLUMNS - 1)
    else:
        cells = next(csv.reader([text], delimiter=separator))
    if len(cells) < _N_COLUMNS - 1:
        raise ValueError(f"GTF and GFF have {_N_COLUMNS} columns, but this row has {len(cells)}")
    return [*cells[:8], separator.join(cells[8:])]


def _gtf_pattern(key: str) -> re.Pattern[str]:
    # The key comes first, as a search for a literal is several times faster.
    return re.compile(rf'{key}(?<![^ ;]{key}) +(?:"([^"]*)"|([^;\s]+))')


_GENE_ID, _TRANSCRIPT_ID, _GENE_NAME, _NCBI_NAME, _FLYBASE_NAME = map(
    _gtf_pattern, ("gene_id", "transcript_id", "gene_name", "gene", "gene_symbol")
)


def _gtf_value(pattern: re.Pattern[str], attributes: str) -> str:
    found = pattern.search(attributes)
    return (found[1] or found[2] or "") if found else ""


def _from_gtf(rows: Iterable[_Row], name: str) -> Iterator[Transcript]:
    features: dict[tuple[str, str, str, str], _Feature] = {}
    names: dict[tuple[str, str], str] = {}
    for chrom, kind, span, strand, attributes in rows:
        is_gene = kind not in _PARTS and _GENE.fullmatch(kind)
        if not (kind in _PARTS or is_gene or _TRANSCRIPT.fullmatch(kind)):
            continue
        transcript = "" if is_gene else _gtf_value(_TRANSCRIPT_ID, attributes)
        gene = _gtf_value(_GENE_ID, attributes) or _gtf_value(_GENE_NAME, attributes) or transcript
        if not gene and is_gene:
            gene = attributes.strip()  # AUGUSTUS and BRAKER write the bare id
        if not gene and kind in _EXONS:
            raise InputError(f"{name} has an exon with no gene_id, at {chrom}:{span[0] + 1}.")
        if not gene:
            continue
        feature = features.get((chrom, strand, gene, transcript))
        if feature is None:
            feature = features[intern(chrom), strand, intern(gene), transcript] = _Feature(strand)
            if not names.get((chrom, gene)):
                names[chrom, gene] = _gtf_name(attributes)
        feature.add(kind, span)
    for (chrom, _, gene, _), feature in features.items():
        yield from feature.transcripts(chrom, names[chrom, gene] or gene, feature.strand)


def _gtf_name(attributes: str) -> str:
    names = (_gtf_value(key, attributes) for key in (_GENE_NAME, _NCBI_NAME, _FLYBASE_NAME))
    return next(filter(None, names), "")


def _gff3_value(key: str, attributes: str) -> str:
    """`attributes` start with a semicolon."""
    return attributes.partition(f";{key}=")[2].partition(";")[0].strip().strip('"')


def _gff3_name(keys: Sequence[str], attributes: str) -> str:
    return unquote(next(filter(None, (_gff3_value(key, attributes) for key in keys)), ""))


def _from_gff3(rows: Iterable[_Row]) -> Iterator[Transcript]:
    features = _gff3_features(rows)
    for (chrom, own_id), feature in features.items():
        if not (feature.exons or feature.pieces or _is_gene_or_transcript(feature.kind)):
            continue
        gene_id, gene = own_id, feature
        for _ in range(_MOST_GENERATIONS):
            if _GENE.fullmatch(gene.kind) or (chrom, gene.parent) not in features:
                break
            gene_id, gene = gene.parent, features[chrom, gene.parent]
        name = gene.name if gene.kind else gene.name or unquote(gene_id)
        yield from feature.transcripts(chrom, name, gene.strand)


def _is_gene_or_transcript(kind: str) -> bool:
    return bool(_GENE.fullmatch(kind) or _TRANSCRIPT.fullmatch(kind))


def _gff3_features(rows: Iterable[_Row]) -> dict[tuple[str, str], _Feature]:
    """Features by chromosome and id. A parent may follow its parts, or have no row at all."""
    features: dict[tuple[str, str], _Feature] = {}
    for number, (chrom, kind, span, strand, text) in enumerate(rows):
        attributes = ";" + text.lstrip().replace("; ", ";")
        parents = _gff3_value("Parent", attributes)
        if parents and kind in _PARTS:
            for parent in filter(None, parents.split(",")):
                if (chrom, parent) not in features:
                    name = _gff3_name(_KEYS_ON_PARTS, attributes)
                    features[chrom, parent] = _Feature(strand, name)
                features[chrom, parent].add(kind, span)
            continue
        own_id = _gff3_value("ID", attributes)
        if not (own_id or kind in _EXONS or kind == "CDS" or _is_gene_or_transcript(kind)):
            continue
        feature = features.setdefault((intern(chrom), own_id or f";{number}"), _Feature(strand))
        feature.kind = intern(kind)
        feature.strand = strand_of(strand)
        feature.parent = parents.partition(",")[0]
        feature.name = _gff3_name(_NAME_KEYS, attributes)
        feature.add(kind, span)
    return features
