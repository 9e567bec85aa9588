"""What a cohort's user is told, beside the tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..calling.tables import named_intervals
from ..errors import Notice, some, warn
from ..genome import Genome, Region
from ..io.maps.contact_map import ContactMap
from .design import Design
from .region import RegionCohort
from .significance import ChangeRule
from .tuning import TUNING


def suggest_pooling(maps: Sequence[ContactMap]) -> None:
    """Say how to pool samples that seem to be single cells."""
    is_shallow = np.median([contacts.depth() for contacts in maps]) < TUNING.cell_depth
    if is_shallow and len(maps) >= TUNING.fewest_for_outliers:
        warn(
            "These maps are as shallow as single cells, which are too sparse to measure alone. To "
            "pool cells, give their rows of a sheet one sample; or give a .scool and `cells`."
        )


def untested_stretches(
    genome: Genome, results: Mapping[Region, RegionCohort], names: pd.Series
) -> dict[str, list[str]]:
    """For each sample that lacks a stretch where others have sites, those stretches."""
    found: dict[str, list[str]] = {}
    by_cause: list[dict[str, list[str]]] = [{}, {}]
    for region, result in results.items():
        for name, own in zip(names, result.samples):
            bins = np.sort(result.found.sites.bins[np.isnan(own.boundaries.value)])
            low, high, is_missing = own.gaps.T
            has_sites = np.searchsorted(bins, high) > np.searchsorted(bins, low)
            if has_sites.any():
                gaps = named_intervals(genome, [region], [(low[has_sites], high[has_sites])])
                found.setdefault(name, []).extend(gaps["name"])
                for gap, cause in zip(gaps["name"], is_missing[has_sites]):
                    by_cause[cause].setdefault(name, []).append(gap)
    masked, missing = by_cause
    if missing:
        parts = [f"{name} has no usable reads in {some(gaps, 3)}" for name, gaps in missing.items()]
        warn(f"{some(parts, 4)}. Sites there cannot be measured in it; is that a deletion?")
    if masked:
        parts = [f"{name} ({some(gaps, 2)})" for name, gaps in masked.items()]
        warn(f"Sites cannot be measured where a map is masked or empty: {some(parts, 4)}.", Notice)
    return found


def overall_change(samples: pd.DataFrame, design: Design, rule: ChangeRule) -> dict[str, float]:
    """Each group's overall strength relative to the first group's. A large change is reported."""
    if not design.tested:
        return {}
    factor = design.tested[0]
    levels = design.conditions if factor == "condition" else design.times
    scales = samples.groupby(factor)["relative_strength"].mean()[levels]
    scales = (scales / scales.iloc[0]).round(3)
    if scales.max() > TUNING.notable_ratio * scales.min():
        listed = some((f"{level}: {scale:.2f}" for level, scale in scales.items()), 8)
        next_step = (
            "The tests are of what lies beyond it" if rule.relative else "`relative` removes it"
        )
        warn(
            f"Most boundaries change together; their relative strength by {factor} is {listed}. "
            f"That may be biology or protocol. {next_step}.",
            Notice,
        )
    return {str(level): float(scale) for level, scale in scales.items()}


def has_replicates(design: Design) -> bool:
    """Whether every test has independent replicates."""
    return all(design.independent(name)[0].has_replicates for name in design.tested)


def say_limits(design: Design) -> None:
    """Say what the design cannot show."""
    if len(design.tested) == 2 and not design.is_separable("condition", "time"):
        warn(
            "Condition and time are confounded: some conditions share no time with the others. "
            "A change between conditions may be one over time, and a trend one between conditions."
        )
    if not has_replicates(design):
        warn(
            "There are no independent replicates. The p-values allow for counting noise, and for "
            "how much the maps differ away from boundaries, but not for biological variation."
        )
