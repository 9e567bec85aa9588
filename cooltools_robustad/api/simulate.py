"""Synthetic maps whose domains are known."""

import os
from collections.abc import Mapping

import cooler

from .. import defaults
from ..io.staging import staged
from ..simulation.maps import Simulated, Simulation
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
    drop: float = defaults.Simulation.drop,
    variation: float = defaults.Simulation.variation,
    seed: int = defaults.SEED,
    sample: int = defaults.Simulation.sample,
    condition: int | None = None,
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
    drop : float
        Share of the genome's domains that this sample lacks; 1 gives a map without domains.
    variation : float
        Standard deviation of the log factor by which this sample scales each domain's enrichment.
    seed : int
        Fixes the genome: its domains and gaps. Maps with one seed are related.
    sample : int
        Fixes the bias, the scattered masked bins, the variation and the counting noise.
    condition : int, optional
        Fixes which domains are dropped. By default, `sample` does.
    force : bool
        Allow replacing a map other than the one that these very keywords write.

    Returns
    -------
    clr : cooler.Cooler
        The map, balanced within each chromosome.
    truth : pandas.DataFrame
        Its domains: ``chrom start end name fold level parent kind``.
    """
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
    with staged(path, force=force, is_own=simulation.wrote) as (temporary,):
        simulation.write(temporary)
    return Simulated(cooler.Cooler(os.fspath(path)), simulation.truth())
