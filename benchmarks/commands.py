"""Every command and its Python function, on one map."""

import sys
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from typing import NamedTuple

import inputs
from click.testing import CliRunner
from measure import Cost, insulation, ours, seconds
from printing import Rows

import cooltools_robustad as robustad
from cooltools_robustad import cli

COLUMNS = ("Wall (s)", "CPU (s)", "Memory (MB)", "Of insulation's wall", "Function (s)")
_LONGEST_FUNCTION = 30  # seconds; the function of a slower command is not timed
_REGION = "chr1:2Mb-8Mb"
_EXPORT_ENDINGS = {
    "juicebox": "bedpe",
    "higlass": "higlass.bedpe",
    "bigbed": "bb",
    "pygenometracks": "ini",
}


class Case(NamedTuple):
    """A command, the same job in Python, and the case whose output both read."""

    words: str
    function: Callable[[], object]
    after: str | None = None


@cache
def cases(name: str) -> dict[str, Case]:
    """The cases on a map, each after the one that it needs. `call` writes to the prefix `name`."""
    return (
        _calling(name)
        | _panels(name)
        | _analyses(name)
        | _features(name)
        | _samples(name)
        | _showing(name)
    )


def _calling(name: str) -> dict[str, Case]:
    clr = inputs.contact_map(name)
    boundaries = f"{name}.boundaries.tsv"
    simulated = "long" if name == "large" else name  # `simulate` works a chromosome at a time
    chromsizes = inputs.MAPS[simulated]["chromsizes"]
    return {
        "call": Case(f"call {clr} -p 2 -o {name}", lambda: robustad.call_tads(clr, nproc=2)),
        "boundaries": Case(
            f"boundaries {clr} -p 2 -o out.tsv", lambda: robustad.call_boundaries(clr, nproc=2)
        ),
        "domains": Case(
            f"domains {clr} {boundaries} -p 2 -o out.tsv",
            lambda: robustad.call_domains(clr, boundaries, nproc=2),
            after="call",
        ),
        "armatus": Case(
            f"armatus {clr} -p 2 -o multiscale", lambda: robustad.call_multiscale(clr, nproc=2)
        ),
        f"simulate --chromsizes {chromsizes}": Case(
            f"simulate --chromsizes {chromsizes} -o {name}.simulated",
            lambda: robustad.simulate("out.cool", chromsizes, force=True),
        ),
    }


def _panels(name: str) -> dict[str, Case]:
    clr = inputs.contact_map(name)
    panel = inputs.panel(name)
    pickled = inputs.pickled_panel(name)
    boundaries = f"{name}.boundaries.tsv"
    built = f"{name}.built.h5"
    return {
        "call --panel": Case(
            f"call {clr} --panel {panel} -p 2 -o refined",
            lambda: robustad.call_tads(clr, panel=panel, nproc=2),
        ),
        "refine": Case(
            f"refine {boundaries} --panel {panel} -p 2 -o out.tsv",
            lambda: robustad.refine_boundaries(boundaries, panel, nproc=2),
            after="call",
        ),
        "panel build": Case(
            f"panel build {clr} -p 2 -o {built}",
            lambda: robustad.build_panel(clr, "out.h5", nproc=2, force=True),
            after="call",  # so that `panel add` finds its table
        ),
        "panel add": Case(
            f"panel add {built} {boundaries} --name second",
            lambda: robustad.add_to_panel(built, {"third": boundaries}),
            after="panel build",
        ),
        "panel import": Case(
            f"panel import {pickled} -o {name}.imported.h5",
            lambda: robustad.import_panel(pickled, "out.h5", force=True),
        ),
        "panel info": Case(f"panel info {panel}", lambda: robustad.Panel(panel)),
    }


def _analyses(name: str) -> dict[str, Case]:
    clr = inputs.contact_map(name)
    truth = inputs.truth(name)
    loops = inputs.loops(name)
    peaks = [inputs.peaks(name, seed) for seed in range(3)]
    signal = [inputs.signal(name, seed) for seed in range(2)]
    domains = f"{name}.domains.tsv"
    case = partial(Case, after="call")
    found = {
        "score": case(
            f"score {clr} {domains} -p 2", lambda: robustad.score_domains(clr, domains, nproc=2)
        ),
        "compare": case(
            f"compare {domains} {truth}", lambda: robustad.compare_domains(domains, truth)
        ),
        "match": case(f"match {domains} {truth}", lambda: robustad.match_domains(domains, truth)),
        "enrich peaks": case(
            f"enrich peaks {domains} {peaks[0]}",
            lambda: robustad.peak_enrichment(domains, peaks[0]),
        ),
        "enrich loops": case(
            f"enrich loops {domains} {loops}", lambda: robustad.loop_support(domains, loops)
        ),
        "enrich histones": case(
            f"enrich histones {domains} {' '.join(signal)}",
            lambda: robustad.histone_ratio(domains, *signal),
        ),
    }
    if find_spec("umap"):
        found["cluster"] = case(
            f"cluster {domains} {' '.join(peaks)}", lambda: robustad.cluster_domains(domains, peaks)
        )
    if find_spec("coolpuppy"):
        found["pileup"] = case(
            f"pileup {clr} {domains} -p 2 -o piled",
            lambda: robustad.pileup_domains(clr, domains, nproc=2),
        )
    return found


