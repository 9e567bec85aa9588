"""``robustad pileup``."""

from pathlib import Path
from typing import Any

import click

from .. import defaults
from . import console, options


@click.command()
@click.argument("maps", metavar="COOL...", nargs=-1, required=True)
@click.argument("domains")
@options.prefix
@click.option("--plot", metavar="FIGURE", help="The figure.  [default: PREFIX.png]")
@click.option("--by", metavar="COLUMN", help="Also pile up each group of rows, as by change.")
@click.option("--by-level", is_flag=True, help="Also pile up each level on its own.")
@click.option(
    "--size",
    default=defaults.Evidence.pileup_size,
    show_default=True,
    help="Pixels across rescaled domains; odd.",
)
@options.length(
    "--flank",
    options.with_default(
        "Reach to each side of a boundary. With domains, pile up their ends.", "pileup_flank"
    ),
)
@options.columns
@options.view
@options.expected
@options.reading
@options.run
@options.force
def pileup(
    maps: tuple[str, ...], domains: str, prefix: str, plot: str | None, force: bool, **given: Any
) -> None:
    """Pile up rescaled domains, or boundaries, with coolpuppy. Needs the 'pileup' extra.

    DOMAINS is any file of domains, or any boundary list. Several maps share one scale. Writes
    PREFIX.clpy and a figure.
    """
    from ..api.pileup import pileup_domains
    from ..io.maps.bridge import import_coolpuppy
    from ..io.ownership import is_pileup
    from ..io.staging import Unnamed, staged
    from ..plots.evidence import plot_result
    from ..plots.style import check_format, save

    saved = Unnamed(f"{prefix}.clpy", is_pileup)
    targets = saved, plot or Unnamed(f"{prefix}.png", lambda _: is_pileup(Path(saved)))
    check_format(str(targets[1]))
    storage = import_coolpuppy("lib.io")
    inputs = [*maps, domains, given["view_df"], given["expected"]]
    with staged(*targets, inputs=inputs, force=force, is_own=is_pileup) as (path, figure):
        pups = pileup_domains(maps, domains, **given)
        save(plot_result(pups), figure)
        storage.save_pileup_df(str(path), pups)
    what = "domains" if pups["rescale"].all() else "boundaries"
    console.say(f"Piled up {pups['n'].max()} {what}")
    console.say_wrote(*targets)
