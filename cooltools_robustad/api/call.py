"""Boundaries and nested domains in one pass."""

from collections.abc import Sequence
from concurrent.futures import Executor

from ..calling.tables import Calls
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
def call_tads(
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
    aliases: Aliases | None = None,
) -> Calls:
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
            min_score=min_score,
            min_size=min_size,
            max_size=max_size,
            panel_radius=panel_radius,
            rescue=rescue,
            seed=seed,
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    panel_options = PanelOptions(panel=panel, exclude=exclude, depth_weighted=depth_weighted)
    return Calls(
        *call_map(as_one(clr), request, panel_options, resamples=resamples, with_domains=True)
    )
