"""Keyword options that several functions share. docs/api.md describes each."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any, TypedDict

from .units import Length


class MapOptions(TypedDict, total=False):
    """How a contact map is read."""

    clr_weight_name: str | None
    resolution: Length | None
    balance: bool
    divisive_weights: bool | None


class RunOptions(TypedDict, total=False):
    """Where the work runs."""

    nproc: int
    executor: Executor | None
    progress: bool


class MethodOptions(TypedDict, total=False):
    """RobusTAD's settings; None stands for the preset's value."""

    preset: str | None
    scorer: str | None
    min_window: Length | None
    max_window: Length | None
    min_distance: Length | None
    gamma: float | None
    ties: str | None
    ignore_diags: int | None
    fdr: float | None
    min_score: float | None
    min_size: Length | None
    max_size: Length | None
    seed: int | None


class Options(MapOptions, RunOptions, MethodOptions, total=False):
    """All of the shared options."""


def split(options: Mapping[str, Any], *groups: Any) -> list[dict[str, Any]]:
    """Deal `options` out to the `groups` above, refusing any that belongs to none."""
    for name in options:
        if not any(name in group.__annotations__ for group in groups):
            raise TypeError(f"unexpected keyword argument {name!r}")
    return [{name: options[name] for name in group.__annotations__ if name in options} for group in groups]
