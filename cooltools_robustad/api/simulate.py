"""Synthetic maps whose domains are known."""

import os
from collections.abc import Mapping

import cooler

from .. import defaults
from ..io.staging import Unnamed, staged
from ..simulation.maps import Simulated, Simulation
from ..simulation.tissue import Tissue, is_labels
from ..units import Length


def simulate(
    path: str | os.PathLike,
    chromsizes: Mapping[str, Length] | str = defaults.Simulation.chromsizes,
    *,
    resolution: Length = defaults.Simulation.resolution,
    depth: Length | float = defaults.Simulation.depth,
    trans: float = defaults.Simulation.trans,
    bias: float = defaults.Simulation.bias,
    masked: float = defaults.Simulation.masked,
    stripes: float = defaults.Simulation.stripes,
    dots: float = defaults.Simulation.dots,
    drop: float | None = None,
    variation: float = defaults.Simulation.variation,
    seed: int = defaults.SEED,
    sample: int = defaults.Simulation.sample,
    condition: int | None = None,
    cells: int | None = None,
    force: bool = False,
) -> Simulated:
    """Write a balanced cooler with planted nested domains, one chromosome at a time.

    Parameters
    ----------
    path : path
        The cooler to write.
    chromsizes : dict or str
        Chromosome lengths: a mapping, text like ``"chr1:20Mb,chr2:15Mb"``, or ``"human"``.
    resolution : int or str
        Bin size.
    depth : int or str
        Read pairs per human-sized genome; a smaller genome gets its share.
    trans : float
        Share of the pairs that join two chromosomes.
    bias : float
        Standard deviation of the bins' log visibility.
    masked : float
        Share of masked bins: two thirds in one gap per chromosome, and the rest scattered.
    stripes, dots : float
        Shares of the domains with stripes along their edges, and with a corner dot.
    drop : float, optional
        Share of the genome's domains that this sample lacks; 1 gives a map without domains.
        By default 0, or 0.15 of each type's with `cells`.
    variation : float
        Standard deviation of the log factor by which this sample scales each domain's enrichment.
    seed : int
        Fixes the genome: its domains and gaps. Maps with one seed are related.
    sample : int
        Fixes the bias, the scattered masked bins, the variation and the counting noise.
    condition : int, optional
        Fixes which domains are dropped. By default, `sample` does.
    cells : int, optional
        Write a ``.scool`` of this many cells, from 3 to 100,000, which share `depth` unevenly.
        Their types, A, B and C, each lack other domains. The labels go beside `path`, with
        ``.obs.csv`` in place of ``.scool``.
    force : bool
        Allow replacing a map other than the one that these very keywords write.

    Returns
    -------
    clr : cooler.Cooler or str
        The map, balanced within each chromosome; or the path of the cells.
    truth : pandas.DataFrame
        Its domains: ``chrom start end name fold level parent kind``. With `cells`, those of each
        ``cell_type``.
    """
    if drop is None:
        drop = defaults.Simulation.drop if cells is None else defaults.Simulation.drop_in_cells
    simulation = Simulation(
        chromsizes=chromsizes,
        resolution=resolution,
        depth=depth,
        trans=trans,
        bias=bias,
        masked=masked,
        stripes=stripes,
        dots=dots,
        drop=drop,
        variation=variation,
        seed=seed,
        sample=sample,
        condition=condition,
    )
    if cells is not None:
        return _write_cells(Tissue(simulation, cells), os.fspath(path), force)
    with staged(path, force=force, is_own=simulation.wrote) as (temporary,):
        simulation.write(temporary)
    return Simulated(cooler.Cooler(os.fspath(path)), simulation.truth())


def _write_cells(tissue: Tissue, path: str, force: bool) -> Simulated:
    labels = Unnamed(path.removesuffix(".scool") + ".obs.csv", is_labels)
    with staged(path, labels, force=force, is_own=tissue.wrote) as (scool, table):
        tissue.write(scool)
        tissue.labels.to_csv(table, lineterminator="\n")
    return Simulated(path, tissue.truth())
