"""``robustad diff``."""

from typing import Any

import click

from . import console, options, saving


class _ListsOfMaps(click.Command):
    """Lets ``-a X Y`` mean ``-a X -a Y``, as a shell pattern needs."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                option = word
            elif option in ("-a", "-b") and words[-1] != option:
                words.append(option)
            words.append(word)
        return super().parse_args(ctx, words)


@click.command(cls=_ListsOfMaps)
@click.option(
    "-a", metavar="COOL...", multiple=True, required=True, help="The first condition's maps."
)
@click.option(
    "-b", metavar="COOL...", multiple=True, required=True, help="The second condition's maps."
)
@options.prefix
@options.view
@options.reading
@options.run_anywhere
@options.force
@options.changes
@options.columns
@options.comparison
@options.boundary_method
@options.domain_method
def diff(a: tuple[str, ...], b: tuple[str, ...], prefix: str, force: bool, **given: Any) -> None:
    """Find the boundaries and domains that change from condition a to b.

    Writes PREFIX.boundaries.diff.tsv, PREFIX.domains.diff.tsv and PREFIX.diff.json.
    """
    from ..api.diff import diff_tads
    from ..io.tables.write import write_table
    from ..record import RunRecord

    endings = ["boundaries.diff.tsv", "domains.diff.tsv", "diff.json"]
    inputs = [*a, *b, given["sites"], given["view_df"]]
    with saving.prefixed(prefix, endings, inputs, force) as paths:
        boundaries, domains = diff_tads(a, b, progress=True, **given)
        write_table(boundaries, paths["boundaries.diff.tsv"])
        write_table(domains, paths["domains.diff.tsv"])
        RunRecord.of(boundaries).write(paths["diff.json"])
        console.say_summary(boundaries, domains)
