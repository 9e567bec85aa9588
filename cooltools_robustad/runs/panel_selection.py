"""Choosing the samples of a panel for a study, and checking that the two fit."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.boundaries.refinement import PanelTracks
from ..core.boundaries.scorers import holds
from ..errors import InputError, require, some, warn
from ..genome import Region
from ..io.panel.store import Panel
from ..method import PRESETS, SCORING, Method, differing

PanelLike = Panel | str | os.PathLike


class PanelSelection(NamedTuple):
    """The samples of a panel that a study uses, and their weights beside it."""

    panel: Panel
    rows: np.ndarray
    weights: np.ndarray
    names: Mapping[str, str]  # the panel's, for each of the study's chromosomes

    def describe(self) -> dict[str, Any]:
        """For the record of a run."""
        names = self.panel.samples["name"].iloc[self.rows].tolist()
        return {"path": self.panel.path, "weights": dict(zip(names, self.weights.tolist()))}

    def read(self, region: Region) -> list[PanelTracks]:
        """The left and right tracks over one region."""
        return self.panel.read(
            region._replace(chrom=self.names[region.chrom]), self.rows, self.weights
        )


@dataclass(frozen=True)
class PanelOptions:
    """Which samples of which panel refine the calls."""

    panel: PanelLike | None = None
    exclude: str | Sequence[str] | None = None
    depth_weighted: bool = False

    def open(self) -> Panel | None:
        """The panel, if there is one."""
        if self.panel is not None:
            return open_panel(self.panel)
        require(
            not self.exclude and not self.depth_weighted,
            "`exclude` and `depth_weighted` need a `panel`.",
        )
        return None

    def select(
        self, panel: Panel, study_pairs: float | None, chroms: Iterable[str]
    ) -> PanelSelection:
        """Leave out the samples named, and weight the others."""
        excluded = [self.exclude] if isinstance(self.exclude, str) else list(self.exclude or ())
        rows = panel.rows(excluded)
        names = {chrom: panel.own_name(chrom) for chrom in set(chroms)}
        if not self.depth_weighted:
            return PanelSelection(panel, rows, np.ones(len(rows)), names)
        used = panel.samples.iloc[rows]
        unknown = used["name"][used["depth"].isna()].tolist()
        if not study_pairs:
            unknown.append("the study")
        require(
            not unknown,
            f"`depth_weighted` needs every depth, but none is known for {some(unknown)}. "
            "Imports have none, and a table has one only with its record.",
        )
        return PanelSelection(panel, rows, used["depth"].to_numpy() / study_pairs, names)


def open_panel(panel: PanelLike) -> Panel:
    """A panel as it is on disk now."""
    return Panel(panel.absolute if isinstance(panel, Panel) else panel)


def scoring_of(panel: Panel, method: Method) -> dict[str, Any]:
    """The settings that a study takes from its panel: none, unless they have one scorer."""
    if (method.scorer or PRESETS["default"]["scorer"]) != panel.settings["scorer"]:
        return {}
    return {name: panel.settings[name] for name in SCORING}


def check_fit(panel: Panel, what: str, settings: Mapping[str, Any], chroms: Iterable[str]) -> None:
    """Refuse a panel whose scores cannot serve; warn of other settings, and of missing `chroms`.

    A score that holds another peaks where that one does, so each can use the other's panels.
    """
    own, theirs = settings["scorer"], panel.settings["scorer"]
    differences = differing(settings, panel.settings)
    message = f"{what} and the panel {panel} are scored differently: {differences}."
    if own != theirs and not (holds(own, theirs) or holds(theirs, own)):
        raise InputError(f"{message} Use one `scorer` for both.")
    if differences and not holds(own, theirs):
        warn(message)
    if lacking := [
        chrom for chrom in dict.fromkeys(chroms) if panel.own_name(chrom) not in panel.scored
    ]:
        warn(f"The panel {panel} has no scores on {some(lacking)}; calls there are not refined.")
