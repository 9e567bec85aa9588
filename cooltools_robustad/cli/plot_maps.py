"""The maps of a plot of changes, from the record of 'diff' or 'cohort'."""

from pathlib import Path

import pandas as pd

from ..errors import InputError, Notice, require, some, warn
from ..io.maps.formats import MapLike, Maps, as_one, uri_of
from ..io.maps.identity import find_map, sample_of
from ..record import RunRecord
from ..runs.recorded_sums import first_uri, whole_sample


def summed_conditions(clr: Maps, prefix: str, command: str) -> dict[str, MapLike] | None:
    """Each condition's or time's summed replicates, the reference first.

    None if there is no such design, if `clr` is not of the run, or if a condition has no map left.
    """
    path = Path(f"{prefix}.{command}.json")
    if not path.exists():
        return None
    record = RunRecord.read(path)
    groups = _groups(record, Path(f"{prefix}.samples.tsv"))
    clr = whole_sample(clr, record)
    own = sample_of(clr, record)
    has_design = any(name != group for name, group in groups.items())
    if own is None or not has_design or len(set(groups.values())) < 2:
        return None
    found = {
        name: clr if name == own else find_map(record, name, first_uri(clr)) for name in groups
    }
    sums = {}
    for group in dict.fromkeys(groups.values()):
        maps = [one for name, one in found.items() if groups[name] == group and one is not None]
        if not maps:
            return None
        sums[group] = as_one(maps)
    if missing := [name for name, one in found.items() if one is None]:
        warn(f"The maps of {some(missing)} have moved, and are left out of the sums.")
    return sums


def mirrored_maps(
    clr: Maps, mirror: MapLike | None, prefix: str, command: str
) -> tuple[list[MapLike], list[str] | None]:
    """The maps above and below the diagonal, and their conditions' names if a cohort has them.

    The user's map stands for its own condition, and the earlier condition goes above.
    """
    path = Path(f"{prefix}.{command}.json")
    if mirror and not path.exists():
        return [as_one(clr), mirror], None
    require(path.exists(), f"{path} is missing. Name the second map with `mirror`.")
    record = RunRecord.read(path)
    clr = whole_sample(clr, record)
    groups = _groups(record, Path(f"{prefix}.samples.tsv"))
    order = list(dict.fromkeys(groups.values()))
    own = groups.get(sample_of(clr, record) or "")
    if mirror:
        mirror = whole_sample(mirror, record)
        other = groups.get(sample_of(mirror, record) or "")
    else:
        if own is None:
            warn(
                f"{uri_of(clr)} is not a map of this run. It is drawn as its first condition.",
                Notice,
            )
        other = order[-1] if own in (None, order[0]) else order[0]
        mirror = _first_present(
            record, [name for name in groups if groups[name] == other], first_uri(clr)
        )

    # A map that the run did not read takes the place that the other leaves.
    unknown = 0.5
    ranks = [order.index(group) if group else unknown for group in (own, other)]
    step = -1 if ranks[0] > ranks[1] else 1
    names = [own, other][::step] if command == "cohort" and own and other and own != other else None
    return [clr, mirror][::step], names


def _groups(record: RunRecord, samples_path: Path) -> dict[str, str]:
    """Each sample's condition, time or name, in the order of the comparison."""
    if record.command == "diff":
        return {name: name[0] for name in record.inputs}
    if samples_path.exists():
        samples = pd.read_csv(samples_path, sep="\t", dtype=str, keep_default_na=False)
        if "condition" in samples and samples["condition"].nunique() > 1:
            reference = record.settings.get("reference")
            pairs = zip(samples["sample"], samples["condition"])
            return dict(sorted(pairs, key=lambda pair: pair[1] != reference))
        if "time" in samples:
            times = sorted(zip(samples["time"].astype(float), samples["sample"]))
            return {name: f"time {time:g}" for time, name in times}
    return {name: name for name in record.inputs}


def _first_present(record: RunRecord, samples: list[str], beside: str) -> MapLike:
    for sample in samples:
        if found := find_map(record, sample, beside):
            return found
    raise InputError(
        f"The run's other map is no longer at {record.inputs[samples[0]]}. Name it with `mirror`."
    )
