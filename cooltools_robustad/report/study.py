"""The samples and conditions of a ``diff`` or a ``cohort``, and what its sites say of each."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..io.tables.bins import SIDES
from .results import Results


@dataclass(frozen=True)
class Study:
    """Who was compared with whom."""

    samples: pd.DataFrame  # `name condition time`, with None for what the sheet lacks
    conditions: list[str]  # the reference first
    reference: str | None  # without one, each condition is set against the others

    @classmethod
    def of(cls, results: Results) -> "Study | None":
        """The study behind `results`; None for a single map."""
        if results.command == "call":
            return None
        if results.samples is None:
            names = list(results.record.inputs)
            sheet = pd.DataFrame({"name": names, "condition": [name[0] for name in names]})
        else:
            sheet = results.samples.rename(columns={"sample": "name"})
        sheet = sheet.reindex(columns=["name", "condition", "time"]).astype(object)
        sheet = sheet.where(sheet.notna(), None)
        conditions = list(sheet["condition"].dropna().unique())
        reference = results.record.settings.get("reference")
        if reference not in conditions:
            reference = conditions[0] if len(conditions) == 2 else None
        conditions.sort(key=lambda name: name != reference)
        return cls(sheet, conditions, reference)

    @property
    def times(self) -> list[Any]:
        """The times, in order."""
        return sorted(self.samples["time"].dropna().unique())

    @property
    def compared(self) -> list[str]:
        """The conditions that a change can speak of."""
        return [name for name in self.conditions if name != self.reference]

    @property
    def against(self) -> str:
        """What a change is measured from, in words."""
        return self.reference or "the other conditions"

    def baseline_of(self, condition: str) -> list[str]:
        """The conditions that `condition` is set against."""
        if self.reference is not None:
            return [self.reference]
        return [name for name in self.conditions if name != condition]

    def described(self) -> dict[str, Any]:
        """The study, for the page's scripts."""
        samples = self.samples.to_dict("records")
        return {"reference": self.reference, "conditions": self.conditions, "samples": samples}


def with_conditions(results: Results, study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The domains and the boundaries, with ``changed_in`` and ``absent_in``."""
    domains = _with_changed_in(results.domains, study)
    boundaries = _with_changed_in(results.boundaries, study)
    boundaries["absent_in"] = [_lacking(site, study) for site in _events(boundaries)]
    lacks_end = {}
    for site in boundaries.filter(["chrom", "start", "end", "side", "absent_in"]).itertuples():
        if site.absent_in and "side" in boundaries:
            edge = site.start if site.side == "left" else site.end
            lacks_end[site.chrom, site.side, edge] = site.absent_in

    absent_in = []
    for site in _events(domains):
        lacking = _lacking(site, study)
        if site.event in ("split", "merged", "shifted"):
            ends = zip(SIDES, (site.start, site.end))
            names = {name for end in ends for name in lacks_end.get((site.chrom, *end), [])}
            lacking = [name for name in study.conditions if name in names] or lacking
        absent_in.append(lacking)
    domains["absent_in"] = absent_in
    return domains, boundaries


def _with_changed_in(sites: pd.DataFrame, study: Study) -> pd.DataFrame:
    if "changed_in" in sites:
        spelling = {_key(name): name for name in study.conditions}
        names = [spelling.get(_key(name)) for name in sites["changed_in"]]
    else:
        outcomes = sites.reindex(columns=["change", "event"])
        has_news = outcomes["change"].isin(["stronger", "weaker"]) | outcomes["event"].notna()
        names = [study.conditions[-1] if own else None for own in has_news]
    return sites.assign(changed_in=pd.Series(names, sites.index, dtype=object))


def _key(name: object) -> float | str:
    """A condition that is called 1 may be read from a table as 1.0."""
    try:
        return float(str(name))
    except ValueError:
        return str(name)


def _events(sites: pd.DataFrame) -> list[Any]:
    columns = ["chrom", "start", "end", "effect", "changed_in"]
    events = sites.reindex(columns=["event"])["event"].astype(str)
    return list(sites.reindex(columns=columns).assign(event=events).itertuples())


def _lacking(site: Any, study: Study) -> list[str]:
    """The conditions that lack a site. A shifted one is missing where it is the weaker."""
    if site.changed_in is None or site.event not in ("lost", "gained", "shifted"):
        return []
    if site.event == "lost" or (site.event == "shifted" and site.effect < 0):
        return [site.changed_in]
    return study.baseline_of(site.changed_in)
