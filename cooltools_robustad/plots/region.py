"""One region: the map, its domains, and tracks below."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..calling.saved_tables import record_of
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..genome import RegionLike
from ..io.maps.bridge import viewframe
from ..io.maps.contact_map import MapOptions, open_map
from ..io.maps.formats import Maps
from ..io.tables.bins import CALLS, SCORES, check_bins, read_boundaries
from ..io.tables.intervals import Table, label, named_tables
from ..io.tables.reading import read_calls
from ..units import Length
from .outlines import draw_domains, draw_loops, primary_rows
from .places import Highlights, Places, warn_if_empty
from .rows import Tables, domains_on, loops_on, track_rows
from .scales import best_solutions, draw_scales
from .segments import SEGMENT_INCHES, mark_junctions, paint_segments, read_segments
from .style import SIDE_COLOURS
from .tracks import draw_scores
from .triangle import draw_map
from .window import Row, draw_page


@takes_aliases
@shared_parameters
def plot_region(
    clr: Maps,
    region: RegionLike,
    boundaries: Table | None = None,
    domains: Table | None = None,
    *,
    primary: bool = False,
    ensemble: Table | None = None,
    segments: Table | None = None,
    insulation: Table | None = None,
    genes: Table | None = None,
    signal: Tables = (),
    peaks: Tables = (),
    loops: Table | None = None,
    highlight: Highlights = (),
    compare: Table | None = None,
    max_distance: Length | None = None,
    observed_over_expected: bool = False,
    expected: Table | None = None,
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
    """Draw a region as a rotated map, with domains by level, over tracks.

    With `genes`, the region may be a gene's name.

    Parameters
    ----------
    boundaries, domains : DataFrame or path, optional
        Tables from `call_tads`; `domains` may be any BED. The lower a domain's ``stability``,
        the fainter it is.
    ensemble : DataFrame or path, optional
        From `call_multiscale`: its domains are drawn against gamma.
    segments : DataFrame or path, optional
        From `call_rearranged`: the pieces of the reference that make the contig.
    expected : DataFrame or path, optional
        From ``cooltools.expected_cis``, on the view of the calls. It implies
        `observed_over_expected`.
    compare : DataFrame or path, optional
        A second set of domains, to outline with dashes.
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
    record = record_of(domains, ensemble, boundaries)
    contacts = open_map(clr, options, record)
    observed_over_expected |= expected is not None
    view = None
    if expected is not None and record is not None and record.view:
        view = viewframe(contacts, record.view)
    places = Places(contacts.genome, genes)
    window = places.window(region)
    warn_if_empty(contacts, window)
    shown = domains_on(contacts, domains)
    if primary and shown is not None:
        shown = primary_rows(shown, label(domains, "the table of domains"))
    pairs = loops_on(contacts, loops)
    pieces = None if segments is None else read_segments(segments)
    reach = window.reach(shown, max_distance)

    def draw_top(ax: Axes) -> None:
        draw_map(
            contacts,
            window,
            ax=ax,
            max_distance=reach,
            observed_over_expected=observed_over_expected,
            expected=expected,
            view_df=view,
            vmin=vmin,
            vmax=vmax,
            cmap=cmap,
        )
        if shown is not None:
            colour = "black" if observed_over_expected else None  # blue is lost on a blue map
            entry = None if primary else "domains"
            draw_domains(shown, window, ax=ax, primary=primary, color=colour, name=entry)
        if compare is not None:
            [name] = named_tables(compare, "second set")
            others = read_calls(compare, name, known=list(contacts.genome.chromsizes))
            draw_domains(others, window, ax=ax, color="black", linestyle="--", name=name)
        if pairs is not None:
            draw_loops(pairs, window, ax=ax)
        if pieces is not None:
            mark_junctions(pieces, window, reach, ax)

    rows = [Row(window.inches(reach), draw_top)]
    if pieces is not None and len(window.select(pieces)):
        rows.append(Row(SEGMENT_INCHES, partial(paint_segments, pieces, window), gap=0.02))
    if boundaries is not None:
        scores = read_boundaries(boundaries, [*CALLS, *SCORES])
        check_bins(scores, contacts.genome, label(boundaries, "The boundaries table"), contacts.uri)
        rows += [Row(0.42, partial(draw_scores, scores, window, side=own)) for own in SIDE_COLOURS]
    if ensemble is not None:
        scales = domains_on(contacts, best_solutions(ensemble))
        rows.append(Row(1.2, partial(draw_scales, scales, window)))
    rows += track_rows(contacts, window, insulation, signal, peaks, places)
    if title is None:
        title = window.title(contacts.genome.binsize)
    return draw_page(rows, window, title, marks=places.marks(region, highlight))
