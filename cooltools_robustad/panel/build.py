"""Scoring samples into a panel, so that neither a crash nor a second writer loses any."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..calling.region import call_region, too_short
from ..calling.saved_tables import ScoreTable
from ..core.boundaries.refinement import MISSING, quantise
from ..errors import InputError, require, some, warn
from ..genome import Layout, Region
from ..io.maps.contact_map import ContactMap, MapOptions, is_map, open_map
from ..io.maps.region_map import WeightChoice
from ..io.maps.view import View
from ..io.panel.lock import parts_folder
from ..io.panel.store import Panel, Sample, append_samples, create_panel
from ..io.staging import check_target, files_of, staged
from ..io.tables.bins import CALLS, SCORES, spread
from ..method import SCORING, Method, differing
from ..runs.limits import check_run
from ..runs.outcomes import report_weights
from ..runs.plan import Request
from ..runs.samples import Source, Sources, content_digest, fingerprint
from ..runs.workers import Task, Workers
from .sheet import panel_samples

_SAMPLES_AT_ONCE = 16  # enough tasks for a few hundred workers
_NAME_DIGITS = 32  # of a finished sample's file
_RECORDED = ("preset", *SCORING, "fdr", "seed")


@dataclass(frozen=True)
class _Plan:
    """What every sample of one panel is scored and checked with."""

    layout: Layout
    method: Method
    inherited: Mapping[str, Any]
    recorded: Mapping[str, Any]
    view: View | None
    options: MapOptions
    samples: Mapping[str, Sample]  # only the first few tables keep their tracks, to bound memory
    spellings: Mapping[str, Mapping[str, str]]  # the panel's names for a sample's chromosomes

    def respelled(self, sample: Sample) -> Sample:
        """`sample`, with the panel's names for its chromosomes."""
        names = self.spellings.get(sample.name, {})
        tracks = {names.get(chrom, chrom): own for chrom, own in sample.tracks.items()}
        return sample._replace(tracks=tracks)


def write_panel(
    given: Sources, path: Path, request: Request, *, adding: bool, force: bool
) -> Panel:
    """Score the `given` samples into a new panel at `path`, or add them to the one there."""
    sources = panel_samples(given)
    check_target(path, [given, *sources.values(), request.view], force, is_own=is_panel)
    with parts_folder(path) as folder:
        old = Panel(path) if adding else None
        if old is not None:
            sources = _not_yet_in(old, sources)
        plan = _plan(sources, old, path, request)
        if old is None and not force:
            check_no_sample_is_lost(path, plan.samples)

        parts = {
            name: folder / _part_name(name, source, plan)
            for name, source in sources.items()
            if not plan.samples[name].tracks
        }
        finished = [name for name in parts if parts[name].exists()]
        if finished:
            counted = f"{len(finished)} of {len(sources)} samples"
            warn(f"Reusing {counted} from an unfinished run: {some(finished)}.")
        waiting = {name: source for name, source in sources.items() if name not in finished}
        for sample in _score(waiting, plan, request.workers):
            if not any(called.any() for _, called in sample.tracks.values()):
                warn(f"{sample.name} has no boundary calls, so it will support none.")
            if sample.name in parts:
                with staged(parts[sample.name]) as (part,):
                    create_panel(part, plan.layout, plan.recorded)
                    append_samples(part, [plan.respelled(sample)])

        with staged(path, force=True) as (temporary,):
            if old is None:
                create_panel(temporary, plan.layout, plan.recorded)
            else:
                shutil.copy(path, temporary)
            samples = (
                Panel(parts[name]).sample(0)
                if name in parts
                else plan.respelled(plan.samples[name])
                for name in sources
            )
            append_samples(temporary, samples)
        for part in folder.glob("[0-9a-f]" * _NAME_DIGITS + ".h5"):
            part.unlink()
    return Panel(path)


def recorded_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a panel keeps."""
    return {name: settings[name] for name in _RECORDED if name in settings}


def is_panel(path: Path) -> bool:
    """Whether `path` opens as a panel."""
    try:
        Panel(path)
    except InputError:
        return False
    return True


def check_no_sample_is_lost(path: Path, samples: Mapping[str, Sample]) -> None:
    """Refuse to replace a panel at `path` unless `samples` hold all of its own.

    A sample is held if one of its name has the same content, path or read pairs, as in a rerun.
    """
    if not (path.is_file() and is_panel(path)):
        return
    old = Panel(path)

    def is_held(name: str, depth: float) -> bool:
        if name not in samples:
            return False
        shared = set(old.sources[name].split(" ")) & set(samples[name].source.split(" "))
        return bool(shared) or depth == samples[name].depth

    rows = zip(old.samples["name"], old.samples["depth"])
    lost = [name for name, depth in rows if not is_held(name, depth)]
    require(
        not lost,
        f"{path} is a panel, and would lose {len(lost)} of its {len(old.samples)} samples "
        f"({some(lost)}). Add to it instead, choose another name, or use `force` to replace it.",
    )


def _not_yet_in(panel: Panel, sources: dict[str, Source]) -> dict[str, Source]:
    held = [name for name in sources if name in panel.sources]
    others = [n for n in held if content_digest(sources[n]) not in panel.sources[n].split()]
    require(not others, f"{panel} has another sample named {some(others)}. Rename the new one.")
    if held:
        warn(f"Skipped {some(held)}: already in {panel}.")
    return {name: source for name, source in sources.items() if name not in held}


def _plan(sources: dict[str, Source], old: Panel | None, path: Path, request: Request) -> _Plan:
    """Check every sample before any is scored, and settle the panel's genome and settings."""
    method = request.method
    options = request.map_options
    layouts = {f"the panel {old}": old.layout} if old else {}
    scored_with = {}
    samples = {}
    for name, source in sources.items():
        tracks = {}
        if is_map(source):
            raw = MapOptions(options.resolution, clr_weight_name=None)
            contacts = open_map(source, raw, usual_binsize=_binsize_of(layouts))
            layouts[name] = Layout.of(contacts.genome)
            pairs = contacts.pairs
        else:
            saved = ScoreTable.read(source)
            layouts[name] = saved.layout
            scored_with[name] = saved.settings(method, old.settings if old else None)
            pairs = (saved.record and saved.record.pairs) or np.nan
            if len(scored_with) <= _SAMPLES_AT_ONCE:
                tracks = _tracks_of(saved)
        samples[name] = Sample(name, pairs, fingerprint(source), tracks)

    (first, layout), *others = layouts.items()
    spellings = {}
    for name, other in others:
        spellings[name] = layout.match(other, name, first)
        if old is None:
            layout = layout.joined(other.renamed(spellings[name]))
    inherited = recorded_settings(old.settings if old else next(iter(scored_with.values()), {}))
    require(not layout.phases, "A panel needs bins that start at multiples of the bin size.")
    sizes = layout.genome.chromsizes.values()
    settings = method.resolve(layout.binsize, upstream=inherited, chromsizes=sizes).in_bp()
    recorded = old.settings if old else recorded_settings(settings)
    for name, own in {"The new samples": settings, **scored_with}.items():
        differences = differing(own, recorded)
        require(
            not differences, f"{name} and the panel {path} are scored differently: {differences}."
        )
    options = replace(options, resolution=layout.binsize)
    return _Plan(layout, method, inherited, recorded, request.view, options, samples, spellings)


