"""The factors of a sample sheet, and which of its samples are independent."""

import numpy as np
import pandas as pd

from ..errors import require, some

TESTED = ("condition", "time")
_COVARIATES = ("batch", "subject")


class Design:
    """The factors of a sheet, as columns of zeros and ones. The reference condition is first."""

    def __init__(self, sheet: pd.DataFrame, conditions: list[str] | None = None) -> None:
        self.sheet = sheet
        self.conditions = conditions or list(dict.fromkeys(sheet.get("condition", [])))
        self.times = sorted(set(sheet.get("time", [])))
        self.intercept = np.ones((len(sheet), 1))
        levels = {"condition": self.conditions, "time": self.times}
        levels |= {name: list(dict.fromkeys(sheet.get(name, []))) for name in _COVARIATES}
        self.factors = {
            name: (sheet[name].to_numpy()[:, None] == np.array(own)) * 1.0
            for name, own in levels.items()
            if len(own) > 1
        }

    @classmethod
    def checked(cls, sheet: pd.DataFrame, reference: str | None) -> "Design":
        """The design of a user's sheet."""
        conditions = list(dict.fromkeys(sheet.get("condition", [])))
        if reference is not None:
            require(conditions, "`reference` names a condition, but there is no column of them.")
            named = [own for own in conditions if own.casefold() == str(reference).casefold()]
            require(
                named,
                f"`reference` is {reference!r}, but the conditions are {some(conditions, 12)}.",
            )
            conditions = named + [own for own in conditions if own not in named]
        design = cls(sheet, conditions)
        for name in design.tested:
            require(
                "batch" not in design.factors or design.is_separable(name, "batch"),
                f"The batch is confounded with the {name}, so no change could be told from a "
                f"batch effect. Each {name} must share a batch with another. Or drop the column.",
            )
        return design

    @property
    def tested(self) -> list[str]:
        """The factors that get a test."""
        return [name for name in TESTED if name in self.factors]

    @property
    def progress(self) -> np.ndarray:
        """Each sample's place in the order of the times, from 0 to 1."""
        return self.factors["time"] @ np.linspace(0, 1, len(self.times))

    def is_separable(self, name: str, *others: str) -> bool:
        """Whether every difference between the levels of `name` can be told from `others`."""
        own = self.factors[name]
        rest = np.hstack([self.factors[other] for other in others])
        added = np.linalg.matrix_rank(np.hstack([own, rest])) - np.linalg.matrix_rank(rest)
        return bool(added == own.shape[1] - 1)

    def covariates(self, name: str) -> np.ndarray:
        """The other factors that `name` can be told from, centred, the subject first."""
        kept: list[str] = []
        for other in reversed(self.factors):
            if other != name and self.is_separable(name, *kept, other):
                kept.append(other)
        columns = [self.factors[other][:, 1:] for other in kept]
        stacked = np.hstack([self.intercept[:, :0], *columns])
        return stacked - stacked.mean(axis=0)

    def independent(self, name: str) -> tuple["Design", np.ndarray]:
        """The units that are independent in a test of `name`, and their members, as (sample, unit).

        Subjects that are seen at several of its levels are a covariate, and only their repeats are
        joined. Otherwise all of a subject's samples at one level are a single observation.
        """
        if "subject" not in self.factors:
            return self, np.eye(len(self.sheet))
        is_paired = self.is_separable(name, "subject")
        units = self.sheet.groupby(["subject", *(self.tested if is_paired else [name])], sort=False)
        kept = [own for own in self.factors if (units[own].nunique() == 1).all()]
        if not is_paired:
            kept.remove("subject")
        sheet = self.sheet.loc[units.head(1).index, kept]
        return Design(sheet, self.conditions), np.eye(len(sheet))[units.ngroup()]

    @property
    def full(self) -> np.ndarray:
        """All factors together."""
        return np.hstack([self.intercept, *self.factors.values()])

    @property
    def has_replicates(self) -> bool:
        """Whether any variation is left once all factors are fitted."""
        return bool(np.linalg.matrix_rank(self.full) < len(self.intercept))
