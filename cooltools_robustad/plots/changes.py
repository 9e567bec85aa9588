"""Two conditions, mirrored about the diagonal."""

from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..calling.saved_tables import record_of
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..genome import RegionLike
from ..io.maps.contact_map import MapLike, MapOptions, open_alike
from ..io.maps.formats import Maps, as_one, parts_of
from ..io.maps.identity import sample_of
from ..io.tables.intervals import Table, label, on_genome
from ..record import RunRecord
from ..units import Length
from .conditions import NAMED, check_labels, conditions_of, map_names, subject_of
from .outlines import draw_loops
from .places import Highlights, Places, warn_if_empty
from .rows import Tables, loops_on, track_rows
from .sites import draw_boundary_changes, draw_domain_changes, read_tested
from .triangle import draw_log_ratio, draw_map
from .window import Row, draw_page

_NAME_BOX = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 2}


@takes_aliases
@shared_parameters
def plot_diff(
    a: Maps,
    b: Maps,
    region: RegionLike,
    boundaries: Table,
    domains: Table,
    *,
    labels: Sequence[str] | str | None = None,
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
    """Draw condition a above the diagonal and b below, with the changes highlighted.

    With `genes`, the region may be a gene's name.

    Parameters
    ----------
    a, b : cooler.Cooler, path, or a list of them
        The map of each condition, or its replicates, which are summed.
    boundaries, domains : DataFrame or path
        Tables from `diff_tads` or `call_cohort`.
    labels : pair of str, optional
        The names of a and b. By default, those of the files or of the cohort's samples.
    log_ratio : bool
        Add a map of log2(b / a); see `draw_log_ratio`.
    {shared}

    Returns
    -------
    matplotlib.figure.Figure
        Its axes count in bp.
    """
    options = MapOptions(
        resolution=resolution,
        clr_weight_name=clr_weight_name,
        balance=balance,
        divisive_weights=divisive_weights,
    )
    record = record_of(domains, boundaries)
    first, second = open_alike([as_one(a), as_one(b)], options, record)
    places = Places(first.genome, genes)
    window = places.window(region)
    warn_if_empty(first, window)
    sizes = first.genome.chromsizes
    sites = read_tested(boundaries, with_sides=True)
    sites = on_genome(sites, sizes, label(boundaries, "The boundaries"))
    shown = on_genome(read_tested(domains), sizes, label(domains, "The domains"))
    pairs = loops_on(first, loops)
    reach = window.reach(shown, max_distance)
    sources = [first.source, second.source]
    names = map_names(sources, record) if labels is None else check_labels(labels)
    is_in_order = _are_a_and_b(sources, record) or names == conditions_of(sites)
    subject = subject_of(sites, names if is_in_order else None, record, NAMED)

    def draw_top(ax: Axes) -> None:
        draw_map(
            first,
            window,
            ax=ax,
            mirror=second,
            max_distance=reach,
            observed_over_expected=observed_over_expected,
            vmin=vmin,
            vmax=vmax,
            cmap=cmap,
        )
        ax.axhline(0, color="white", lw=0.6)
        for name, below in zip(names, (False, True)):
            own = shown
            if is_in_order:
                own = shown[shown["event"] != ("lost" if below else "gained")]
            draw_domain_changes(own, window, ax=ax, name=subject, below=below)
            if pairs is not None:
                draw_loops(pairs, window, ax=ax, below=below)
            name_map(ax, name, below)

    def draw_ratio(ax: Axes) -> None:
        draw_log_ratio(first, second, window, ax=ax, max_distance=reach)
        name_map(ax, f"{names[1]} / {names[0]}", below=False)

    rows = [Row(2 * window.inches(reach), draw_top)]
    if log_ratio:
        rows.append(Row(window.inches(reach), draw_ratio, gap=0.14))
    rows.append(Row(0.95, partial(draw_boundary_changes, sites, window, name=subject), gap=0.14))
    rows += track_rows(first, window, insulation, signal, peaks, places)
    if title is None:
        title = window.title(first.genome.binsize)
    n_in_legend = 3 if log_ratio else 2
    return draw_page(rows, window, title, n_in_legend, places.marks(region, highlight))


def _are_a_and_b(sources: list[MapLike], record: RunRecord | None) -> bool:
    """Whether the second map's name can stand for the condition that the changes refer to."""
    if record is None:
        return True
    above, below = (sample_of(parts_of(own)[0], record) or "" for own in sources)
    return record.command == "diff" and not above.startswith("b") and not below.startswith("a")


def name_map(ax: Axes, name: str, below: bool) -> None:
    """Write a map's name in its corner."""
    ax.annotate(
        name,
        (0, 0 if below else 1),
        (5, 5 if below else -5),
        xycoords="axes fraction",
        textcoords="offset points",
        va="bottom" if below else "top",
        weight="bold",
        bbox=_NAME_BOX,
        zorder=5,
    )
