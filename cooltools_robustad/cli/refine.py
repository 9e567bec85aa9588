"""``robustad refine``."""

from functools import partial
from typing import Any

import click

from . import options, saving


@click.command()
@click.argument("boundaries")
@click.option("--panel", metavar="PANEL", required=True, help="Reference panel.")
@options.output
@options.run
@options.force
@options.aliases
@options.refinement
@options.lost_record
def refine(boundaries: str, panel: str, output: str | None, force: bool, **given: Any) -> None:
    """Refine the calls of a boundaries table with a panel.

    Rescue needs the map: use 'boundaries --panel' for both.
    """
    from ..api.refine import refine_boundaries

    make = partial(refine_boundaries, boundaries, panel, **given)
    saving.save_table(make, output, [boundaries, panel], force)
