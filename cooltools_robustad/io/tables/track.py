"""A signal track, for showing any interval of it."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from ...chromosomes import key_of
from ...errors import some, warn
from .intervals import Table, label
from .signal import integral_of, is_bigwig, open_bigwig, read_values

_BASES_AT_ONCE = 10_000_000  # read from a bigWig


class Track:
    """A bigWig, or a table that is parsed once. `signal_in` takes one in place of a file."""

    def __init__(self, source: Table) -> None:
        self.name = label(source, "The signal")
        self._rows: dict[str, pd.DataFrame] | None = None
        if is_bigwig(source):
            with open_bigwig(self.name) as file:
                self.chroms = dict(file.chroms())
        else:
            table = read_values(source, self.name).dropna(subset="value")
            self._rows = dict(list(table.groupby("chrom")))
            self.chroms = {chrom: rows["end"].max() for chrom, rows in self._rows.items()}

    def extents(self) -> pd.DataFrame:
        """How far the track reaches on each chromosome."""
        return pd.DataFrame(self.chroms.items(), columns=["chrom", "end"]).assign(start=0)

    def stored_name(self, chrom: str) -> str | None:
        """What the track calls a chromosome, if it has it."""
        return name_among(chrom, self.chroms)

    def rows(self, chrom: str, start: int, end: int) -> pd.DataFrame:
        """``chrom start end value`` of the intervals that overlap a stretch."""
        if self._rows is not None:
            rows = self._rows[chrom]
            return rows[(rows["end"] > start) & (rows["start"] < end)]
        end = min(end, self.chroms[chrom])
        with open_bigwig(self.name) as file:
            records = list(file.records(chrom, start, end)) if start < end else []
        rows = pd.DataFrame(records, columns=["start", "end", "value"])
        rows = rows.astype({"start": np.int64, "end": np.int64, "value": float})
        rows.insert(0, "chrom", chrom)
        return rows[np.isfinite(rows["value"])]

    def integral(self, chrom: str, edges: np.ndarray) -> np.ndarray:
        """The sum of the signal up to each of `edges`, from any fixed place."""
        if self._rows is not None:
            rows = self._rows[chrom]
            return integral_of(rows[(rows["end"] > edges[0]) & (rows["start"] < edges[-1])], edges)
        sums = np.zeros(len(edges))
        last = int(np.ceil(edges[-1]))
        with open_bigwig(self.name) as file:
            last = min(last, file.chroms(chrom))
            for start in range(max(int(edges[0]), 0), last, _BASES_AT_ONCE):
                stop = min(start + _BASES_AT_ONCE, last)
                records = pd.DataFrame(
                    file.records(chrom, start, stop), columns=["start", "end", "value"], dtype=float
                )
                records[["start", "end"]] = records[["start", "end"]].clip(start, stop)
                sums += integral_of(records[np.isfinite(records["value"])], edges)
        return sums


def name_among(chrom: str, names: Collection[str]) -> str | None:
    """Which of `names` is that of a chromosome, if any."""
    if chrom in names:
        return chrom
    return next((name for name in names if key_of(name) == key_of(chrom)), None)


def warn_if_absent(name: str, has: Iterable[str], drawn: Collection[str]) -> None:
    """Say so if a track, which `has` some chromosomes, has none of those `drawn`."""
    if set(map(key_of, has)).isdisjoint(map(key_of, drawn)):
        warn(
            f"{name} has nothing on {some(drawn)}, so its track is empty. "
            "If it names chromosomes differently, list the names in `aliases`."
        )


def signal_in(track: Track | Table, chrom: str, start: int, end: int, n_steps: int) -> np.ndarray:
    """The mean signal in equal steps from `start` to `end`.

    It is 0 where the track has no data, and NaN on a chromosome that the track lacks.
    """
    if not isinstance(track, Track):
        track = Track(track)
    stored = track.stored_name(chrom)
    if stored is None:
        return np.full(n_steps, np.nan)
    edges = np.linspace(start, end, n_steps + 1)
    return np.diff(track.integral(stored, edges)) / np.diff(edges)
