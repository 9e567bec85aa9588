"""The domains and boundaries around genes, peaks, variants or pairs."""

import pandas as pd

from .. import defaults
from ..annotation.columns import annotation_columns, is_tested
from ..annotation.domains import (
    boundaries_beside,
    domain_ends,
    find_domains,
    listed_boundaries,
    primary_rows,
    with_positions,
)
from ..annotation.features import features_to_annotate
from ..annotation.joining import side_by_side
from ..calling.saved_tables import read_beside
from ..calling.tables import SAME_EDGE
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require, some, warn
from ..io.tables.coordinates import anchors_of
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_calls, read_domains, read_features
from ..io.tables.vcf import BREAKENDS
from ..record import RunRecord
from ..units import Length, parse_length
from ..variants.consequences import consequence_columns
from ..variants.reading import junctions_of, may_be_structural, respelled


@takes_aliases
@shared_parameters
def annotate_features(
    domains: Table,
    features: Table,
    *,
    boundaries: Table | None = None,
    genes: Table | None = None,
    all_levels: bool = False,
    changed: bool = False,
    flank: Length = defaults.Evidence.describe_flank,
    tolerance: Length | None = None,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Find the domains and boundaries around genes, peaks, variants or pairs.

    A feature is inside a domain if all of it is, so one that spans a boundary belongs only to the
    domains that hold both sides. A pair reaches from the middle of one anchor to that of the other.

    Parameters
    ----------
    domains : DataFrame or path
        Any domains, which may be nested, cross or repeat; or the prefix of a saved run.
    features : DataFrame or path
        Intervals, points, pairs of anchors, a VCF or BCF, or the genes of a GTF or GFF. `columns`
        applies to this table. A file's column holds numbers only if they would be written back as
        they were typed, and otherwise text.
    boundaries : DataFrame or path, optional
        Any boundary list, in place of the domains' ends. The ends have their strengths from the
        boundaries table under the domains' prefix, or else from their strongest domain.
    genes : DataFrame or path, optional
        GTF, GFF3, genePred or BED, to list the genes that structural variants expose.
    all_levels : bool
        Judge structural variants by all domains, and not only by the primary set.
    changed : bool
        Keep only the features inside a domain that `diff_tads` or `call_cohort` found changed,
        or near such a boundary.
    flank : int or str
        With `changed`, how near that boundary must be.
    tolerance : int or str, optional
        Neighbouring ends this near count as one boundary. By default one bin (5 kb of finer bins)
        if the domains have a record, and otherwise 0.
    {shared}

    Returns
    -------
    pandas.DataFrame
        The rows of `features` in order, with these columns added. A name that is taken gets a
        trailing ``_``. Domains are named ``chrom:start-end``.

        - ``innermost_domain`` (for pairs, ``shared_domain``), ``primary_domain`` and
          ``outermost_domain``.
        - ``nearest_boundary`` and ``boundary_distance``, except for pairs.
        - ``boundaries_spanned`` (for pairs, ``boundaries_crossed``), and of those the
          ``strongest_boundary`` and its ``strongest_strength``.
        - With tested domains: the smallest ``changed_domain``, and its ``domain_change``,
          ``domain_effect`` and so on.
        - With `changed` and tested boundaries: the nearest ``changed_boundary`` within `flank`,
          and its ``boundary_change``, ``boundary_effect`` and so on.

        All are missing for a pair on two chromosomes, and on a chromosome with no boundary.

        Structural variants (VCF, BEDPE with strands, or BED with types) also get ``sv_type``,
        ``domain1`` and ``domain2`` at their breakends, ``consequence`` (``within_domain``,
        ``fusion``, ``neo_domain`` or ``shuffled``), the strongest ``affected_boundary`` and its
        ``affected_strength``; and with `genes`, ``genes_exposed``.
    """
    source = find_domains(domains, prefer_tested=changed)
    name = label(source, "the domains")
    table = read_domains(source, "The domains")
    require(
        not changed or is_tested(table) or table.empty,
        "`changed` needs tested domains, from 'diff' or 'cohort'; there is no change or trend "
        f"column in {name}.",
    )
    chroms = table["chrom"].unique().tolist()
    flank_bp = parse_length(flank, "`flank`")
    rows = features_to_annotate(features, columns)
    placed = rows  # with the domains' names for chromosomes; the result keeps the user's
    used = {chrom for column, _, _ in anchors_of(rows) for chrom in rows[column].unique()} - {"."}
    if chroms and not used <= set(chroms):
        placed = read_features(rows, label(features, "The features"), known=chroms)
    tolerance_bp = _same_boundary(tolerance, source, table)
    if boundaries is None:
        beside = boundaries_beside(source)
        listed = beside and read_beside(beside, source)
        ends = domain_ends(table, listed, tolerance_bp)
    else:
        listed = read_calls(boundaries, "The boundaries", known=chroms or None)
        ends = listed_boundaries(listed, label(boundaries, "The boundaries"))
    tested = None
    if changed and listed is not None and is_tested(listed):
        tested = with_positions(listed)

    covered = {".", *chroms, *ends["chrom"].unique()}
    if lacking := [chrom for chrom in placed["chrom"].unique() if chrom not in covered]:
        warn(f"Nothing in {name} lies on {some(lacking)}, so the features there get no values.")
    added = annotation_columns(placed, table, ends, tolerance_bp, tested, flank_bp)
    variants = _structural_variants(rows, chroms, label(features, "The features"))
    if variants is not None:
        judged = table if all_levels else table.iloc[primary_rows(table)]
        if boundaries is None:
            ends = domain_ends(judged, listed, tolerance_bp)
        gene_table = None if genes is None else read_genes(genes, known=chroms or None)
        rows, added = _with_types(rows, added, variants["sv_type"])
        added = added.join(consequence_columns(variants, judged, ends, gene_table))
    elif len(rows) and (genes is not None or all_levels):
        warn("The features have no structural variants, so `genes` and `all_levels` do nothing.")
    annotated = side_by_side(rows, added)
    if not changed:
        return annotated
    is_kept = added.filter(["changed_domain", "changed_boundary"]).notna().any(axis=1)
    return annotated[is_kept].reset_index(drop=True)


def _structural_variants(rows: pd.DataFrame, chroms: list[str], name: str) -> pd.DataFrame | None:
    """The junction of each row, if any row is a structural variant."""
    if not may_be_structural(rows):
        return None
    variants = junctions_of(rows)
    if (variants["sv_type"] == "").all():
        return None
    return respelled(variants, chroms, name)


def _with_types(
    rows: pd.DataFrame, added: pd.DataFrame, types: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables, with ``sv_type`` in one. That of a VCF is ours, so it may be replaced."""
    if "sv_type" not in rows:
        return rows, added.assign(sv_type=types)
    if set(BREAKENDS) <= set(rows) or rows["sv_type"].tolist() == types.tolist():
        return rows.assign(sv_type=types), added
    return rows, added.assign(sv_type=types)


def _same_boundary(tolerance: Length | None, source: Table, table: pd.DataFrame) -> int:
    """How near two ends must be to be one boundary, in bp."""
    if tolerance is not None:
        return parse_length(tolerance, "`tolerance`")
    record = RunRecord.find(source, table)
    return 0 if record is None else max(record.genome.binsize, SAME_EDGE)
