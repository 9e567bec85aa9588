"""A cohort of cell types, from a ``.scool`` and the labels of its cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..calling.tables import hierarchy_columns, named_intervals
from ..core.boundaries.detection import DECIMALS
from ..errors import require
from ..io.maps.cool import CoolReader
from ..io.maps.region_map import RegionMap
from ..io.maps.scool import cell_uri, cells_in
from ..io.tables.cells import read_cells
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..io.tables.sheet import Roles
from ..runs.plan import Request
from ..runs.workers import Task, Workers
from .cell_strength import Boundaries, cell_strength
from .cohort import analyse_cohort
from .common_sites import NO_SITES
from .design import TESTED
from .edges import edge_contrast
from .pools import deep_enough, pools_of, samples_of, sheet_of
from .significance import ChangeRule
from .site_tables import Measurements

_CELLS_PER_TASK = 100


class CellCohort(NamedTuple):
    """The tables of a cohort of cells."""

    boundaries: pd.DataFrame
    domains: pd.DataFrame
    samples: pd.DataFrame
    similarity: pd.DataFrame
    cells: pd.DataFrame
    own_domains: pd.DataFrame


def analyse_cells(
    scool: str,
    labels: Table,
    roles: Roles,
    request: Request,
    rule: ChangeRule,
    *,
    sites: Table | None,
    columns: Columns,
) -> CellCohort:
    """Pool the cells by their labels, and test the pools."""
    in_file = cells_in(scool)
    require(in_file, f"`cells` labels the cells of a .scool, but {scool} is none.")
    require(
        request.reading.clr_weight_name == "auto" and not request.reading.balance,
        "Cells are weighted as their sum is, so leave out `clr_weight_name` and `balance`.",
    )
    cells = read_cells(labels, roles, in_file, scool)
    factors = [own for own in (*TESTED, "subject") if own in cells]
    cells["uri"] = [cell_uri(scool, cell) for cell in cells.index]
    first = CoolReader(cells["uri"].iloc[0])
    readers = [first.sibling(uri) for uri in cells["uri"]]
    cells["contacts"] = [reader.total() for reader in readers]
    cells["sample"] = samples_of(cells, factors)
    require(
        any(cells[own].nunique() > 1 for own in factors if own in TESTED),
        "All cells have one label, so there is nothing to compare. To call their sum, use 'call'.",
    )

    sheet = sheet_of(cells, factors)
    usable, request = deep_enough(cells, factors[0], request)
    pools = pools_of(cells, sheet, sheet[factors[0]].isin(usable).to_numpy())
    cohort, record, measured = analyse_cohort(sheet, request, rule, sites, columns, pools)
    record.attach(cohort.boundaries, cohort.domains)
    strengths = _strengths(readers, measured, request.workers)
    table = cells[[*factors, "contacts"]].assign(
        strength=strengths[:, 0], strength_se=strengths[:, 1]
    )
    if (table["contacts"] % 1 == 0).all():
        table["contacts"] = table["contacts"].astype(int)
    return CellCohort(*cohort, table.reset_index(), _own_domains(measured, factors[0]))


def _own_domains(measured: Measurements, factor: str) -> pd.DataFrame:
    """The domains that are called on each group's sum."""
    design = measured.design
    regions = list(measured.results)
    tables = []
    for group, level in enumerate(design.conditions if factor == "condition" else design.times):
        found = [own.found.of_groups.get(group, NO_SITES) for own in measured.results.values()]
        domains = named_intervals(measured.genome, regions, [(own.start, own.end) for own in found])
        is_cut = np.concatenate([np.empty(0, bool), *(own.is_cut for own in found)])
        tables.append(
            domains.assign(**hierarchy_columns(domains), is_cut=is_cut, **{factor: level})
        )
    return pd.concat(tables, ignore_index=True)


def _strengths(
    readers: Sequence[CoolReader], measured: Measurements, workers: Workers
) -> np.ndarray:
    """Each cell's strength and its error, as two columns."""
    genome = measured.genome
    weights = np.zeros(genome.n_bins)
    edges = [np.empty(0, int)]
    sides = [np.empty(0, int)]
    for region, result in measured.results.items():
        first = genome.offsets[region.chrom] + region.low
        sites, is_called = result.found.sites, result.found.is_called
        if is_called.any() and np.isfinite(result.weights).any():
            own = np.nan_to_num(result.weights / np.nanmean(result.weights))
            weights[first : first + region.n_bins] = own
            edges.append(first + sites.edges[is_called])
            sides.append(sites.sides[is_called])
    rule = edge_contrast(measured.settings.max_window)
    common = Boundaries(
        np.concatenate(edges), np.concatenate(sides), weights, rule, measured.settings.ignore_diags
    )
    factor = genome.binsize // readers[0].genome.binsize
    targets = [genome.offsets[c] + readers[0].stored_bins(c) // factor for c in genome.chromsizes]
    shared = {"sites": common, "targets": targets}
    whole = genome.chromosomes()[0]
    batches = [readers[at : at + _CELLS_PER_TASK] for at in range(0, len(readers), _CELLS_PER_TASK)]
    tasks = [
        Task(RegionMap(own[0], whole, (), True), {"readers": own, **shared}) for own in batches
    ]
    return np.concatenate(replace(workers, progress=False).map(_measure_cells, tasks)).round(
        DECIMALS
    )


def _measure_cells(
    part: RegionMap, readers: Sequence[CoolReader], sites: Boundaries, targets: list[np.ndarray]
) -> np.ndarray:
    """`targets` gives, for each chromosome, the run's bin of each stored one."""
    bins = np.concatenate(targets)
    chroms = np.repeat(np.arange(len(targets)), [len(own) for own in targets])
    reach = (sites.rule.max_window + 1) * np.bincount(bins).max()  # in stored bins
    found = []
    for reader in readers:
        rows, columns, counts = reader.all_pixels()
        near = np.flatnonzero(columns - rows <= reach)
        near = near[chroms[rows[near]] == chroms[columns[near]]]
        found.append(cell_strength(bins[rows[near]], bins[columns[near]], counts[near], sites))
    return np.array(found)
