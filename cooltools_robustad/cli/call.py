"""``robustad call``."""

from typing import Any

import click

from . import console, options, saving

_TABLES = ["boundaries.tsv", "boundaries.bed", "domains.tsv", "domains.bed", "primary.bed", "json"]
_BIGWIGS = ["left_score.bw", "right_score.bw"]


@click.command()
@options.cool_paths
@options.prefix
@options.bigwig
@options.view
@options.reading
@options.run_anywhere
@options.force
@options.comparison
@options.boundary_method
@options.resamples
@options.panel
@options.domain_method
def call(clr: tuple[str, ...], prefix: str, bigwig: bool, force: bool, **given: Any) -> None:
    """Call boundaries and nested domains.

    Several maps, or the cells of a .scool, are summed.

    Writes PREFIX.domains.tsv and .bed, PREFIX.primary.bed (one flat set of TADs),
    PREFIX.boundaries.tsv (every bin) and .bed (the calls), and the record PREFIX.json.
    """
    from ..api.call import call_tads
    from ..calling.tables import physical_boundaries
    from ..io.maps.contact_map import genome_of
    from ..io.tables.viewers import check_big, write_bigwig
    from ..io.tables.write import write_bed, write_table
    from ..record import RunRecord

    if bigwig:
        check_big(genome_of(clr).chromsizes)
    endings = [*_TABLES, *_BIGWIGS] if bigwig else _TABLES
    inputs = [clr, given["view_df"], given["panel"]]
    with saving.prefixed(prefix, endings, inputs, force, optional=_BIGWIGS) as paths:
        boundaries, domains = call_tads(clr, progress=True, **given)
        edges = physical_boundaries(boundaries)
        record = RunRecord.of(boundaries).naming(edges)
        write_bed(edges, paths["boundaries.bed"])
        write_bed(domains[domains["is_primary"]], paths["primary.bed"])
        write_table(boundaries, paths["boundaries.tsv"])
        write_table(domains, paths["domains.tsv"])
        write_bed(domains, paths["domains.bed"])
        record.write(paths["json"])
        if bigwig:
            for ending in _BIGWIGS:
                column = ending.removesuffix(".bw")
                write_bigwig(boundaries, column, record.chromsizes, paths[ending])
        console.say_summary(boundaries, domains)
