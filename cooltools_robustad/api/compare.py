"""Agreement between sets of domains."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from .. import defaults
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import require, whole_number
from ..evidence.comparison import best_by_gamma, compare_pair, distinct_intervals
from ..evidence.kinds import tag
from ..evidence.overlaps import chroms_of
from ..evidence.rotations import MOST_SHUFFLES
from ..io.tables.intervals import Table, named_tables
from ..io.tables.reading import Columns, read_calls, read_domains
from ..units import Length


@takes_aliases
@shared_parameters
def compare_domains(
    a: Table | Mapping[str, Table],
    b: Table | None = None,
    *more: Table,
    tolerance: Length | None = None,
    shuffles: int = defaults.Evidence.compare_shuffles,
    seed: int = defaults.SEED,
    by_gamma: bool = False,
    columns: Columns = None,
    aliases: Aliases | None = None,
) -> pd.DataFrame:
    """Measure the agreement of each two sets of domains, on the chromosomes that both have.

    Parameters
    ----------
    a : pandas.DataFrame, path or mapping
        Any intervals; or, given alone, a mapping from names to sets of them.
    b : pandas.DataFrame or path, optional
        The second set.
    *more : pandas.DataFrame or path
        Further sets.
    tolerance : int or str, optional
        How far apart two matching ends may be. By default, one bin of the coarser set.
    shuffles : int
        The baseline is the mean over this many shuffles of the second set's domain and gap lengths.
    seed : int
        Of the shuffles.
    by_gamma : bool
        The first set is the ensemble of `call_multiscale`. Compare its best solution at each gamma
        with each other set.
    columns : str or sequence, optional
        Where the first set has its chromosome, start and end, like ``"1,3,5"``.
    {shared}

    Returns
    -------
    pandas.DataFrame
        ``a b n_a n_b tolerance``, then ``moc vi covered_jaccard boundary_jaccard domain_jaccard``,
        then each of those with the suffix ``_shuffled``, then the quartiles of the domains' sizes:
        ``size_q1_a size_median_a size_q3_a``, and likewise for ``b``. With `by_gamma`,
        ``gamma ensemble`` replace ``a``.
    """
    sources = named_tables(a if b is None else [a, b, *more], "set")
    require(len(sources) > 1, "Give at least two sets of domains.")
    shuffles = whole_number("shuffles", shuffles, most=MOST_SHUFFLES)
    seed = whole_number("seed", seed)
    (first_name, first_source), *other_sources = sources.items()
    read_first = read_calls if by_gamma else read_domains  # an ensemble is not one set of domains
    first = read_first(first_source, first_name, columns=columns)
    known = chroms_of(first)
    others = []
    for name, source in other_sources:
        table = read_domains(source, name, known=known)
        known = known or chroms_of(table)
        others.append((name, distinct_intervals(table)))

    if not by_gamma:
        pairs = combinations([(first_name, distinct_intervals(first)), *others], 2)
        rows = [compare_pair(one, other, tolerance, shuffles, seed) for one, other in pairs]
        return tag(pd.DataFrame(rows), "compare")
    solutions = best_by_gamma(first, first_name) if len(first) else {float("nan"): first}
    rows = []
    for gamma, solution in solutions.items():
        for other in others:
            row = compare_pair((first_name, solution), other, tolerance, shuffles, seed)
            rows.append({"gamma": gamma, **row})
    return tag(pd.DataFrame(rows).rename(columns={"a": "ensemble"}), "gammas")
