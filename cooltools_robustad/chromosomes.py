"""Which names mean one chromosome: ``1`` and ``chr1``, and any in the user's table of aliases."""

import functools
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import ParamSpec, TypeAlias, TypeVar

from .errors import InputError, Notice, reason, require, some, warn

Aliases: TypeAlias = Mapping[str, str] | str | os.PathLike
Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_MOST_ALIAS_BYTES = 200_000_000
# The third column of UCSC's older chromAlias tables says where a name comes from.
_SOURCES = {"assembly", "custom", "ensembl", "genbank", "ncbi", "refseq", "ucsc"}
# Every reader of a map or a table matches names, so the aliases hold for a whole call.
_KEYS: ContextVar[Mapping[str, str] | None] = ContextVar("aliases", default=None)


def takes_aliases(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Let the keyword ``aliases`` of a public function hold while it runs."""

    @functools.wraps(function)
    def call(*args: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        with using_aliases(keywords.get("aliases")):  # type: ignore[arg-type]
            return function(*args, **keywords)

    return call


@contextmanager
def using_aliases(aliases: Aliases | None) -> Iterator[None]:
    """Within the block, also match the names that `aliases` list together."""
    if aliases is None:
        yield
        return
    groups = aliases.items() if isinstance(aliases, Mapping) else _read_aliases(Path(aliases))
    token = _KEYS.set(_keys_of(groups))
    try:
        yield
    finally:
        _KEYS.reset(token)


def _read_aliases(path: Path) -> list[list[str]]:
    """The names on each line."""
    try:
        require(
            path.stat().st_size <= _MOST_ALIAS_BYTES,
            f"{path} is too large for a table of aliases; the limit is {_MOST_ALIAS_BYTES} bytes.",
        )
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} as UTF-8 text: {reason(error)}.") from error
    lines = [line for line in text.splitlines() if not line.lstrip('" ').startswith("#")]
    groups = [re.findall(r'[^\s,;"]+', line) for line in lines]
    groups = [[name for name in names if name.lower() not in _SOURCES] for names in groups]
    require(
        any(len(names) > 1 for names in groups),
        f"{path} has no aliases. Each line must list the names of one chromosome.",
    )
    return groups


def _keys_of(groups: Iterable[Iterable[str]]) -> dict[str, str]:
    """One key for each set of names that are listed together, directly or through others."""
    alike: dict[str, set[str]] = {}
    for names in groups:
        joined = {_plain(str(name)) for name in names}
        joined = joined.union(*(alike.get(name, ()) for name in joined))
        alike |= dict.fromkeys(joined, joined)
    return {name: min(others) for name, others in alike.items()}


def _plain(chrom: str) -> str:
    bare = chrom.lower().removeprefix("chr")
    return "m" if bare == "mt" else bare


def key_of(chrom: str) -> str:
    """What all names of one chromosome have in common."""
    plain = _plain(chrom)
    return (_KEYS.get() or {}).get(plain, plain)


def matching_names(names: Iterable[str], known: Collection[str], what: str) -> dict[str, str]:
    """The `known` name for each of `names` that only spells it differently, as ``1`` does ``chr1``.

    Nothing is matched if either side spells one chromosome in two ways.
    """
    ours = list(names)
    theirs = set(known)
    by_key = {key_of(name): name for name in theirs}
    strangers = [name for name in ours if name not in theirs]
    matches = {name: by_key[key_of(name)] for name in strangers if key_of(name) in by_key}
    spellings = Counter(map(key_of, ours)) | Counter(map(key_of, theirs))
    if not matches or any(spellings[key_of(name)] > 1 for name in matches):
        return {}
    warn(f"{what}: reading {some(matches, 3)} as {some(matches.values(), 3)}.", Notice)
    return matches


def check_names(names: Iterable[str], known: Iterable[str], what: str, whose: str) -> None:
    """Refuse two sets of chromosome names that cannot be of one genome."""
    ours = list(dict.fromkeys(names))
    theirs = dict.fromkeys(known)
    keys = {key_of(name) for name in theirs}
    strangers = [name for name in ours if name not in theirs]
    misspelled = [name for name in strangers if key_of(name) in keys]
    if misspelled or (ours and theirs and strangers == ours):
        raise InputError(
            f"Chromosome names differ: {what} has {some(misspelled or ours)}, but {whose} has "
            f"{some(theirs)}. Use the same names in both, or list them in `aliases`."
        )
