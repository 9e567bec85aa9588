"""``robustad call``."""

from typing import Any

import click

from . import console, options, saving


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
    from ..io.maps.contact_map import genome_of
    from ..io.tables.viewers import check_big

    if bigwig:
        check_big(genome_of(clr).chromsizes)
    endings = saving.call_endings(bigwig)
    inputs = [clr, given["view_df"], given["panel"]]
    with saving.prefixed(prefix, endings, inputs, force, optional=saving.BIGWIGS) as paths:
        boundaries, domains = call_tads(clr, progress=True, **given)
        saving.write_calls(boundaries, domains, paths)
        console.say_summary(boundaries, domains)
