"""What structural variants should do to domains, after Spielmann, Lupiáñez and Mundlos (2018)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import take

from ..annotation.contents import gene_names, listed, start_sites
from ..annotation.domains import domain_ends
from ..annotation.search import NONE, Spans, first_holder, highest_between
from ..calling.tables import interval_names
from ..line import Line

CONSEQUENCES = ["within_domain", "fusion", "neo_domain", "shuffled"]


class Breakend(NamedTuple):
    """One end of each junction: its cut on the line, and whether the joined piece is left of it."""

    cut: np.ndarray
    is_left: np.ndarray

    @property
    def base(self) -> np.ndarray:
        """The base of the joined piece that touches the junction."""
        return self.cut - self.is_left

    def reciprocal(self) -> "Breakend":
        """The other side of the same cut."""
        return Breakend(self.cut, ~self.is_left)


class Layout:
    """Domains and their boundaries, on one line."""

    def __init__(self, domains: pd.DataFrame, line: Line) -> None:
        self.domains = Spans(line.place(domains, "start"), line.place(domains, "end"))
        self.boundaries = np.unique(line.place(domain_ends(domains), "position"))
        # The cut end of a domain is no boundary, but nothing is known beyond it.
        self._edges = np.unique(np.concatenate([*self.domains, line.low, line.high]))
        self._line = line

    def domain_at(self, end: Breakend) -> np.ndarray:
        """The row of the smallest domain that holds each breakend, or `NONE`."""
        order = np.argsort(end.base)
        bases = end.base[order]
        start, stop = self.domains
        rows = np.empty(len(order), np.int64)
        smallest_first = np.lexsort((start, stop - start))
        rows[order] = first_holder(Spans(bases, bases + 1), self.domains, smallest_first)
        return rows

    def is_between_domains(self, end: Breakend) -> np.ndarray:
        """Whether some domain ends before each breakend, and another starts after it."""
        chrom = np.searchsorted(self._line.high, end.base)
        starts, stops = np.sort(self.domains, axis=1)
        before = np.searchsorted(stops, [self._line.low[chrom], end.base], "right")
        after = np.searchsorted(starts, [end.base, self._line.high[chrom]], "right")
        return (before[0] < before[1]) & (after[0] < after[1])

    def piece_at(self, end: Breakend) -> Spans:
        """What a junction brings in: from the cut to the next end of a domain."""
        following = np.searchsorted(self._edges, end.base, "right")
        start = np.where(end.is_left, self._edges.take(following - 1, mode="clip"), end.cut)
        stop = np.where(end.is_left, end.cut, self._edges.take(following, mode="clip"))
        return Spans(start, stop)


def consequence_columns(
    variants: pd.DataFrame,
    domains: pd.DataFrame,
    ends: pd.DataFrame,
    genes: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """What each of `variants`, from `junctions_of`, does to `domains`.

    `ends` has the ``chrom position strength`` of the boundaries to report.
    """
    is_usable = (variants["reason"] == "").to_numpy()
    usable = variants[is_usable]
    line = _line_for(usable, domains, ends, genes)
    layout = Layout(domains, line)
    first, second = (
        Breakend(
            line.place_values(usable[f"chrom{end}"], usable[f"pos{end}"]),
            (usable[f"strand{end}"] == "+").to_numpy(bool),
        )
        for end in "12"
    )
    sv_type = usable["sv_type"].to_numpy(object)
    names = pd.Categorical(interval_names(domains))
    consequence = _consequences(sv_type, first, second, layout)
    columns = {
        "domain1": take(names, layout.domain_at(first), allow_fill=True),
        "domain2": take(names, layout.domain_at(second), allow_fill=True),
        "consequence": consequence,
        **_strongest_affected(sv_type, first, second, ends, line),
    }
    if genes is not None:
        is_new = np.asarray(consequence.isin(CONSEQUENCES[1:]))
        variant, pieces = _joined_pieces(is_new, sv_type, first, second, layout)
        exposed = _intact_genes(variant, pieces, (first.cut, second.cut), genes, line)
        columns["genes_exposed"] = np.array(exposed, object)
    return pd.DataFrame(columns, np.flatnonzero(is_usable)).reindex(range(len(variants)))


def _line_for(
    variants: pd.DataFrame, domains: pd.DataFrame, ends: pd.DataFrame, genes: pd.DataFrame | None
) -> Line:
    places = [(variants, "chrom1", "pos1"), (variants, "chrom2", "pos2")]
    places += [(domains, "chrom", "end"), (ends, "chrom", "position")]
    if genes is not None:
        places.append((genes, "chrom", "end"))
    chroms = {chrom for table, column, _ in places for chrom in table[column].unique()}
    longest = max(table[column].to_numpy(np.int64).max(initial=0) for table, _, column in places)
    return Line(sorted(chroms), 0, longest + 1, gap=2)


def _between(points: np.ndarray, first: Breakend, second: Breakend) -> tuple[np.ndarray, ...]:
    """The slice of sorted `points` that parted the two bases of each junction."""
    bases = np.sort([first.base, second.base], axis=0)
    return tuple(np.searchsorted(points, bases, "right"))


def _consequences(
    sv_type: np.ndarray, first: Breakend, second: Breakend, layout: Layout
) -> pd.Categorical:
    domain1, domain2 = layout.domain_at(first), layout.domain_at(second)
    low, high = _between(layout.boundaries, first, second)
    has_domains = (domain1 != NONE) & (domain2 != NONE)
    # A stretch that no domain covers was still parted from the domain that is joined to it.
    joins_gap = (domain1 != NONE) & layout.is_between_domains(second)
    joins_gap |= (domain2 != NONE) & layout.is_between_domains(first)
    first_that_holds = {
        "neo_domain": (sv_type == "DUP") & (high > low),
        "within_domain": has_domains & (domain1 == domain2),
        "fusion": has_domains & (sv_type == "DEL"),
        "shuffled": (has_domains | joins_gap) & np.isin(sv_type, ["INV", "BND"]),
    }
    codes = [CONSEQUENCES.index(name) for name in first_that_holds]
    chosen = np.select(list(first_that_holds.values()), codes, NONE)
    return pd.Categorical.from_codes(chosen, CONSEQUENCES)


def _strongest_affected(
    sv_type: np.ndarray, first: Breakend, second: Breakend, ends: pd.DataFrame, line: Line
) -> dict[str, np.ndarray]:
    """The strongest boundary that is deleted, copied or inverted. A translocation has none."""
    strongest_at = ends["strength"].astype(float).groupby(line.place(ends, "position")).max()
    points = strongest_at.index.to_numpy(np.int64)
    strength = strongest_at.to_numpy()
    low, high = _between(points, first, second)
    strongest = highest_between(strength, low, np.where(sv_type == "BND", low, high))
    position = pd.array(line.positions(points), "Int64")
    return {
        "affected_boundary": take(position, strongest, allow_fill=True),
        "affected_strength": take(strength, strongest, allow_fill=True),
    }


def _joined_pieces(
    is_new: np.ndarray, sv_type: np.ndarray, first: Breakend, second: Breakend, layout: Layout
) -> tuple[np.ndarray, Spans]:
    """The pieces of each new domain, and their variant's row; by variant, from left to right.

    An inversion has a second junction, which joins the other sides of its cuts.
    """
    others = (first.reciprocal(), second.reciprocal())
    low, high = _between(layout.boundaries, *others)
    has_second = is_new & (sv_type == "INV") & (high > low)
    is_joined = np.concatenate([is_new, is_new, has_second, has_second])
    pieces = [layout.piece_at(end) for end in (first, second, *others)]
    start, stop = np.concatenate(pieces, axis=1)[:, is_joined]
    variant = np.tile(np.arange(len(is_new)), len(pieces))[is_joined]
    order = np.lexsort((start, variant))
    return variant[order], Spans(start[order], stop[order])


def _intact_genes(
    variant: np.ndarray,
    pieces: Spans,
    cuts: tuple[np.ndarray, np.ndarray],
    genes: pd.DataFrame,
    line: Line,
) -> list[str | None]:
    """For each variant, the genes that start in its `pieces` and that neither cut breaks."""
    sites = line.place(start_sites(genes), "start")
    by_site = np.argsort(sites, kind="stable")
    low, high = np.searchsorted(sites[by_site], pieces)
    sizes = high - low
    gene = by_site[np.arange(sizes.sum()) + np.repeat(high - np.cumsum(sizes), sizes)]
    variant = np.repeat(variant, sizes)

    start, end = (line.place(genes, edge)[gene] for edge in ("start", "end"))
    is_intact = np.ones(len(gene), bool)
    for cut in cuts:
        is_intact &= (cut[variant] <= start) | (end <= cut[variant])
    return listed(variant[is_intact], gene_names(genes)[gene[is_intact]], len(cuts[0]))
