"""Nested domains from given boundaries."""

from concurrent.futures import Executor

import pandas as pd

from ..calling.given_boundaries import pair_table
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..io.maps.contact_map import MapLike, MapOptions
from ..io.maps.view import View
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..method import Method
from ..runs.plan import Request
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def call_domains(
    clr: MapLike,
    boundaries: Table,
    view_df: View | None = None,
    *,
    columns: Columns = None,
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
    min_score: float | None = None,
    min_size: Length | None = None,
    max_size: Length | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Pair boundaries into nested domains.

    The view, resolution, weights and settings default to those of the run that made `boundaries`.
    If its record is lost, they are checked against the map.

    Parameters
    ----------
    boundaries : DataFrame or path
        A table from `call_boundaries` or from ``cooltools.insulation``.
    {shared}

    Returns
    -------
    pandas.DataFrame
        ``chrom start end name score unmasked_score level parent kind region depth is_primary
        strength strength_se is_cut``.
    """
    request = Request(
        view=view_df,
        reading=MapOptions(
            resolution=resolution,
            clr_weight_name=clr_weight_name,
            balance=balance,
            divisive_weights=divisive_weights,
        ),
        method=Method(
            preset=preset,
            scorer=scorer,
            min_window=min_window,
            max_window=max_window,
            min_distance=min_distance,
            gamma=gamma,
            ties=ties,
            ignore_diags=ignore_diags,
            min_score=min_score,
            min_size=min_size,
            max_size=max_size,
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    return pair_table(clr, boundaries, request, columns=columns)
