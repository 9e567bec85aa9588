"""What to call a run's maps and conditions."""

from collections.abc import Sequence

import pandas as pd

from ..errors import require
from ..io.maps.formats import MapLike
from ..io.maps.identity import sample_of
from ..record import RunRecord
from ..runs.recorded_sums import first_uri
from ..uris import file_in

NAMED = "the named condition"  # where each changed site bears its condition's name


def map_names(maps: Sequence[MapLike], record: RunRecord | None) -> list[str]:
    """Names that tell two maps apart: a cohort's samples, or the files, or their folders."""
    uris = [first_uri(own) for own in maps]
    choices = [
        [file_in(uri).stem for uri in uris],
        [file_in(uri).resolve().parent.name for uri in uris],
    ]
    if record is not None and record.command == "cohort":
        choices.insert(0, [sample_of(own, record) or stem for own, stem in zip(maps, choices[0])])
    return next((names for names in choices if names[0] != names[1]), ["a", "b"])


def check_labels(labels: Sequence[str] | str) -> list[str]:
    """Two names, from a pair or from text like ``wild type,mutant``."""
    names = labels.split(",") if isinstance(labels, str) else labels
    require(len(names) == 2, "`labels` takes two names, like control,treated.")
    return [str(name).strip() for name in names]


def conditions_of(sites: pd.DataFrame) -> list[str]:
    """The conditions that a table of changes compares."""
    return [column.removeprefix("mean_") for column in sites.filter(regex="^mean_")]


def subject_of(
    sites: pd.DataFrame, pair: Sequence[str] | None, record: RunRecord | None, unnamed: str
) -> str:
    """What a site is "stronger in", and against what.

    `pair` names the two conditions compared. Of more, it differs from site to site, and `unnamed`
    stands for it.
    """
    conditions = conditions_of(sites)
    if len(conditions) > 2:
        reference = None if record is None else record.settings.get("reference")
        return f"{unnamed} against {reference or 'the others'}"
    first, second = pair or (conditions if len(conditions) == 2 else ("a", "b"))
    return f"{second} against {first}"
