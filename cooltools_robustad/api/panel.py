"""Making reference panels."""

import os
from concurrent.futures import Executor
from pathlib import Path

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..io.maps.contact_map import MapOptions
from ..io.maps.view import View
from ..io.panel.store import Panel
from ..method import Method
from ..panel.authors_pickle import import_pickle
from ..panel.build import write_panel
from ..runs.panel_selection import PanelLike, open_panel
from ..runs.plan import Request
from ..runs.samples import Sources
from ..runs.workers import Workers
from ..units import Length


@takes_aliases
@shared_parameters
def build_panel(
    samples: Sources,
    path: str | os.PathLike,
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
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    force: bool = False,
    aliases: Aliases | None = None,
) -> Panel:
    """Score samples and save them as a reference panel.

    Finished samples wait in the folder PATH.parts until the panel is whole, so a second run skips
    them.

    Parameters
    ----------
    samples : list, dict, DataFrame or path
        Contact maps or saved boundaries tables, named after their files; a mapping from names to
        those, or to lists of maps to sum; or a sample sheet, whose rows of one sample are summed.
        A table whose record is lost needs `scorer` or `preset`.
    path : path
        The panel to write.
    {shared}

    Returns
    -------
    Panel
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
            seed=seed,
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    return write_panel(samples, Path(path), request, adding=False, force=force)


@takes_aliases
@shared_parameters
def add_to_panel(
    panel: PanelLike,
    samples: Sources,
    view_df: View | None = None,
    *,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    preset: str | None = None,
    scorer: str | None = None,
    fdr: float | None = None,
    seed: int | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    aliases: Aliases | None = None,
) -> Panel:
    """Add samples to a panel, scored with its settings. One that it holds already is skipped.

    Parameters
    ----------
    panel : Panel or path
        The panel to extend.
    samples : list or dict
        As for `build_panel`.
    preset, scorer : str, optional
        How a table was scored. One of them is needed if its record is lost.
    {shared}

    Returns
    -------
    Panel
    """
    request = Request(
        view=view_df,
        reading=MapOptions(
            resolution=resolution,
            clr_weight_name=clr_weight_name,
            balance=balance,
            divisive_weights=divisive_weights,
        ),
        method=Method(preset=preset, scorer=scorer, fdr=fdr, seed=seed),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    return write_panel(samples, Path(open_panel(panel).path), request, adding=True, force=False)


@shared_parameters
def import_panel(
    source: str | os.PathLike,
    path: str | os.PathLike,
    assembly: str | None = None,
    *,
    force: bool = False,
) -> Panel:
    """Convert a panel of the RobusTAD authors' program, which has the ``reference`` preset.

    Parameters
    ----------
    source : path
        Their pickle. Only arrays of numbers are read from it.
    path : path
        The panel to write.
    assembly : str, optional
        The assembly to record. By default the one that starts the file's name, as in
        ``hg38_5kb_50_600.pkl``.
    {shared}

    Returns
    -------
    Panel
    """
    import_pickle(Path(source), Path(path), assembly, force)
    return Panel(path)
