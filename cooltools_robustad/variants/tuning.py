"""The tuned numbers of rearranged maps. docs/accuracy.md names the maps behind them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Lengths are in bins."""

    # A share compares the contacts across a junction with those beside it. The nearest diagonals
    # feel domains least, but the first is spoilt by a breakpoint in the middle of a bin.
    first_diagonal: int = 2
    least_last_diagonal: int = 6
    beside: int = 12
    # A shallow map takes more diagonals, up to this one, until a whole allele would give this many.
    most_last_diagonal: int = 25
    wanted_reads: float = 300
    # A junction is supported by this share, with this many reads, at this multiple of what the
    # reference's own distance would give. Domains and loops alone reach about twice that.
    least_share: float = 0.08
    least_reads: float = 8
    least_excess: float = 2
    # The side of the square whose counts fill a pixel. Smaller ones recovered fewer domains.
    neighbourhood: int = 9
    # A shorter segment holds no pair of bins that the share could use.
    least_segment: int = 4


TUNING = Tuning()
