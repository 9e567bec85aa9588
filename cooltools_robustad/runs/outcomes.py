"""Telling the user what happened to each region: its weights, or why it was skipped."""

from collections import defaultdict
from collections.abc import Mapping

from ..errors import Notice, some, warn
from ..genome import Region
from ..io.maps.contact_map import ContactMap
from ..io.maps.region_map import NO_READS, WeightChoice
from ..io.maps.weights import GENOME_WIDE, RAW

NO_WEIGHTS = "too few bins with weights"


def report_weights(contacts: ContactMap, choices: Mapping[Region, WeightChoice]) -> None:
    """One line on the regions that did not get the weights which the user would expect."""
    expected = {NO_READS, GENOME_WIDE, RAW, contacts.options.clr_weight_name, "weight"}
    names = defaultdict(list)
    for region, choice in choices.items():
        if choice.fault or choice.flaw or choice.used not in expected:
            names[str(choice)].append(region.name)
    parts = "; ".join(f"{what} ({some(where, 3)})" for what, where in names.items())
    if any(choice.flaw for choice in choices.values()):
        warn(f"Weights of {contacts.uri}: {parts}. Without `clr_weight_name`, they are replaced.")
    elif parts:
        warn(f"Weights of {contacts.uri}: {parts}.", Notice)


def skipped(reasons: Mapping[Region, str]) -> dict[str, object]:
    """The fields of a record that list the skipped regions."""
    by_reason = defaultdict(list)
    for region, why in reasons.items():
        by_reason[why].append(region.name)
    return {"skipped_regions": [region.name for region in reasons], "skip_reasons": dict(by_reason)}
