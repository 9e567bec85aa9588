"""Scoring any caller's domains."""

from concurrent.futures import Executor

import pandas as pd

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..evidence.frequencies import frequency_table
from ..evidence.scores import score_table
from ..io.maps.contact_map import MapOptions
from ..io.maps.formats import Maps, as_one
from ..io.maps.view import View
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..method import Method
from ..runs.plan import Request
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def score_domains(
    clr: Maps,
    domains: Table,
    view_df: View | None = None,
    *,
    expected: Table | None = None,
    insulation: Table | None = None,
    columns: Columns = None,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    preset: str | None = None,
    gamma: float | None = None,
    ties: str | None = None,
    ignore_diags: int | None = None,
    max_size: Length | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Score given domains, each on its nearest bins.

    Parameters
    ----------
    domains : DataFrame or path
        Any intervals. They may cross, repeat or lie off the bins. If they have a record, the
        resolution, weights and settings default to its own.
    insulation : DataFrame or path, optional
        From ``cooltools.insulation``: adds its scores at each domain's first and last bin.
    max_size : int or str, optional
        The largest domain to score; {max_scored} by default.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The input's rows in order, with ``score unmasked_score mean_oe level parent kind strength
        strength_se``. The measures are NaN for a domain under 2 bins, over `max_size`, mostly
        masked, or not within one region.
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
            preset=preset, gamma=gamma, ties=ties, ignore_diags=ignore_diags, max_size=max_size
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    return score_table(
        as_one(clr), domains, request, columns=columns, expected=expected, insulation=insulation
    )


@takes_aliases
@shared_parameters
def contact_frequency(
    clr: Maps,
    domains: Table,
    view_df: View | None = None,
    *,
    columns: Columns = None,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    ignore_diags: int | None = None,
    max_size: Length | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Average the balanced contacts within domains, and those between them, at each distance.

    Regions without any domain are left out.

    Parameters
    ----------
    domains : DataFrame or path
        Any intervals; or an ensemble from `call_multiscale`, for one result per gamma.
    max_size : int or str, optional
        The greatest distance; by default {max_size}.
    {shared}

    Returns
    -------
    pandas.DataFrame
        ``distance within between n_within n_between``, after ``gamma`` for an ensemble.
    """
    request = Request(
        view=view_df,
        reading=MapOptions(
            resolution=resolution,
            clr_weight_name=clr_weight_name,
            balance=balance,
            divisive_weights=divisive_weights,
        ),
        method=Method(ignore_diags=ignore_diags, max_size=max_size),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    return frequency_table(as_one(clr), domains, request, columns=columns)
