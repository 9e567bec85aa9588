"""``robustad simulate``."""

from typing import Any

import click

from .. import defaults
from . import console, options


def _number(name: str, default: float, help: str) -> options.Decorator:
    return click.option(name, default=default, show_default=True, help=help)


@click.command()
@options.prefix
@click.option(
    "--chromsizes",
    default=defaults.Simulation.chromsizes,
    show_default=True,
    help="Lengths, or 'human'.",
)
@options.length("--resolution", "Bin size.", default=defaults.Simulation.resolution)
@click.option(
    "--depth",
    default=defaults.Simulation.depth,
    show_default=True,
    help="Read pairs per human-sized genome.",
)
@_number("--trans", defaults.Simulation.trans, "Share of pairs between chromosomes.")
@_number("--bias", defaults.Simulation.bias, "Standard deviation of the bins' log visibility.")
@_number("--masked", defaults.Simulation.masked, "Share of masked bins.")
@_number("--stripes", defaults.Simulation.stripes, "Share of domains with edge stripes.")
@_number("--dots", defaults.Simulation.dots, "Share of domains with a corner dot.")
@click.option(
    "--drop",
    type=float,
    help="Share of the genome's domains that this sample, or each cell type, lacks.  "
    f"[default: 0, or {defaults.Simulation.drop_in_cells} with --cells]",
)
@_number("--variation", defaults.Simulation.variation, "Spread of domain strength between samples.")
@_number("--seed", defaults.SEED, "Fixes the genome; maps with one seed are related.")
@_number("--sample", defaults.Simulation.sample, "Fixes this sample's bias and noise.")
@click.option("--condition", type=int, help="Fixes which domains are dropped.  [default: --sample]")
@click.option(
    "--cells", type=int, metavar="N", help="Share the depth among 3 to 100,000 cells of 3 types."
)
@options.force
def simulate(prefix: str, force: bool, **given: Any) -> None:
    """Make a balanced map with planted nested domains.

    Writes PREFIX.cool and PREFIX.truth.bed. With --cells, writes PREFIX.scool, the labels
    PREFIX.obs.csv, and PREFIX.TYPE.truth.bed for the types A, B and C.
    """
    if given["cells"] is None:
        _write_map(prefix, force, given)
    else:
        _write_cells(prefix.removesuffix(".scool"), force, given)


def _write_cells(prefix: str, force: bool, given: dict[str, Any]) -> None:
    from ..api.simulate import simulate
    from ..io.ownership import is_result
    from ..io.staging import Unnamed, staged
    from ..io.tables.write import write_bed
    from ..simulation.tissue import CELL_TYPES

    beds = [f"{prefix}.{name}.truth.bed" for name in CELL_TYPES]
    with staged(*(Unnamed(bed, is_result) for bed in beds), force=force) as paths:
        _, truth = simulate(f"{prefix}.scool", force=force, **given)
        for name, path in zip(CELL_TYPES, paths):
            write_bed(truth[truth["cell_type"] == name], path, score="fold")
    console.say_counts("Domains", truth["cell_type"], "type ")
    console.say_wrote(f"{prefix}.scool", f"{prefix}.obs.csv", *beds)


def _write_map(prefix: str, force: bool, given: dict[str, Any]) -> None:
    from ..api.simulate import simulate
    from ..io.ownership import is_result
    from ..io.staging import Unnamed, staged
    from ..io.tables.write import write_bed

    targets = [prefix.removesuffix(".cool") + end for end in (".cool", ".truth.bed")]
    with staged(Unnamed(targets[1], is_result), force=force) as (path,):
        _, truth = simulate(targets[0], force=force, **given)
        write_bed(truth, path, score="fold")
    console.say_domains(truth)
    console.say_wrote(*targets)
