"""``robustad describe``."""

from typing import Any

import click

from .. import defaults
from . import console, options


@click.command()
@click.argument("sites")
@options.output
@click.option("--genes", metavar="FILE", help="GTF, GFF3, genePred or BED.")
@click.option(
    "--peaks", metavar="[NAME=]FILE", multiple=True, help="Peaks or motifs; may be repeated."
)
@click.option(
    "--signal", metavar="[NAME=]FILE[:COLUMN]", multiple=True, help="A track; may be repeated."
)
@click.option(
    "--flank",
    metavar="LENGTH",
    default=defaults.Evidence.describe_flank,
    show_default=True,
    help="How far from a boundary genes and signal count.",
)
@options.length("--tolerance", "How far from a boundary a peak counts.  [default: one bin]")
@click.option("--of-boundaries", is_flag=True, help="Of a prefix, take the boundaries.")
@options.columns
@options.aliases
@options.force
def describe(sites: str, output: str | None, force: bool, **given: Any) -> None:
    """List the genes, peaks and signal at each boundary or domain.

    SITES is any file of domains or boundaries, or the prefix of a run. Each row is written with
    more columns.
    """
    from ..annotation.prefixes import find_sites
    from ..api.describe import describe_sites
    from ..io.staging import staged
    from ..io.tables.write import with_whole_numbers, write_table

    source = find_sites(sites, given["of_boundaries"])
    inputs = [source, given["genes"]]
    for role in ("peaks", "signal"):
        given[role] = options.named_files(given[role], role) or None
        inputs += (given[role] or {}).values()
    with staged(output, inputs=inputs, force=force) as (path,):
        table = describe_sites(source, **given)
        write_table(with_whole_numbers(table), path)
    console.say(f"Sites: {len(table)}")
    console.say_wrote(output)
