"""Reading a region twice at the cost of once, for maps that are slow to read."""

import os
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

import numpy as np

from .reader import Block, Reader
from .region_map import RegionMap
from .sums import SumReader


class _Spooled:
    """A `Reader` of one region, whose blocks wait in a temporary file."""

    def __init__(self, part: RegionMap, file: IO[bytes]) -> None:
        self._source = part.reader
        self._file = file
        self._places = []
        for block in part.blocks():
            self._places.append(file.seek(0, os.SEEK_END))
            pickle.dump(block, file, pickle.HIGHEST_PROTOCOL)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._source, name)

    def blocks(self, chrom: str, low: int, high: int, threads: int) -> Iterator[Block]:
        """The region's rows."""
        for place in self._places:
            self._file.seek(place)
            yield pickle.load(self._file)


def with_common_weights(
    parts: Sequence[RegionMap], file: IO[bytes]
) -> tuple[list[RegionMap], np.ndarray]:
    """The `parts`, ready to be read again from `file`, and the weights that balance their sum."""
    readers: list[Reader] = [_Spooled(part, file) for part in parts]
    weights = replace(parts[0], reader=SumReader(readers), weightings=()).read(0).weights
    return [replace(part, reader=reader) for part, reader in zip(parts, readers)], weights
