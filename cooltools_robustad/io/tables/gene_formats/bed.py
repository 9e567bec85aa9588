"""Genes in BED, or in any table of intervals whose header names them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from .transcript import Transcript, exons_of, listed, strand_of

_NAMES = ("gene_name", "gene_symbol", "symbol", "name", "gene", "gene_id")  # best first


def read_bed(table: pd.DataFrame, name: str) -> Iterator[Transcript]:
    """A transcript for each row of a bedframe."""
    columns = {str(key).lower().replace(" ", "_"): column for key, column in table.items()}
    names = _first_of(columns, *_NAMES)
    strands = _first_of(columns, "strand")
    is_absolute = "exon_starts" in columns and "exon_ends" in columns
    if is_absolute:
        firsts, seconds = columns["exon_starts"], columns["exon_ends"]
    else:
        firsts = _first_of(columns, "blockstarts", "chromstarts", "column_12")
        seconds = _first_of(columns, "blocksizes", "column_11")
    rows = zip(table["chrom"], table["start"], table["end"], names, strands, firsts, seconds)
    for chrom, start, end, gene, strand, first, second in rows:
        try:
            if is_absolute:
                exons = exons_of(_items(first), _items(second))
            else:
                exons = _blocks(start, end, _items(first), _items(second))
        except ValueError as error:
            raise InputError(f"{name}, at {chrom}:{start}-{end}: {error}.") from error
        gene = "" if pd.isna(gene) or gene == "." else str(gene)
        yield Transcript(chrom, gene, strand_of(str(strand)), start, end, exons)


def _first_of(columns: dict[str, pd.Series], *keys: str) -> pd.Series:
    blank = pd.Series("", columns["chrom"].index)
    return next((columns[key] for key in keys if key in columns), blank)


def _items(cell: Any) -> list[str]:
    """The items of an array, of text like ``10,20,``, or of a lone number."""
    if isinstance(cell, str):
        return listed(cell.strip("[]."))
    return [str(item) for item in np.atleast_1d(cell) if not pd.isna(item)]


def _blocks(start: int, end: int, offsets: list[str], sizes: list[str]) -> list[int]:
    """BED12's exons. Other tables have other things in those columns, and no first offset of 0."""
    if not sizes or offsets[:1] not in (["0"], ["0.0"]):
        return []
    if len(offsets) != len(sizes):
        raise ValueError("columns 11 and 12 of BED12 must list as many sizes as starts")
    lengths = exons_of(["0"] * len(sizes), sizes)[1::2]
    lows = exons_of(offsets, offsets)[::2]
    exons = [start + edge for low, size in zip(lows, lengths) for edge in (low, low + size)]
    if max(exons) > end:
        raise ValueError("its exons lie outside it")
    return exons
