"""``robustad cohort``."""

from typing import Any

import click

from . import console, options, saving

_TABLES = ["boundaries.cohort.tsv", "domains.cohort.tsv", "samples.tsv", "similarity.tsv"]
_OF_CELLS = ["cells.tsv", "own_domains.tsv"]


@click.command()
@click.argument("sources", metavar="SHEET | COOL...", nargs=-1, required=True)
@options.prefix
@click.option("--plot", metavar="FIGURE", help="Also draw the samples and the sites' trajectories.")
@click.option("--cells", metavar="TABLE", help="With a .scool: one row per cell, with its labels.")
@click.option("--condition", metavar="COLUMN", help="The column to test.  [default: condition]")
@click.option("--time", metavar="COLUMN", help="The column of a time course.  [default: time]")
@click.option(
    "--reference",
    metavar="LEVEL",
    help="The condition that others are compared with.  [default: the first of two]",
)
@click.option(
    "--subject",
    metavar="COLUMN",
    help="The donor or animal, whose samples are not independent.  [default: subject]",
)
@options.view
@options.reading
@options.run_anywhere
@options.force
@options.changes
@options.columns
@options.comparison
@options.boundary_method
@options.domain_method
def cohort(
    sources: tuple[str, ...], prefix: str, plot: str | None, force: bool, **given: Any
) -> None:
    """Measure one set of sites in many maps, and test conditions or a time course.

    A SHEET has the columns sample and path, and may have condition, time, subject and batch. Writes
    PREFIX.boundaries.cohort.tsv, PREFIX.domains.cohort.tsv, PREFIX.samples.tsv,
    PREFIX.similarity.tsv and PREFIX.cohort.json; with --cells, also PREFIX.cells.tsv and
    PREFIX.own_domains.tsv.
    """
    from ..api.cohort import call_cohort
    from ..changes.cells import CellCohort
    from ..io.staging import staged
    from ..io.tables.write import write_table
    from ..record import RunRecord

    if plot:
        from ..plots import style
        from ..plots.cells import plot_cells
        from ..plots.cohort import plot_cohort

        style.check_format(plot)
    inputs = [*sources, given["sites"], given["view_df"], given["cells"]]
    endings = _TABLES + _OF_CELLS if given["cells"] else _TABLES
    with (
        saving.prefixed(prefix, [*endings, "cohort.json"], inputs, force, _OF_CELLS) as paths,
        staged(plot, inputs=inputs, force=force) as (figure,),
    ):
        tables = call_cohort(sources if len(sources) > 1 else sources[0], progress=True, **given)
        for ending, table in zip(endings, tables):
            write_table(table, paths[ending])
        RunRecord.of(tables.boundaries).write(paths["cohort.json"])
        if figure:
            shown = tables.boundaries, tables.samples, tables.similarity
            if isinstance(tables, CellCohort):
                style.save(plot_cells(*shown, tables.cells), figure)
            else:
                style.save(plot_cohort(*shown), figure)
        console.say_summary(tables.boundaries, tables.domains)
    console.say_wrote(plot)
