"""``robustad armatus``."""

from typing import Any

import click

from .. import defaults
from . import console, options, saving


@click.command()
@options.cool_paths
@options.prefix
@options.view
@options.reading
@options.run_anywhere
@options.force
@click.option(
    "--preset",
    type=click.Choice(["default", "reference"]),
    help="Defaults: ours, or the authors' program's.",
)
@click.option(
    "--gamma-max", default=defaults.Armatus.gamma_max, show_default=True, help="Finest scale."
)
@click.option(
    "--gamma-step",
    default=defaults.Armatus.gamma_step,
    show_default=True,
    help="Step between scales, from 0.",
)
@click.option("--gamma", type=float, help="Run this one scale instead.")
@click.option(
    "--top-k", default=defaults.Armatus.top_k, show_default=True, help="Solutions per scale."
)
@click.option(
    "--min-samples",
    default=defaults.Armatus.min_samples,
    show_default=True,
    help="Windows that a domain length needs.",
)
@click.option(
    "--transform",
    type=click.Choice(["none", "log"]),
    default=defaults.Armatus.transform,
    show_default=True,
    help="Of each pixel.",
)
@click.option(
    "--ignore-diags",
    type=int,
    help=options.with_default("Diagonals to ignore, from the main one.", "armatus_ignore_diags"),
)
@options.length("--min-size", options.with_default("Smallest domain.", "armatus_min_size"))
@options.length("--max-size", "Largest domain.  [default: no limit]")
@click.option(
    "--fdr",
    type=float,
    help=options.with_default(
        "False discovery rate of the consensus; 1, as in the reference preset, keeps all.",
        "armatus_fdr",
    ),
)
@options.seed
def armatus(clr: tuple[str, ...], prefix: str, force: bool, **given: Any) -> None:
    """Call multiscale and consensus domains by Armatus.

    Several maps, or the cells of a .scool, are summed.

    Writes PREFIX.consensus.tsv, PREFIX.consensus.bed, PREFIX.ensemble.tsv and PREFIX.armatus.json.
    """
    from ..api.armatus import call_multiscale
    from ..io.tables.write import write_bed, write_table
    from ..record import RunRecord

    endings = ["consensus.tsv", "consensus.bed", "ensemble.tsv", "armatus.json"]
    with saving.prefixed(prefix, endings, [clr, given["view_df"]], force) as paths:
        consensus, ensemble = call_multiscale(clr, progress=True, **given)
        write_table(consensus, paths["consensus.tsv"])
        write_bed(consensus, paths["consensus.bed"], score="persistence")
        write_table(ensemble, paths["ensemble.tsv"])
        RunRecord.of(consensus).write(paths["armatus.json"])
        console.say_summary(consensus)
        console.say(f"Domains: {len(consensus)} in the consensus, {len(ensemble)} in all solutions")
