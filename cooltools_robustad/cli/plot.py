"""``robustad plot``."""

from typing import Any

import click

from . import console, options


@click.command()
@options.cool_path
@click.argument("prefix")
@click.argument("region")
@click.option("-o", "--output", metavar="FIGURE", required=True, help="A .png, .pdf or .svg file.")
@options.length("--max-distance", "Farthest contacts shown.  [default: enough for the domains]")
@click.option("--title", help="Title.  [default: the region]")
@options.reading
def plot(cool_path: str, prefix: str, region: str, output: str, **given: Any) -> None:
    """Draw a REGION, like chr1:2Mb-5Mb, with the results saved under PREFIX."""
    from ..io.output import staged
    from ..plots.region import plot_region
    from ..plots.style import check_format, save

    check_format(output)
    with staged(output) as (path,):
        save(plot_region(cool_path, region, f"{prefix}.boundaries.tsv", f"{prefix}.domains.tsv", **given), path)
    console.say_wrote(output)
