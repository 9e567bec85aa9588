"""Reading saved tables."""

import pandas as pd

from ..docstrings import shared_parameters
from ..io.tables import intervals
from ..io.tables.columns import Columns
from ..io.tables.intervals import Table
from ..record import RunRecord


@shared_parameters
def read_table(table: Table, role: str = "The table", *, columns: Columns = None) -> pd.DataFrame:
    """Read intervals, keeping chromosome names such as ``1`` and ``NA`` as text.

    Parameters
    ----------
    table : DataFrame or path
        A table of ours, or a BED, narrowPeak, BEDPE, Arrowhead, VCF or GFF file. It may be
        gzipped and have any kind of header. Only VCF and GFF have their coordinates converted.
    role : str
        What to call a dataframe in an error message.
    {shared}

    Returns
    -------
    pandas.DataFrame
        A bedframe with the rows in order, which carries the record of its run if there is one.
        The second anchors of pairs are ``chrom2 start2 end2``.
    """
    frame = intervals.read_table(table, role, columns=columns)
    record = RunRecord.find(table, frame)
    if record is not None:
        record.attach(frame)
    return frame
