"""``robustad panel``."""

from typing import Any

import click

from ..errors import require
from . import console, options

_samples = click.argument("sources", metavar="COOL...", nargs=-1, required=True)
_output = click.option(
    "-o", "--output", metavar="PANEL", required=True, help="Panel file to write."
)
_names = click.option(
    "--name", "names", metavar="NAME", multiple=True, help="One per sample.  [default: file names]"
)


@click.group()
def panel() -> None:
    """Build, extend, describe or import a reference panel."""


@panel.command()
@_samples
@_output
@_names
@options.view
@options.reading
@options.run_anywhere
@options.force
@options.comparison
@options.boundary_method
def build(sources: tuple[str, ...], output: str, names: tuple[str, ...], **given: Any) -> None:
    """Make a panel from contact maps, saved boundaries tables or a sample sheet."""
    from ..api.panel import build_panel

    _report(build_panel(_named(sources, names), output, progress=True, **given))


@panel.command()
@click.argument("path", metavar="PANEL")
@_samples
@_names
@options.view
@options.reading
@options.run_anywhere
@options.lost_record
def add(path: str, sources: tuple[str, ...], names: tuple[str, ...], **given: Any) -> None:
    """Add contact maps or boundaries tables to a panel."""
    from ..api.panel import add_to_panel

    _report(add_to_panel(path, _named(sources, names), progress=True, **given))


@panel.command()
@click.argument("path", metavar="PANEL")
def info(path: str) -> None:
    """Describe a panel and list its samples."""
    from ..errors import some
    from ..io.panel.store import Panel
    from ..io.tables.write import write_table

    held = Panel(path)
    facts = {
        "samples": len(held.samples),
        "binsize": held.binsize,
        "assembly": held.assembly or "unknown",
        "chromosomes": some(held.scored, 30),
    }
    click.echo("\n".join(f"# {name}: {value}" for name, value in (facts | held.settings).items()))
    write_table(held.samples, None)


@panel.command("import")
@click.argument("source", metavar="PICKLE")
@_output
@click.option(
    "--assembly", help="Assembly to record.  [default: from a name like hg38_5kb_50_600.pkl]"
)
@options.force
def import_(source: str, output: str, assembly: str | None, force: bool) -> None:
    """Convert a panel of the RobusTAD authors' program."""
    from ..api.panel import import_panel

    _report(import_panel(source, output, assembly, force=force))


def _named(sources: tuple[str, ...], names: tuple[str, ...]) -> Any:
    require(
        not names or len(set(names)) == len(names) == len(sources),
        "Give one distinct --name per sample.",
    )
    return dict(zip(names, sources)) or sources


def _report(held: Any) -> None:
    console.say(f"Samples: {len(held.samples)}")
    console.say_wrote(held.path)
