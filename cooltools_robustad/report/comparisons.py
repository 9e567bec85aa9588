"""What the page says of a study: the counts of each outcome, and how alike the samples are."""

from typing import Any

import pandas as pd

from ..changes.summary import outcomes_of
from ..io.maps.sums import MapSum
from . import charts
from .results import Results, file_name
from .study import Study, with_conditions


def change_facts(results: Results, study: Study) -> dict[str, Any]:
    """The counts of each outcome, their charts, and the samples."""
    where = study.compared[0] if len(study.compared) == 1 else "one condition"
    against = study.reference or "the others"
    outcomes = []
    effects = {}
    n_uncalled = 0
    for kind, sites in zip(("domains", "boundaries"), with_conditions(results, study)):
        if sites.empty:
            continue
        counted = outcomes_of(sites, results.record.binsize)
        counted = counted.assign(changed_in=sites["changed_in"])
        n_uncalled += int((~counted["is_called"]).sum())
        counted = counted[counted["is_called"]]
        for column in ("change", "event", "trend"):
            if column in counted and counted[column].notna().any():
                outcomes.append((kind, column, _counts(counted, column)))
        if "change" in sites:
            effects[kind] = charts.effects(sites, kind, where, against)
    return {
        "where": where,
        "outcomes": outcomes,
        "n_uncalled": n_uncalled,
        "effects": effects,
        "similarity": _similarity(results, study),
        "samples": _samples(results, study),
    }


def _counts(outcomes: pd.DataFrame, column: str) -> list[tuple[str, int, dict[str, int]]]:
    """Each value of `column`, its count, and its count in each condition."""
    return [
        (str(value), len(rows), rows["changed_in"].value_counts().to_dict())
        for value, rows in outcomes.groupby(column, observed=True)
    ]


def _similarity(results: Results, study: Study) -> charts.Chart:
    """With the replicates side by side."""
    ranks = {name: rank for rank, name in enumerate(study.conditions)}
    samples = study.samples.assign(rank=study.samples["condition"].map(ranks))
    samples = samples.sort_values(["rank", "time"])
    names = list(samples["name"])
    strengths = results.strengths(results.boundaries)[[f"strength_{name}" for name in names]]
    groups = samples["condition" if len(study.conditions) > 1 else "time"].map(str)
    return charts.similarity(strengths.set_axis(names, axis=1).corr(), list(groups))


def _samples(results: Results, study: Study) -> list[dict[str, Any]]:
    """Each sample's file and place in the study, with any checks of a cohort."""
    record = results.record
    sums = {own.sample: MapSum(tuple(own.parts)) for own in record.maps if own.parts}
    rows = study.samples.to_dict("records")
    if results.samples is not None:
        rows = [checks | row for checks, row in zip(results.samples.to_dict("records"), rows)]
    return [
        row | {"file": file_name(sums.get(row["name"], record.inputs[row["name"]]))} for row in rows
    ]
