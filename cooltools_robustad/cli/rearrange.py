"""``robustad rearrange``."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import require, some
from . import console, options, saving

if TYPE_CHECKING:
    import pandas as pd

_TABLES = ["segments.tsv", "junctions.tsv"]
_GENES = "genes.bed"
_TRACK_ENDING = re.compile(r"\.(bw|bigwig|bedgraph|bg|bdg|tsv)(\.b?gz)?(?=:|$)", re.IGNORECASE)


@click.command()
@options.cool_path
@click.argument("variants")
@options.prefix
@click.option(
    "--as-segments", is_flag=True, help="VARIANTS lists the oriented segments of complex events."
)
@click.option("--genes", metavar="FILE", help="Genes to name and to carry over: BED, GTF or GFF3.")
@click.option(
    "--signal",
    metavar="[NAME=]FILE[:COLUMN]",
    multiple=True,
    help="A track to carry over; may be repeated.",
)
@click.option(
    "--peaks", metavar="[NAME=]BED", multiple=True, help="Peaks to carry over; may be repeated."
)
@click.option(
    "--plot",
    "figure",
    metavar="FIGURE",
    help="Draw every variant in a .pdf, or the first in a .png or .svg file.",
)
@options.columns
@options.bigwig
@options.masking
@options.run_anywhere
@options.force
@options.comparison
@options.boundary_method
@options.domain_method
def rearrange(
    clr: str,
    variants: str,
    prefix: str,
    genes: str | None,
    signal: tuple[str, ...],
    peaks: tuple[str, ...],
    figure: str | None,
    bigwig: bool,
    force: bool,
    **given: Any,
) -> None:
    """Call domains across the junctions of structural variants.

    COOL is the map of the sample that has the VARIANTS: a VCF, BEDPE with strands, or BED with a
    type column.

    Writes PREFIX.cool (one contig per variant), all that 'call' writes for it, PREFIX.segments.tsv
    and PREFIX.junctions.tsv. Tracks are carried onto the contigs as PREFIX.genes.bed,
    PREFIX.NAME.peaks.bed and PREFIX.NAME.bedgraph.
    """
    from ..api.rearrange import call_rearranged
    from ..io.staging import check_target, staged
    from ..io.tables.write import with_whole_numbers, write_table

    signals = options.named_files(signal, "signal")
    peak_sets = options.named_files(peaks, "peaks")
    tracks = _by_ending(signals, "bedgraph") | _by_ending(peak_sets, "peaks.bed")
    if genes is not None:
        tracks[_GENES] = genes
    inputs = [clr, variants, *tracks.values()]
    _check_before_work(tracks, figure, bigwig)
    if figure is not None:
        check_target(figure, inputs, force)

    cool = f"{prefix}.cool"
    endings = [*saving.call_endings(bigwig), *_TABLES, *tracks]
    with saving.prefixed(prefix, endings, inputs, force, optional=saving.BIGWIGS) as paths:
        result = call_rearranged(
            clr, variants, cool, genes=genes, progress=True, force=force, **given
        )
        saving.write_calls(result.boundaries, result.domains, paths)
        write_table(result.segments, paths["segments.tsv"])
        write_table(with_whole_numbers(result.junctions), paths["junctions.tsv"])
        carried = {
            ending: _carry(source, result.segments, ending, paths[ending])
            for ending, source in tracks.items()
        }
        console.say_summary(result.boundaries, result.domains)
        _say_junctions(result.junctions)
        console.say_wrote(cool)
    if figure is not None:
        with staged(figure, inputs=inputs, force=force) as (path,):
            _draw(cool, result.segments, result.domains, carried, path)
        console.say_wrote(figure)


def _by_ending(named: dict[str, str], kind: str) -> dict[str, str]:
    """The tracks, by how the names of their carried files end."""
    tracks = {}
    for name, source in named.items():
        stem = re.sub(r"[^\w.+-]+", "_", _TRACK_ENDING.sub("", name))
        ending = f"{stem}.{kind}"
        require(ending not in tracks, f"Two tracks would be called {stem}. Use NAME=FILE.")
        tracks[ending] = source
    return tracks


def _check_before_work(tracks: dict[str, str], figure: str | None, bigwig: bool) -> None:
    from ..errors import import_extra
    from ..io.tables.signal import file_and_column

    for source in tracks.values():
        require(Path(str(file_and_column(source)[0])).exists(), f"There is no file {source}.")
    if bigwig:
        import_extra("pybigtools", "bigwig")
    if figure is not None:
        from ..plots.style import check_format

        check_format(figure)


def _carry(source: str, segments: "pd.DataFrame", ending: str, path: Path) -> "pd.DataFrame":
    """Write a track on the contigs, under a line by which a later run knows it as ours."""
    from ..io.ownership import CARRIED
    from ..io.tables.write import write_table
    from ..variants.tracks import carry_genes, carry_peaks, carry_signal

    heading = f"track {CARRIED}"
    if ending == _GENES:
        table = carry_genes(source, segments)
    elif ending.endswith(".peaks.bed"):
        table = carry_peaks(source, segments)
    else:
        table = carry_signal(source, segments)
        heading += " type=bedGraph"
    write_table(table, path, header=False, first_line=heading)
    return table


def _say_junctions(junctions: "pd.DataFrame") -> None:
    is_left_out = junctions["end"] == 0
    console.say_counts("Junctions", junctions.loc[~is_left_out, "status"].astype(str))
    for why, rows in junctions[is_left_out].groupby("status", observed=True):
        names = list(rows["name"].unique())
        console.say(console.with_flags(f"Left out {len(names)} ({some(names)}): {why}"))


def _draw(
    cool: str,
    segments: "pd.DataFrame",
    domains: "pd.DataFrame",
    carried: dict[str, "pd.DataFrame"],
    path: Path,
) -> None:
    """A page for each contig, or only the first if the format has no pages."""
    import matplotlib.pyplot as plt
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    from ..plots.region import plot_region
    from ..plots.style import save, styled

    def of_kind(kind: str) -> dict[str, "pd.DataFrame"]:
        return {own.removesuffix(kind): carried[own] for own in carried if own.endswith(kind)}

    def page(contig: str) -> Figure:
        figure = plot_region(
            cool,
            (contig, 0, int(lengths[contig])),
            domains=domains,
            segments=segments,
            genes=carried.get(_GENES),
            signal=of_kind(".bedgraph"),
            peaks=of_kind(".peaks.bed"),
        )
        plt.close(figure)
        return figure

    lengths = segments.groupby("chrom", sort=False, observed=True)["end"].max()
    require(len(lengths), "No variant has a contig to draw.")
    if path.suffix.lower() == ".pdf":
        with styled(), PdfPages(path) as pages:
            for contig in lengths.index:
                pages.savefig(page(contig), dpi=300)
        return
    save(page(lengths.index[0]), path)
    if len(lengths) > 1:
        console.say(f"The figure shows only {lengths.index[0]}. A .pdf gets a page per variant.")