def _features(name: str) -> dict[str, Case]:
    clr = inputs.contact_map(name)
    genes = inputs.genes(name)
    peaks = inputs.peaks(name, 0)
    signal = inputs.signal(name, 0)
    variants = inputs.variants(name)
    domains = f"{name}.domains.tsv"
    boundaries = f"{name}.boundaries.tsv"
    tracks = f"--genes {genes} --peaks {peaks} --signal {signal}"
    describe = partial(robustad.describe_sites, genes=genes, peaks=peaks, signal=signal)
    case = partial(Case, after="call")
    return {
        "annotate": case(
            f"annotate {domains} {genes}", lambda: robustad.annotate_features(domains, genes)
        ),
        "annotate VARIANTS": case(
            f"annotate {domains} {variants} --genes {genes}",
            lambda: robustad.annotate_features(domains, variants, genes=genes),
        ),
        "describe DOMAINS": case(f"describe {domains} {tracks}", partial(describe, domains)),
        "describe BOUNDARIES": case(
            f"describe {boundaries} {tracks}", partial(describe, boundaries)
        ),
        "rearrange": Case(
            f"rearrange {clr} {variants} --genes {genes} -p 2 -o {name}.sv",
            lambda: robustad.call_rearranged(clr, variants, "sv.cool", genes=genes, nproc=2),
        ),
    }


def _samples(name: str) -> dict[str, Case]:
    a = inputs.contact_map(name)
    (b,) = inputs.relatives(name, 1)
    times = inputs.time_course(name)
    return {
        "call A B": Case(f"call {a} {b} -p 2 -o sum", lambda: robustad.call_tads([a, b], nproc=2)),
        "diff": Case(
            f"diff -a {a} -b {b} -p 2 -o {name}.changes", lambda: robustad.diff_tads(a, b, nproc=2)
        ),
        "cohort": Case(
            f"cohort {a} {b} -p 2 -o cohort", lambda: robustad.call_cohort([a, b], nproc=2)
        ),
        "cohort TIMES": Case(
            f"cohort {times} -p 2 -o {name}.times", lambda: robustad.call_cohort(times, nproc=2)
        ),
    }


def _showing(name: str) -> dict[str, Case]:
    clr = inputs.contact_map(name)
    boundaries = f"{name}.boundaries.tsv"
    domains = f"{name}.domains.tsv"
    of_times = [f"{name}.times.{table}.cohort.tsv" for table in ("boundaries", "domains")]
    maps = [clr, *inputs.relatives(name, 2)]
    signal = inputs.signal(name, 0)
    changes = [f"{name}.changes.{table}.diff.tsv" for table in ("boundaries", "domains")]
    found = {
        "plot REGION": Case(
            f"plot {clr} {name} {_REGION} -o out.png",
            lambda: robustad.plot_region(clr, _REGION, boundaries, domains),
            after="call",
        ),
        "plot DIFF_PREFIX": Case(
            f"plot {clr} {name}.changes -o out.png",
            lambda: robustad.plot_changes(*changes),
            after="diff",
        ),
        "plot TIMES_PREFIX REGION": Case(
            f"plot {clr} {name}.times {_REGION} -o out.png",
            lambda: robustad.plot_conditions(dict(zip("012", maps)), _REGION, *of_times),
            after="cohort TIMES",
        ),
        "plot --heatmap": Case(
            f"plot {clr} {name} --heatmap --signal {signal} -o out.png",
            lambda: robustad.plot_boundary_heatmap(boundaries, signal),
            after="call",
        ),
        "report DIFF_PREFIX": Case(
            f"report {clr} {name}.changes -p 2 -o out.html",
            lambda: robustad.write_report(clr, f"{name}.changes", "out.html", nproc=2),
            after="diff",
        ),
        "report": Case(
            f"report {clr} {name} -p 2 -o out.html",
            lambda: robustad.write_report(clr, name, "out.html", nproc=2),
            after="call",
        ),
    }
    for format, ending in _EXPORT_ENDINGS.items():
        found[f"export --format {format}"] = Case(
            f"export {name} --format {format}",
            partial(
                robustad.export_domains, domains, f"out.{ending}", format, boundaries=boundaries
            ),
            after="call",
        )
    return found


def cost(name: str, label: str) -> Cost:
    """Run a case's command, and first the one that it needs."""
    case = cases(name)[label]
    if case.after:
        cost(name, case.after)
    return ours(case.words)


def warm_up() -> None:
    """Run the commands on a tiny map in this process, so that no timing includes compiling."""
    lines = [case.words for case in cases("tiny").values()]
    lines.append(f"call {inputs.unbalanced('tiny')} --resamples 2 -o resampled")
    for words in lines:
        result = CliRunner().invoke(cli.robustad, words.split())
        if result.exit_code:
            print(f"No warm-up for {words}: {result.output}{result.exception!r}", file=sys.stderr)


def _cells(name: str, measured: Cost) -> list[object]:
    peer = insulation(inputs.contact_map(name))
    return [measured.wall, measured.cpu, round(measured.memory), measured.wall / peer.wall]


def _row(name: str, label: str) -> list[object]:
    measured = cost(name, label)
    cells = _cells(name, measured)
    if measured.wall < _LONGEST_FUNCTION:
        cells.append(seconds(cases(name)[label].function))
    return cells


def rows(name: str) -> Rows:
    """The table of one map."""
    table = {"`cooltools insulation`": lambda: _cells(name, insulation(inputs.contact_map(name)))}
    for label in cases(name):
        table[f"`{label}`"] = partial(_row, name, label)
    if name == "small":  # `demo` makes its own maps, and has no function
        table["`demo`"] = lambda: _cells(name, ours("demo -o demo"))
    return table
