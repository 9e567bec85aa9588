"""What one record of a VCF says about a structural variant."""

import re
from typing import NamedTuple

SHORTEST_STRUCTURAL = 50  # bp gained or lost, by the usual convention
_LONGEST_NUMBER = 15  # digits
_MATE = re.compile(r"([^\[\]]*)([\[\]])([^\[\]]+):(\d+)\2([^\[\]]*)")
_SYNONYMS = {"TRA": "BND", "CTX": "BND", "CN0": "DEL"}
_TYPES = ("DEL", "DUP", "INV", "INS", "BND")
_REFERENCE_BLOCKS = ("<*>", "<NON_REF>")
_DELLY_STRANDS = {"3to5": "+-", "5to3": "-+", "3to3": "++", "5to5": "--"}
_MANTA_STRANDS = {"INV3": "++", "INV5": "--"}


class Variant(NamedTuple):
    """The affected bases and, if the record states one, the two bases that a junction joins."""

    start: int
    end: int
    sv_type: str
    start1: int | None = None
    strand1: str | None = None
    chrom2: str | None = None
    start2: int | None = None
    strand2: str | None = None


def info_fields(info: str) -> dict[str, str]:
    """The keys of an INFO cell, each with its first value."""
    fields = (field.partition("=") for field in info.split(";"))
    return {key: value.partition(",")[0] for key, _, value in fields if value != "."}


def variant_of(chrom: str, pos: int, ref: str, alts: str, info: str) -> Variant:
    """Read a record by its first alternative allele. A ValueError says what is wrong with it."""
    fields = info_fields(info)
    alt = alts.partition(",")[0]
    base = max(pos - 1, 0)
    if "[" in alt or "]" in alt:
        return _bracketed(base, alt)
    if len(alt) > 1 and "." in (alt[0], alt[-1]):  # a single breakend
        return Variant(base, base + 1, "BND", base, "-" if alt[0] == "." else "+")

    sv_type = _type_of(ref, alt, fields)
    strands = _stated_strands(fields)
    if sv_type == "BND":
        return _translocation(chrom, base, fields, strands)
    if not sv_type:
        end = _number(fields["END"], "END") if "END" in fields else 0
        return Variant(base, max(end, base + len(ref), base + 1), "")

    start, end = _affected_bases(pos, ref, alt, sv_type, fields)
    if strands is None or sv_type == "INS":
        return Variant(start, end, sv_type)
    # A piece that lies to the left of an edge ends with the base before that edge.
    first, second = (max(at - (sign == "+"), 0) for at, sign in zip((start, end), strands))
    return Variant(start, end, sv_type, first, strands[0], chrom, second, strands[1])


def _bracketed(base: int, alt: str) -> Variant:
    mate = _MATE.fullmatch(alt)
    if mate is None or bool(mate[1]) == bool(mate[5]):
        raise ValueError(f"ALT {alt[:40]!r} is no breakend like 'A[chr1:500['")
    before, bracket, chrom, pos, _ = mate.groups()
    own_strand = "+" if before else "-"
    mate_strand = "+" if bracket == "]" else "-"
    mate_base = max(_number(pos, "The mate's position") - 1, 0)
    return Variant(base, base + 1, "BND", base, own_strand, chrom, mate_base, mate_strand)


def _translocation(chrom: str, base: int, fields: dict[str, str], strands: str | None) -> Variant:
    """A breakend whose mate is in INFO, as Delly and Sniffles write it."""
    own_strand, mate_strand = (strands[0], strands[1]) if strands else (None, None)
    key = "POS2" if "POS2" in fields else "END"
    if key not in fields or (key == "END" and "CHR2" not in fields):
        return Variant(base, base + 1, "BND", base, own_strand)
    mate_base = max(_number(fields[key], key) - 1, 0)
    mate_chrom = fields.get("CHR2", chrom)
    return Variant(base, base + 1, "BND", base, own_strand, mate_chrom, mate_base, mate_strand)


def _type_of(ref: str, alt: str, fields: dict[str, str]) -> str:
    if alt in _REFERENCE_BLOCKS:
        return ""
    symbol = alt.strip("<>") if alt.startswith("<") else ""
    words = [word.partition(":")[0] for word in (symbol, fields.get("SVTYPE", "")) if word]
    words = [_SYNONYMS.get(word, word) for word in words]
    if words:
        return next((word for word in words if word in _TYPES), words[-1])
    if alt in ("", ".", "*") or abs(len(ref) - len(alt)) < SHORTEST_STRUCTURAL:
        return ""
    return "DEL" if len(ref) > len(alt) else "INS"


def _stated_strands(fields: dict[str, str]) -> str | None:
    for flag, strands in _MANTA_STRANDS.items():
        if flag in fields:
            return strands
    return _DELLY_STRANDS.get(fields.get("CT", ""))


def _affected_bases(
    pos: int, ref: str, alt: str, sv_type: str, fields: dict[str, str]
) -> tuple[int, int]:
    """The bases after the padding base. An insertion has none."""
    if sv_type == "INS":
        return pos, pos
    if len(ref) > 1 and not alt.startswith("<"):
        is_padded = ref[0].upper() == alt[:1].upper()
        base = max(pos - 1, 0)
        return base + is_padded, base + len(ref)
    if "END" in fields:
        end = _number(fields["END"], "END")
        if end < pos:
            raise ValueError(f"END {end} lies before POS {pos}")
        if end > pos or "SVLEN" not in fields:
            return pos, end
    if "SVLEN" in fields:
        return pos, pos + _number(fields["SVLEN"].removeprefix("-"), "SVLEN")
    raise ValueError(f"this {sv_type[:20]} has neither END nor SVLEN")


def _number(text: str, what: str) -> int:
    if not text.isdecimal() or len(text) > _LONGEST_NUMBER:
        raise ValueError(f"{what} {text[:40]!r} is not a whole number")
    return int(text)
