"""The two maps of a mirrored plot, from the record of 'diff' or 'cohort'."""

from pathlib import Path

import pandas as pd

from ..errors import InputError, Notice, require, warn
from ..io.maps.formats import MapLike, Maps, as_one, uri_of
from ..io.maps.identity import find_map, sample_of
from ..record import RunRecord
from ..runs.recorded_sums import first_uri, whole_sample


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
            return dict(zip(samples["sample"], samples["condition"]))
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
