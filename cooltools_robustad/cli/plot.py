"""``robustad plot``."""

from pathlib import Path
from typing import Any

import click

from ..settings import require
from . import console, options

_TABLES = {"boundaries": ["boundaries.tsv"], "domains": ["domains.tsv", "consensus.tsv"], "ensemble": ["ensemble.tsv"]}


@click.command()
@options.cool_path
@click.argument("prefix")
@click.argument("region")
@click.option("-o", "--output", metavar="FIGURE", required=True, help="A .png, .pdf or .svg file.")
@click.option("--insulation", metavar="TSV", help="A 'cooltools insulation' table to show.")
@click.option("--peaks", metavar="BED", multiple=True, help="Peaks to show; may be repeated.")
@click.option("--compare", metavar="BED", help="A second set of domains to outline.")
@click.option("--vi", is_flag=True, help="Draw the variation of information between Armatus' gammas instead.")
@options.length("--max-distance", "Farthest contacts shown.  [default: enough for the domains]")
@click.option("--title", help="Title.  [default: the region]")
@options.reading
def plot(cool_path: str, prefix: str, region: str, output: str, vi: bool, **given: Any) -> None:
    """Draw a REGION, like chr1:2Mb-5Mb, with the results saved under PREFIX.

    PREFIX is that of 'call' or 'armatus', or any file of domains.
    """
    from ..io.contacts import open_map
    from ..io.output import staged
    from ..options import MapOptions
    from ..plots.region import plot_region
    from ..plots.scales import plot_scales
    from ..plots.style import check_format, save
    from ..plots.triangle import Window

    check_format(output)
    paths = {
        role: [path for end in ends if (path := Path(f"{prefix}.{end}")).exists()] for role, ends in _TABLES.items()
    }
    tables: dict[str, Any] = {role: found[0] for role, found in paths.items() if found} or {"domains": Path(prefix)}
    require(all(path.is_file() for path in tables.values()), f"There are no results with the prefix {prefix}.")
    with staged(output) as (path,):
        contacts = open_map(cool_path, **{name: given.pop(name) for name in MapOptions.__annotations__})
        if vi:
            save(plot_scales(f"{prefix}.ensemble.tsv", Window.parse(region, contacts.genome)), path)
        else:
            save(plot_region(contacts, region, **tables, **given), path)
    console.say_wrote(output)
