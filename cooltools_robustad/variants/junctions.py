"""The table of junctions: the domain across each, and the genes that it joins."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..annotation.contents import gene_names, start_sites
from .segments import Contig, lift
from .shares import Share

CALLED = "called"
_COLUMNS = ["chrom", "start", "end", "name", "share", "domain", "status"]
_BREAKENDS = ["chrom1", "pos1", "strand1", "chrom2", "pos2", "strand2"]
_DOMAIN_ENDS = ["domain_chrom1", "domain_pos1", "domain_chrom2", "domain_pos2"]
_GENES = ["genes_left", "genes_right"]
_SHARE_DECIMALS = 3


def junctions_table(
    contigs: list[Contig],
    shares: Mapping[str, Mapping[int, Share]],
    segments: pd.DataFrame,
    domains: pd.DataFrame,
    genes: pd.DataFrame | None,
    binsize: int,
) -> pd.DataFrame:
    """One row for each junction, and for each variant that was left out."""
    pieces_of = dict(list(segments.groupby("chrom")))
    domains_of = dict(list(domains.groupby("chrom", observed=True)))
    genes_of = {}
    if genes is not None:
        sites = start_sites(genes)[["chrom", "start", "end"]].assign(name=gene_names(genes))
        genes_of = dict(list(lift(sites, segments).groupby("chrom")))
    rows = []
    for name, _, reason in contigs:
        if reason:
            rows.append({"chrom": name, "start": 0, "end": 0, "name": name, "status": reason})
        for number, share in shares.get(name, {}).items():
            before, after = (pieces_of[name].iloc[own] for own in (number - 1, number))
            at = after["start"]
            row = {"chrom": name, "start": at, "end": at, "name": name}
            row["share"] = round(share.value, _SHARE_DECIMALS)
            row["status"] = CALLED if share.is_supported else "no support"
            flipped = "-" if after["strand"] == "+" else "+"
            breakends = [
                *_in_reference(before, at),
                before["strand"],
                *_in_reference(after, at),
                flipped,
            ]
            row |= zip(_BREAKENDS, breakends)
            domain = _spanning(domains_of.get(name, domains[:0]), at)
            if domain is not None:
                row |= _domain_columns(domain, pieces_of[name])
                row |= _joined_genes(domain, at, genes_of.get(name), binsize)
            rows.append(row)
    columns = _COLUMNS + _BREAKENDS + _DOMAIN_ENDS + ([] if genes is None else _GENES)
    positions = dict.fromkeys(["pos1", "pos2", "domain_pos1", "domain_pos2"], "Int64")
    table = pd.DataFrame(rows, columns=columns)
    return table.astype({"start": np.int64, "end": np.int64, "share": float} | positions)


def _in_reference(segment: pd.Series, position: int) -> tuple[str, int]:
    offset = position - segment["start"]
    if segment["strand"] == "+":
        return segment["ref_chrom"], segment["ref_start"] + offset
    return segment["ref_chrom"], segment["ref_end"] - offset


def _spanning(domains: pd.DataFrame, at: int) -> pd.Series | None:
    """The primary domain across a junction, or else the smallest."""
    across = domains[(domains["start"] < at) & (domains["end"] > at)]
    if across.empty:
        return None
    order = np.lexsort((across["end"] - across["start"], ~across["is_primary"]))
    return across.iloc[order[0]]


def _domain_columns(domain: pd.Series, segments: pd.DataFrame) -> dict[str, object]:
    first = segments[segments["end"] > domain["start"]].iloc[0]
    last = segments[segments["start"] < domain["end"]].iloc[-1]
    ends = [*_in_reference(first, domain["start"]), *_in_reference(last, domain["end"])]
    return {"domain": domain["name"], **dict(zip(_DOMAIN_ENDS, ends))}


def _joined_genes(
    domain: pd.Series, at: int, genes: pd.DataFrame | None, binsize: int
) -> dict[str, str | None]:
    """By their start sites. An end is known to a bin, so a gene that near it counts."""
    if genes is None:
        return {}
    inside = genes[genes["start"].between(domain["start"] - binsize, domain["end"] + binsize)]
    sides = inside[inside["start"] < at], inside[inside["start"] >= at]
    return {key: ",".join(own["name"].unique()) or None for key, own in zip(_GENES, sides)}
