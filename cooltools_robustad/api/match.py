"""What became of each domain between two sets."""

import pandas as pd

from ..calling.tables import interval_names
from ..changes.events import Events, domain_events
from ..chromosomes import Aliases, check_names, takes_aliases
from ..docstrings import shared_parameters
from ..errors import some, warn
from ..evidence.overlaps import chroms_of
from ..io.tables.intervals import Table, label, one_bin
from ..io.tables.reading import Columns, read_domains
from ..units import Length


@takes_aliases
@shared_parameters
def match_domains(
    a: Table,
    b: Table,
    *,
    tolerance: Length | None = None,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Say which domains are shared, shifted, split, merged, lost or gained from `a` to `b`.

    Only the coordinates are compared, so a domain that narrowly missed a call counts as lost.
    `diff_tads` tests the contacts.

    Parameters
    ----------
    a, b : pandas.DataFrame or path
        Any intervals. They may be nested, overlap or repeat.
    tolerance : int or str, optional
        How far apart two matching ends may be. By default, one bin of the coarser set.
    columns : str or sequence, optional
        Where `a` has its chromosome, start and end, like ``"1,3,5"``.
    {shared}

    Returns
    -------
    pandas.DataFrame
        ``chrom start end name set event partners``, for each row of `a` and then of `b`. ``set``
        is ``a`` or ``b``, and ``partners`` lists domains of the other set. ``event`` is the first
        of these that holds:

        - ``untested``: the other set has nothing on its chromosome.
        - ``shared``: both ends agree with one partner's.
        - ``split``: a domain of `a`, and the domains of `b` that tile it. They reach both its ends
          and cover three quarters of it. Some of them may be shared, but not all.
        - ``merged``: the same, with `a` and `b` swapped.
        - ``shifted``: it overlaps one partner by at least half of each.
        - ``lost`` in `a`, or ``gained`` in `b`.
    """
    name_a = label(a, "set a")
    name_b = label(b, "set b")
    table_a = read_domains(a, name_a, columns=columns)
    table_b = read_domains(b, name_b, known=chroms_of(table_a))
    tolerance_bp = 0
    if len(table_a) and len(table_b):
        _check_chroms(table_a, table_b, name_a, name_b)
        tolerance_bp = one_bin(tolerance, table_a, table_b)
    of_a, of_b = domain_events(table_a, table_b, tolerance_bp)
    for events, table, other in ((of_a, table_a, table_b), (of_b, table_b, table_a)):
        events.event[~table["chrom"].isin(other["chrom"])] = "untested"
    parts = [_rows(table_a, "a", of_a, table_b), _rows(table_b, "b", of_b, table_a)]
    return pd.concat(parts, ignore_index=True)


def _check_chroms(a: pd.DataFrame, b: pd.DataFrame, name_a: str, name_b: str) -> None:
    check_names(a["chrom"].unique(), b["chrom"].unique().tolist(), name_a, name_b)
    for table, other, name in ((a, b, name_b), (b, a, name_a)):
        lacking = table["chrom"][~table["chrom"].isin(other["chrom"])].unique()
        if len(lacking):
            warn(f"Nothing in {name} lies on {some(lacking)}, so all domains there are untested.")


def _rows(table: pd.DataFrame, which: str, events: Events, other: pd.DataFrame) -> pd.DataFrame:
    names = interval_names(table)
    places = interval_names(other).to_numpy()
    partners = pd.Series([",".join(places[rows]) for rows in events.partners], dtype=str)
    return table[["chrom", "start", "end"]].assign(
        name=table.get("name", names).replace(".", None).fillna(names),
        set=which,
        event=pd.Series(events.event, dtype=str),
        partners=partners.where(partners != ""),
    )
