"""Options that several commands share. Their names are those of the functions' keywords."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .. import defaults
from ..chromosomes import using_aliases
from ..docstrings import STATED
from ..errors import require
from ..method import PRESETS, SCORERS, TIES

Decorator = Callable[[Any], Any]


def group(*decorators: Decorator) -> Decorator:
    """Several options as one decorator."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def length(name: str, help: str, **kwargs: Any) -> Decorator:
    """An option in bp, which may be written as 50kb or 3Mb."""
    return click.option(name, metavar="LENGTH", type=str, help=help, show_default=True, **kwargs)


def with_default(help: str, name: str) -> str:
    """`help`, and the default of an option that is left open so that a record can fill it."""
    return f"{help}  [default: {STATED[name]}]"


def _log_more(ctx: click.Context, param: click.Parameter, verbose: bool) -> None:
    if verbose:
        logger = logging.getLogger("cooltools_robustad")
        logger.handlers = [logging.StreamHandler()]
        logger.propagate = False
        logger.setLevel(logging.DEBUG)


def _join_regions(ctx: click.Context, param: click.Parameter, views: tuple[str, ...]) -> str | None:
    return ",".join(views) if views else None


def _check_prefix(ctx: click.Context, param: click.Parameter, prefix: str) -> str:
    if prefix.replace("\\", "/").rpartition("/")[2] in ("", ".", ".."):
        raise click.BadParameter("give the start of a file name, like results/sample.")
    return prefix


cool_path = click.argument("clr", metavar="COOL")
cool_paths = click.argument("clr", metavar="COOL...", nargs=-1, required=True)
force = click.option(
    "--force",
    is_flag=True,
    help="Allow replacing a contact map, an input, a panel's samples, or a file that is not ours.",
)
output = click.option(
    "-o", "--output", metavar="TSV", help="Output table.  [default: standard output]"
)
prefix = click.option(
    "-o",
    "--out-prefix",
    "--output",
    "prefix",
    metavar="PREFIX",
    required=True,
    callback=_check_prefix,
    help="Start of the output files' names.",
)
view = click.option(
    "--view",
    "--regions",
    "view_df",
    metavar="REGIONS",
    multiple=True,
    callback=_join_regions,
    help="Regions to analyse, each on its own: a BED file, or a list like chr1,chr2:2Mb-9Mb.  "
    "[default: chromosomes]",
)
columns = click.option(
    "--columns",
    metavar="1,3,5",
    help="Where the table has its chromosome, start and end: names, or numbers from 1. A point "
    "takes two, and pairs four or six.  [default: by the header, or as in BED]",
)


def _use_aliases(ctx: click.Context, param: click.Parameter, path: str | None) -> None:
    ctx.with_resource(using_aliases(path))


aliases = click.option(
    "--aliases",
    metavar="FILE",
    expose_value=False,
    callback=_use_aliases,
    help="Other names of chromosomes: those of one on each line, as in UCSC's chromAlias.",
)
verbose = click.option(
    "-v",
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=_log_more,
    help="Report each finished step.",
)
run = group(
    click.option("-p", "--nproc", default=1, show_default=True, help="Number of processes."),
    verbose,
)


def _connect(ctx: click.Context, param: click.Parameter, address: str | None) -> Any:
    if address is None:
        return None
    from ..runs.workers import dask_executor

    return ctx.with_resource(dask_executor(address))


