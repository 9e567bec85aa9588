"""``robustad plot``."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import require
from . import console, options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TABLES = [
    ("boundaries", "boundaries.tsv"),
    ("domains", "domains.tsv"),
    ("domains", "consensus.tsv"),
    ("ensemble", "ensemble.tsv"),
]
_POSITION = re.compile(r"\d[\d.,]*([kmg]?b?p?)", re.IGNORECASE)
_TRACKS = ("genes", "signal", "peaks", "loops", "insulation", "highlight")
_ONLY_FOR_CALLS = ("primary", "compare", "expected")
_ONLY_FOR_CHANGES = ("labels", "log_ratio")


@click.command()
@click.argument("words", metavar="COOL... PREFIX [REGION]", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FIGURE", required=True, help="A .png, .pdf or .svg file.")
@click.option("--genes", metavar="FILE", help="Genes to show: BED, GTF or GFF3.")
@click.option(
    "--signal", metavar="[NAME=]FILE[:COLUMN]", multiple=True, help="A track; may be repeated."
)
@click.option("--peaks", metavar="[NAME=]BED", multiple=True, help="Peaks; may be repeated.")
@click.option("--loops", metavar="BEDPE", help="Loops to circle on the map.")
@click.option(
    "--highlight",
    metavar="GENE_OR_REGION",
    multiple=True,
    help="Mark it through every track; may be repeated.",
)
@click.option("--insulation", metavar="TSV", help="A 'cooltools insulation' table to show.")
@click.option("--compare", metavar="BED", help="A second set of domains to outline.")
@click.option("--primary", is_flag=True, help="Outline only the primary domains.")
@click.option(
    "--observed-over-expected", is_flag=True, help="Show log2 of contacts over their expected."
)
@options.expected
@click.option("--vmin", type=float, help="Lower colour limit, in the colour bar's units.")
@click.option("--vmax", type=float, help="Upper colour limit.")
@click.option("--cmap", metavar="NAME", help="A matplotlib colour map.")
@click.option(
    "--mirror", metavar="COOL", help="For changes: the other map.  [default: from the record]"
)
@click.option(
    "--labels",
    metavar="A,B",
    help="For changes: the conditions' names.  [default: from the sample sheet or the files]",
)
@click.option("--log-ratio", is_flag=True, help="For changes: add a map of log2(b / a).")
@click.option(
    "--vi", is_flag=True, help="Draw the variation of information between Armatus' gammas instead."
)
@click.option("--heatmap", is_flag=True, help="Draw --signal around each boundary instead.")
@click.option("--by", metavar="COLUMN", help="For --heatmap: a column that groups the boundaries.")
@options.length("--flank", "For --heatmap: how far to show on each side.  [default: 200kb]")
@options.length("--max-distance", "Farthest contacts shown.  [default: enough for the domains]")
@click.option("--title", help="Title.  [default: the region]")
@options.reading
@options.force
def plot(
    words: tuple[str, ...],
    output: str,
    vi: bool,
    heatmap: bool,
    mirror: str | None,
    force: bool,
    **given: Any,
) -> None:
    """Draw a REGION, like chr1:2Mb-5Mb, with the results saved under PREFIX.

    PREFIX is that of 'call', 'armatus', 'rearrange', 'diff' or 'cohort', or any file of domains.
    For changes, COOL is any map of the run, each condition's replicates are summed, and without a
    REGION the whole genome is summarised. With --genes, REGION may be a gene's name.
    Several maps, or the cells of a .scool, are summed.
    """
    from ..calling.saved_tables import read_beside
    from ..io.staging import staged
    from ..plots.region import plot_region
    from ..plots.style import check_format, save

    clr, prefix, region = _arguments(_with_one_region(words))
    layout = {name: value for name in ("by", "flank") if (value := given.pop(name)) is not None}
    require(heatmap or not layout, "`by` and `flank` need `heatmap`.")
    check_format(output)
    tables: dict[str, Any] = {}
    for role, ending in _TABLES:
        if Path(f"{prefix}.{ending}").exists():
            tables.setdefault(role, f"{prefix}.{ending}")
    tested = [own for own in ("diff", "cohort") if Path(f"{prefix}.domains.{own}.tsv").exists()]
    require(
        tables or tested or Path(prefix).is_file(),
        f"There are no results with the prefix {prefix}.",
    )
    asks_for_changes = mirror or any(given[name] for name in _ONLY_FOR_CHANGES)
    inputs = [clr, prefix, mirror, *map(given.get, ("genes", "loops", "insulation", "compare"))]
    inputs.append(given["expected"])
    for name in ("signal", "peaks"):
        given[name] = options.named_files(given[name], name)
        inputs += given[name].values()

    with staged(output, inputs=inputs, force=force) as (path,):
        if heatmap:
            sites = tables.get("boundaries") or tables.get("domains", prefix)
            if tested:
                sites = f"{prefix}.boundaries.{tested[0]}.tsv"
            require(not (region or vi or mirror), "A heatmap takes no REGION, `vi` or `mirror`.")
            figure = _plot_heatmap([sites, tables.get("domains", sites)], layout, given)
        elif vi:
            figure = _plot_vi(clr, prefix, region, given)
        elif asks_for_changes or (tested and not (tables and region)):
            require(
                tested, "`mirror`, `labels` and `log_ratio` need the prefix of 'diff' or 'cohort'."
            )
            figure = _plot_changes(clr, mirror, prefix, tested[0], region, given)
        else:
            require(region, "Give a REGION, like chr1:2Mb-5Mb.")
            for name in _ONLY_FOR_CHANGES:
                del given[name]
            if "boundaries" in tables and tables.get("domains", "").endswith(".domains.tsv"):
                tables["boundaries"] = read_beside(Path(tables["boundaries"]), tables["domains"])
            if Path(f"{prefix}.segments.tsv").exists():
                given["segments"] = f"{prefix}.segments.tsv"
            figure = plot_region(clr, str(region), **given, **(tables or {"domains": prefix}))
        save(figure, path)
    console.say_wrote(output)


def _with_one_region(words: tuple[str, ...]) -> tuple[str, ...]:
    """Join a region that came as three words, like chr1 2000000 5000000."""
    has_positions = all(_POSITION.fullmatch(word) for word in words[-2:])
    if len(words) >= 5 and has_positions:
        return (*words[:-3], " ".join(words[-3:]))
    return words


def _plot_heatmap(tables: list[str], layout: dict[str, Any], given: dict[str, Any]) -> "Figure":
    """Of the first of `tables` that has the column to group by."""
    from ..io.tables.intervals import read_table
    from ..plots.heatmap import plot_boundary_heatmap

    for name in (*_TRACKS, *_ONLY_FOR_CALLS, *_ONLY_FOR_CHANGES):
        require(name == "signal" or not given[name], f"A heatmap takes no `{name}`.")
    sites = tables[0]
    if "by" in layout:
        sites = next((own for own in tables if layout["by"] in read_table(own, own)), sites)
    return plot_boundary_heatmap(sites, given["signal"], title=given["title"], **layout)


def _arguments(words: tuple[str, ...]) -> tuple[tuple[str, ...], str, str | None]:
    """The maps, the prefix and the region. A prefix may be named like a map."""
    from ..io.maps.contact_map import is_map

    if len(words) == 1:
        raise click.UsageError("Missing argument 'PREFIX'.")
    *maps, last = words
    endings = [*(ending for _, ending in _TABLES), "domains.diff.tsv", "domains.cohort.tsv"]
    has_results = any(Path(f"{maps[-1]}.{ending}").exists() for ending in endings)
    ends_in_prefix = any(Path(f"{last}.{ending}").exists() for ending in endings)
    if len(maps) == 1 or (is_map(maps[-1]) and (ends_in_prefix or not has_results)):
        return tuple(maps), last, None
    return tuple(maps[:-1]), maps[-1], last


def _plot_vi(
    clr: tuple[str, ...], prefix: str, region: str | None, given: dict[str, Any]
) -> "Figure":
    from ..calling.saved_tables import record_of
    from ..io.maps.contact_map import MapOptions, open_map
    from ..plots.scales import plot_scales

    ensemble = f"{prefix}.ensemble.tsv"
    contacts = open_map(clr, MapOptions(resolution=given["resolution"]), record_of(ensemble))
    return plot_scales(ensemble, contacts.genome.parse_region(region) if region else None)


def _plot_changes(
    clr: tuple[str, ...],
    mirror: str | None,
    prefix: str,
    command: str,
    region: str | None,
    given: dict[str, Any],
) -> "Figure":
    from ..plots.changes import plot_diff
    from ..plots.stack import plot_conditions
    from ..plots.summary import plot_changes
    from .plot_maps import mirrored_maps, summed_conditions

    for name in _ONLY_FOR_CALLS:
        require(not given.pop(name), f"A plot of changes takes no `{name}`.")
    boundaries = f"{prefix}.boundaries.{command}.tsv"
    domains = f"{prefix}.domains.{command}.tsv"
    if region is None:
        for name in (*_TRACKS, "log_ratio"):
            require(not given[name], f"`{name}` needs a REGION, like chr1:2Mb-5Mb.")
        return plot_changes(boundaries, domains, labels=given["labels"], title=given["title"])
    sums = None if mirror else summed_conditions(clr, prefix, command)
    if sums and len(sums) > 2 and not given["labels"]:
        del given["labels"]
        return plot_conditions(sums, region, boundaries, domains, **given)
    if sums and len(sums) == 2:
        a, b = sums.values()
        conditions = list(sums) if command == "cohort" else None
    else:
        (a, b), conditions = mirrored_maps(clr, mirror, prefix, command)
    given["labels"] = given["labels"] or conditions
    return plot_diff(a, b, region, boundaries, domains, **given)
