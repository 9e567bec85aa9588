"""Armatus: domains at many scales, and their consensus."""

from concurrent.futures import Executor

import pandas as pd

from ..armatus.run import call_scales
from ..io.maps.contact_map import MapLike
from ..io.maps.view import View
from ..keywords import shared_parameters
from ..units import Length


@shared_parameters
def call_multiscale(
    clr: MapLike,
    view_df: View | None = None,
    *,
    preset: str | None = "default",
    gamma_max: float = 0.5,
    gamma_step: float = 0.05,
    gamma: float | None = None,
    top_k: int = 1,
    min_samples: int = 100,
    transform: str = "none",
    ignore_diags: int | None = None,
    min_size: Length | None = None,
    max_size: Length | None = None,
    fdr: float | None = None,
    seed: int | None = None,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Find the best domain set at each scale, and the domains that persist across scales.

    Parameters
    ----------
    preset : {"default", "reference"}
        Our defaults, or the behaviour of the authors' program.
    gamma_max, gamma_step : float
        The scales run from 0 to `gamma_max`. A higher gamma gives smaller domains.
    gamma : float, optional
        Run this one scale instead.
    top_k : int
        Solutions per scale, best first.
    min_samples : int
        A length is barred unless the region has this many windows of it.
    transform : {"none", "log"}
        Of each pixel.
    ignore_diags : int, optional
        Diagonals to ignore, from the main one. By default, the preset's.
    min_size, max_size : int or str, optional
        Bounds on a domain's length. By default, the preset's minimum and no maximum.
    fdr : float, optional
        Keep the consensus domains with a q-value up to this; 1 keeps all. By default 0.05, but
        the reference preset keeps all.
    {shared}

    Returns
    -------
    consensus : pandas.DataFrame
        ``chrom start end name persistence region qvalue``.
    ensemble : pandas.DataFrame
        ``chrom start end name gamma rank quality weight region``, for each domain of each solution.
        `fdr` does not filter it.
    """
    return call_scales(locals())
