"""What every parser yields, and the checks that they share."""

from collections.abc import Sequence
from typing import NamedTuple

_LAST_POSITION = 2**53  # from here, a float skips whole numbers
_STRANDS = {"+": "+", "1": "+", "+1": "+", "1.0": "+", "-": "-", "-1": "-", "-1.0": "-"}


class Transcript(NamedTuple):
    """A gene or one of its transcripts, under the gene's name. `exons` alternate start and end."""

    chrom: str
    name: str
    strand: str
    start: int
    end: int
    exons: Sequence[int] = ()


def strand_of(cell: str) -> str:
    """``+``, ``-``, or ``.`` if it is unknown."""
    return _STRANDS.get(cell.strip().replace("\N{MINUS SIGN}", "-"), ".")


def span_of(first: str, last: str, origin: int = 0) -> tuple[int, int]:
    """A half-open interval, from cells that count from `origin`. Raises `ValueError`."""
    try:
        start = int(first) - origin
        end = int(last)
    except ValueError:
        start = _whole(first) - origin
        end = _whole(last)
    if not 0 <= start <= end < _LAST_POSITION:
        raise ValueError(f"{first} to {last} is no interval that counts from {origin}")
    return start, end


def _whole(cell: str) -> int:
    """A position as R writes a round one (``1e+05``), or pandas one in a column with gaps."""
    try:
        is_whole = float(cell).is_integer() and not cell.endswith(".000")
    except ValueError:
        is_whole = False
    if not is_whole:
        raise ValueError(f"{cell!r} is not a position; write whole numbers without separators")
    return int(float(cell))


def listed(cell: str) -> list[str]:
    """The items of a list like ``10,20,``."""
    return cell.replace(",", " ").split()


def exons_of(starts: Sequence[str], ends: Sequence[str], origin: int = 0) -> list[int]:
    """Starts and ends in turn. Raises `ValueError`."""
    if len(starts) != len(ends):
        raise ValueError(f"its exons have {len(starts)} starts but {len(ends)} ends")
    return [edge for start, end in zip(starts, ends) for edge in span_of(start, end, origin)]
