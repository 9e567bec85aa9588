"""``robustad cluster``."""

from functools import partial
from typing import Any

import click

from .. import defaults
from . import analysis, console, options


@click.command()
@click.argument("domains")
@click.argument("peaks", metavar="PEAKS...", nargs=-1, required=True)
@analysis.outputs
@click.option(
    "-k",
    "--n-clusters",
    default=defaults.Evidence.n_clusters,
    show_default=True,
    help="Number of groups.",
)
@analysis.tolerance
@options.fixed_seed
@click.option("--motifs", metavar="BED", help="Stranded CTCF sites: add each domain's orientation.")
@click.option("--signal", metavar="TRACK", help="A bigWig or bedGraph to profile around the ends.")
@options.columns
@options.aliases
def cluster(domains: str, peaks: tuple[str, ...], **given: Any) -> None:
    """Group domains by the factors bound at their ends. Needs the 'cluster' extra."""
    from ..api.cluster import cluster_domains

    inputs = [domains, *peaks, given["motifs"], given["signal"]]
    table = analysis.run(given, inputs, partial(cluster_domains, domains, peaks))
    console.say_counts("Domains", table["cluster"], "cluster ")
