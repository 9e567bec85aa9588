"""The numpydoc entries of the keywords that public functions share."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from .defaults import Armatus, Evidence
from .method import DEFAULT_FLOOR, PRESETS, SCORERS
from .units import format_length

Function = TypeVar("Function", bound=Callable[..., Any])


def _length(bp: int, least_bins: int) -> str:
    return f"{format_length(bp)}, at least {least_bins} bins"


def _stated_defaults() -> dict[str, str]:
    preset = PRESETS["default"]
    stated = {name: str(value) for name, value in preset.items()}
    windows = {name: own.default_max_window for name, own in SCORERS.items()}
    lengths = preset | {"max_window": windows[preset["scorer"]]}
    stated |= {name: _length(lengths[name], least) for name, least in DEFAULT_FLOOR.items()}
    for name, window in windows.items():
        if window != lengths["max_window"]:
            stated["max_window"] += f"; {format_length(window)} for {name}"
    return stated | {
        "armatus_ignore_diags": str(Armatus.ignore_diags),
        "armatus_min_size": _length(Armatus.min_size, Armatus.min_size_bins),
        "armatus_fdr": str(Armatus.fdr),
        "max_scored": f"{Evidence.max_scored_bins} bins",
        "pileup_flank": _length(Evidence.pileup_flank, Evidence.pileup_flank_bins),
    }


# The defaults that no signature shows, in words for docstrings and for ``--help``.
STATED = _stated_defaults()
_LENGTH = "int or str, optional"
_ENTRIES = {
    "clr": (
        "cooler.Cooler, path, or a list of them",
        "A contact map: ``.cool``, ``.mcool`` or ``.hic``. The maps of a list, or the cells of a "
        "``.scool``, are summed.",
    ),
    "view_df": (
        "DataFrame, path, str or list of str, optional",
        "Regions to analyse, each on its own: a BED table, chromosome names, or strings like "
        '``"chr1:2Mb-9Mb"``. By default, whole chromosomes.',
    ),
    "aliases": (
        "path or dict, optional",
        "Other names of chromosomes, beyond ``1`` for ``chr1``: a file with the names of one on "
        "each line, as in UCSC's chromAlias, or a mapping from name to name.",
    ),
    "resolution": (
        _LENGTH,
        'Any multiple of a stored bin size, or ``"auto"`` for the finest that the coverage '
        "supports. By default that of the given table or panel, the only one stored, or auto.",
    ),
    "clr_weight_name": (
        "str or None",
        'The weight column, or None for raw counts. ``"auto"`` takes that of the run which made '
        "the given table, or else ``weight``; where that is missing or does not flatten the "
        "coverage, it takes another known column, or balances the region in memory. A column "
        "that you name is always used.",
    ),
    "balance": ("bool", "Run cooler's genome-wide balancing first. The file is not changed."),
    "divisive_weights": (
        "bool, optional",
        "Whether the weights divide the counts. By default, whichever flattens the coverage.",
    ),
    "preset": (
        '{"default", "paper", "reference"}, optional',
        "The defaults of the other settings: ours, the paper's, or those of its authors' program.",
    ),
    "scorer": (
        '{"combined", "ranksum", "stripe"}, optional',
        "The boundary score; by default {scorer}, and ranksum under the published presets.",
    ),
    "min_window": (_LENGTH, "The smallest window of a boundary score; by default {min_window}."),
    "max_window": (_LENGTH, "The largest window; by default {max_window}."),
    "min_distance": (
        _LENGTH,
        "The least distance between calls of one side; by default {min_distance}.",
    ),
    "gamma": ("float, optional", "The least ratio at which one pixel beats another; {gamma}."),
    "ties": ('{"count", "drop"}, optional', "Whether tied pairs of pixels count; they do."),
    "ignore_diags": (
        "int, optional",
        "Diagonals to ignore, from the main one; {ignore_diags} by default.",
    ),
    "fdr": ("float, optional", "The false discovery rate of the boundaries; {fdr} by default."),
    "min_score": (
        "float, optional",
        "The least score of a domain. By default it follows the scores of each region's domains.",
    ),
    "min_size": (_LENGTH, "The smallest domain; by default {min_size}."),
    "max_size": (_LENGTH, "The largest domain; by default {max_size}."),
    "seed": ("int, optional", "The seed of the random numbers; {seed} by default."),
    "resamples": ("int", "Add each call's ``stability``, from this many resampled maps; try 20."),
    "sites": (
        "DataFrame or path, optional",
        "Domains or boundaries to measure, in place of calls.",
    ),
    "columns": (
        "str or sequence, optional",
        'Where the table has its chromosome, start and end, like ``"1,3,5"``: names, or numbers '
        "from 1. A point takes two, and pairs four or six. By default, the header or the BED "
        "order decides.",
    ),
    "change_fdr": ("float", "The false discovery rate of the changes; `fdr` is that of the sites."),
    "min_effect": ("float", "The least change of strength that counts, in log2 units."),
    "relative": ("bool", "Remove a change of all sites at once, and test what lies beyond it."),
    "panel": ("Panel or path, optional", "A reference panel that refines and rescues boundaries."),
    "exclude": ("str or list of str, optional", "Panel samples to leave out."),
    "depth_weighted": ("bool", "Weight the panel's samples by their read pairs."),
    "panel_radius": (
        _LENGTH,
        "How near a sample's call must be, and how far a call may move; by default {panel_radius}.",
    ),
    "rescue": ("bool, optional", "Also test the sites that the panel shares. By default, do."),
    "nproc": (
        "int",
        "The number of processes. Outside Linux, a script that uses several needs the usual "
        '``if __name__ == "__main__":``.',
    ),
    "executor": ("concurrent.futures.Executor, optional", "Runs the work in place of `nproc`."),
    "progress": ("bool", "Show a progress bar on a terminal."),
    "region": ("str or tuple", '``"chr1:2Mb-5Mb"``, a chromosome, or ``(chrom, start, end)``.'),
    "ax": ("matplotlib.axes.Axes, optional", "Where to draw, in bp; by default, the current axes."),
    "primary": ("bool", "Outline only the domains that have ``is_primary``."),
    "insulation": ("DataFrame or path, optional", "From ``cooltools.insulation``."),
    "highlight": (
        "str, tuple or list",
        "Regions, or names of `genes`, to mark through every track.",
    ),
    "genes": ("DataFrame or path, optional", "Genes to show: BED, GTF or GFF3."),
    "signal": ("table, list or dict", "A bigWig or bedGraph, or several; a dict names them."),
    "peaks": ("table, list or dict", "Intervals, or several sets of them, to mark by strand."),
    "loops": ("DataFrame or path, optional", "Pairs of anchors, to circle on the map."),
    "max_distance": (
        _LENGTH,
        "The farthest contacts shown. By default half of the region, or enough for the domains.",
    ),
    "observed_over_expected": (
        "bool",
        "Show log2 of the contacts over their mean at that distance in and around the region, "
        "from ``cooltools.lib.numutils.observed_over_expected``.",
    ),
    "expected": (
        "DataFrame or path, optional",
        "From ``cooltools.expected_cis`` on the same map and view. By default it is computed.",
    ),
    "vmin": ("float, optional", "The lower colour limit, in the colour bar's units."),
    "vmax": ("float, optional", "The upper colour limit. One limit of a ratio sets both."),
    "cmap": ("str, optional", "A matplotlib colour map; YlOrRd, or RdBu_r for a ratio."),
    "title": ("str, optional", "By default, the region and the bin size."),
    "force": (
        "bool",
        "Allow replacing a contact map, an input, a panel's samples, or a file not ours.",
    ),
}


def shared_parameters(function: Function) -> Function:
    """Replace ``{shared}`` in a docstring by the entries of the parameters that it lacks.

    A name of `STATED` in braces becomes that default.
    """
    text = inspect.cleandoc(function.__doc__ or "")
    headings = [line.partition(" : ")[0] for line in text.splitlines() if " : " in line]
    described = {name for heading in headings for name in heading.lstrip("*").split(", ")}
    entries = []
    for name in inspect.signature(function).parameters:
        if text and name not in described:
            kind, meaning = _ENTRIES[name]
            entries.append(f"{name} : {kind}")
            entries.append(textwrap.indent(textwrap.fill(meaning.format(**STATED), 92), "    "))
    for name, words in {"shared": "\n".join(entries), **STATED}.items():
        text = text.replace(f"{{{name}}}", words)
    function.__doc__ = text
    return function
