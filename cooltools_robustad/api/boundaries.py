"""Boundary scores and calls."""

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
def call_boundaries(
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
    resamples: int = 0,
    panel: PanelLike | None = None,
    exclude: str | Sequence[str] | None = None,
    depth_weighted: bool = False,
    panel_radius: Length | None = None,
    rescue: bool | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Score every bin as a left and as a right boundary, and call the peaks that pass the FDR.

    Parameters
    ----------
    {shared}

    Returns
    -------
    pandas.DataFrame
        The rows of ``cooltools.insulation``, with each side's score, q-value and call, and the
        strength of each call.
    """
    return call_map(locals(), with_domains=False)[0]
