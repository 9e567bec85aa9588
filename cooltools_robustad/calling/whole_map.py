"""Calling every region of a map."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.boundaries.detection import Boundaries
from ..core.boundaries.refinement import Refinement
from ..errors import warn, whole_number
from ..genome import Region
from ..io.maps.contact_map import MapLike
from ..io.maps.region_map import NO_READS
from ..io.maps.resolution import NONE_SERVES
from ..io.tables.bins import SIDES
from ..runs.limits import check_run
from ..runs.outcomes import report_weights, skipped
from ..runs.panel_selection import PanelOptions, check_fit
from ..runs.plan import Request, Run, region_facts
from ..runs.workers import Task
from ..units import format_length
from .first_run import compile_kernels
from .region import RegionCalls, Stability, call_region, too_short
from .tables import at_calls, boundaries_table, by_side, domains_table, panel_columns

_MOST_RESAMPLES = 1000


def call_map(
    clr: MapLike,
    request: Request,
    panel_options: PanelOptions,
    *,
    resamples: int,
    with_domains: bool,
) -> list[pd.DataFrame]:
    """The boundaries table and, if asked, the domains table. Each region is read once."""
    panel = panel_options.open()
    resamples = whole_number("resamples", resamples, 0, _MOST_RESAMPLES)
    run = Run.plan(clr, request, panel=panel)
    regions = [region for region in run.regions if not too_short(region, run.settings)]
    check_run(regions, run.settings, run.workers, with_domains)
    selection = None
    if panel is not None:
        check_fit(panel, run.contacts.uri, run.settings.in_bp(), [r.chrom for r in regions])
        selection = panel_options.select(panel, run.contacts.pairs, [r.chrom for r in regions])

    compile_kernels()
    shared = {
        "settings": run.settings,
        "with_domains": with_domains,
        "panel": selection,
        "resamples": resamples,
    }
    tasks = [Task(run.contacts.part(region), shared) for region in regions]
    done = dict(zip(regions, run.workers.map(call_region, tasks)))
    results = [done.get(region) or _not_read(region, run) for region in run.regions]
    choices = {r: own.choice for r, own in done.items() if not own.skip_reason or own.choice.flaw}
    report_weights(run.contacts, choices)
    _advise_on_depth(run, results, has_panel=panel is not None)

    columns: dict[str, np.ndarray] = {}
    if panel is not None:
        refinements = [own.refinement or Refinement.none(own.n_bins) for own in results]
        columns |= panel_columns(refinements, run.genome.binsize)
    for row, template in enumerate(["{}_strength", "{}_strength_se"]):
        tracks = [at_calls(own.boundaries.called, own.boundary_strength[row]) for own in results]
        columns |= by_side(template, tracks)
    stabilities = [own.stability or Stability.none(own.n_bins) for own in results]
    if resamples:
        columns |= by_side("{}_stability", [own.boundaries for own in stabilities])
    tables = [boundaries_table(run.genome, run.regions, [r.boundaries for r in results], columns)]
    if with_domains:
        strengths = [own.domain_strength for own in results]
        tables.append(
            domains_table(run.genome, run.regions, [r.domains for r in results], strengths)
        )
    if with_domains and resamples:
        tables[1]["stability"] = np.concatenate([own.domains for own in stabilities])
    facts = {r.name: _facts(r, own) for r, own in done.items() if not own.skip_reason}
    reasons = {r: own.skip_reason for r, own in zip(run.regions, results) if own.skip_reason}
    run.record(
        "call" if with_domains else "boundaries",
        choices.values(),
        panel=selection.describe() if selection else None,
        resamples=resamples,
        regions=facts,
        **skipped(reasons),
    ).attach(*tables)
    return tables


def _not_read(region: Region, run: Run) -> RegionCalls:
    blank = Boundaries.none(run.contacts.is_masked(region))
    return RegionCalls(blank, skip_reason=too_short(region, run.settings))


def _advise_on_depth(run: Run, results: list[RegionCalls], has_panel: bool) -> None:
    """Warn if nothing was called, or if the bins are too fine for the map's depth."""
    settings = run.settings
    called = [own for own in results if not own.skip_reason]
    sentences = []
    if not any(own.boundaries.called.any() for own in called):
        candidates = sum(int(np.isfinite(own.boundaries.qvalues).sum()) for own in called)
        sentences.append(f"None of {candidates} candidate boundaries passed `fdr` {settings.fdr}.")

    sizes = [own.n_bins for own in called]
    density = np.median(np.repeat([own.density for own in called], sizes)) if called else 0
    was_read = any(own.choice and own.choice.used != NO_READS for own in results)
    is_smooth = any(own.choice and own.choice.is_smooth for own in called)
    advice = None
    if was_read and not is_smooth and not run.contacts.is_auto:
        advice = run.contacts.advice(density, settings.coarse.binsize)
    if advice is not None and advice.serves:
        size = format_length(advice.binsize).replace(" ", "")  # as it is typed
        other_way = "" if has_panel else ", or add a `panel`"
        sentences.append(
            f"The map is too shallow for {format_length(settings.binsize)} bins, so many domains "
            f"will be missed. Use `resolution` {size}{other_way}."
        )
    elif advice is not None:
        sentences.append(f"The map is so shallow that {NONE_SERVES}.")
    if sentences:
        warn(" ".join(sentences))


def _facts(region: Region, result: RegionCalls) -> dict[str, Any]:
    counts = {}
    for side, qvalues, called in zip(SIDES, result.boundaries.qvalues, result.boundaries.called):
        counts[f"{side}_candidates"] = int(np.isfinite(qvalues).sum())
        counts[f"{side}_calls"] = int(called.sum())
    if result.refinement is not None:
        counts["rescued"] = int(result.refinement.rescued.sum())
    counts["domains"] = len(result.domains.start)
    return region_facts(region, weights=str(result.choice), coverage=result.coverage, **counts)
