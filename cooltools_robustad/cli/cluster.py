"""``robustad cluster``."""

from functools import partial
from typing import Any

import click

from . import console, options, report


@click.command()
@click.argument("domains")
@click.argument("peaks", metavar="PEAKS...", nargs=-1, required=True)
@report.outputs
@click.option("-k", "--n-clusters", default=6, show_default=True, help="Number of groups.")
@report.tolerance
@options.fixed_seed
def cluster(domains: str, peaks: tuple[str, ...], **given: Any) -> None:
    """Group domains by the factors bound at their ends. Needs the 'cluster' extra."""
    from ..api.clustering import cluster_domains

    table = report.report(given, [domains, *peaks], partial(cluster_domains, domains, peaks))
    console.say_counts("Domains", table["cluster"], "cluster ")
