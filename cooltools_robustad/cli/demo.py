"""``robustad demo``."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from . import console, options
from .call import call
from .plot import plot
from .report import report
from .simulate import simulate

_BINSIZE = 5000


@click.command()
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    required=True,
    type=click.Path(path_type=Path),
    help="Folder to fill.",
)
@options.force
@click.pass_context
def demo(ctx: click.Context, output: Path, force: bool) -> None:
    """Simulate a map, call it, plot it, show what a panel adds, and write a report."""
    from ..api.panel import build_panel
    from ..api.simulate import simulate as simulate_map
    from ..io.ownership import is_record
    from ..io.staging import Unnamed, check_target
    from ..io.tables.intervals import read_table
    from ..simulation.maps import recovery

    def run(command: click.Command, *words: object) -> None:
        if force:
            words = (*words, "--force")
        console.say(f"\n$ cooltools robustad {command.name} " + " ".join(map(str, words)))
        with command.make_context(command.name, list(map(str, words)), ctx) as inner:
            command.invoke(inner)

    def say_recovery(what: str, prefix: Path, bins: int) -> None:
        planted = read_table(output / "demo.truth.bed")
        precision, recall, f1 = recovery(
            read_table(f"{prefix}.domains.bed"), planted, bins * _BINSIZE
        )
        found = f"found {recall:.0%} of {len(planted)} planted domains"
        click.echo(f"{what}: {found}; {precision:.0%} of calls are true (F1 {f1:.2f})")

    output.mkdir(parents=True, exist_ok=True)
    deep = output / "demo"
    for ending in ("png", "html"):
        page = Unnamed(f"{deep}.{ending}", lambda own: is_record(own.with_suffix(".json")))
        check_target(page, force=force)
    run(simulate, "-o", deep, "--depth", "500M", "--dots", 0.5)
    run(call, f"{deep}.cool", "-o", deep)
    run(plot, f"{deep}.cool", deep, "chr1:2.7Mb-4.95Mb", "-o", f"{deep}.png")
    shallow = output / "shallow"
    reference = output / "panel.h5"
    run(simulate, "-o", shallow, "--depth", "62M", "--dots", 0.5)
    console.say("\nSimulating related samples for a panel.")
    with TemporaryDirectory() as folder:
        related = [Path(folder, f"sample{i}.cool") for i in range(1, 7)]
        for i, path in enumerate(related, 1):
            simulate_map(path, sample=i, dots=0.5, drop=0.1, variation=0.2)
        build_panel(related, reference, force=force)
    run(call, f"{shallow}.cool", "-o", shallow)
    run(call, f"{shallow}.cool", "--panel", reference, "-o", output / "refined")
    run(report, f"{deep}.cool", deep, "-o", f"{deep}.html")
    console.say("")
    say_recovery("500M pairs, within one bin", deep, 1)
    say_recovery("62M pairs, on the exact bins", shallow, 0)
    say_recovery(
        f"62M pairs with a panel of {len(related)}, on the exact bins", output / "refined", 0
    )
