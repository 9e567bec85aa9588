"""The two-condition case of a cohort."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from ..errors import require
from ..io.maps.contact_map import MapLike
from ..io.maps.formats import as_one
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..runs.plan import Request
from .cohort import analyse_cohort
from .significance import ChangeRule


class Changes(NamedTuple):
    """The tables of `diff_tads`."""

    boundaries: pd.DataFrame
    domains: pd.DataFrame


def compare_conditions(
    a: MapLike | Sequence[MapLike],
    b: MapLike | Sequence[MapLike],
    request: Request,
    rule: ChangeRule,
    *,
    sites: Table | None,
    columns: Columns,
) -> Changes:
    """The common boundaries and domains, tested for a change from a to b."""
    rows = []
    for condition, maps in (("a", a), ("b", b)):
        maps = maps if isinstance(maps, Sequence) and not isinstance(maps, str) else [maps]
        require(maps, "Give at least one map for each condition.")
        rows += [(f"{condition}{i}", as_one(path), condition) for i, path in enumerate(maps, 1)]
    sheet = pd.DataFrame(rows, columns=["sample", "path", "condition"])
    cohort, record, _ = analyse_cohort(sheet, request, rule, sites, columns)
    tables = [_as_diff(table, sheet["sample"]) for table in (cohort.boundaries, cohort.domains)]
    replace(record, command="diff").attach(*tables)
    return Changes(*tables)


def _as_diff(table: pd.DataFrame, samples: Sequence[str]) -> pd.DataFrame:
    """A cohort's table with a diff's columns, in their order."""
    table = table.drop(columns=["strength", "changed_in", "specific_to"])
    last = ["region", "event", "mean_a", "mean_b", *(f"se_{name}" for name in samples)]
    last += list(table.filter(["is_called", "coverage_step", "is_at_copy_edge"]))
    return table[[*table.columns.drop(last), *last]]
