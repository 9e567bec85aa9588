"""The usual figure of each validation table."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from ..errors import one_of, require, some
from ..evidence.kinds import kind_of
from .cluster import draw_clusters
from .compare import draw_comparison, draw_gammas
from .enrich import draw_gaps, draw_histones, draw_loop_support, draw_peak_profiles, draw_sharing
from .pileup import draw_pileups
from .score import draw_domain_scores, draw_frequencies
from .style import styled


class _Kind(NamedTuple):
    draw: Callable[[pd.DataFrame], Figure]
    columns: tuple[str, ...]  # every table of the kind has them all


_KINDS = {
    "score": _Kind(draw_domain_scores, ("score", "unmasked_score", "mean_oe")),
    "frequency": _Kind(draw_frequencies, ("distance", "within", "between")),
    "pileup": _Kind(draw_pileups, ("data", "n", "clr")),
    "compare": _Kind(draw_comparison, ("a", "b", "moc", "moc_shuffled")),
    "gammas": _Kind(draw_gammas, ("gamma", "ensemble", "b", "moc", "size_median_a")),
    "peaks": _Kind(draw_peak_profiles, ("side", "strand", "offset", "peaks_per_boundary")),
    "groups": _Kind(draw_peak_profiles, ("group", "strand", "offset", "peaks_per_boundary")),
    "sharing": _Kind(draw_sharing, ("n_domains", "strand", "offset", "peaks_per_boundary")),
    "gaps": _Kind(draw_gaps, ("place", "strand", "offset", "peaks_per_mb")),
    "loops": _Kind(draw_loop_support, ("n_loops", "is_supported")),
    "histones": _Kind(draw_histones, ("log10_ratio", "qvalue", "mark")),
    "cluster": _Kind(draw_clusters, ("umap1", "umap2", "cluster")),
}


def plot_result(table: pd.DataFrame, *, kind: str | None = None) -> Figure:
    """Draw the usual figure for a table of scores, comparisons, enrichments, clusters or pileups.

    Parameters
    ----------
    table : pandas.DataFrame
        From `score_domains`, `contact_frequency`, `compare_domains`, `peak_enrichment`,
        `loop_support`, `histone_ratio`, `cluster_domains` or `pileup_domains`.
    kind : str, optional
        The figure: ``score``, ``frequency``, ``pileup``, ``compare``, ``gammas``, ``peaks``,
        ``groups``, ``sharing``, ``gaps``, ``loops``, ``histones`` or ``cluster``. By default, that
        of the last function that the table went through. A table read from a file needs it only if
        it has the columns of several.

    Returns
    -------
    matplotlib.figure.Figure
    """
    kind = one_of("kind", kind or kind_of(table) or _kind_by_columns(table), _KINDS)
    lacking = _lacking(table, kind)
    require(not lacking, f"The {kind} figure needs the columns {some(lacking)}.")
    with styled():
        return _KINDS[kind].draw(table)


def _lacking(table: pd.DataFrame, kind: str) -> list[str]:
    return [column for column in _KINDS[kind].columns if column not in table]


def _kind_by_columns(table: pd.DataFrame) -> str:
    kinds = [kind for kind in _KINDS if not _lacking(table, kind)]
    require(kinds, "There is no figure for this table.")
    require(len(kinds) == 1, f"This table has several figures. Set `kind` to one: {some(kinds)}.")
    return kinds[0]
