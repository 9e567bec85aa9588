"""The names and identities of samples."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import cooler
import pandas as pd

from ..errors import InputError, reason, require, some
from ..io.maps.contact_map import MapLike
from ..io.maps.formats import as_one
from ..io.maps.sums import MapSum
from ..io.staging import file_of
from ..uris import group_in

Source: TypeAlias = MapLike | pd.DataFrame
Sources: TypeAlias = Source | Sequence[Source] | Mapping[str, Source | list[MapLike]]
_ENDINGS = re.compile(r"(\.boundaries|\.boundary)?\.([ms]?cool|hic|tsv|txt|csv|bed)(\.gz)?$")
_HASHED_BYTES = 2**20


def sample_name(file: str | os.PathLike) -> str:
    """A file's name without its folder and endings."""
    return _ENDINGS.sub("", Path(file).name)


def named_samples(samples: Sources) -> dict[str, Source]:
    """The samples by name: the keys given, or else their files' names."""
    if isinstance(samples, Mapping):
        sources = [
            as_one(own) if isinstance(own, list | tuple) else own for own in samples.values()
        ]
        names = [str(name) for name in samples]
    else:
        sources = [samples] if isinstance(samples, Source) else list(samples)
        files = [file_of(source) for source in sources]
        require(all(files), "Name dataframes: give {name: table}.")
        names = [sample_name(file) for file in files if file]
    require(names and all(names), "Give at least one sample, and no empty name.")
    repeated = [name for name, times in Counter(names).items() if times > 1]
    require(not repeated, f"Several samples would be named {some(repeated)}. Give each a name.")
    return dict(zip(names, sources))


def content_digest(source: Source) -> str:
    """Tells samples apart without reading a whole map."""
    if isinstance(source, MapSum):
        digests = sorted(map(content_digest, source.parts))
        return hashlib.sha256("".join(digests).encode()).hexdigest()
    file = file_of(source)
    if file is None:
        return hashlib.sha256(pd.util.hash_pandas_object(source).to_numpy().tobytes()).hexdigest()
    try:
        with file.open("rb") as stream:
            head = stream.read(_HASHED_BYTES)
            size = stream.seek(0, os.SEEK_END)
            stream.seek(max(size - _HASHED_BYTES, 0))
            tail = stream.read()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {reason(error)}.") from error
    group = group_in(source.uri if isinstance(source, cooler.Cooler) else str(source))
    return hashlib.sha256(head + tail + f"{size} {group}".encode()).hexdigest()


def fingerprint(source: Source) -> str:
    """What a panel keeps of a sample's source: a digest of its content, and one of its path."""
    file = file_of(source)
    if file is None:
        return content_digest(source)
    place = hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:16]
    return f"{content_digest(source)} {place}"
