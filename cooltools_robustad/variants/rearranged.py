"""Writing the rearranged map of some variants, and calling it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cooler
import h5py
import numpy as np
import pandas as pd

from ..calling.whole_map import call_map
from ..errors import require, some
from ..genome import Region
from ..io.maps.contact_map import ContactMap, MapOptions
from ..io.maps.reader import TRUSTED
from ..io.staging import staged
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_peaks
from ..method import Method
from ..runs.panel_selection import PanelOptions
from ..runs.plan import Request, Run
from ..runs.workers import Task
from .assembly import Assembled, assemble
from .junctions import junctions_table
from .reading import read_structural
from .segments import Contig, contigs_of_segments, contigs_of_variants, segments_table

_STAMP = "robustad-rearranged"
_MOST_CONTIGS = 20_000


class Rearranged(NamedTuple):
    """The result of `call_rearranged`."""

    clr: cooler.Cooler
    boundaries: pd.DataFrame
    domains: pd.DataFrame
    segments: pd.DataFrame
    junctions: pd.DataFrame


def read_contigs(variants: Table, as_segments: bool, columns: Columns, run: Run) -> list[Contig]:
    """The contigs of a table of variants or of segments. At least one must be usable."""
    name = label(variants, "The variants")
    known = list(run.genome.chromsizes)
    reach = max(run.settings.max_size, run.settings.max_window + 1)
    if as_segments:
        table = read_peaks(variants, name, columns=columns, known=known)
        contigs = contigs_of_segments(table, run.genome, reach, name)
    else:
        table = read_structural(variants, columns=columns, known=known)
        contigs = contigs_of_variants(table, run.genome, reach)
    n_usable = sum(not own.reason for own in contigs)
    reasons = (f"{own.name}: {own.reason}" for own in contigs)
    require(n_usable, f"No variant in {name} can be rearranged ({some(reasons) or 'it is empty'}).")
    require(
        n_usable <= _MOST_CONTIGS,
        f"{name} has {n_usable} large variants; the limit is {_MOST_CONTIGS}. Filter them first.",
    )
    return contigs


def rearrange(
    run: Run, contigs: list[Contig], path: str | os.PathLike, genes: Table | None, force: bool
) -> Rearranged:
    """Write the contigs' map to `path`, and call it with the settings of `run`."""
    gene_table = None if genes is None else read_genes(genes, known=list(run.genome.chromsizes))
    usable = [own for own in contigs if not own.reason]
    settings = run.settings
    width = max(settings.max_size, settings.boundary_rule.reach)
    with staged(path, inputs=[run.contacts.source], force=force, is_own=_is_ours) as (temporary,):
        tasks = [_task(run.contacts, contig, width, settings.seed) for contig in usable]
        assembled = run.workers.map(assemble, tasks)
        _write(temporary, usable, assembled, run)

    in_bp = settings.in_bp()
    method = Method(**{own.name: in_bp[own.name] for own in fields(Method)})
    view = _view(usable, assembled, settings.binsize)
    request = Request(view, MapOptions(), method, run.workers)
    boundaries, domains = call_map(path, request, PanelOptions(), resamples=0, with_domains=True)
    segments = segments_table(usable, run.genome)
    shares = {contig.name: own.shares for contig, own in zip(usable, assembled)}
    junctions = junctions_table(contigs, shares, segments, domains, gene_table, settings.binsize)
    return Rearranged(cooler.Cooler(os.fspath(path)), boundaries, domains, segments, junctions)


def _is_ours(path: Path) -> bool:
    if not h5py.is_hdf5(path):
        return False
    with h5py.File(path, "r") as file:
        return _STAMP in file.attrs


def _task(contacts: ContactMap, contig: Contig, width: int, seed: int) -> Task:
    """Stored weights only mask bins here: they were fitted to the reference's neighbours."""
    regions = [Region(contig.name, own.chrom, own.low, own.high) for own in contig.segments]
    is_masked = np.zeros(contig.starts[-1], bool)
    if contacts.weightings:
        masks = zip(contig.segments, map(contacts.is_masked, regions))
        is_masked = np.concatenate([mask[own.bins - own.low] for own, mask in masks])
    part = replace(contacts.part(regions[0]), weightings=())
    return Task(part, {"contig": contig, "is_masked": is_masked, "width": width, "seed": seed})


def _write(path: Path, contigs: Sequence[Contig], assembled: Sequence[Assembled], run: Run) -> None:
    binsize = run.genome.binsize
    sizes = pd.Series({own.name: own.starts[-1] * binsize for own in contigs})
    bins = cooler.binnify(sizes, binsize)
    bins["weight"] = np.concatenate([own.weights for own in assembled])

    def chunks() -> Iterator[dict[str, np.ndarray]]:
        first = np.int64(0)
        for matrix, weights, _ in assembled:
            yield {
                "bin1_id": matrix.row + first,
                "bin2_id": matrix.col + first,
                "count": matrix.data,
            }
            first += len(weights)

    unchecked = {"boundscheck": False, "triucheck": False, "dupcheck": False}
    storage = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
    cooler.create_cooler(
        str(path),
        bins,
        chunks(),
        dtypes={"count": np.float32},
        ordered=True,
        h5opts=storage,
        **unchecked,
    )
    with h5py.File(path, "r+") as file:
        file.attrs[_STAMP] = True
        file["bins/weight"].attrs.update({TRUSTED: True, "divisive_weights": False})


def _view(contigs: Sequence[Contig], assembled: Sequence[Assembled], binsize: int) -> pd.DataFrame:
    """Each contig, cut where its segments are not joined or the map gives no support.

    A contig with no supported junction is only the reference again, and is left out if others have.
    """
    rows = []
    has_any = any(share.is_supported for own in assembled for share in own.shares.values())
    for contig, own in zip(contigs, assembled):
        joined = {number for number, share in own.shares.items() if share.is_supported}
        cuts = [at * binsize for number, at in enumerate(contig.starts) if number not in joined]
        for start, end in pairwise(cuts) if joined or not has_any else ():
            name = contig.name if len(cuts) == 2 else f"{contig.name}:{start}-{end}"
            rows.append((contig.name, start, end, name))
    return pd.DataFrame(rows, columns=["chrom", "start", "end", "name"])