def _binsize_of(layouts: Mapping[str, Layout]) -> int | None:
    return next((layout.binsize for layout in layouts.values()), None)


def _part_name(name: str, source: Source, plan: _Plan) -> str:
    """Changes whenever a finished sample would no longer be the right one."""
    files = [file for file in files_of([source, plan.view]) if file.is_file()]
    view = plan.view.to_json() if hasattr(plan.view, "to_json") else plan.view  # type: ignore[union-attr]
    facts = [name, plan.samples[name].source, [file.stat().st_mtime_ns for file in files], view]
    facts += [plan.layout, plan.method, plan.recorded, plan.options]
    text = json.dumps(facts, default=repr, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_NAME_DIGITS] + ".h5"


def _score(sources: dict[str, Source], plan: _Plan, workers: Workers) -> Iterator[Sample]:
    """Each sample as soon as all of its regions are done."""
    maps = [name for name, source in sources.items() if is_map(source)]
    for name, source in sources.items():
        if name not in maps:
            sample = plan.samples[name]
            yield sample._replace(tracks=sample.tracks or _tracks_of(ScoreTable.read(source)))
    for first in range(0, len(maps), _SAMPLES_AT_ONCE):
        batch = {
            name: open_map(sources[name], plan.options, pool=workers.pool)
            for name in maps[first : first + _SAMPLES_AT_ONCE]
        }
        yield from _score_maps(batch, plan, workers)


def _score_maps(maps: dict[str, ContactMap], plan: _Plan, workers: Workers) -> Iterator[Sample]:
    tasks: list[Task] = []
    owners: list[str] = []
    tracks: dict[str, dict[str, tuple[np.ndarray, np.ndarray]]] = {}
    for name, contacts in maps.items():
        settings = plan.method.resolve(
            plan.layout.binsize,
            upstream=plan.inherited,
            chromsizes=contacts.genome.chromsizes.values(),
            depth=contacts.depth,
        )
        regions = contacts.regions(plan.view)
        parts = [contacts.part(region) for region in regions if not too_short(region, settings)]
        require(parts, f"{name} has no region long enough to score.")
        check_run([part.region for part in parts], settings, workers, with_domains=False)
        tracks[name] = {}
        for part in sorted(parts, key=lambda part: -part.region.n_bins):
            tasks.append(Task(part, {"settings": settings, "with_domains": False}))
            owners.append(name)

    waiting = Counter(owners)
    choices: dict[str, dict[Region, WeightChoice]] = {name: {} for name in maps}
    for i, result in workers.stream(call_region, tasks):
        name = owners[i]
        region = tasks[i].part.region
        if not result.skip_reason:
            shape = (2, maps[name].genome.bins_in(region.chrom))
            blank = np.full(shape, MISSING, np.int16), np.zeros(shape, bool)
            scores, called = tracks[name].setdefault(region.chrom, blank)
            scores[:, region.low : region.high] = quantise(result.boundaries.scores)
            called[:, region.low : region.high] = result.boundaries.called
            choices[name][region] = result.choice
        waiting[name] -= 1
        if not waiting[name]:
            require(tracks[name], f"{name} has no region with enough reads to score.")
            report_weights(maps[name], choices[name])
            yield plan.samples[name]._replace(tracks=tracks.pop(name))


def _tracks_of(saved: ScoreTable) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    genome = saved.layout.genome
    tracks = {}
    for chrom, rows in saved.table.groupby("chrom", sort=False, observed=True):
        if rows[SCORES].notna().any(axis=None):
            bins = rows["start"].to_numpy() // genome.binsize
            scores = spread(rows[SCORES].to_numpy(), bins, genome.bins_in(chrom), np.nan)
            called = spread(rows[CALLS].to_numpy(), bins, genome.bins_in(chrom), False)
            tracks[chrom] = quantise(scores), called
    return tracks
