"""Time every command and function beside ``cooltools insulation``, and print Markdown tables."""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
import commands
import peers
import scaling
import targets
from printing import Rows, print_table

DEFAULT_PARTS = ("targets", "small", "large", "scaling")
PARTS = (*DEFAULT_PARTS, "peers", "genomes")
_PROGRAM = click.Path(exists=True, dir_okay=False, resolve_path=True)


def _table(part: str, programs: Mapping[str, str | None]) -> tuple[Sequence[str], Rows]:
    if part == "targets":
        return targets.COLUMNS, targets.rows()
    if part == "genomes":
        return targets.COLUMNS, targets.genome_rows(programs["release"])
    if part == "scaling":
        return scaling.COLUMNS, scaling.rows()
    if part == "peers":
        return peers.COLUMNS, peers.rows(programs)
    return (f"Command, {part} map", *commands.COLUMNS), commands.rows(part)


def _print_part(part: str, text: str, programs: Mapping[str, str | None]) -> list[str]:
    """Print the rows whose labels contain `text`. Return the labels of those that failed."""
    start = time.perf_counter()
    columns, rows = _table(part, programs)
    failed = print_table(columns, {label: rows[label] for label in rows if text in label})
    click.echo(f"{part} took {time.perf_counter() - start:.0f} s.", err=True)
    return [f"{label} ({part})" for label in failed]


@click.command(help=__doc__)
@click.option(
    "--work",
    default=Path(__file__).with_name("work"),
    type=click.Path(path_type=Path, resolve_path=True),
    help="Keeps the maps.",
)
@click.option(
    "--only",
    type=click.Choice(PARTS),
    multiple=True,
    help="Run these parts alone.  [default: all but genomes]",
)
@click.option("--rows", "text", default="", help="Run only the rows whose labels contain this.")
@click.option("--ontad", type=_PROGRAM, help="The OnTAD program.")
@click.option("--armatus", type=_PROGRAM, help="The Armatus program.")
@click.option("--robustad", type=_PROGRAM, help="The RobusTAD authors' program.")
@click.option("--hicfindtads", type=_PROGRAM, help="HiCExplorer's hicFindTADs program.")
@click.option("--mustache", type=_PROGRAM, help="The Mustache program.")
@click.option("--release", type=_PROGRAM, help="The cooltools program of another release of ours.")
def main(work: Path, only: tuple[str, ...], text: str, **programs: str | None) -> None:
    """Run the parts asked for."""
    parts = list(only or DEFAULT_PARTS)
    if any(programs.values()) and not only:
        parts.append("peers")
    warnings.simplefilter("ignore")
    work.mkdir(parents=True, exist_ok=True)
    failed = []
    with tempfile.TemporaryDirectory(dir=work) as outputs:
        os.chdir(outputs)
        commands.warm_up()
        for part in parts:
            failed += _print_part(part, text, programs)
        os.chdir(work)
    if failed:
        sys.exit("Failed: " + "; ".join(failed))


if __name__ == "__main__":
    main()
