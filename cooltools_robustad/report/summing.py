"""The sum of replicates' bands, which needs no second reading of their maps.

Sample s expects ``c_s v_s(i) v_s(j)`` times the true contacts, where `c` is its reads and `v` a
bin's visibility, of mean 1. To first order, the sum's is the mean of `v`, weighted by `c`.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ..core.band import Band

# Where only this share of the reads is unmasked, the first order is wrong by a quarter.
_LEAST_SEEN = 0.8


class BandSum:
    """A running sum of bands of one shape."""

    def __init__(self, like: Band) -> None:
        self._empty = Band.empty(like.n_bins, like.width, like.ignore_diags)
        self._counts = sparse.csr_matrix((like.width, like.n_bins), dtype=np.float32)
        self._visibility = np.zeros(like.n_bins)
        self._seen = np.zeros(like.n_bins)
        self._reads = 0.0

    def add(self, band: Band) -> None:
        """Add the counts of `band`."""
        reads = float(band.counts.sum(dtype=float))
        if not reads:
            return
        for own in filter(None, (band, band.holes)):
            stored = own.counts, own.rows, own.starts
            self._counts = self._counts + sparse.csr_matrix(stored, self._counts.shape)
        visibility = 1 / np.where(band.weights > 0, band.weights, np.nan)
        self._visibility += reads * np.nan_to_num(visibility / np.nanmean(visibility))
        self._seen += reads * np.isfinite(visibility)
        self._reads += reads

    def total(self) -> Band:
        """The summed counts, under the weights of their sum."""
        is_valid = self._seen > _LEAST_SEEN * self._reads
        band = replace(
            self._empty,
            starts=self._counts.indptr.astype(np.int64),
            rows=self._counts.indices.astype(np.int32),
            counts=self._counts.data,
            weights=self._reads / np.where(is_valid, self._visibility, np.nan),
        )
        diagonals = np.repeat(np.arange(band.width), np.diff(band.starts))
        return band.subset(is_valid[band.rows] & is_valid[band.rows + diagonals]).without_holes()
