"""``robustad annotate``."""

from typing import Any

import click

from .. import defaults
from . import console, options


@click.command()
@click.argument("domains")
@click.argument("features")
@options.output
@click.option(
    "--boundaries", metavar="FILE", help="Any boundary list.  [default: the domains' ends]"
)
@click.option("--genes", metavar="FILE", help="List those that structural variants expose.")
@click.option(
    "--all-levels",
    is_flag=True,
    help="Judge structural variants by all domains, not only the primary set.",
)
@click.option(
    "--changed",
    is_flag=True,
    help="List only the features in changed domains or near changed boundaries.",
)
@click.option(
    "--flank",
    default=defaults.Evidence.describe_flank,
    show_default=True,
    metavar="LENGTH",
    help="With --changed, how near a changed boundary.",
)
@options.length(
    "--tolerance", "Ends this near are one boundary.  [default: one bin of our runs, or else 0]"
)
@options.columns
@options.aliases
@options.force
def annotate(domains: str, features: str, output: str | None, force: bool, **given: Any) -> None:
    """Find the domains and boundaries around genes, peaks, variants or pairs.

    DOMAINS is any file of domains, or the prefix of 'call', 'armatus', 'diff' or 'cohort'. Each
    row of FEATURES is written with more columns. It is inside a domain if all of it is. --columns
    applies to FEATURES.
    """
    from ..annotation.domains import boundaries_beside, find_domains
    from ..api.annotate import annotate_features
    from ..io.staging import staged
    from ..io.tables.write import with_whole_numbers, write_table

    source = find_domains(domains, prefer_tested=given["changed"])
    inputs = [source, features, given["boundaries"], given["genes"], boundaries_beside(source)]
    with staged(output, inputs=inputs, force=force) as (path,):
        table = annotate_features(source, features, **given)
        write_table(with_whole_numbers(table), path)
    what = "Features at changes" if given["changed"] else "Features"
    console.say(f"{what}: {len(table)}")
    console.say_wrote(output)
