"""The top of a table, from which its columns are recognised."""

import re
from typing import NamedTuple, NoReturn

from ...errors import InputError

SAMPLE_ROWS = 100
THOUSANDS_MARK = "[,' \xa0\u202f]"
FIRST = ("chrom", "start", "end")
SECOND = ("chrom2", "start2", "end2")

_NUMBER = re.compile(r"[-+]?(\d+([.,' \xa0\u202f]\d+)*|\.\d+)([eE][-+]?\d+)?")


class Sample(NamedTuple):
    """The top of a table, as text."""

    name: str
    header: list[str] | None
    rows: list[list[str]]

    @property
    def width(self) -> int:
        """The most cells in any line."""
        return max(map(len, [self.header or [], *self.rows]))

    def cells(self, at: int) -> list[str]:
        """One column. It is blank where a row is too short."""
        return [row[at] if at < len(row) else "" for row in self.rows]

    def numbers(self, at: int) -> list[float]:
        """One column, with NaN for all that is no number."""
        return [_as_number(cell) for cell in self.cells(at)]

    def refuse(self, cause: str) -> NoReturn:
        """Refuse, showing the first row and the way out."""
        row = " ".join(self.rows[0] if self.rows else self.header or [])
        raise InputError(
            f"{self.name} {cause}; its first row is {row[:80]!r}. If it has a chromosome, and a "
            "position or a start and an end in bp, give their places with `columns`, or name them "
            "chrom, start and end."
        )


def has_extension(name: str, *extensions: str) -> bool:
    """Whether a file's name ends in one of `extensions`, before any for its compression."""
    return name.lower().removesuffix(".gz").removesuffix(".bgz").endswith(extensions)


def is_number(cell: str) -> bool:
    """Whether `cell` is a number, with any marks between its digits."""
    return _NUMBER.fullmatch(cell) is not None


def _as_number(cell: str) -> float:
    try:
        return float(re.sub(THOUSANDS_MARK, "", cell))
    except ValueError:
        return float("nan")
