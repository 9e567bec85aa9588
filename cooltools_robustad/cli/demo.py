"""``robustad demo``."""

from pathlib import Path

import click

from . import console
from .call import call
from .plot import plot
from .simulate import simulate

_BINSIZE = 5000


@click.command()
@click.option("-o", "--output", metavar="DIR", required=True, type=click.Path(path_type=Path), help="Folder to fill.")
@click.pass_context
def demo(ctx: click.Context, output: Path) -> None:
    """Simulate a map, call it, plot it, and compare the calls with the truth."""
    from ..api.simulate import recovery
    from ..io.bedframes import read_table

    def run(command: click.Command, *words: object) -> None:
        console.say(f"\n$ cooltools robustad {command.name} " + " ".join(map(str, words)))
        with command.make_context(command.name, list(map(str, words)), ctx) as inner:
            command.invoke(inner)

    def report(what: str, prefix: Path, truth: Path, bins: int) -> None:
        planted = read_table(truth)
        precision, recall, f1 = recovery(read_table(f"{prefix}.domains.bed"), planted, bins * _BINSIZE)
        found = f"found {recall:.0%} of {len(planted)} planted domains"
        click.echo(f"{what}: {found}; {precision:.0%} of calls are true (F1 {f1:.2f})")

    output.mkdir(parents=True, exist_ok=True)
    deep = output / "demo"
    run(simulate, "-o", deep, "--depth", "500M", "--dots", 0.5)
    run(call, f"{deep}.cool", "-o", deep)
    run(plot, f"{deep}.cool", deep, "chr1:2Mb-6Mb", "-o", f"{deep}.png")
    console.say("")
    report("500M pairs, within one bin", deep, output / "demo.truth.bed", 1)
