"""The cells of a ``.scool``."""

from pathlib import Path

import h5py

from ...errors import require
from ...uris import file_in, group_in

CELLS = "cells"
_MOST_CELLS = 1_000_000


def cells_in(uri: str) -> list[str]:
    """The names of the cells, if `uri` is a whole ``.scool``; otherwise none."""
    if group_in(uri) not in ("", CELLS):
        return []
    try:
        with h5py.File(file_in(uri), "r") as file:
            cells = file.get(CELLS)
            if not isinstance(cells, h5py.Group) or _has_other_maps(file):
                return []
            require(len(cells) <= _MOST_CELLS, f"{uri} has over {_MOST_CELLS} cells, the limit.")
            return list(cells)
    except OSError:
        return []  # its reader will name the fault


def _has_other_maps(file: h5py.File) -> bool:
    return "pixels" in file or "resolutions" in file or any(f"{own}/pixels" in file for own in file)


def cell_uri(uri: str, cell: str) -> str:
    """Where one cell of a ``.scool`` is."""
    return f"{Path(file_in(uri)).absolute()}::/{CELLS}/{cell}"


def is_cell(uri: str) -> bool:
    """Whether `uri` is one cell of a ``.scool``."""
    return group_in(uri).startswith(f"{CELLS}/")
