"""Refining the calls of a saved table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .. import __version__
from ..calling.saved_tables import ScoreTable
from ..calling.tables import panel_columns
from ..core.boundaries.detection import Boundaries
from ..core.boundaries.refinement import Refinement, refine
from ..core.threads import in_order
from ..errors import InputError
from ..genome import Region
from ..io.tables.bins import CALLS, QVALUES, SCORES, rows_in_regions, spread
from ..io.tables.intervals import Table
from ..method import Method
from ..record import RunRecord
from ..runs.panel_selection import PanelOptions, check_fit
from ..runs.workers import Workers


def refine_table(
    source: Table, options: PanelOptions, method: Method, workers: Workers
) -> pd.DataFrame:
    """The table `source`, with its calls moved by the panel."""
    saved = ScoreTable.read(source)
    panel = options.open()
    if panel is None:
        raise InputError("Give a `panel` to refine the calls with.")
    binsize = saved.layout.binsize
    panel.layout.match(saved.layout, saved.name, f"the panel {panel}")
    scored_with = saved.settings(method)
    table = saved.table.assign(**{name: np.nan for name in QVALUES if name not in saved.table})
    check_fit(panel, saved.name, scored_with, table["chrom"][table[CALLS].any(axis=1)].unique())
    record = saved.record or RunRecord()
    selection = options.select(panel, record.pairs, saved.layout.lengths)
    settings = Method(panel_radius=method.panel_radius, rescue=False).resolve(
        binsize, upstream=scored_with
    )

    scores = table[SCORES].to_numpy(float)
    qvalues = table[QVALUES].to_numpy(float, copy=True)
    called = table[CALLS].to_numpy(copy=True)
    whole = Refinement.none(len(table))
    regions = saved.regions
    parts = zip(regions, rows_in_regions(table, regions, binsize))
    with_calls = [(region, rows, bins) for region, (rows, bins) in parts if called[rows].any()]

    def refine_region(part: tuple[Region, np.ndarray, np.ndarray]) -> tuple[Boundaries, Refinement]:
        region, rows, bins = part
        found = Boundaries(
            is_bad=np.zeros(region.n_bins, bool),
            scores=spread(scores[rows], bins, region.n_bins, np.nan),
            qvalues=spread(qvalues[rows], bins, region.n_bins, np.nan),
            called=spread(called[rows], bins, region.n_bins, False),
        )
        return found, refine(found, selection.read(region), settings.panel_radius)

    results = list(in_order(refine_region, with_calls, workers.nproc))
    for (_, rows, bins), (found, done) in zip(with_calls, results):
        called[rows] = found.called[:, bins].T
        qvalues[rows] = found.qvalues[:, bins].T
        whole.shift[:, rows] = done.shift[:, bins]
        whole.support[:, rows] = done.support[:, bins]

    table[CALLS] = called
    table[QVALUES] = qvalues
    # Strength and stability were measured at the old bins. A call takes them along, as its q-value.
    later = list(table.filter(regex="^(left|right)_(strength|stability)"))
    for column in later:
        shift = whole.shift[int(column.startswith("right"))]
        rows = np.flatnonzero(np.isfinite(shift))
        values = np.full(len(table), np.nan)
        values[rows] = table[column].to_numpy(float)[rows - shift[rows].astype(int)]
        table[column] = values
    table = table.assign(**panel_columns([whole], binsize))
    table = table[[*table.columns.drop(later), *later]]
    replace(
        record,
        version=__version__,
        command="refine",
        settings=settings.in_bp(),
        panel=selection.describe(),
    ).attach(table)
    return table
