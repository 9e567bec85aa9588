"""Boundary scores and calls."""

from collections.abc import Sequence
from concurrent.futures import Executor

import pandas as pd

from ..calling.whole_map import call_map
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..io.maps.contact_map import MapOptions
from ..io.maps.formats import Maps, as_one
from ..io.maps.view import View
from ..method import Method
from ..runs.panel_selection import PanelLike, PanelOptions
from ..runs.plan import Request
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def call_boundaries(
    clr: Maps,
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
    aliases: Aliases | None = None,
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
            fdr=fdr,
            panel_radius=panel_radius,
            rescue=rescue,
            seed=seed,
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    panel_options = PanelOptions(panel=panel, exclude=exclude, depth_weighted=depth_weighted)
    return call_map(as_one(clr), request, panel_options, resamples=resamples, with_domains=False)[0]
