"""Which of a run's maps a given one is, and where the others are now.

A map is known by a fingerprint of its contents, so it may be copied, moved or balanced again.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...errors import InputError
from ...record import RecordedMap, RunRecord
from ...uris import file_in, group_in, with_file
from .formats import Maps, as_one, readers_of, uri_of
from .sums import MapSum

_MCOOL_GROUP = re.compile(r"resolutions/\d+")


def recorded_as(clr: Maps, record: RunRecord | None) -> RecordedMap | None:
    """The entry of `clr` among the maps of `record`, if the run read it."""
    if record is None or not record.maps:
        return None
    if record.maps[0].fingerprint is None:
        return _recorded_without_fingerprint(clr, record)
    for fingerprint in _fingerprints(clr, record.binsize):
        found = [own for own in record.maps if own.fingerprint == fingerprint]
        if found:  # several, if a map was compared with its own copy
            return max(found, key=lambda own: _is_same_file(own.path, uri_of(clr)))
    return None


def sample_of(clr: Maps, record: RunRecord | None) -> str | None:
    """The sample that `clr` was in a run."""
    found = recorded_as(clr, record)
    return None if found is None else found.sample


def find_map(record: RunRecord, sample: str = "", beside: str | None = None) -> str | MapSum | None:
    """Where the map of `sample` is: near the record, in its old place, or `beside` another map."""
    own = next((own for own in record.maps if own.sample == sample), None)
    if own is None:
        return None
    parts = own.parts or [own.path]
    choices = (
        [parts] if own.parts else [parts, [record.inputs.get(sample, record.input) or own.path]]
    )
    if beside is not None:
        choices.append(
            [with_file(uri, file_in(beside).with_name(file_in(uri).name)) for uri in parts]
        )
    places: list[str | MapSum] = [MapSum(tuple(uris)) if own.parts else uris[0] for uris in choices]
    for place in places:
        with suppress(InputError):  # no map is there now
            found = recorded_as(place, record)
            is_copy = found and own.fingerprint and found.fingerprint == own.fingerprint
            if found == own or is_copy:
                return place
    return None


def _fingerprints(clr: Maps, binsize: int) -> Iterator[str]:
    """Of each resolution in the map's file, the nearest to `binsize` first."""
    if not isinstance(as_one(clr), MapSum) and _MCOOL_GROUP.fullmatch(group_in(uri_of(clr))):
        clr = f"{file_in(uri_of(clr))}::resolutions"
    readers = readers_of(clr)
    for size in sorted(readers, key=lambda size: abs(size - binsize)):
        yield readers[size]().fingerprint()


def _is_same_file(uri: str, other: str) -> bool:
    files = file_in(uri), file_in(other)
    return all(file.exists() for file in files) and files[0].samefile(files[1])


def _recorded_without_fingerprint(clr: Maps, record: RunRecord) -> RecordedMap | None:
    """An older record has the read pairs of its first map, and only the paths of the others."""
    uri = uri_of(clr)
    readers = readers_of(clr)
    found = [own for own in record.maps if _is_same_file(own.path, uri)]
    found = [own for own in found if group_in(own.path) == group_in(uri)] or found
    if found and found[0] != record.maps[0]:
        return found[0]
    if record.pairs is None or readers[max(readers)]().total() == record.pairs:
        return record.maps[0]
    named_alike = [own for own in record.maps if file_in(own.path).name == file_in(uri).name]
    has_moved = len(named_alike) == 1 and not file_in(named_alike[0].path).exists()
    return named_alike[0] if has_moved and named_alike[0] != record.maps[0] else None
