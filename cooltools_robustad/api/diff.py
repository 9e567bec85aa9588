"""Which boundaries and domains change between two conditions."""

from collections.abc import Sequence
from concurrent.futures import Executor

import pandas as pd

from ..changes.diff import compare_conditions
from ..io.maps.contact_map import MapLike
from ..io.maps.view import View
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..keywords import shared_parameters
from ..units import Length


@shared_parameters
def diff_tads(
    a: MapLike | Sequence[MapLike],
    b: MapLike | Sequence[MapLike],
    view_df: View | None = None,
    *,
    sites: Table | None = None,
    columns: Columns = None,
    change_fdr: float = 0.05,
    min_effect: float = 0.3,
    relative: bool = False,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    preset: str | None = None,
    gamma: float | None = None,
    ties: str | None = None,
    ignore_diags: int | None = None,
    scorer: str | None = None,
    min_window: Length | None = None,
    max_window: Length | None = None,
    min_distance: Length | None = None,
    fdr: float | None = None,
    seed: int | None = None,
    min_score: float | None = None,
    min_size: Length | None = None,
    max_size: Length | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Call one common set of boundaries and domains, and test each for a change from `a` to `b`.

    Parameters
    ----------
    a, b : map or list of maps
        Each condition's map, or its replicates.
    {shared}

    Returns
    -------
    boundaries, domains : pandas.DataFrame
        One row per site, with each map's strength (``score_a1``, ...), ``effect`` (b minus a, in
        log2 units), ``pvalue``, ``qvalue``, ``change`` (``stronger``, ``weaker``, ``unchanged`` or
        ``untested``) and ``event``.
    """
    return compare_conditions(locals())
