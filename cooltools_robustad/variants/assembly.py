"""One contig's map, from the pixels of the reference. It runs in a worker."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.band import Band, Pixels
from ..core.weights.balancing import IGNORE_DIAGS, fit_to_decay
from ..io.maps.reader import Reader
from ..io.maps.region_map import RegionMap
from .segments import Contig
from .shares import Share, decay_at, junction_share, lacking_counts

_FAR_APART = 10**9  # bins between two chromosomes
_LEAST_COVERAGE = 0.1  # of the median bin's; a bin with less is masked


class Assembled(NamedTuple):
    """The upper triangle of a contig, its weights, and the share of each joined junction."""

    matrix: sparse.coo_matrix
    weights: np.ndarray
    shares: dict[int, Share]  # by the number of the segment that follows


def assemble(
    part: RegionMap, contig: Contig, is_masked: np.ndarray, width: int, seed: int
) -> Assembled:
    """Read the contig's first `width` diagonals, and make up for alleles that lack a junction."""
    matrix = _read(part.reader, contig, width)
    rows = matrix.tocsr()
    starts = contig.starts
    chroms = sorted({own.chrom for own in contig.segments})
    places = np.concatenate(
        [own.bins + _FAR_APART * chroms.index(own.chrom) for own in contig.segments]
    )

    weights = np.concatenate(
        [
            _weights(rows[low:high, low:high], is_masked[low:high], width)
            for low, high in pairwise(starts)
        ]
    )
    band = _band(matrix, weights, width)
    decay = _decay(band, starts)
    shares = {
        number: junction_share(band, decay, tuple(starts[number - 1 : number + 2]), places)
        for number, own in enumerate(contig.segments)
        if number and own.is_joined
    }

    is_supported = [n in shares and shares[n].is_supported for n in range(len(contig.segments))]
    rng = part.region.rng(seed)
    for first, last in combinations(range(len(contig.segments)), 2):
        between = range(first + 1, last + 1)
        if (
            all(is_supported[n] for n in between)
            and (share := min(shares[n].value for n in between)) < 1
        ):
            i, j = (np.arange(starts[own], starts[own + 1]) for own in (first, last))
            counts = matrix.tocsr()[i[0] : i[-1] + 1, j[0] : j[-1] + 1].toarray()
            added = rng.poisson(lacking_counts(counts, share, i, j, weights, places, decay))
            own, other = np.nonzero(added)
            rows = rows + sparse.csr_matrix((added[own, other], (i[own], j[other])), rows.shape)

    breaks = [starts[n] for n in range(1, len(contig.segments)) if not is_supported[n]]
    runs = pairwise([0, *breaks, starts[-1]])
    is_masked = np.isnan(weights)
    weights = np.concatenate([_weights(rows[a:b, a:b], is_masked[a:b], width) for a, b in runs])
    return Assembled(rows.tocoo(), weights, shares)


def _read(reader: Reader, contig: Contig, width: int) -> sparse.coo_matrix:
    """A map stores each pair of bins once, in either order."""
    spans = [(own.chrom, own.low, own.high) for own in contig.segments]
    targets = [start + np.argsort(own.bins) for start, own in zip(contig.starts, contig.segments)]
    found = []
    for span, of_rows in zip(spans, targets):
        for pixels, of_columns in zip(reader.rectangles(span, spans), targets):
            one, other = of_rows[pixels.row], of_columns[pixels.col]
            is_near = abs(one - other) < width
            ends = np.sort([one[is_near], other[is_near]], axis=0)
            found.append((*ends, pixels.data[is_near]))
    rows, columns, counts = map(np.concatenate, zip(*found))
    return sparse.coo_matrix((counts, (rows, columns)), (contig.starts[-1],) * 2).tocsr().tocoo()


def _band(matrix: sparse.spmatrix, weights: np.ndarray, width: int) -> Band:
    rows = matrix.tocsr()
    diagonals = rows.indices - np.repeat(np.arange(len(weights)), np.diff(rows.indptr))
    pixels = Pixels(rows.indptr.astype(np.int64), diagonals.astype("i4"), rows.data.astype("f4"))
    return Band.from_pixels(pixels, weights, min(width, len(weights)), IGNORE_DIAGS)


def _weights(matrix: sparse.spmatrix, is_masked: np.ndarray, width: int) -> np.ndarray:
    """Weights that allow for the ends, and under which contacts near the diagonal are about 1."""
    reads = _band(matrix, np.where(is_masked, np.nan, 1.0), width).contacts_per_bin(0, width)
    if not reads.any():
        return np.full(len(reads), np.nan)
    is_valid = reads >= _LEAST_COVERAGE * np.median(reads[reads > 0])
    band = _band(matrix, np.where(is_valid, 1.0, np.nan), width)
    band = band.with_weights(fit_to_decay(band))
    level = np.nansum(band.decay()[: 5 * IGNORE_DIAGS])
    return band.weights / np.sqrt(level or 1)


def _decay(band: Band, starts: Sequence[int] | np.ndarray) -> np.ndarray:
    """The mean contacts by distance within segments, made to fall and to stay above 0."""
    sums, n_pixels = np.zeros((2, band.width))
    for low, high in pairwise(starts):
        piece = band.piece(low, high, band.width)
        n_valid = piece.n_valid()
        sums[: piece.width] += np.nan_to_num(piece.decay()) * n_valid
        n_pixels[: piece.width] += n_valid
    known = np.flatnonzero(sums[: max(np.diff(starts)) // 2 + IGNORE_DIAGS + 1] > 0)
    if not len(known):
        return np.ones(band.width)
    means = np.interp(np.arange(known[-1] + 1), known, sums[known] / n_pixels[known])
    padded = np.maximum.accumulate(means[::-1])[::-1]
    return decay_at(padded, np.arange(band.width))
