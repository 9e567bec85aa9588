"""The table of sites that a prefix stands for."""

from pathlib import Path

import pandas as pd

from ..errors import Notice, require, warn
from ..io.tables.intervals import Table
from .domains import boundaries_beside, find_domains


def find_sites(source: Table, of_boundaries: bool) -> Table:
    """`source` if it is a table, or else the domains or the boundaries under that prefix."""
    if isinstance(source, pd.DataFrame) or (Path(source).exists() and not Path(source).is_dir()):
        return source
    domains = find_domains(source, prefer_tested=False)
    boundaries = boundaries_beside(domains)
    if of_boundaries:
        require(boundaries, f"The prefix {source} has no table of boundaries.")
        return boundaries or domains
    if boundaries:
        warn(f"Describing {domains}. For the boundaries, add `of_boundaries`.", Notice)
    return domains
