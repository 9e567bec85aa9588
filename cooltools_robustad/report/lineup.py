"""Which maps the page holds, and how they share its bytes."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import pandas as pd

from ..errors import some
from .study import Study

_GROUP_WEIGHT = 3  # a condition is looked at more than one of its replicates, so it gets more bytes
_MOST_PILED = 8  # more pairs of charts would bury the rest of the section


class Shown(NamedTuple):
    """A map in the page: one sample, or the sum of several."""

    label: str
    condition: str | None
    members: tuple[str, ...]
    is_main: bool = True  # as against a replicate that is also in a sum
    is_piled: bool = True  # whether its mean domain and boundary are drawn
    budget: float = 0  # bytes


class Lineup(NamedTuple):
    """The maps in the page."""

    maps: list[Shown]
    halves: list[int]  # those that are shown at first
    left_out: str | None = None


def line_up(
    study: Study,
    labels: Mapping[str, str],
    changed_in: str | None,
    budget: float,
    least: float,
) -> Lineup:
    """The groups and then the samples, as far as each can have `least` of `budget` bytes.

    `labels` names the samples whose maps were found. The condition `changed_in` is shown first,
    below its baseline.
    """
    groups = _groups(study, labels)
    alone = {own.members for own in groups}
    singles = [
        Shown(labels[name], condition, (name,), is_main=not groups)
        for name, condition in zip(study.samples["name"], study.samples["condition"])
        if name in labels and (name,) not in alone
    ]
    wanted = groups + singles
    first = _first_choice(groups or singles, study, changed_in)
    by_need = list(dict.fromkeys([*first, *wanted]))
    kept = by_need[: max(int(budget // least), len(first))]
    piled = [own for own in kept if own.is_main][:_MOST_PILED]

    weights = {own: _GROUP_WEIGHT if own.is_main else 1 for own in kept}
    spare = max(budget - least * len(kept), 0) / sum(weights.values())
    in_order = [own for own in wanted if own in weights]
    maps = [
        own._replace(is_piled=own in piled, budget=least + spare * weights[own]) for own in in_order
    ]
    missing = [name for name in study.samples["name"] if name not in labels]
    dropped = [own.label for own in by_need[len(kept) :]]
    return Lineup(maps, [in_order.index(own) for own in first], _left_out(dropped, missing))


def _groups(study: Study, labels: Mapping[str, str]) -> list[Shown]:
    """Each condition, each time, and each condition at each time."""
    samples = study.samples[study.samples["name"].isin(labels)]
    conditions = study.conditions if len(study.conditions) > 1 else []
    times = study.times if len(study.times) > 1 else []
    chosen = [(name, samples["condition"] == name) for name in conditions]
    at_times = [(f"time {time:g}", samples["time"] == time) for time in times]
    both = [(f"{name}, {time}", own & at) for name, own in chosen for time, at in at_times]
    groups: dict[tuple[str, ...], Shown] = {}
    for name, is_member in chosen + at_times + both:
        if is_member.any():
            group = _group(name, samples[is_member], labels)
            groups.setdefault(group.members, group)
    return list(groups.values())


def _group(name: str, samples: pd.DataFrame, labels: Mapping[str, str]) -> Shown:
    members = tuple(samples["name"])
    conditions = samples["condition"].unique()
    label = labels[members[0]]
    if len(members) > 1:
        label = f"{name} (sum of {len(members)})"
    elif not label.startswith(name):
        label = f"{name} ({label})"
    return Shown(label, conditions[0] if len(conditions) == 1 else None, members)


def _first_choice(maps: list[Shown], study: Study, changed_in: str | None) -> list[Shown]:
    of_condition = {own.condition: own for own in reversed(maps) if own.condition}
    if len(of_condition) < 2:
        return list(dict.fromkeys([maps[0], maps[-1]]))
    names = [name for name in study.conditions if name in of_condition]
    below = changed_in if changed_in in names and changed_in != study.reference else names[-1]
    above = next(name for name in names if name != below)
    return [of_condition[above], of_condition[below]]


def _left_out(dropped: Collection[str], missing: Collection[str]) -> str | None:
    sentences = []
    if dropped:
        sentences.append(f"Left out to keep the page small ({len(dropped)}): {some(dropped)}.")
    if missing:
        sentences.append(f"Not found, and so in no map here ({len(missing)}): {some(missing)}.")
    return " ".join(sentences) or None
