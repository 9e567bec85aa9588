"""Which boundaries and domains change between two conditions."""

from collections.abc import Sequence
from concurrent.futures import Executor

from .. import defaults
from ..changes.diff import Changes, compare_conditions
from ..changes.significance import ChangeRule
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
def diff_tads(
    a: MapLike | Sequence[MapLike],
    b: MapLike | Sequence[MapLike],
    view_df: View | None = None,
    *,
    sites: Table | None = None,
    columns: Columns = None,
    change_fdr: float = defaults.Changes.change_fdr,
    min_effect: float = defaults.Changes.min_effect,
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
    aliases: Aliases | None = None,
) -> Changes:
    """Call one common set of boundaries and domains, and test each for a change from `a` to `b`.

    Parameters
    ----------
    a, b : map or list of maps
        Each condition's map, or its replicates.
    {shared}

    Returns
    -------
    boundaries, domains : pandas.DataFrame
        One row per site, with each map's strength (``strength_a1``, ...), ``effect`` (b minus a, in
        log2 units), ``pvalue``, ``qvalue``, ``change`` (``stronger``, ``weaker``, ``unchanged`` or
        ``untested``) and ``event``.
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
            seed=seed,
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    rule = ChangeRule(change_fdr=change_fdr, min_effect=min_effect, relative=relative)
    return compare_conditions(a, b, request, rule, sites=sites, columns=columns)
