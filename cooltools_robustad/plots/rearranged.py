"""One variant's rearranged map, over tracks that come from the reference."""

from matplotlib.figure import Figure

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require, some
from ..io.maps.formats import Maps
from ..io.tables.intervals import Table, named_tables
from ..units import Length
from ..variants.tracks import carry_genes, carry_peaks, carry_signal
from .region import plot_region
from .rows import Tables
from .segments import read_segments


@takes_aliases
@shared_parameters
def plot_rearranged(
    clr: Maps,
    segments: Table,
    domains: Table | None = None,
    *,
    variant: str | None = None,
    primary: bool = False,
    genes: Table | None = None,
    signal: Tables = (),
    peaks: Tables = (),
    max_distance: Length | None = None,
    observed_over_expected: bool = False,
    vmin: float | None = None,
    vmax: float | None = None,
    cmap: str | None = None,
    title: str | None = None,
    aliases: Aliases | None = None,
) -> Figure:
    """Draw a rearranged map with its domains, and the segments of the reference that make it.

    `genes`, `signal` and `peaks` are in reference coordinates, and are carried onto the contig.
    For tracks that are on it already, give `segments` to `plot_region`.

    Parameters
    ----------
    clr : Cooler or path
        The map that `call_rearranged` wrote.
    segments, domains : DataFrame or path
        From `call_rearranged`.
    variant : str, optional
        The contig to draw. By default, the first.
    {shared}

    Returns
    -------
    matplotlib.figure.Figure
        Its axes count in bp of the contig.
    """
    table = read_segments(segments)
    contigs = list(table["chrom"].unique())
    require(contigs, "There are no segments to draw.")
    contig = contigs[0] if variant is None else variant
    require(contig in contigs, f"No contig is called {contig}. There are: {some(contigs)}.")
    own = table[table["chrom"] == contig]
    signals = named_tables(signal, "signal")
    peak_sets = named_tables(peaks, "peaks")
    return plot_region(
        clr,
        (contig, 0, int(own["end"].max())),
        domains=domains,
        segments=own,
        primary=primary,
        genes=None if genes is None else carry_genes(genes, own),
        signal={name: carry_signal(source, own) for name, source in signals.items()},
        peaks={name: carry_peaks(source, own) for name, source in peak_sets.items()},
        max_distance=max_distance,
        observed_over_expected=observed_over_expected,
        vmin=vmin,
        vmax=vmax,
        cmap=cmap,
        title=title,
    )
