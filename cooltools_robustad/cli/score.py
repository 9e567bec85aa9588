"""``robustad score``."""

from functools import partial
from typing import Any

import click

from ..errors import require
from . import analysis, options


@click.command()
@options.cool_paths
@click.argument("domains")
@analysis.outputs
@click.option(
    "--by-distance", is_flag=True, help="Give the mean contacts within and between domains instead."
)
@options.columns
@options.view
@options.expected
@click.option(
    "--insulation", metavar="TSV", help="A 'cooltools insulation' table, to read at each end."
)
@options.reading
@options.run_anywhere
@options.comparison
@options.length("--max-size", options.with_default("Largest domain to score.", "max_scored"))
def score(clr: tuple[str, ...], domains: str, by_distance: bool, **given: Any) -> None:
    """Score any caller's domains, one row per input row.

    Several maps, or the cells of a .scool, are summed.
    """
    from ..api.score import contact_frequency, score_domains

    inputs = [clr, domains, given["view_df"], given["expected"], given["insulation"]]
    if by_distance:
        unused = [given.pop(name) for name in ("expected", "insulation", "preset", "gamma", "ties")]
        require(not any(unused), "`by_distance` uses no scores, expected or insulation.")
    analyse = contact_frequency if by_distance else score_domains
    analysis.run(given, inputs, partial(analyse, clr, domains, progress=True))
