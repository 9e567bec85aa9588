"""Boundaries and nested domains in one pass."""

from collections.abc import Sequence
from concurrent.futures import Executor

import pandas as pd

from ..calling.whole_map import call_map
from ..io.maps.contact_map import MapLike
from ..io.maps.view import View
from ..keywords import shared_parameters
from ..runs.panel_selection import PanelLike
from ..units import Length


@shared_parameters
def call_tads(
    clr: MapLike,
    view_df: View | None = None,
    *,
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
    resamples: int = 0,
    panel: PanelLike | None = None,
    exclude: str | Sequence[str] | None = None,
    depth_weighted: bool = False,
    panel_radius: Length | None = None,
    rescue: bool | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Call boundaries and nested domains.

    Parameters
    ----------
    {shared}

    Returns
    -------
    boundaries : pandas.DataFrame
        One row per bin, as from `call_boundaries`.
    domains : pandas.DataFrame
        One row per domain, as from `call_domains`.

    Examples
    --------
    >>> boundaries, domains = call_tads("map.mcool", resolution="10kb", nproc=4)  # doctest: +SKIP
    """
    boundaries, domains = call_map(locals(), with_domains=True)
    return boundaries, domains
