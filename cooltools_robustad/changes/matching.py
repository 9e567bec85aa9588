"""What became of each interval between two sets on one chromosome.

A set is an array of rows (start, end), sorted by start and then by end. Every rule treats the two
sets alike, so that swapping them mirrors the result.
"""

from typing import NamedTuple

import numpy as np

LEAST_OVERLAP = 0.5  # of a shifted domain with its partner, as a share of the longer one
LEAST_COVER = 0.75  # of a split domain by its pieces


class Events(NamedTuple):
    """Per interval of one set: its class, and its partners' row numbers in the other set."""

    event: np.ndarray
    partners: list[np.ndarray]

    @classmethod
    def unmatched(cls, n_rows: int, event: str) -> "Events":
        """Rows that all have one class and no partner."""
        return cls(np.full(n_rows, event, dtype=object), [np.empty(0, dtype=np.int64)] * n_rows)

    def mark(self, row: int, event: str, partners: list[int] | np.ndarray) -> None:
        """Set the class and the partners of a row."""
        self.event[row] = event
        self.partners[row] = np.asarray(partners, dtype=np.int64)


class _Chain(NamedTuple):
    """Pieces from left to right. Of two chains, the one that sorts first is the better."""

    uncovered: int
    n_pieces: int
    n_unshared: int
    pieces: tuple[int, ...]


def classify(a: np.ndarray, b: np.ndarray, tolerance: int) -> tuple[Events, Events]:
    """Class every interval. Shared goes before split and merged, and those before shifted."""
    of_a = Events.unmatched(len(a), "lost")
    of_b = Events.unmatched(len(b), "gained")
    for i, j in shared_pairs(a, b, tolerance):
        of_a.mark(i, "shared", [j])
        of_b.mark(j, "shared", [i])

    splits = tilings(a, b, of_a.event != "shared", of_b.event != "shared", tolerance)
    merges = tilings(b, a, of_b.event != "shared", of_a.event != "shared", tolerance)
    _mark_pieces(of_b, splits, "split")
    _mark_pieces(of_a, merges, "merged")
    # In nested sets a domain may be both a piece and a whole. It is classed as the whole.
    for whole, pieces in splits.items():
        of_a.mark(whole, "split", pieces)
    for whole, pieces in merges.items():
        of_b.mark(whole, "merged", pieces)

    left_in_a = np.flatnonzero(of_a.event == "lost")
    left_in_b = np.flatnonzero(of_b.event == "gained")
    for i, j in shifted_pairs(a[left_in_a], b[left_in_b]):
        of_a.mark(left_in_a[i], "shifted", [left_in_b[j]])
        of_b.mark(left_in_b[j], "shifted", [left_in_a[i]])
    return of_a, of_b


def _mark_pieces(events: Events, tiled: dict[int, list[int]], event: str) -> None:
    for whole, pieces in tiled.items():
        for piece in pieces:
            if events.event[piece] != "shared":
                events.mark(piece, event, [*events.partners[piece], whole])


def shared_pairs(a: np.ndarray, b: np.ndarray, tolerance: int) -> list[tuple[int, int]]:
    """One-to-one pairs whose two ends agree within `tolerance`, the closest first."""
    i, j = _starting_within(b, a[:, 0] - tolerance, a[:, 0] + tolerance)
    offsets = np.abs(a[i] - b[j])
    agrees = offsets[:, 1] <= tolerance
    return _one_to_one(i[agrees], j[agrees], cost=offsets[agrees].sum(axis=1))


def shifted_pairs(a: np.ndarray, b: np.ndarray) -> list[tuple[int, int]]:
    """One-to-one pairs that overlap by `LEAST_OVERLAP` of each, the largest share first."""
    lengths = a[:, 1] - a[:, 0]
    longest_partner = lengths / LEAST_OVERLAP
    i, j = _starting_within(b, a[:, 1] - longest_partner, a[:, 1])
    overlap = np.minimum(a[i, 1], b[j, 1]) - np.maximum(a[i, 0], b[j, 0])
    longer = np.maximum(lengths[i], b[j, 1] - b[j, 0])
    share = overlap / np.maximum(longer, 1)
    is_enough = share >= LEAST_OVERLAP
    return _one_to_one(i[is_enough], j[is_enough], cost=-share[is_enough])


