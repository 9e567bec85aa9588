"""The user's tracks, as rows of a page."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

import pandas as pd

from ..io.maps.contact_map import ContactMap
from ..io.tables.bins import read_insulation
from ..io.tables.intervals import Table, label, named_tables
from ..io.tables.reading import read_calls, read_pairs, read_peaks
from ..io.tables.track import warn_if_absent
from .genes import ROW_INCHES, n_rows, paint_genes, stack_genes
from .places import Places
from .tracks import draw_insulation, draw_peaks, draw_signal
from .window import TRACK_WIDTH, Row, Window

Tables: TypeAlias = Table | Sequence[Table] | Mapping[str, Table]
_NAMED_GAP = 0.2  # inches, above a track that has its name there
_SIGNAL_ENDING = re.compile(r"\.(bw|bigwig|bedgraph|bg|bdg)(\.b?gz)?$", re.IGNORECASE)


def track_rows(
    contacts: ContactMap,
    window: Window,
    insulation: Table | None,
    signal: Tables,
    peaks: Tables,
    places: Places,
) -> list[Row]:
    """A row for each track. Tracks may reach past a chromosome's end, as a map may be cropped."""
    chroms = list(contacts.genome.chromsizes)
    rows = []
    if insulation is not None:
        table = read_insulation(insulation, contacts.genome, contacts.uri)
        rows.append(Row(0.6, partial(draw_insulation, table, window)))
    for name, source in named_tables(signal, "signal").items():
        short = _SIGNAL_ENDING.sub("", name)
        rows.append(Row(0.4, partial(draw_signal, source, window, name=short), _NAMED_GAP))
    for name, source in named_tables(peaks, "peaks").items():
        table = read_peaks(source, name, known=chroms)
        rows.append(Row(0.24, partial(draw_peaks, table, window, name=name), _NAMED_GAP))
    genes = places.genes
    if genes is not None:
        table = places.gene_table
        warn_if_absent(label(genes, "The table of genes"), table["chrom"].unique(), [window.chrom])
        table = window.select(table)
        height = ROW_INCHES * (n_rows(stack_genes(table, window, TRACK_WIDTH)) + 0.2)
        rows.append(Row(height, partial(paint_genes, table, window)))
    return rows


def loops_on(contacts: ContactMap, loops: Table | None) -> pd.DataFrame | None:
    """The loops, if there are any, with the map's chromosome names."""
    if loops is None:
        return None
    return read_pairs(loops, "The loops", known=list(contacts.genome.chromsizes))


def domains_on(contacts: ContactMap, domains: Table | None) -> pd.DataFrame | None:
    """The domains, if there are any. They must lie on the map's genome."""
    if domains is None:
        return None
    return read_calls(domains, "The domains", known=contacts.genome.chromsizes)
