"""The columns of a table without a known header, by the order of the usual formats."""

import re
from collections.abc import Callable, Sequence
from statistics import median

from .sample import FIRST, SECOND, Sample, has_extension, is_number

_USUAL_CHROM = re.compile(r"chr[^:]+|[1-9]\d?[LR]?|[XYZW]|MT?|[IVX]+", re.IGNORECASE)
_ZERO_OR_ONE = re.compile(r"[01]([.,]0+)?")
_SMALL_SCORE = re.compile(r"\W?(0|1\b|\d([.,]\d+)?[eE]-)|nan")
_COLOUR = re.compile(r"\d+,\d+,\d+")
_BED = (*FIRST, "name", "score", "strand")
_BEDPE = (*FIRST, *SECOND, "name", "score", "strand1", "strand2")
_BIM = ("chrom", "name", "cm", "pos", "allele1", "allele2")
_UNKNOWN_ANCHOR = ["-1", "-1"]  # in BEDPE
_PEAK = (*_BED, "signalValue", "pValue", "qValue", "peak")
_GFF = ("chrom", "source", "feature", "first_base", "end", "score", "strand", "frame", "attributes")
AUTHORS = (*FIRST, "left_score", "is_left_boundary", "right_score", "is_right_boundary")
_STRANDS = ("+", "-", ".", "?", "*")
_MOST_SCORE = 1000  # in BED
_ALIKE_ANCHORS = 10  # the most by which the anchors of a pair usually differ in length


def by_position(sample: Sample, wants_pairs: bool) -> dict[str, int]:
    """The order of BED, BEDPE, GFF or PLINK's .bim, possibly after some columns of row names."""
    if not sample.rows:
        return dict(zip(FIRST, range(3)))
    if any(_UNKNOWN_ANCHOR in (row[1:3], row[4:6]) for row in sample.rows) and _is_bedpe(sample):
        return dict(zip((*FIRST, *SECOND), range(6)))
    if _is_bim(sample):
        return {"chrom": 0, "pos": 3}
    if _is_gff(sample):
        return {"chrom": 0, "first_base": 3, "end": 4}
    at = _chrom_column(sample)
    if _has_bins_and_bp(sample, at):
        sample.refuse("can be read in two ways, as it seems to have both bin numbers and bp")
    wants_pairs = wants_pairs or has_extension(sample.name, ".bedpe")
    roles = (*FIRST, *SECOND) if _has_second_anchor(sample, at, wants_pairs) else FIRST
    return {role: at + step for step, role in enumerate(roles)}


def _mostly(test: Callable[..., object], *columns: Sequence[object]) -> bool:
    """Whether over half of the rows pass. The others are refused later, with their line."""
    return 2 * sum(bool(test(*cells)) for cells in zip(*columns)) > len(columns[0])


def _is_span(start: float, end: float) -> bool:
    return 0 <= start <= end and start.is_integer() and end.is_integer()


def _has_span(sample: Sample, at: int) -> bool:
    return _mostly(_is_span, sample.numbers(at), sample.numbers(at + 1))


def _chrom_column(sample: Sample) -> int:
    if sample.header and not sample.header[0] and sample.width > 3:
        return 1  # after the row names of R or pandas
    later = [
        at
        for at in range(1, sample.width - 2)
        if _has_span(sample, at + 1) and all(map(_USUAL_CHROM.fullmatch, sample.cells(at)))
    ]
    starts_with_numbers = all(map(is_number, sample.cells(0)))
    if _has_span(sample, 1):
        if starts_with_numbers and 1 in later:
            sample.refuse("can be read in two ways, as its first column may number the rows")
        return 0
    if len(later) == 1 or (len(later) == 2 and later[1] == later[0] + len(FIRST)):
        return later[0]
    if starts_with_numbers and not any(map(is_number, sample.cells(1))) and _has_span(sample, 2):
        return 1
    if starts_with_numbers and _has_span(sample, 0):
        sample.refuse("has no chromosome column, and seems to hold bin numbers")
    if later or not any(is_number(cell) for cell in sample.cells(2)):
        sample.refuse("does not start with a chromosome, a start and an end")
    return 0


