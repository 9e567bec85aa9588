"""Common sites, and their strength in every sample."""

import os
from concurrent.futures import Executor

import pandas as pd

from .. import defaults
from ..changes.cells import CellCohort, analyse_cells
from ..changes.cohort import Cohort, analyse_cohort
from ..changes.significance import ChangeRule
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require
from ..io.maps.contact_map import MapOptions, is_map
from ..io.maps.scool import cells_in
from ..io.maps.view import View
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..io.tables.sheet import Roles, read_sheet
from ..method import Method
from ..runs.plan import Request
from ..runs.samples import Sources, named_samples
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def call_cohort(
    samples: Table | Sources,
    view_df: View | None = None,
    *,
    cells: Table | None = None,
    condition: str | None = None,
    time: str | None = None,
    reference: str | None = None,
    subject: str | None = None,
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
) -> Cohort | CellCohort:
    """Call one set of sites for many maps, measure it in each, and test what the sheet describes.

    Parameters
    ----------
    samples : DataFrame, path, list or dict
        A sample sheet, with ``sample`` and ``path`` and perhaps ``condition``, ``time``,
        ``subject`` and ``batch``; or maps, named after their files or by a mapping.
        Rows with one ``sample`` are summed. With `cells`, a ``.scool``.
    cells : DataFrame or path, optional
        One row per cell, as an AnnData's ``obs``, in place of a sheet.
    condition, time : str, optional
        The sheet's column to test. By default, the one of that name.
    reference : str, optional
        The condition that the others are compared with. By default it is the first of two, and
        each of more is compared with the mean of the others.
    subject : str, optional
        The column of the donor or animal, whose samples are not independent.
    {shared}

    Returns
    -------
    boundaries, domains : pandas.DataFrame
        One row per site, with ``strength_NAME`` and ``se_NAME`` for each sample, and the tests.
    samples : pandas.DataFrame
        Each sample's depth, dispersion, mean strength, nearest sample and flags.
    similarity : pandas.DataFrame
        The samples' correlations over the boundaries.
    cells, own_domains : pandas.DataFrame
        Only with `cells`: each cell's contacts and overall boundary strength, and the domains that
        are called on each type alone.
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
    rule = ChangeRule(
        change_fdr=change_fdr, min_effect=min_effect, relative=relative, reference=reference
    )
    roles = Roles(condition=condition, time=time, subject=subject)
    is_one_map = isinstance(samples, str | os.PathLike) and is_map(samples)
    if cells is not None:
        require(is_one_map, "`cells` labels the cells of one .scool. Give only that file.")
        return analyse_cells(
            str(samples), cells, roles, request, rule, sites=sites, columns=columns
        )
    require(
        not (is_one_map and cells_in(str(samples))),
        "To compare the cells of a .scool, label them in `cells`. For their sum, use 'call'.",
    )
    if isinstance(samples, Table) and not is_map(samples):
        sheet = read_sheet(samples, roles)
    else:
        require(not any(roles), "`condition`, `time` and `subject` name columns of a sample sheet.")
        named = named_samples(samples)
        sheet = pd.DataFrame({"sample": list(named), "path": list(named.values())})
    require(len(sheet) > 1, "A cohort needs at least two samples. For one map, use 'call'.")
    cohort, record, _ = analyse_cohort(sheet, request, rule, sites, columns)
    record.attach(cohort.boundaries, cohort.domains)
    return cohort
