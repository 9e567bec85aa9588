"""``robustad boundaries``."""

from functools import partial
from typing import Any

import click

from . import options, saving


@click.command()
@options.cool_paths
@options.output
@options.view
@options.reading
@options.run_anywhere
@options.force
@options.comparison
@options.boundary_method
@options.resamples
@options.panel
def boundaries(clr: tuple[str, ...], output: str | None, force: bool, **given: Any) -> None:
    """Score every bin as a left and a right boundary.

    Several maps, or the cells of a .scool, are summed.
    With -o, the record of the run goes to TSV.json.
    """
    from ..api.boundaries import call_boundaries

    make = partial(call_boundaries, clr, progress=True, **given)
    saving.save_table(make, output, [clr, given["view_df"], given["panel"]], force)
