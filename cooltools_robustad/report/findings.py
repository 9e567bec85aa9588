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
from ..io.maps.weights import RAW
from . import charts
from .depth import DepthTrial
from .lineup import Lineup, Shown
from .results import Results
from .survey import Picture, RegionSurvey
from .verdict import fold_for_bins, map_verdict, study_verdict

_STABLE = 0.8


def trust_facts(
    maps: Mapping[str, ContactMap],
    lineup: Lineup,
    surveys: Sequence[RegionSurvey],
    trials: Mapping[Region, DepthTrial],
    results: Results,
) -> dict[str, Any]:
    """Each sample's coverage, the drawn maps' mean sites, and the verdict on the depth."""
    binsize = results.record.binsize
    scored = results.settings.coarse.binsize
    samples = [
        {"label": name, "pairs": contacts.pairs, **_coverage_facts((name,), surveys)}
        for name, contacts in maps.items()
    ]
    if results.command == "call":
        density = samples[0]["density"]
        advice = maps[samples[0]["label"]].advice(density, scored)
        recovered = _recovered(trials)[:, 1] if trials else None
        verdict = map_verdict(recovered, fold_for_bins(density, scored), advice, binsize)
    else:
        folds = {
            own.label: fold_for_bins(_coverage_facts(own.members, surveys)["density"], scored)
            for own in lineup.maps
            if own.is_main
        }
        verdict = study_verdict(folds, binsize)
    piles = [
        _pile_facts(shown, [own.pictures[rank] for own in surveys], binsize)
        for rank, shown in enumerate(lineup.maps)
        if shown.is_piled
    ]
    bad = verdict.text if verdict.is_bad else None
    return {"maps": samples, "piles": piles, "judgement": verdict, "verdict": bad}


def _coverage_facts(members: tuple[str, ...], surveys: Sequence[RegionSurvey]) -> dict[str, Any]:
    """The depth, sparsity and weights of a sample or a sum."""
    regions = [own.qualities[members] for own in surveys if members in own.qualities]
    if not regions:
        return {"coverage": 0, "density": 0, "occupancy": 0, "masked": 1, "weights": []}
    sizes = np.array([own.n_bins for own in regions])
    unmasked = sizes - [own.n_masked for own in regions]
    return {
        "coverage": float(np.median(np.repeat([own.coverage for own in regions], sizes))),
        "density": float(np.median(np.repeat([own.density for own in regions], sizes))),
        "occupancy": np.dot([own.occupancy for own in regions], unmasked) / max(unmasked.sum(), 1),
        "masked": 1 - unmasked.sum() / sizes.sum(),
        "weights": Counter(_weights_in_words(own.weights) for own in regions).most_common(),
    }


def _pile_facts(shown: Shown, pictures: Sequence[Picture | None], binsize: int) -> dict[str, Any]:
    """A map's mean domain and mean boundary."""
    facts: dict[str, Any] = {"label": shown.label}
    domains = np.sum([own.piles[0] for own in pictures if own], axis=0)
    if domains.any():
        facts["mean_domain"] = charts.mean_domain(domains)
    boundaries = np.sum([own.piles[1] for own in pictures if own], axis=0)
    if boundaries.any():
        facts["mean_boundary"] = charts.mean_boundary(boundaries, binsize)
    return facts


def _recovered(trials: Mapping[Region, DepthTrial]) -> np.ndarray:
    return np.sum([trial.recovered for trial in trials.values()], axis=0)


def _weights_in_words(choice: str) -> str:
    used, *why = re.split("(, because |, though )", choice, maxsplit=1)
    words = {RAW: "the counts were used as they are", BALANCED: "the map was balanced afresh"}
    return words.get(used, f"the correction “{used}” was applied") + "".join(why)


def depth_facts(trials: Mapping[Region, DepthTrial]) -> dict[str, Any] | None:
    """What the decoys and the thinned maps show."""
    if not trials:
        return None
    recovered = _recovered(trials)
    boundaries, domains = (recovered / np.maximum(recovered[0], 1)).T
    return {
        "regions": [region.name for region in trials],
        "n_boundaries": int(recovered[0, 0]),
        "n_domains": int(recovered[0, 1]),
        "boundaries": boundaries,
        "domains": domains,
        "is_rescaled": not all(trial.has_whole_counts for trial in trials.values()),
        "decoys": charts.decoys(list(trials.values())),
        "recovery": charts.recovery(recovered),
    }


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
