"""Which reader opens which file."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

import cooler

from ...errors import InputError, require, some
from ...uris import file_in, group_in
from .cool import CoolReader, find_coolers
from .cool_bins import UNEVEN
from .foreign import refuse_foreign
from .fragments import fragment_openers
from .hic import HicReader, is_juicer, stored_resolutions
from .reader import Reader
from .resolution import Readers, open_at
from .respelled import spelled_as
from .scool import cell_uri, cells_in, is_cell
from .sums import MapSum, SumReader, name_of_sum

MapLike: TypeAlias = cooler.Cooler | str | os.PathLike | MapSum
Maps: TypeAlias = MapLike | Sequence[MapLike]  # a list is summed


def as_one(maps: Maps) -> MapLike:
    """A map as it is, or the sum of a list of them."""
    if isinstance(maps, MapLike):
        return maps
    require(len(maps), "Give at least one map.")
    return as_one(maps[0]) if len(maps) == 1 else MapSum(tuple(map(as_one, maps)))


def parts_of(clr: Maps) -> list[cooler.Cooler | str]:
    """The single maps of a sum or a ``.scool``; of any other map, itself."""
    clr = as_one(clr)
    if isinstance(clr, MapSum):
        return [part for own in clr.parts for part in parts_of(own)]
    if isinstance(clr, cooler.Cooler):
        return [clr]
    path = os.fspath(clr)
    return [cell_uri(path, cell) for cell in cells_in(path)] or [path]


def uri_of(clr: Maps) -> str:
    """A map's name, as the user gave it."""
    clr = as_one(clr)
    if isinstance(clr, MapSum):
        return name_of_sum([uri_of(part) for part in clr.parts])
    return clr.uri if isinstance(clr, cooler.Cooler) else os.fspath(clr)


def readers_of(clr: Maps) -> dict[int, Callable[[], Reader]]:
    """How to open each bin size that a map stores."""
    clr, *others = parts = parts_of(clr)
    if others:
        return _readers_of_sum(parts)
    if isinstance(clr, cooler.Cooler):
        reader = CoolReader(clr)
        return _with_fragments({reader.genome.binsize: lambda: reader})
    path = os.fspath(clr)
    try:
        if is_juicer(path):
            return {size: partial(HicReader, path, size) for size in stored_resolutions(path)}
        coolers = find_coolers(path)
        return _with_fragments({size: partial(CoolReader, uri) for size, uri in coolers.items()})
    except InputError:
        refuse_foreign(path)
        raise


def _readers_of_sum(parts: Sequence[cooler.Cooler | str]) -> dict[int, Callable[[], Reader]]:
    """The bin sizes that any part stores, and that every part can give."""
    uris = [uri_of(part) for part in parts]
    places = Counter((os.path.realpath(file_in(uri)), group_in(uri)) for uri in uris)
    repeated = [file for (file, _), times in places.items() if times > 1]
    require(not repeated, f"{some(repeated)} would be summed twice. Give each map once.")
    offered = []
    first_cells: dict[Path, CoolReader] = {}  # the cells of a file share its bins
    for part, uri in zip(parts, uris):
        if is_cell(uri) and isinstance(part, str):
            if file_in(uri) not in first_cells:
                first_cells[file_in(uri)] = CoolReader(
                    f"{file_in(uri).absolute()}::/{group_in(uri)}"
                )
            first = first_cells[file_in(uri)]
            offered.append(_with_fragments({first.genome.binsize: partial(first.sibling, uri)}))
        else:
            offered.append(readers_of(part))
    sizes = {size for readers in offered for size in readers}
    common = [s for s in sizes if all(any(s % own == 0 for own in sizes) for sizes in offered)]
    require(common, f"The bins of {name_of_sum(uris)} do not nest, so they cannot be added.")
    return {size: partial(_open_sum, offered, size, name_of_sum(uris)) for size in common}


def _open_sum(offered: Sequence[Readers], binsize: int, name: str) -> Reader:
    first, *others = (open_at(readers, binsize, name) for readers in offered)
    return SumReader([first, *(spelled_as(own, first.genome, first.uri) for own in others)])


def _with_fragments(
    coolers: Mapping[int, Callable[[], CoolReader]],
) -> dict[int, Callable[[], Reader]]:
    """Uneven bins may be read at several sizes, unless the file has even ones too."""
    if list(coolers) == [UNEVEN]:
        return dict(fragment_openers(coolers[UNEVEN]()))
    return {size: opener for size, opener in coolers.items() if size != UNEVEN}