def _starting_within(
    intervals: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Every (i, j) such that interval j starts from ``low[i]`` to ``high[i]``."""
    first = np.searchsorted(intervals[:, 0], low, side="left")
    last = np.searchsorted(intervals[:, 0], high, side="right")
    i = np.repeat(np.arange(len(low)), last - first)
    place_in_run = np.arange(len(i)) - np.searchsorted(i, i)
    return i, first[i] + place_in_run


def _one_to_one(i: np.ndarray, j: np.ndarray, cost: np.ndarray) -> list[tuple[int, int]]:
    """Take the cheapest pairs first.

    Only the order of pairs that share an interval matters, and a tie between those goes to the
    leftmost partner whichever set comes first.
    """
    order = np.lexsort((j, i, cost))
    taken_a = set()
    taken_b = set()
    pairs = []
    for row_a, row_b in zip(i[order].tolist(), j[order].tolist()):
        if row_a not in taken_a and row_b not in taken_b:
            taken_a.add(row_a)
            taken_b.add(row_b)
            pairs.append((row_a, row_b))
    return pairs


def tilings(
    wholes: np.ndarray,
    pieces: np.ndarray,
    is_unshared_whole: np.ndarray,
    is_unshared_piece: np.ndarray,
    tolerance: int,
) -> dict[int, list[int]]:
    """The pieces of each unshared whole that is tiled.

    Only the best chain counts. If all its pieces are shared, the whole was a level above them that
    has gone, and nothing was split.
    """
    first = np.searchsorted(pieces[:, 0], wholes[:, 0] - tolerance)
    last = np.searchsorted(pieces[:, 0], wholes[:, 1])
    rows = list(zip(range(len(pieces)), *pieces.T.tolist(), is_unshared_piece.tolist()))
    found = {}
    for whole in np.flatnonzero(is_unshared_whole).tolist():
        start, end = wholes[whole].tolist()
        chain = _best_chain(start, end, rows[first[whole] : last[whole]], tolerance)
        if chain and chain.n_unshared and chain.uncovered <= (1 - LEAST_COVER) * (end - start):
            found[whole] = list(chain.pieces)
    return found


def _best_chain(
    start: int, end: int, pieces: list[tuple[int, int, int, bool]], tolerance: int
) -> _Chain | None:
    """The chain from `start` to `end` that leaves least uncovered, and then has fewest pieces.

    Neighbours that meet within `tolerance` leave nothing uncovered.
    """
    reached: list[tuple[int, int, _Chain]] = []  # a piece's ends, and the best chain up to it
    complete = []
    for row, left, right, is_unshared in pieces:
        is_first = left <= start + tolerance
        is_last = right >= end - tolerance
        is_inside = max(left, start) < right <= end + tolerance
        if not is_inside or (is_first and is_last):
            continue
        options = [_Chain(0, 0, 0, ())] if is_first else []
        for previous_left, previous_right, chain in reached:
            gap = left - previous_right
            if previous_left < left and previous_right < right and gap >= -tolerance:
                if gap > tolerance:
                    chain = _Chain(chain.uncovered + gap, *chain[1:])
                options.append(chain)
        if not options:
            continue
        best = min(options)
        chain = _Chain(
            best.uncovered, best.n_pieces + 1, best.n_unshared + is_unshared, (*best.pieces, row)
        )
        reached.append((left, right, chain))
        if is_last:
            complete.append(chain)
    return min(complete, default=None)


def mutual_nearest(a: np.ndarray, b: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices of sorted positions that are each other's nearest, within `reach`."""
    if len(a) == 0 or len(b) == 0:
        return np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64)
    nearest_b = _nearest(a, b)
    is_mutual = _nearest(b, a)[nearest_b] == np.arange(len(a))
    i = np.flatnonzero(is_mutual & (np.abs(a - b[nearest_b]) <= reach))
    return i, nearest_b[i]


def _nearest(positions: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The index of the nearest of the sorted `others`; the first, if several are as near."""
    after = np.searchsorted(others, positions)
    below = others[np.maximum(after - 1, 0)]
    above = others[np.minimum(after, len(others) - 1)]
    nearest = np.where(positions - below <= above - positions, below, above)
    return np.searchsorted(others, nearest)
