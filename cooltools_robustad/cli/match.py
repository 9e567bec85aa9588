"""``robustad match``."""

from typing import Any

import click

from . import analysis, console, options


@click.command()
@click.argument("a")
@click.argument("b")
@options.output
@options.columns
@options.aliases
@options.force
@analysis.tolerance
def match(a: str, b: str, output: str | None, force: bool, **given: Any) -> None:
    """Say what became of each domain between two sets.

    A and B are any files of domains. Each domain is shared, shifted, split, merged, lost (from A)
    or gained (in B). Only coordinates are compared; 'diff' tests the contacts. --columns is for A.
    """
    from ..api.match import match_domains
    from ..changes.events import EVENTS
    from ..io.staging import staged
    from ..io.tables.write import write_table

    with staged(output, inputs=[a, b], force=force) as (path,):
        table = match_domains(a, b, **given)
        write_table(table, path)
    parts = []
    for which in "ab":
        events = table["event"][table["set"] == which].tolist()
        counts = ", ".join(f"{event}: {events.count(event)}" for event in EVENTS if event in events)
        parts.append(f"{which.upper()}: {len(events)}" + (f" ({counts})" if counts else ""))
    console.say("Domains in " + "; in ".join(parts))
    console.say_wrote(output)
