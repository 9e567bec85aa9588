"""Armatus: domains at many scales, and their consensus."""

from concurrent.futures import Executor

from .. import defaults
from ..armatus.method import ArmatusMethod
from ..armatus.run import Multiscale, call_scales
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..io.maps.contact_map import MapOptions
from ..io.maps.formats import Maps, as_one
from ..io.maps.view import View
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def call_multiscale(
    clr: Maps,
    view_df: View | None = None,
    *,
    preset: str | None = "default",
    gamma_max: float = defaults.Armatus.gamma_max,
    gamma_step: float = defaults.Armatus.gamma_step,
    gamma: float | None = None,
    top_k: int = defaults.Armatus.top_k,
    min_samples: int = defaults.Armatus.min_samples,
    transform: str = defaults.Armatus.transform,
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
    aliases: Aliases | None = None,
) -> Multiscale:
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
        Keep the consensus domains with a q-value up to this; 1 keeps all. By default
        {armatus_fdr}, but the reference preset keeps all.
    {shared}

    Returns
    -------
    consensus : pandas.DataFrame
        ``chrom start end name persistence region qvalue``.
    ensemble : pandas.DataFrame
        ``chrom start end name gamma rank quality weight region``, for each domain of each solution.
        `fdr` does not filter it.
    """
    reading = MapOptions(
        resolution=resolution,
        clr_weight_name=clr_weight_name,
        balance=balance,
        divisive_weights=divisive_weights,
        preset=preset,
    )
    method = ArmatusMethod(
        preset=preset,
        gamma_max=gamma_max,
        gamma_step=gamma_step,
        gamma=gamma,
        top_k=top_k,
        min_samples=min_samples,
        transform=transform,
        ignore_diags=ignore_diags,
        min_size=min_size,
        max_size=max_size,
        fdr=fdr,
        seed=seed,
    )
    workers = Workers(nproc=nproc, executor=executor, progress=progress)
    return call_scales(as_one(clr), view_df, reading, method, workers)
