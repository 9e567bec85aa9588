"""The map and the domains across the junctions of structural variants."""

import os
from concurrent.futures import Executor

from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..io.maps.contact_map import MapOptions
from ..io.maps.formats import Maps, as_one
from ..io.tables.intervals import Table
from ..io.tables.reading import Columns
from ..method import Method
from ..runs.plan import Request, Run
from ..runs.workers import Workers
from ..units import Length
from ..variants.rearranged import Rearranged, read_contigs, rearrange


@takes_aliases
@shared_parameters
def call_rearranged(
    clr: Maps,
    variants: Table,
    path: str | os.PathLike,
    *,
    as_segments: bool = False,
    genes: Table | None = None,
    columns: Columns = None,
    force: bool = False,
    resolution: Length | None = None,
    clr_weight_name: str | None = "auto",
    preset: str | None = None,
    gamma: float | None = None,
    ties: str | None = None,
    ignore_diags: int | None = None,
    scorer: str | None = None,
    min_window: Length | None = None,
    max_window: Length | None = None,
    min_distance: Length | None = None,
    fdr: float | None = None,
    seed: int | None = None,
    min_score: float | None = None,
    min_size: Length | None = None,
    max_size: Length | None = None,
    nproc: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    aliases: Aliases | None = None,
) -> Rearranged:
    """Build each variant's rearranged sequence from a sample's map, and call its domains.

    Parameters
    ----------
    variants : DataFrame or path
        VCF, BEDPE with strands, or BED with a type column.
    path : path
        The cooler to write, with a contig for each variant.
    as_segments : bool
        `variants` lists oriented segments: the rows of one ``name``, in order, are an event.
    genes : DataFrame or path, optional
        Lists the genes that each junction's domain joins.
    force : bool
        Allow replacing a map that this function did not write.
    {shared}

    Returns
    -------
    clr : cooler.Cooler
        The rearranged map, within `max_size` of the junctions.
    boundaries, domains : pandas.DataFrame
        As from `call_tads`, on the contigs.
    segments : pandas.DataFrame
        The pieces of the reference that make each contig.
    junctions : pandas.DataFrame
        Each junction's ``share`` of the alleles, ``status``, and the ``domain`` across it.
    """
    request = Request(
        view=None,
        reading=MapOptions(
            resolution=resolution,
            clr_weight_name=clr_weight_name,
        ),
        method=Method(
            preset=preset,
            scorer=scorer,
            min_window=min_window,
            max_window=max_window,
            min_distance=min_distance,
            gamma=gamma,
            ties=ties,
            ignore_diags=ignore_diags,
            fdr=fdr,
            min_score=min_score,
            min_size=min_size,
            max_size=max_size,
            seed=seed,
        ),
        workers=Workers(nproc=nproc, executor=executor, progress=progress),
    )
    run = Run.plan(as_one(clr), request)
    return rearrange(run, read_contigs(variants, as_segments, columns, run), path, genes, force)
