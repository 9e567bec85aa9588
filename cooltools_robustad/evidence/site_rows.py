"""The rows of a table of domains or boundaries, each with the edges that it stands for."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import require, some
from ..io.tables.boundaries import CALLS, as_calls, edges_of_calls, has_boundary_columns
from ..io.tables.intervals import Known, Table, label, on_genome
from ..io.tables.reading import Columns, read_calls, read_sites

_MOST_GROUPS = 40
_ROW = "robustad_row"


class SiteRows(NamedTuple):
    """A table, and its `edges` as in `Sites`. Their index gives each one's row in the table."""

    table: pd.DataFrame
    edges: pd.DataFrame
    is_boundaries: bool
    name: str

    @classmethod
    def read(cls, source: Table, role: str, columns: Columns, known: Known = None) -> "SiteRows":
        """Of a table with a row for every bin, the calls are kept."""
        name = label(source, role)
        table = read_calls(source, role, columns=columns)
        if not has_boundary_columns(table):
            sites = read_sites(source, role, columns=columns, known=known)
            if not sites.is_boundaries:
                return cls(sites.domains, sites.edges, False, name)
        calls = as_calls(table.assign(**{_ROW: np.arange(len(table))}), name)
        calls = on_genome(calls[calls[CALLS].any(axis=1)], known, name)
        rows, numbers = np.unique(calls[_ROW], return_inverse=True)
        edges = edges_of_calls(calls.set_axis(numbers))
        return cls(table.iloc[rows].reset_index(drop=True), edges, True, name)

    def groups(self, by: str) -> tuple[np.ndarray, list[str]]:
        """Each row's group in column `by`, and the groups' names."""
        table = self.table
        require(by in table, f"`by` is {by!r}, but {self.name} has {some(table.columns, 20)}.")
        numbers, labels = groups_of(table[by])
        require(
            by == "level" or len(labels) <= _MOST_GROUPS,
            f"{self.name} has {len(labels)} values of {by}; `by` takes at most {_MOST_GROUPS}.",
        )
        return numbers, labels


def groups_of(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's group, and the groups' names in order. Missing values are a group too."""
    numbers, distinct = pd.factorize(values.convert_dtypes(), sort=True, use_na_sentinel=False)
    return numbers, ["nan" if pd.isna(value) else str(value) for value in distinct]
