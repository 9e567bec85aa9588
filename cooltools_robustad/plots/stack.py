"""Any number of conditions or times, one above another."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..calling.saved_tables import record_of
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require
from ..genome import RegionLike
from ..io.maps.contact_map import MapOptions, open_alike
from ..io.maps.formats import Maps, as_one
from ..io.tables.intervals import Table, label, on_genome
from ..units import Length
from .changes import name_map
from .conditions import NAMED, conditions_of, subject_of
from .outlines import draw_loops
from .places import Highlights, Places, warn_if_empty
from .rows import Tables, loops_on, track_rows
from .sites import draw_boundary_changes, draw_domain_changes, read_tested
from .triangle import draw_log_ratio, stacked_maps
from .window import Row, draw_page

_GAP = 0.14  # inches
_CHANGES_INCHES = 0.95


@takes_aliases
@shared_parameters
def plot_conditions(
    maps: Mapping[str, Maps],
    region: RegionLike,
    boundaries: Table,
    domains: Table,
    *,
    log_ratio: bool = False,
    insulation: Table | None = None,
    genes: Table | None = None,
    signal: Tables = (),
    peaks: Tables = (),
    loops: Table | None = None,
    highlight: Highlights = (),
    max_distance: Length | None = None,
    observed_over_expected: bool = False,
    vmin: float | None = None,
    vmax: float | None = None,
    cmap: str | None = None,
    title: str | None = None,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    balance: bool = False,
    divisive_weights: bool | None = None,
    aliases: Aliases | None = None,
) -> Figure:
    """Stack the maps of conditions or times on one colour scale, with the changes highlighted.

    With `genes`, the region may be a gene's name.

    Parameters
    ----------
    maps : dict
        Each condition's name, and its map or a list of replicates to sum, from the top down.
    boundaries, domains : DataFrame or path
        Tables from `call_cohort` or `diff_tads`.
    log_ratio : bool
        Add a map of log2(last / first); see `draw_log_ratio`.
    {shared}

    Returns
    -------
    matplotlib.figure.Figure
        Its axes count in bp.
    """
    require(isinstance(maps, Mapping) and maps, "`maps` takes a dict of names and their maps.")
    options = MapOptions(
        resolution=resolution,
        clr_weight_name=clr_weight_name,
        balance=balance,
        divisive_weights=divisive_weights,
    )
    record = record_of(domains, boundaries)
    opened = open_alike([as_one(own) for own in maps.values()], options, record)
    names = [str(name) for name in maps]
    first = opened[0]
    places = Places(first.genome, genes)
    window = places.window(region)
    warn_if_empty(first, window)
    sizes = first.genome.chromsizes
    sites = read_tested(boundaries, with_sides=True)
    sites = on_genome(sites, sizes, label(boundaries, "The boundaries"))
    shown = on_genome(read_tested(domains), sizes, label(domains, "The domains"))
    pairs = loops_on(first, loops)
    reach = window.reach(shown, max_distance)
    subject = subject_of(sites, None, record, NAMED)

    def draw_condition(draw: Callable[[Axes], object], name: str, ax: Axes) -> None:
        draw(ax)
        draw_domain_changes(_domains_in(shown, name), window, ax=ax, name=subject)
        if pairs is not None:
            draw_loops(pairs, window, ax=ax)
        name_map(ax, name, below=False)

    def draw_ratio(ax: Axes) -> None:
        draw_log_ratio(first, opened[-1], window, ax=ax, max_distance=reach)
        name_map(ax, f"{names[-1]} / {names[0]}", below=False)

    painters = stacked_maps(opened, window, reach, observed_over_expected, vmin, vmax, cmap)
    inches = window.inches(reach)
    rows = [Row(inches, partial(draw_condition, *own), _GAP) for own in zip(painters, names)]
    if log_ratio:
        rows.append(Row(inches, draw_ratio, _GAP))
    draw_changes = partial(draw_boundary_changes, sites, window, name=subject)
    rows.append(Row(_CHANGES_INCHES, draw_changes, _GAP))
    n_in_legend = len(rows)
    rows += track_rows(first, window, insulation, signal, peaks, places)
    if title is None:
        title = window.title(first.genome.binsize)
    return draw_page(rows, window, title, n_in_legend, places.marks(region, highlight))


def _domains_in(domains: pd.DataFrame, condition: str) -> pd.DataFrame:
    """The domains that a condition has: not those that it lost, or that another gained."""
    if "changed_in" not in domains or condition not in conditions_of(domains):
        return domains
    is_own = domains["changed_in"].astype(str) == condition
    is_lost = is_own & domains["event"].isin(["lost"])
    is_gained_elsewhere = ~is_own & domains["event"].isin(["gained"])
    return domains[~is_lost & ~is_gained_elsewhere]
