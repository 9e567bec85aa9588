"""Telling the user what happened to each region: its weights, or why it was skipped."""

from collections import defaultdict
from collections.abc import Mapping

from ..errors import Notice, some, warn
from ..genome import Region
from ..io.maps.contact_map import ContactMap
from ..io.maps.region_map import NO_READS, WeightChoice
from ..io.maps.scool import is_cell
from ..io.maps.weights import GENOME_WIDE, RAW
from ..units import format_length

NO_WEIGHTS = "too few bins with weights"


def report_weights(contacts: ContactMap, choices: Mapping[Region, WeightChoice]) -> None:
    """Say which regions did not get the weights that the user would expect, or are unusual."""
    if is_cell(contacts.uri):
        warn(
            f"{contacts.uri} is a single cell, which has too few contacts for domains. Give the "
            "whole .scool to use the sum of its cells, or label them for 'cohort' with `cells`."
        )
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
    if n_bins := sum(choice.n_uncaptured for choice in choices.values()):
        warn(
            f"{contacts.uri} looks like a capture map: "
            f"{format_length(n_bins * contacts.genome.binsize)} outside its target have too few "
            "reads to call, and are masked.",
            Notice,
        )
    if smooth := [region.name for region, choice in choices.items() if choice.is_smooth]:
        warn(
            f"{contacts.uri} is smooth ({some(smooth, 3)}), as if imputed, enhanced or predicted. "
            "Its decoys and errors allow for that, so fewer calls pass.",
            Notice,
        )


def skipped(reasons: Mapping[Region, str]) -> dict[str, object]:
    """The fields of a record that list the skipped regions."""
    by_reason = defaultdict(list)
    for region, why in reasons.items():
        by_reason[why].append(region.name)
    return {"skipped_regions": [region.name for region in reasons], "skip_reasons": dict(by_reason)}
