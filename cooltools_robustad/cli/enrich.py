"""``robustad enrich``."""

from functools import partial
from typing import Any

import click

from .. import defaults
from . import analysis, console, options

_baseline = options.group(
    click.option(
        "--shuffles",
        default=defaults.Evidence.enrich_shuffles,
        show_default=True,
        help="Shuffles in the baseline.",
    ),
    options.fixed_seed,
)


@click.group()
def enrich() -> None:
    """Check domains against peaks, loops or histone marks."""


@enrich.command()
@click.argument("domains")
@click.argument("peaks")
@analysis.outputs
@analysis.tolerance
@click.option(
    "--by",
    metavar="side|sharing|gaps|COLUMN",
    default=defaults.Evidence.peaks_by,
    show_default=True,
    help="Group boundaries by side, shared domains or any column; or compare with gaps.",
)
@_baseline
@options.columns
@options.aliases
def peaks(domains: str, peaks: str, **given: Any) -> None:
    """Profile PEAKS around the boundaries, by side and strand."""
    from ..api.enrich import peak_enrichment

    table = analysis.run(given, [domains, peaks], partial(peak_enrichment, domains, peaks))
    rows = table.query("offset == 0")
    summary = rows.iloc[:, :3].assign(
        ratio=(rows["fold_change"] + 1).round(2),
        shuffled_ratio=(rows["fold_change_shuffled"] + 1).round(2),
        pvalue=rows["pvalue"].map("{:.2g}".format),
        tagged_share=rows["tagged_share"].round(2),
        shuffled_share=rows["tagged_share_shuffled"].round(2),
    )
    if "peaks_per_mb" in rows:
        summary["peaks_per_mb"] = rows["peaks_per_mb"].round(1)
    console.say(summary.to_string(index=False))


@enrich.command()
@click.argument("domains")
@click.argument("loops")
@analysis.outputs
@analysis.tolerance
@_baseline
@options.columns
@options.aliases
def loops(domains: str, loops: str, **given: Any) -> None:
    """Find the domains whose corners match LOOPS, a BEDPE file."""
    from ..api.enrich import loop_support

    table = analysis.run(given, [domains, loops], partial(loop_support, domains, loops))
    supported = table["is_supported"]
    summary = f"Supported: {supported.sum()} of {len(table)} domains"
    if len(table):
        summary += f" ({supported.mean():.0%})"
    if table["support_pvalue"].notna().any():
        baseline = table["supported_shuffled"].mean()
        summary += f"; shuffled {baseline:.1%}, p = {table['support_pvalue'].iloc[0]:.2g}"
    console.say(summary)


@enrich.command()
@click.argument("domains")
@click.argument("h3k27me3")
@click.argument("h3k36me3")
@analysis.outputs
@click.option(
    "--fdr", default=defaults.Evidence.histone_fdr, show_default=True, help="False discovery rate."
)
@click.option(
    "--shuffles",
    default=defaults.Evidence.histone_shuffles,
    show_default=True,
    help="Shuffles in the null.",
)
@options.fixed_seed
@options.columns
@options.aliases
def histones(domains: str, h3k27me3: str, h3k36me3: str, **given: Any) -> None:
    """Test each domain's ratio of two marks, given as bigWig or bedGraph."""
    from ..api.enrich import histone_ratio

    inputs = domains, h3k27me3, h3k36me3
    table = analysis.run(given, inputs, partial(histone_ratio, *inputs))
    console.say_counts("Domains", table["mark"])
