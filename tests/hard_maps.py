"""Dense maps with planted domains, to be made unusual."""

import numpy as np
import pandas as pd
from maps import intervals_table

import cooltools_robustad as robustad
from cooltools_robustad.simulation.maps import recovery

BIN = 10_000


def planted(seed, n=1000, depth=60, sizes=(20, 70), fold=2.0, binsize=BIN):
    """The mean of each pixel, and the domains."""
    edges = np.cumsum(np.random.default_rng(seed).integers(*sizes, n))
    edges = edges[edges < n - sizes[0]]
    rate = depth / (distances(n) + 1.0) * (distances(n) < 400)
    spans = list(zip(edges, edges[1:]))
    for a, b in spans:
        rate[a:b, a:b] *= fold
    return rate, intervals_table(*spans, chrom="c", unit=binsize)


def distances(n):
    return abs(np.subtract(*np.indices((n, n))))


def drawn(rate, seed=0):
    upper = np.triu(np.random.default_rng(seed).poisson(rate))
    return upper + np.triu(upper, 1).T


def called(matrix, binsize=BIN, values="counts", **options):
    return robustad.call_tads(robustad.as_map(matrix, "c", binsize, values=values), **options)


def f1(domains, truth, tolerance=BIN):
    return recovery(
        domains[~domains.get("is_cut", pd.Series(False, domains.index))], truth, tolerance
    )[2]
