"""``robustad report``."""

from typing import Any

import click

from . import console, options


@click.command()
@options.cool_paths
@click.argument("prefix")
@click.option("-o", "--output", metavar="HTML", required=True, help="The page.")
@click.option("--genes", metavar="FILE", help="Genes to draw and to search: BED, GTF or GFF.")
@click.option(
    "--signal", metavar="[NAME=]FILE[:COLUMN]", multiple=True, help="A track; may be repeated."
)
@click.option("--loops", metavar="BEDPE", help="Loops to mark on the map.")
@options.expected
@click.option("--title", help="Heading.  [default: the last part of PREFIX]")
@options.run_anywhere
@options.force
@options.aliases
def report(clr: tuple[str, ...], prefix: str, output: str, **given: Any) -> None:
    """Write one offline page to browse the results saved under PREFIX, and to send.

    PREFIX is that of 'call', 'rearrange', 'diff' or 'cohort'. For the last two, COOL is any of
    their maps. Several maps, or the cells of a .scool, are summed.
    """
    from ..report.write import write_report

    given["signal"] = options.named_files(given["signal"], "signal")
    write_report(clr, prefix, output, progress=True, **given)
    console.say_wrote(output)
