"""From a dense array to a cooler."""

import itertools
import os
import shutil
import tempfile
import weakref
from pathlib import Path

import cooler
import numpy as np
import pandas as pd

from ...core.band import Pixels, rises_with_distance
from ...errors import require
from .reader import TRUSTED

KINDS = ("counts", "balanced", "oe", "log_oe", "log2_oe")
_LOG_BASES = {"log_oe": np.e, "log2_oe": 2.0}
_MOST_BINS = 30_000
_LONGEST_CHROMOSOME = 2**31 - 2  # cooler stores positions in 32 bits
_LARGEST_LOGARITHM = 30
_ROUNDING = 1e-9  # of the largest value; a filter leaves its zeros this far off
_ASYMMETRY = 0.01  # the mean difference of the two triangles, over their mean size
_numbers = itertools.count(1)


def as_contacts(matrix: np.ndarray, kind: str) -> np.ndarray:
    """The upper triangle of an array of one of `KINDS`, as values that fall with distance."""
    require(
        matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 1 and matrix.dtype.kind in "iufb",
        f"`matrix` must be a square array of numbers; its shape is {matrix.shape}.",
    )
    require(
        len(matrix) <= _MOST_BINS,
        f"`matrix` has {len(matrix)} rows; the limit is {_MOST_BINS}. Save it as a cooler.",
    )
    upper = _upper_triangle(np.ma.filled(matrix.astype(np.float32), np.nan))
    if kind in _LOG_BASES:
        require(
            not (np.isfinite(upper) & (upper > _LARGEST_LOGARITHM)).any(),
            f"`matrix` has values over {_LARGEST_LOGARITHM}, which are no logarithms. "
            "Correct `values`.",
        )
        upper = np.triu(np.float32(_LOG_BASES[kind]) ** upper)
    upper[np.isinf(upper)] = np.nan
    upper[(upper < 0) & (upper > -_ROUNDING * np.nan_to_num(upper).max())] = 0
    require(
        not (upper < 0).any(),
        "`matrix` has negative values. If they are logarithms of observed over expected, set "
        '`values` to "log_oe" or "log2_oe"; or else clip them at 0.',
    )
    require(
        not rises_with_distance(_pixels_of(upper), len(upper)),
        "The values of `matrix` rise with distance, so they are not contacts. If they are "
        "distances, turn them into contacts first, as by d ** -3 or by a cut-off.",
    )
    if kind not in ("counts", "balanced"):  # give it a usual decay, for the eye; no score feels it
        for row, values in enumerate(upper):
            values[row:] /= np.arange(1, len(upper) - row + 1)
    return upper


def _upper_triangle(matrix: np.ndarray) -> np.ndarray:
    upper = np.triu(matrix)
    lower = np.triu(matrix.T)
    has_upper, has_lower = (np.nan_to_num(np.triu(own, 1)).any() for own in (upper, lower))
    if not (has_upper and has_lower):
        return lower if has_lower else upper
    is_known = np.isfinite(upper) & np.isfinite(lower)
    difference = abs(upper[is_known] - lower[is_known]).sum(dtype=float)
    require(
        difference <= _ASYMMETRY * abs(upper[is_known]).sum(dtype=float),
        "The two triangles of `matrix` differ. Give one of them, or their mean.",
    )
    return upper


def _pixels_of(upper: np.ndarray) -> Pixels:
    rows, columns = np.nonzero(upper)
    starts = np.searchsorted(rows, np.arange(len(upper) + 1))
    return Pixels(starts, (columns - rows).astype(np.int32), upper[rows, columns])


def temporary_cooler(
    upper: np.ndarray, region: tuple[str, int, int], binsize: int, is_balanced: bool
) -> cooler.Cooler:
    """A cooler of one triangle, whose file is removed with it."""
    chrom, start, end = region
    require(end <= _LONGEST_CHROMOSOME, f"A cooler ends at {_LONGEST_CHROMOSOME} bp at most.")
    starts = np.arange(start, end, binsize)
    bins = pd.DataFrame({"chrom": chrom, "start": starts, "end": np.minimum(starts + binsize, end)})
    has_values = np.triu(upper > 0, 1)
    is_valid = has_values.any(axis=0) | has_values.any(axis=1)
    if is_balanced:
        bins["weight"] = np.where(is_valid, 1.0, np.nan)
    rows, columns = np.nonzero((upper != 0) & np.outer(is_valid, is_valid))
    pixels = pd.DataFrame({"bin1_id": rows, "bin2_id": columns, "count": upper[rows, columns]})

    folder = tempfile.mkdtemp(prefix="robustad")
    path = str(Path(folder, f"array{next(_numbers)}.cool"))
    cooler.create_cooler(path, bins, pixels, dtypes={"count": np.float32})
    clr = cooler.Cooler(path)
    if is_balanced:
        with clr.open("r+") as group:
            group["bins/weight"].attrs.update({TRUSTED: True, "divisive_weights": False})
    weakref.finalize(clr, _remove, folder, os.getpid())
    return clr


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked worker
        shutil.rmtree(folder, ignore_errors=True)