def _has_bins_and_bp(sample: Sample, at: int) -> bool:
    """Whether the chromosome is followed by a bin, its position, a later bin and its position."""
    has_two_bins = sample.cells(at) == sample.cells(at + 4)  # each as: chrom, number, start, end
    if has_two_bins and _has_span(sample, at + 2) and _has_span(sample, at + 6):
        return True
    first_bin, start, last_bin, end = (sample.numbers(at + step) for step in range(1, 5))
    return (
        _mostly(_is_span, first_bin, last_bin)
        and _mostly(_is_span, start, end)
        and _mostly(lambda bin, bp: bin < bp, last_bin, start)
    )


def _has_second_anchor(sample: Sample, at: int, wants_pairs: bool) -> bool:
    """Whether columns 4 to 6 are a second interval, and not a name and two numbers."""
    if not _has_span(sample, at + 4):
        return False
    chroms = sample.cells(at)
    others = sample.cells(at + 3)
    if not all(map(is_number, others)):
        is_usual = all(re.fullmatch(r"chr\w{1,3}", other) for other in others)
        return wants_pairs or is_usual or not set(chroms).isdisjoint(others)
    if wants_pairs or set(chroms).isdisjoint(others):
        return wants_pairs
    start, end, _, start2, end2 = (sample.numbers(at + step) for step in range(1, 6))
    if max(end2) <= _MOST_SCORE < max(end):
        return False
    length = median(b - a + 1 for a, b in zip(start, end))
    length2 = median(b - a + 1 for a, b in zip(start2, end2))
    if max(length, length2) <= _ALIKE_ANCHORS * min(length, length2):
        return True
    if _mostly(str.__eq__, chroms, others):
        sample.refuse("can be read as BED or as pairs")
    return False


def _is_bim(sample: Sample) -> bool:
    return has_extension(sample.name, ".bim") and sample.width == len(_BIM)


def _is_bedpe(sample: Sample) -> bool:
    """Whether a table with -1 for a start and an end is BEDPE, and not BED with such scores."""
    return has_extension(sample.name, ".bedpe") or any(
        row[3:6] == [".", *_UNKNOWN_ANCHOR] or row[:3] == [".", *_UNKNOWN_ANCHOR]
        for row in sample.rows
    )


def _is_gff(sample: Sample) -> bool:
    has_strands = set(sample.cells(6)) <= set(_STRANDS)
    return has_strands and _has_span(sample, 3) and not any(map(is_number, sample.cells(2)))


def format_names(sample: Sample, places: dict[str, int]) -> list[str]:
    """The names that its format gives to the columns of a table without a header."""
    at = places["chrom"]
    names: Sequence[str] = _BEDPE if "start2" in places else _BED
    if "first_base" in places:
        names = _GFF
    elif "pos" in places:
        return list(_BIM) if _is_bim(sample) else []
    elif list(places.values()) != list(range(at, at + len(places))):
        names = ()
    elif "start2" not in places and _is_authors(sample):
        names = AUTHORS
    elif "start2" not in places and _is_peak_format(sample):
        names = _PEAK
    elif "start2" not in places and _has_strands_for_names(sample, at):
        names = (*FIRST, "strand")
    return [*[""] * at, *names][: sample.width]


def _has_strands_for_names(sample: Sample, at: int) -> bool:
    """Whether the strands are in the fourth column, and not in BED's sixth."""
    fourth = set(sample.cells(at + 3))
    has_own_strands = not set(sample.cells(at + 5)).isdisjoint("+-")
    return fourth <= set(_STRANDS) and not fourth.isdisjoint("+-") and not has_own_strands


def _is_authors(sample: Sample) -> bool:
    """Whether a table has the RobusTAD authors' score and call for each side."""
    if sample.width != len(AUTHORS):
        return False
    has_calls = all(_mostly(_ZERO_OR_ONE.fullmatch, sample.cells(at)) for at in (4, 6))
    has_scores = all(_mostly(_SMALL_SCORE.match, sample.cells(at)) for at in (3, 5))
    return has_calls and has_scores


def _is_peak_format(sample: Sample) -> bool:
    """Whether a table is narrowPeak or broadPeak. BED9 has a thick part within each row there."""
    if sample.width not in (9, 10) or not set(sample.cells(5)) <= set(_STRANDS):
        return False
    has_colours = any(map(_COLOUR.fullmatch, sample.cells(8)))
    start, end, thick_start, thick_end = (sample.numbers(at) for at in (1, 2, 6, 7))
    is_thick = thick_start == thick_end or all(
        _mostly(_is_span, low, high) for low, high in ((start, thick_start), (thick_end, end))
    )
    return not (has_colours or is_thick)
