"""``robustad domains``."""

from functools import partial
from typing import Any

import click

from . import options, saving


@click.command()
@options.cool_path
@click.argument("boundaries")
@options.output
@options.columns
@options.view
@options.reading
@options.run_anywhere
@options.force
@options.comparison
@options.scoring
@options.domain_method
def domains(clr: str, boundaries: str, output: str | None, force: bool, **given: Any) -> None:
    """Pair the calls of a boundaries or insulation table into nested domains.

    The view, resolution, weights and settings default to those in the table's record.
    """
    from ..api.domains import call_domains

    make = partial(call_domains, clr, boundaries, progress=True, **given)
    saving.save_table(make, output, [clr, boundaries, given["view_df"]], force)
