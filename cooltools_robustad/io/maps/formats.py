"""Which reader opens which file."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeAlias

import cooler

from ...errors import InputError
from .cool import CoolReader, find_coolers
from .cool_bins import UNEVEN
from .foreign import refuse_foreign
from .fragments import fragment_openers
from .hic import HicReader, is_juicer, stored_resolutions
from .reader import Reader

MapLike: TypeAlias = cooler.Cooler | str | os.PathLike


def uri_of(clr: MapLike) -> str:
    """A map's name, as the user gave it."""
    return clr.uri if isinstance(clr, cooler.Cooler) else os.fspath(clr)


def readers_of(clr: MapLike) -> dict[int, Callable[[], Reader]]:
    """How to open each bin size that a map stores."""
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


def _with_fragments(
    coolers: Mapping[int, Callable[[], CoolReader]],
) -> dict[int, Callable[[], Reader]]:
    """Uneven bins may be read at several sizes, unless the file has even ones too."""
    if list(coolers) == [UNEVEN]:
        return dict(fragment_openers(coolers[UNEVEN]()))
    return {size: opener for size, opener in coolers.items() if size != UNEVEN}
