"""``robustad compare``."""

from functools import partial
from typing import Any

import click

from . import options, report


@click.command()
@click.argument("sets", metavar="A B...", nargs=-1, required=True)
@report.outputs
@report.tolerance
@click.option("--shuffles", default=10, show_default=True, help="Shuffles in the baseline.")
@options.fixed_seed
def compare(sets: tuple[str, ...], **given: Any) -> None:
    """Measure the agreement of each two sets of domains."""
    from ..api.comparing import compare_domains

    report.report(given, sets, partial(compare_domains, *sets))