scheduler = click.option(
    "--scheduler",
    "executor",
    metavar="ADDRESS",
    callback=_connect,
    help="Run on this Dask cluster; needs the 'dask' extra.",
)
run_anywhere = group(run, scheduler)
masking = group(
    aliases,
    length(
        "--resolution",
        "Any multiple of a stored bin size, or auto.  "
        "[default: the record's; auto for a file with several]",
    ),
    click.option(
        "--clr-weight-name",
        default="auto",
        help="Weight column; '' for raw counts.  [default: the record's, or weight]",
    ),
)
reading = group(
    masking,
    click.option(
        "--balance",
        is_flag=True,
        help="Run cooler's genome-wide balancing first; the file is not changed.",
    ),
    click.option(
        "--divisive-weights/--multiplicative-weights",
        default=None,
        help="How the weights apply.  [default: whichever flattens the coverage]",
    ),
)
seed = click.option("--seed", type=int, help=with_default("Seed of the random numbers.", "seed"))
fixed_seed = click.option(
    "--seed", default=defaults.SEED, show_default=True, help="Seed of the random numbers."
)
expected = click.option(
    "--expected", metavar="TSV", help="From 'cooltools expected-cis'.  [default: computed]"
)
bigwig = click.option(
    "--bigwig",
    is_flag=True,
    help="Also write both score tracks, as .left_score.bw and .right_score.bw.",
)
comparison = group(
    click.option(
        "--preset",
        type=click.Choice(list(PRESETS)),
        help="Defaults: ours, the paper's or its program's.",
    ),
    click.option(
        "--gamma",
        type=float,
        help=with_default("Least ratio at which a pixel beats another.", "gamma"),
    ),
    click.option(
        "--ties",
        type=click.Choice(TIES),
        help=with_default("Count tied pairs, or drop them.", "ties"),
    ),
    click.option(
        "--ignore-diags",
        type=int,
        help=with_default("Diagonals to ignore, from the main one.", "ignore_diags"),
    ),
)
scorer = click.option(
    "--scorer",
    type=click.Choice(list(SCORERS)),
    help=with_default("Boundary score.", "scorer"),
)
scoring = group(
    scorer,
    length("--min-window", with_default("Smallest window.", "min_window")),
    length("--max-window", with_default("Largest window.", "max_window")),
    length(
        "--min-distance",
        with_default("Least distance between calls of one side.", "min_distance"),
    ),
)
boundary_method = group(
    scoring,
    click.option(
        "--fdr", type=float, help=with_default("False discovery rate of the boundaries.", "fdr")
    ),
    seed,
)
resamples = click.option(
    "--resamples",
    default=0,
    metavar="N",
    help="Add each call's stability, from N resampled maps; try 20.",
)
changes = group(
    click.option(
        "--sites", metavar="FILE", help="Your own domains or boundaries.  [default: called]"
    ),
    click.option(
        "--change-fdr",
        default=defaults.Changes.change_fdr,
        show_default=True,
        help="False discovery rate of the changes.",
    ),
    click.option(
        "--min-effect",
        default=defaults.Changes.min_effect,
        show_default=True,
        help="Least change of strength, in log2 units.",
    ),
    click.option(
        "--relative", is_flag=True, help="Remove a change of all sites at once before testing."
    ),
)
lost_record = group(
    click.option(
        "--preset", type=click.Choice(list(PRESETS)), help="Of a table whose record is lost."
    ),
    click.option("--scorer", type=click.Choice(list(SCORERS)), help="Likewise."),
)
refinement = group(
    click.option(
        "--exclude",
        "--leave-out",
        "exclude",
        metavar="NAME",
        multiple=True,
        help="Panel sample to leave out.",
    ),
    click.option("--depth-weighted", is_flag=True, help="Weight the samples by their read pairs."),
    length(
        "--panel-radius",
        with_default("Reach of a sample's call, and of a move.", "panel_radius"),
    ),
)
panel = group(
    click.option(
        "--panel", metavar="PANEL", help="Reference panel that refines and rescues boundaries."
    ),
    refinement,
    click.option(
        "--rescue/--no-rescue",
        default=None,
        help="Test the panel's shared sites too.  [default: by preset]",
    ),
)
domain_method = group(
    click.option(
        "--min-score",
        type=float,
        help="Least score of a domain.  [default: follows the map's own scores]",
    ),
    length("--min-size", with_default("Smallest domain.", "min_size")),
    length("--max-size", with_default("Largest domain.", "max_size")),
)


def named_files(words: tuple[str, ...], role: str) -> dict[str, Any]:
    """Files by name, from ``FILE`` or ``NAME=FILE``."""
    from ..io.tables.intervals import named_tables

    plain = [word for word in words if "=" not in word or Path(word).exists()]
    defaults = iter(named_tables(plain, role))
    named = {}
    for word in words:
        if word in plain:
            name = next(defaults)
            path = word
        else:
            name, _, path = word.partition("=")
        require(name not in named, f"Two tracks of `{role}` are called {name}. Rename one.")
        named[name] = path
    return named
