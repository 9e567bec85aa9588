"""Refining a saved table with a reference panel."""

from collections.abc import Sequence

import pandas as pd

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..io.tables.intervals import Table
from ..method import Method
from ..panel.refine import refine_table
from ..runs.panel_selection import PanelLike, PanelOptions
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def refine_boundaries(
    boundaries: Table,
    panel: PanelLike,
    *,
    exclude: str | Sequence[str] | None = None,
    depth_weighted: bool = False,
    panel_radius: Length | None = None,
    preset: str | None = None,
    scorer: str | None = None,
    nproc: int = 1,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Move each call to the peak of the mean score of the study and the samples that share it.

    Rescue needs the map itself: use ``call_boundaries(clr, panel=...)`` for both.

    Parameters
    ----------
    boundaries : DataFrame or path
        A table from `call_boundaries`, with all of its rows.
    panel : Panel or path
        The reference panel.
    preset, scorer : str, optional
        How the table was scored. One of them is needed if its record is lost.
    nproc : int
        Number of threads that read the panel.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The table with its calls moved, and each call's shift and number of supporting samples.
    """
    panel_options = PanelOptions(panel=panel, exclude=exclude, depth_weighted=depth_weighted)
    method = Method(preset=preset, scorer=scorer, panel_radius=panel_radius)
    return refine_table(boundaries, panel_options, method, Workers(nproc=nproc))
