"""The bands of one region's samples, in a temporary file, so that memory holds only a few."""

import os
import pickle
from collections.abc import Iterable
from typing import IO

import numpy as np

from ..core.band import Band
from ..core.pooling import Pool


class Shelf:
    """Its file has no name, so even a killed process leaves nothing."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[int, int] = {}

    def __setitem__(self, sample: int, band: Band) -> None:
        self._places[sample] = self._file.seek(0, os.SEEK_END)
        pickle.dump(band, self._file, pickle.HIGHEST_PROTOCOL)

    def __getitem__(self, sample: int) -> Band:
        self._file.seek(self._places[sample])
        return pickle.load(self._file)

    def total(self, samples: Iterable[int], scales: np.ndarray | None = None) -> Band:
        """The sum of `samples`, each times its entry in `scales`."""
        pool = Pool()
        for sample in samples:
            pool.add(self[sample], 1.0 if scales is None else scales[sample])
        return pool.band()
