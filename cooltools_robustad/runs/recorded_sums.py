"""The sum that a run read, from any of its parts."""

from pathlib import Path

from ..errors import Notice, warn
from ..io.maps.formats import MapLike, Maps, as_one, parts_of, uri_of
from ..io.maps.identity import find_map, recorded_as
from ..record import RunRecord
from ..uris import file_in, group_in


def whole_sample(clr: Maps, record: RunRecord) -> MapLike:
    """The first summed sample of `record` that shares a part with `clr`; or else `clr`."""
    clr = as_one(clr)
    summed = [own.sample for own in record.maps if own.parts]
    if not summed or recorded_as(clr, record):
        return clr
    given = _places(clr)
    for sample in summed:
        found = find_map(record, sample, beside=first_uri(clr))
        if found is not None and given & _places(found):
            warn(f"Drawing the sums that the run read, in place of {uri_of(clr)}.", Notice)
            return found
    return clr


def first_uri(clr: Maps) -> str:
    """Where a map is, or the first part of a sum."""
    return uri_of(parts_of(clr)[0])


def _places(clr: Maps) -> set[tuple[Path, str]]:
    return {(file_in(uri).resolve(), group_in(uri)) for uri in map(uri_of, parts_of(clr))}
