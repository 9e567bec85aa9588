"""The columns of weights that a map offers, as multiplicative weights, best first."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cooler
import numpy as np

from ...errors import InputError, require, some
from ...units import format_length
from .reader import Reader

# Columns that aim to flatten the coverage, best first.
_KNOWN = ("weight", "KR", "SCALE", "ICE", "GW_KR", "GW_SCALE")
_DIVISIVE = ("KR", "SCALE", "ICE", "VC_SQRT", "SQRT_VC", "VC")  # also after GW_ or INTER_
RAW = "raw counts"
GENOME_WIDE = "genome-wide balancing"
Pool = Callable[[], AbstractContextManager[Executor | None]]


class Weighting(NamedTuple):
    """One weight per bin, NaN where it is masked, and how far to trust them."""

    name: str
    values: np.ndarray
    is_trusted: bool = False  # the user insists on them, so they are not checked
    is_cis: bool = False  # they should flatten each chromosome's own pixels exactly
    is_unfinished: bool = False  # their balancing did not converge
    is_named: bool = False  # the user named the column, so no other may take its place

    def inverted(self) -> "Weighting":
        """The same column, applied the other way."""
        return self._replace(name=f"{self.name}, the other way up", values=1 / self.values)


def raw_weighting(n_bins: int, is_trusted: bool) -> Weighting:
    """The counts as they are."""
    return Weighting(RAW, np.ones(n_bins), is_trusted)


def stored_weightings(reader: Reader, name: str, divisive: bool | None) -> list[Weighting]:
    """The column `name`; or, by default, the known columns that the map has."""
    stored = reader.column_names()
    if name in stored:
        return [_read(reader, name, divisive)._replace(is_named=True)]
    require(
        name in ("auto", "weight"),  # cooltools' default, which scripts pass for any map
        f"{reader.uri} has no weight column {name!r} at {format_length(reader.genome.binsize)} "
        f"(it has: {some(stored, 12)}). Pick one with `clr_weight_name`, or leave that out.",
    )
    names = [known for known in _KNOWN if known in stored]
    return [_read(reader, own, divisive if own == names[0] else None) for own in names]


def _read(reader: Reader, name: str, divisive: bool | None) -> Weighting:
    column = reader.column(name)
    values = _masked(column.values)
    is_trusted = divisive is not None or column.is_trusted
    if divisive is None:
        divisive = column.divisive
    if divisive is None:
        bare = name.upper().removeprefix("GW_").removeprefix("INTER_").removeprefix("GW")
        divisive = bare in _DIVISIVE
    if divisive:
        values = 1 / values
    return Weighting(name, values, is_trusted, column.is_cis, not column.converged)


def _masked(values: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values) & (values > 0), values, np.nan)


def genome_wide_weighting(reader: Reader, pool: Pool) -> Weighting:
    """The result of cooler's own balancing, with its defaults, run on the `pool`."""
    with TemporaryDirectory() as folder, pool() as executor:
        try:
            clr = reader.stand_in(Path(folder, "map.cool"))
            spread = map if executor is None else executor.map
            values, stats = cooler.balance_cooler(clr, store=False, map=spread)
        except OSError as error:
            raise InputError(f"Cannot balance {reader.uri}; is it whole? ({error})") from error
    has_converged = bool(np.all(stats["converged"]))
    return Weighting(
        GENOME_WIDE, _masked(values), is_trusted=has_converged, is_unfinished=not has_converged
    )
