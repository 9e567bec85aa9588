"""The sets of coordinates that a header names."""

import re
from typing import NamedTuple

from .sample import is_number

# In lower case and without punctuation. What else a name holds is the label of its set.
_WORDS = {
    "start": "startposition|startcoord|startpos|startbp|fromcoord|start|begin",
    "end": "endposition|endcoord|endpos|endbp|tocoord|end|stop",
    "pos": "basepairlocation|fragmentmid|position|pos|bp",
    "chrom": "chromosomescaffoldname|chromosomename|chromosome|chrname|chrom|chr|seqnames|seqname"
    "|seqid|contig",
}
_JUICER = {"x1": "start1", "x2": "end1", "y1": "start2", "y2": "end2"}
_NO_LABEL = ("chrom", "chr", "chromosome")  # as in chromStart
_FIRST_LABELS = ("", "1", "bin1", "anchor1", "first", "bait", "a")
_SECOND_LABELS = ("2", "bin2", "anchor2", "second", "otherend", "oe", "b")
_POINT_LABELS = re.compile(r"(lead)?(snp|variant|var)?|hg\d+|grch\d+|b3\d")
_PARTS_OF_A_ROW = ("thick", "cds", "exon", "block")
_GENE_LABELS = re.compile(r"gene|tx|transcript|tss|phenotype")


class Coordinates(NamedTuple):
    """An interval or a point, and the columns of its roles."""

    label: str
    places: dict[str, int]

    @property
    def is_gene(self) -> bool:
        """Whether it is that of a gene."""
        return _GENE_LABELS.search(self.label) is not None


def is_header(cells: list[str]) -> bool:
    """Whether `cells` name the coordinates of a table, or the distances of an expected table."""
    is_chrom = cells[:1] and re.fullmatch(r"chr[1ab]", cells[0].lower())
    if is_chrom and any(map(is_number, cells[1:3])):
        return False
    if sum(map(is_number, cells)) >= len(cells) - 1:
        return False
    sets = coordinate_sets(cells)
    return "dist" in cells or any("start" in own.places or "chrom" in own.places for own in sets)


def coordinate_sets(header: list[str]) -> list[Coordinates]:
    """The intervals and points of a header, from the left. The two anchors of a pair are one."""
    labelled: dict[str, dict[str, int]] = {}
    for at, name in enumerate(header):
        if role_and_label := _role_and_label(name):
            role, label = role_and_label
            labelled.setdefault(label, {}).setdefault(role, at)

    sets = []
    for label, found in labelled.items():
        if label in _SECOND_LABELS or label in _PARTS_OF_A_ROW:
            continue
        may_be_point = label in _FIRST_LABELS or _POINT_LABELS.fullmatch(label)
        for roles in [("start", "end"), ("pos",)] if may_be_point else [("start", "end")]:
            if set(roles) <= set(found):
                places = _chrom_of(labelled, (label, *_FIRST_LABELS))
                places |= {role: found[role] for role in roles}
                sets.append(Coordinates(label, places | _second_anchor(labelled, label, roles)))
    return sorted(sets, key=lambda own: own.places.get("start", own.places.get("pos", 0)))


def _role_and_label(name: str) -> tuple[str, str] | None:
    plain = re.sub(r"[\W_]", "", name.lower())
    plain = _JUICER.get(plain, plain)
    for role, words in _WORDS.items():
        match = re.fullmatch(f"(.*?)(?:{words})", plain)
        match = match or re.fullmatch(f"(?:{words})(.*)", plain)
        if match:
            return role, "" if match[1] in _NO_LABEL else match[1]
    return None


def _chrom_of(labelled: dict[str, dict[str, int]], labels: tuple[str, ...]) -> dict[str, int]:
    for label in labels:
        if "chrom" in labelled.get(label, {}):
            return {"chrom": labelled[label]["chrom"]}
    return {}


def _second_anchor(
    labelled: dict[str, dict[str, int]], label: str, roles: tuple[str, ...]
) -> dict[str, int]:
    """The columns of the anchor that is paired with that of `label`, if there is one."""
    if label == "" and set(roles) <= set(labelled.get("1", {})):
        return {}  # the pair is a set of its own
    mates = [label[:-1] + "2"] if label.endswith("1") else []
    if label in _FIRST_LABELS:
        mates += _SECOND_LABELS
    for mate in mates:
        found = labelled.get(mate, {})
        if set(roles) <= set(found):
            return {f"{role}2": found[role] for role in ("chrom", *roles) if role in found}
    return {}
