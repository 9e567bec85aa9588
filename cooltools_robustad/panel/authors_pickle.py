"""Converting a panel of the RobusTAD authors' program."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..core.boundaries.refinement import quantise
from ..genome import Layout
from ..io.panel.pickled import read_pickled_panel
from ..io.panel.store import Sample, append_samples, create_panel
from ..io.staging import check_target, staged
from ..method import Method
from ..runs.samples import sample_name
from .build import check_no_sample_is_lost, is_panel, recorded_settings

_DROPPED_BINS = 2  # their tables lack a chromosome's first and last bin


def import_pickle(source: Path, path: Path, assembly: str | None, force: bool) -> None:
    """Write the samples of the pickle `source` to a panel at `path`."""
    check_target(path, [source], force, is_own=is_panel)
    binsize, data = read_pickled_panel(source)
    names = [sample_name(name) for name in data]
    if len(set(names)) < len(names):
        names = list(data)
    if not force:
        check_no_sample_is_lost(path, {name: Sample(name, np.nan, "", {}) for name in names})
    named_assembly = re.match(r"(hg|mm)\d+(?=_)", source.name)
    if assembly is None and named_assembly:
        assembly = named_assembly[0]
    layout = Layout(binsize, assembly, _lengths(data, binsize))
    settings = Method(preset="reference").resolve(binsize)
    samples = (
        Sample(name, np.nan, "", {chrom: _tracks(rows) for chrom, rows in sample.items()})
        for name, sample in zip(names, data.values())
    )
    with staged(path, force=True) as (temporary,):
        create_panel(temporary, layout, recorded_settings(settings.in_bp()))
        append_samples(temporary, samples)


def _lengths(
    data: Mapping[str, Mapping[str, np.ndarray]], binsize: int
) -> dict[str, tuple[int, int]]:
    """The least and the most that each chromosome can be long."""
    n_bins: dict[str, int] = {}
    for sample in data.values():
        for chrom, rows in sample.items():
            n_bins[chrom] = max(n_bins.get(chrom, 0), len(rows) + _DROPPED_BINS)
    return {chrom: ((n - 1) * binsize + 1, (n + 1) * binsize) for chrom, n in n_bins.items()}


def _tracks(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Row r of theirs is bin r + 1."""
    first_bin = np.full(rows.shape[1], np.nan)
    left_score, left_call, right_score, right_call = np.vstack([first_bin, rows]).T
    return quantise(np.array([left_score, right_score])), np.array([left_call, right_call]) > 0
