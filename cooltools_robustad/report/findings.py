"""The figures that the page's sentences quote, and the charts that go beside them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..genome import Region
from ..io.maps.contact_map import ContactMap
from ..io.maps.region_map import BALANCED
from ..io.maps.sums import MapSum
from ..io.maps.weights import RAW
from ..method import Settings
from . import charts
from .depth import DepthTrial
from .results import Results, file_name
from .survey import Survey

# Rules of thumb, on the share of the domains that half the reads recover.
_AMPLE_RECOVERY = 0.8
_FAIR_RECOVERY = 0.6
_FEWEST_DOMAINS = 10  # to judge by
_STABLE = 0.8


def map_facts(
    label: str, contacts: ContactMap, surveys: Sequence[Survey], settings: Settings
) -> dict[str, Any]:
    """A map's depth, sparsity and weights, and its mean domain and boundary."""
    sizes = np.array([own.n_bins for own in surveys])
    unmasked = sizes - [own.n_masked for own in surveys]
    coverage = float(np.median(np.repeat([own.coverage for own in surveys], sizes)))
    binsize = contacts.genome.binsize
    density = float(np.median(np.repeat([own.density for own in surveys], sizes)))
    facts = {
        "label": label,
        "pairs": contacts.pairs,
        "coverage": coverage,
        "advice": contacts.advice(density, settings.coarse.binsize),
        "occupancy": np.dot([own.occupancy for own in surveys], unmasked) / max(unmasked.sum(), 1),
        "masked": 1 - unmasked.sum() / sizes.sum(),
        "weights": Counter(_weights_in_words(own.weights) for own in surveys).most_common(),
    }
    domains = np.sum([own.domain_pile for own in surveys], axis=0)
    if domains.any():
        facts["mean_domain"] = charts.mean_domain(domains)
    boundaries = np.sum([own.boundary_pile for own in surveys], axis=0)
    if boundaries.any():
        facts["mean_boundary"] = charts.mean_boundary(boundaries, binsize)
    return facts


def _weights_in_words(choice: str) -> str:
    used, *why = re.split("(, because |, though )", choice, maxsplit=1)
    words = {RAW: "the counts were used as they are", BALANCED: "the map was balanced afresh"}
    return words.get(used, f"the correction “{used}” was applied") + "".join(why)


def depth_facts(trials: Mapping[Region, DepthTrial]) -> dict[str, Any] | None:
    """What the decoys and the thinned maps show, and the verdict on the depth."""
    if not trials:
        return None
    recovered = np.sum([trial.recovered for trial in trials.values()], axis=0)
    boundaries, domains = (recovered / np.maximum(recovered[0], 1)).T
    return {
        "regions": [region.name for region in trials],
        "n_boundaries": int(recovered[0, 0]),
        "n_domains": int(recovered[0, 1]),
        "boundaries": boundaries,
        "domains": domains,
        "verdict": verdict(recovered[0, 1], domains[1]),
        "is_rescaled": not all(trial.has_whole_counts for trial in trials.values()),
        "decoys": charts.decoys(list(trials.values())),
        "recovery": charts.recovery(recovered),
    }


def verdict(n_domains: int, share_at_half: float) -> str:
    """Whether the depth is ``ample``, ``fair``, ``short`` or ``unknown``."""
    if n_domains < _FEWEST_DOMAINS:
        return "unknown"
    if share_at_half >= _AMPLE_RECOVERY:
        return "ample"
    return "fair" if share_at_half >= _FAIR_RECOVERY else "short"


def domain_facts(domains: pd.DataFrame) -> dict[str, Any]:
    """The domains' number, lengths and stability."""
    facts: dict[str, Any] = {"count": len(domains)}
    if domains.empty:
        return facts
    facts["median"] = float((domains["end"] - domains["start"]).median())
    facts["sizes"] = charts.sizes(domains)
    if "is_primary" in domains:
        facts["primary"] = int(domains["is_primary"].sum())
    if "stability" in domains:
        facts["stable_from"] = _STABLE
        facts["stable"] = float((domains["stability"] >= _STABLE).mean())
        facts["stability"] = charts.stability(domains)
    return facts


def change_facts(results: Results) -> dict[str, Any] | None:
    """For several maps: the counts of each outcome, and how alike the samples are."""
    if results.command == "call":
        return None
    outcomes = []
    effects = {}
    for kind, sites in (("boundary calls", results.boundaries), ("domains", results.domains)):
        for column in ("change", "trend", "event"):
            if column in sites and sites[column].notna().any():
                outcomes.append((kind, column, list(sites[column].value_counts().items())))
        if "change" in sites and len(sites):
            effects[kind] = charts.effects(sites)
    facts: dict[str, Any] = {"outcomes": outcomes, "effects": effects}
    sums = {own.sample: MapSum(tuple(own.parts)) for own in results.record.maps if own.parts}
    inputs = results.record.inputs
    facts["files"] = {name: file_name(sums.get(name, uri)) for name, uri in inputs.items()}
    facts["similarity"] = charts.similarity(results.strengths().corr())
    if results.samples is not None:
        facts["outliers"] = results.samples.query("is_outlier")["sample"].tolist()
        facts["shifted"] = results.samples.query("is_shifted")["sample"].tolist()
    return facts
