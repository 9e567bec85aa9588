"""``robustad compare``."""

from functools import partial
from typing import Any

import click

from .. import defaults
from . import analysis, options


@click.command()
@click.argument("sets", metavar="A B...", nargs=-1, required=True)
@analysis.outputs
@analysis.tolerance
@click.option(
    "--shuffles",
    default=defaults.Evidence.compare_shuffles,
    show_default=True,
    help="Shuffles in the baseline.",
)
@options.fixed_seed
@click.option(
    "--by-gamma", is_flag=True, help="A is an ensemble.tsv: compare each gamma with the others."
)
@options.columns
@options.aliases
def compare(sets: tuple[str, ...], **given: Any) -> None:
    """Measure the agreement of each two sets of domains.

    The figure of four or more sets is a clustered heatmap. --columns is for A.
    """
    from ..api.compare import compare_domains

    analysis.run(given, sets, partial(compare_domains, *sets))
