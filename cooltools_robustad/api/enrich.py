"""Outside evidence for domains: bound factors, loops and histone marks."""

import pandas as pd

from .. import defaults
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import error_rate, whole_number
from ..evidence.histones import dominant_marks, signal_step, untested
from ..evidence.kinds import tag
from ..evidence.overlaps import chroms_in_both, chroms_of, loop_columns
from ..evidence.peak_profiles import by_column, by_place, by_sharing, by_side, peak_profiles
from ..evidence.rotations import MOST_SHUFFLES
from ..evidence.site_rows import SiteRows
from ..io.tables.intervals import Table, label, one_bin
from ..io.tables.reading import Columns, read_domains, read_pairs, read_peaks
from ..io.tables.signal import mean_signal
from ..units import Length


@takes_aliases
@shared_parameters
def peak_enrichment(
    domains: Table,
    peaks: Table,
    *,
    tolerance: Length | None = None,
    by: str = defaults.Evidence.peaks_by,
    shuffles: int = defaults.Evidence.enrich_shuffles,
    seed: int = defaults.SEED,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Profile peaks around boundaries, by side and motif strand.

    Parameters
    ----------
    domains : pandas.DataFrame or path
        Any intervals, whose distinct ends are used, or a list of boundaries.
    peaks : pandas.DataFrame or path
        BED or narrowPeak. Strands are used if there are any.
    tolerance : int or str, optional
        A peak this near a boundary tags it. By default, one bin.
    by : str
        Group the boundaries by ``"side"``, by the number of domains ``"sharing"`` them, or by any
        column, such as ``"change"``. ``"gaps"`` compares the domains with the gaps between them.
    shuffles : int
        The baseline is the mean over this many random rotations of each chromosome's sites.
    seed : int
        Of the shuffles.
    {shared}

    Returns
    -------
    pandas.DataFrame
        ``side strand n_boundaries fold_change tagged_share offset peaks_per_boundary
        fold_change_shuffled tagged_share_shuffled pvalue``: for each side (``both``, ``left``,
        ``right``) and strand (``any``, ``+``, ``-``), one row per 5 kb step within 500 kb.
        ``fold_change`` is a ratio less 1, so 0 means no enrichment. By sharing, ``n_domains`` (1 to
        4, for 4 or more) replaces ``side``. By gaps, ``place`` (``domain`` or ``gap``) does, the
        profiles are around their middles, and ``peaks_per_mb`` is added. By a column, ``group``
        replaces ``side``.
    """
    shuffles = whole_number("shuffles", shuffles, most=MOST_SHUFFLES)
    seed = whole_number("seed", seed)
    if by in ("sharing", "gaps"):
        table = read_domains(domains, "The domains", columns=columns)
    else:
        sites = SiteRows.read(domains, "The domains", columns)
        table = sites.edges
    peak_table = read_peaks(peaks, "The peaks", known=chroms_of(table))
    chroms = chroms_in_both(
        table, peak_table, label(domains, "the domains"), label(peaks, "the peaks")
    )
    shared = table[table["chrom"].isin(chroms)]
    if by == "side":
        groups = by_side(shared, one_bin(tolerance, table))
    elif by == "sharing":
        groups = by_sharing(shared, one_bin(tolerance, table))
    elif by == "gaps":
        groups = by_place(shared)
    else:
        groups = by_column(sites, by, chroms, one_bin(tolerance, table))
    profiles = peak_profiles(groups, peak_table, shuffles=shuffles, seed=seed)
    return tag(profiles, {"side": "peaks", "sharing": "sharing", "gaps": "gaps"}.get(by, "groups"))


@takes_aliases
@shared_parameters
def loop_support(
    domains: Table,
    loops: Table,
    *,
    tolerance: Length | None = None,
    shuffles: int = defaults.Evidence.enrich_shuffles,
    seed: int = defaults.SEED,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Count the loops whose two anchors lie at a domain's two ends.

    Parameters
    ----------
    domains : pandas.DataFrame or path
        Any intervals.
    loops : pandas.DataFrame or path
        BEDPE, or a HiCCUPS list.
    tolerance : int or str, optional
        How far an anchor may be from an end. By default, one bin.
    shuffles : int
        The baseline is the mean over this many random rotations of each chromosome's domains.
    seed : int
        Of the shuffles.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The rows of `domains`, with ``n_loops``, ``is_supported``, ``supported_shuffled`` (the share
        of shuffles that support the domain), and ``support_pvalue``, which is of the whole set.
    """
    shuffles = whole_number("shuffles", shuffles, most=MOST_SHUFFLES)
    seed = whole_number("seed", seed)
    table = read_domains(domains, "The domains", columns=columns)
    pairs = read_pairs(loops, "The loops", known=chroms_of(table))
    name = label(loops, "the loops")
    chroms_in_both(table, pairs, label(domains, "the domains"), name)
    tolerance_bp = one_bin(tolerance, table)
    added = loop_columns(table, pairs, tolerance=tolerance_bp, shuffles=shuffles, seed=seed)
    return tag(table.assign(**added), "loops")


@takes_aliases
@shared_parameters
def histone_ratio(
    domains: Table,
    h3k27me3: Table,
    h3k36me3: Table,
    *,
    fdr: float = defaults.Evidence.histone_fdr,
    shuffles: int = defaults.Evidence.histone_shuffles,
    seed: int = defaults.SEED,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Test whether each domain is dominated by one of two histone marks.

    Parameters
    ----------
    domains : pandas.DataFrame or path
        Any intervals.
    h3k27me3, h3k36me3 : pandas.DataFrame or path
        bigWig or bedGraph tracks. Plain intervals count as a signal of 1.
    fdr : float
        Of the Benjamini-Hochberg test.
    shuffles : int
        The null pools the domains' means over this many shuffles of the signal.
    seed : int
        Of the shuffles.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The rows of `domains`, with ``log10_ratio``, a two-sided ``pvalue``, ``qvalue``, and
        ``mark`` (``H3K27me3``, ``H3K36me3`` or ``neither``).
    """
    fdr = error_rate("fdr", fdr)
    shuffles = whole_number("shuffles", shuffles, 1, most=MOST_SHUFFLES)
    seed = whole_number("seed", seed)
    table = read_domains(domains, "The domains", columns=columns)
    if table.empty:
        return tag(table.assign(**untested(table)), "histones")
    step = signal_step(table, label(domains, "The domains"))
    k27 = mean_signal(h3k27me3, "H3K27me3", table, step)
    k36 = mean_signal(h3k36me3, "H3K36me3", table, step)
    marks = dominant_marks(table, k27, k36, step=step, fdr=fdr, shuffles=shuffles, seed=seed)
    return tag(table.assign(**marks), "histones")
