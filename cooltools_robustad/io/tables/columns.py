"""Which column is which: by the user's word, by the header's names, or by the order of BED."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from ...errors import InputError, Notice, require, some, warn
from .formats import by_position, format_names
from .headers import coordinate_sets
from .sample import FIRST, SECOND, Sample, is_number

Columns: TypeAlias = str | Sequence[int | str] | None

_GIVEN_ROLES = {
    2: ("chrom", "pos"),
    3: FIRST,
    4: ("chrom", "pos", "chrom2", "pos2"),
    6: (*FIRST, *SECOND),
}
_OURS = re.compile(
    r"name|score|strand|region|side|is_\w+|(left|right)_(score|qvalue|shift)"
    r"|(log2_insulation|boundary)_\w+"
)
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def name_columns(sample: Sample, columns: Columns = None, wants_pairs: bool = False) -> list[str]:
    """A name for each column of a table. Those of the coordinates are ours.

    A ``pos`` in place of start and end is one base. It and a ``first_base`` count from 1.
    """
    if columns is not None:
        places = _as_given(sample, columns)
    else:
        places = _from_header(sample) or by_position(sample, wants_pairs)
    _refuse_dotted_thousands(sample, places)
    names = [_tidy(name) for name in sample.header or ()]
    if sample.header is None:
        names = format_names(sample, places)
    names += [""] * (max(sample.width, max(places.values()) + 1) - len(names))

    roles = {at: role for role, at in places.items()}
    taken = {*places, *FIRST, *SECOND}
    for at, name in enumerate(names):
        if at in roles:
            names[at] = roles[at]
        else:
            names[at] = name or f"column_{at + 1}"
            while names[at] in taken:
                names[at] += "_"
        taken.add(names[at])
    return names


def _refuse_dotted_thousands(sample: Sample, places: dict[str, int]) -> None:
    """A position of 120.000 would be parsed as 120."""
    positions = [at for role, at in places.items() if not role.startswith("chrom")]
    dotted = [
        cell for at in positions for cell in sample.cells(at) if _DOTTED_THOUSANDS.fullmatch(cell)
    ]
    require(
        not dotted,
        f"{sample.name} has the position {some(dotted[:1])}. Write whole bp, without points.",
    )


def _tidy(name: str) -> str:
    lower = "_".join(name.lower().split())
    return lower if _OURS.fullmatch(lower) else name


def _as_given(sample: Sample, columns: str | Sequence[int | str]) -> dict[str, int]:
    listed = columns.split(",") if isinstance(columns, str) else columns
    words = [str(word).strip() for word in listed]
    require(
        len(words) in _GIVEN_ROLES,
        "`columns` takes a chromosome and a position, or a chromosome, start and end, and twice "
        f"as many for pairs; got {some(words, 9)}.",
    )
    header = [name.lower() for name in sample.header or ()]
    places = []
    for word in words:
        if word.isdecimal() and int(word) >= 1 and (int(word) <= sample.width or not sample.rows):
            places.append(int(word) - 1)
        elif word.lower() in header:
            places.append(header.index(word.lower()))
        else:
            has = some(sample.header, 12) if sample.header else "no header"
            raise InputError(
                f"`columns` names {word!r}, but {sample.name} has {sample.width} columns, "
                f"counted from 1, and {has}."
            )
    roles = dict(zip(_GIVEN_ROLES[len(words)], places))
    if roles.get("chrom2") == roles["chrom"]:
        del roles["chrom2"]  # one column serves both anchors
    require(len(set(roles.values())) == len(roles), "`columns` names one column twice.")
    return roles


def _from_header(sample: Sample) -> dict[str, int] | None:
    """The places of the first set of coordinates that is not a gene's, if the header has any."""
    header = sample.header or []
    if [name.lower() for name in header if name][:3] == ["x1", "x2", "x3"]:
        return None  # R's names for unnamed columns
    sets = coordinate_sets(header)
    if not sets:
        return None
    places = min(sets, key=lambda own: own.is_gene).places
    if "chrom" not in places:
        before = min(places.values()) - 1
        if before < 0 or (not header[before] and any(map(is_number, sample.cells(before)))):
            sample.refuse("has no chromosome column, and may hold bin numbers")
        places = {"chrom": before} | places
    if len(sets) > 1:
        used = ", ".join(header[at] for at in places.values())
        warn(
            f"{sample.name} has {len(sets)} sets of coordinates. Using {used}; `columns` "
            "picks another.",
            Notice,
        )
    return places
