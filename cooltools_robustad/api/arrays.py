"""A dense array, as a map."""

import cooler
import numpy as np

from ..errors import one_of, require
from ..genome import RegionLike, is_interval, parse_interval
from ..io.maps.dense import KINDS, as_contacts, temporary_cooler
from ..units import Length, format_length, parse_length


def as_map(
    matrix: np.ndarray, region: RegionLike, binsize: Length, *, values: str = "counts"
) -> cooler.Cooler:
    """Make a map of a dense array, such as a predicted, imputed or traced one.

    Parameters
    ----------
    matrix : array
        Square, with NaN at missing pixels. It is symmetric, or one of its triangles is empty.
    region : str or tuple
        Where it lies: ``"chr1:2Mb-4Mb"``, ``(chrom, start, end)``, or a chromosome's name if it
        starts at 0.
    binsize : int or str
        The length of a row.
    values : {"counts", "balanced", "oe", "log_oe", "log2_oe"}
        What the array holds: counts, which will be balanced; values that need no balancing;
        observed over expected; or its natural or binary logarithm.

    Returns
    -------
    cooler.Cooler
        Every function takes it. Its temporary file lasts as long as it does;
        ``cooler.fileops.cp(clr.uri, "map.cool")`` keeps a copy.
    """
    one_of("values", values, KINDS)
    bp = parse_length(binsize, "`binsize`")
    require(bp > 0, "`binsize` must be above 0.")
    contacts = as_contacts(np.asanyarray(matrix), values)
    length = len(contacts) * bp
    if not isinstance(region, str):
        chrom, start, end = region
    elif is_interval(region):
        chrom, start, end = parse_interval(region)
    else:
        chrom, start, end = region, 0, length
    end = start + length if end is None else end
    require(
        start >= 0 and length - bp < end - start <= length,
        f"{len(contacts)} bins of {format_length(bp)} cover {length} bp, but `region` has "
        f"{end - start} bp. Correct `region` or `binsize`.",
    )
    return temporary_cooler(contacts, (str(chrom), int(start), int(end)), bp, values != "counts")
