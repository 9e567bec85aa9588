"""The rows to annotate, as the user wrote them."""

import pandas as pd

from ..errors import InputError
from ..io.tables.genes import read_genes
from ..io.tables.intervals import Table, label
from ..io.tables.reading import Columns, read_features
from ..io.tables.sample import SAMPLE_ROWS, has_extension

_ROLE = "The features"
_GENE_COLUMNS = ["chrom", "start", "end", "name", "strand"]
_GENE_PARTS = r"(?:gene|transcript|RNA|exon|CDS)$"


def features_to_annotate(source: Table, columns: Columns) -> pd.DataFrame:
    """The rows of any table, or the genes of a GTF or GFF that has any."""
    if isinstance(source, pd.DataFrame):
        return read_features(source, _ROLE, columns=columns)
    refusal = None
    if columns is None and has_extension(label(source, _ROLE), ".gtf", ".gff", ".gff3"):
        try:
            return read_genes(source)[_GENE_COLUMNS]
        except InputError as error:
            refusal = error  # it may hold other things, such as enhancers
    rows = read_features(source, _ROLE, columns=columns, as_typed=True)
    if columns is None and _has_genes(rows):
        if refusal is not None:
            raise refusal
        return read_genes(source)[_GENE_COLUMNS]
    for name in rows.columns.difference(["chrom", "chrom1", "chrom2", "name", "ID", "sv_type"]):
        if rows[name].dtype.kind == "O":
            rows[name] = _numbers_if_exact(rows[name])
    return rows


def _has_genes(rows: pd.DataFrame) -> bool:
    is_gff = {"source", "feature", "frame", "attributes"} <= set(rows)
    return is_gff and bool(rows["feature"].str.contains(_GENE_PARTS).any())


def _numbers_if_exact(cells: pd.Series) -> pd.Series:
    """A column's numbers if they would be written back as they were typed, or else its text."""
    for part in (cells.iloc[:SAMPLE_ROWS], cells):  # most columns of text show it at once
        texts = part.tolist()
        kind = int if texts and str(texts[0]).lstrip("-").isdecimal() else float
        try:
            numbers = list(map(kind, texts))
        except (ValueError, TypeError):
            return cells
        # Writers differ in when and how they use an exponent.
        if list(map(repr, numbers)) != texts or "e" in "".join(texts):
            return cells
    return pd.Series(numbers, cells.index)
