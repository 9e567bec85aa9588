"""``robustad export``."""

from collections.abc import Mapping
from pathlib import Path

import click

from . import console, options

_FORMATS = click.Choice(
    ["juicebox", "bedpe", "higlass", "bigbed", "pygenometracks"], case_sensitive=False
)
_SAVED = ("domains.tsv", "consensus.tsv", "domains.diff.tsv", "domains.cohort.tsv")


@click.command()
@click.argument("prefix")
@click.option("--format", type=_FORMATS, required=True, help="juicebox and bedpe are the same.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="[default: PREFIX.domains.bedpe, .higlass.bedpe, .bb or .ini]",
)
@click.option(
    "--chromsizes",
    metavar="FILE",
    help="Chromosome sizes, or a contact map.  [default: from the record]",
)
@options.columns
@options.aliases
@options.force
def export(
    prefix: str,
    format: str,
    output: str | None,
    chromsizes: str | None,
    columns: str | None,
    force: bool,
) -> None:
    """Write domains for Juicebox, HiGlass, pyGenomeTracks or a genome browser.

    PREFIX is that of 'call', 'armatus', 'diff' or 'cohort', tried in that order, or any file of
    domains. Tested domains are coloured by their change or trend, and others by level.
    """
    from ..api.export import ENDINGS, export_domains
    from ..calling.saved_tables import read_beside
    from ..io.ownership import is_exported
    from ..io.staging import Unnamed, check_target, is_stream

    saved = [Path(f"{prefix}.{ending}") for ending in _SAVED]
    source = next((path for path in saved if path.exists()), Path(prefix))
    target = output or Unnamed(source.with_suffix(ENDINGS[format]), is_exported)
    if not is_stream(target):
        check_target(target, [chromsizes], force)
    sizes = _read_sizes(chromsizes) if chromsizes else None
    scores = Path(f"{prefix}.boundaries.tsv")
    boundaries = None
    if format == "pygenometracks" and source == saved[0] and scores.exists():
        boundaries = read_beside(scores, source)
    written = export_domains(
        source, target, format, sizes, boundaries=boundaries, columns=columns, force=force
    )
    console.say_wrote(*written)


def _read_sizes(path: str) -> Mapping[str, int]:
    from ..io.maps.contact_map import genome_of, is_map
    from ..io.tables.chromsizes import read_chromsizes

    if is_map(path):
        return genome_of(path).chromsizes
    return read_chromsizes(path)
