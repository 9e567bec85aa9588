"""Events between two sets of domains, and their export."""

from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cooltools_robustad as robustad
from cooltools_robustad.changes.events import boundary_shifts, domain_events
from cooltools_robustad.io.tables.viewers import CHANGE_RGB

MIRROR = {"lost": "gained", "gained": "lost", "split": "merged", "merged": "split"}
quick = settings(max_examples=150, derandomize=True, deadline=None)
spans = st.tuples(st.integers(0, 8), st.integers(0, 8)).map(sorted).map(tuple)
sets = st.lists(spans, max_size=8)


def bed(intervals, chrom="chr1"):
    return pd.DataFrame([(chrom, *ends) for ends in intervals], columns=["chrom", "start", "end"])


def listed(events):
    return [(event, partners.tolist()) for event, partners in zip(*events)]


def naive_pairs(costs):
    pairs = []
    for i, j in sorted(costs, key=lambda pair: (costs[pair], pair)):
        if all(i != taken_i and j != taken_j for taken_i, taken_j in pairs):
            pairs.append((i, j))
    return pairs


def naive_tiling(whole, others, shared, tolerance):
    """Try every subset."""
    start, end = whole
    inside = [
        row
        for row, (left, right) in enumerate(others)
        if start - tolerance <= left < end
        and max(left, start) < right <= end + tolerance
        and max(abs(left - start), abs(right - end)) > tolerance
    ]
    chains = []
    for size in range(2, len(inside) + 1):
        for rows in combinations(inside, size):
            pieces = [others[row] for row in rows]
            gaps = [q[0] - p[1] for p, q in pairwise(pieces)]
            if (
                max(abs(pieces[0][0] - start), abs(pieces[-1][1] - end)) <= tolerance
                and all(p[0] < q[0] and p[1] < q[1] for p, q in pairwise(pieces))
                and min(gaps) >= -tolerance
            ):
                uncovered = sum(gap for gap in gaps if gap > tolerance)
                chains.append((uncovered, size, len(set(rows) - shared), list(rows)))
    if not chains:
        return []
    uncovered, _, n_unshared, rows = min(chains)
    return rows if n_unshared and uncovered <= (end - start) / 4 else []


def naive_events(a, b, tolerance):
    """The events of sorted `a`."""
    everything = list(product(range(len(a)), range(len(b))))
    offsets = {(i, j): (abs(a[i][0] - b[j][0]), abs(a[i][1] - b[j][1])) for i, j in everything}
    shared = dict(naive_pairs({p: sum(d) for p, d in offsets.items() if max(d) <= tolerance}))
    shared_a = set(shared)
    shared_b = set(shared.values())
    splits = [
        [] if i in shared_a else naive_tiling(a[i], b, shared_b, tolerance) for i in range(len(a))
    ]
    merges = [
        [] if j in shared_b else naive_tiling(b[j], a, shared_a, tolerance) for j in range(len(b))
    ]
    costs = {}
    for i, j in everything:
        is_taken_a = i in shared_a or splits[i] or any(i in rows for rows in merges)
        is_taken_b = j in shared_b or merges[j] or any(j in rows for rows in splits)
        overlap = len(set(range(*a[i])) & set(range(*b[j])))
        longer = max(a[i][1] - a[i][0], b[j][1] - b[j][0])
        if not is_taken_a and not is_taken_b and overlap and 2 * overlap >= longer:
            costs[i, j] = -overlap / longer
    shifted = dict(naive_pairs(costs))
    events = []
    for i in range(len(a)):
        wholes = [j for j, rows in enumerate(merges) if i in rows]
        if i in shared:
            events.append(("shared", [shared[i]]))
        elif splits[i]:
            events.append(("split", splits[i]))
        elif wholes:
            events.append(("merged", wholes))
        elif i in shifted:
            events.append(("shifted", [shifted[i]]))
        else:
            events.append(("lost", []))
    return events


@quick
@given(sets.map(sorted), sets.map(sorted), st.integers(0, 1))
def test_events_agree_with_the_naive_version(a, b, tolerance):
    assert listed(domain_events(bed(a), bed(b), tolerance)[0]) == naive_events(a, b, tolerance)


@quick
@given(sets, sets, st.integers(0, 2))
def test_swapping_mirrors_the_events(a, b, tolerance):
    forward = domain_events(bed(a), bed(b), tolerance)
    backward = domain_events(bed(b), bed(a), tolerance)
    for events, swapped in zip(forward, reversed(backward)):
        mirrored = [(MIRROR.get(event, event), rows) for event, rows in listed(swapped)]
        assert listed(events) == mirrored


@pytest.mark.parametrize(
    ("a", "b", "of_a", "of_b"),
    [
        ([(0, 100)], [(5, 95)], "shared", "shared"),
        ([(0, 100)], [(0, 100), (0, 100)], "shared", "shared gained"),
        ([(0, 100)], [(60, 100), (0, 60)], "split", "split split"),
        ([(0, 100), (0, 60)], [(0, 60), (60, 100)], "split shared", "shared split"),
        ([(0, 100), (0, 60), (60, 100)], [(0, 60), (60, 100)], "lost shared shared", "shared " * 2),
        ([(0, 100)], [(0, 20), (80, 100)], "lost", "gained gained"),
        ([(0, 100)], [(0, 70), (40, 100)], "shifted", "shifted gained"),
        ([(0, 100)], [], "lost", ""),
    ],
)
def test_each_class(a, b, of_a, of_b):
    found_a, found_b = domain_events(bed(a), bed(b), 5)
    assert list(found_a.event) == of_a.split()
    assert list(found_b.event) == of_b.split()


@quick
@given(*[st.lists(st.tuples(st.integers(0, 12), st.sampled_from(["left", "right"])))] * 2)
def test_shifted_boundaries_are_each_others_nearest(lost, gained):
    def nearest(site, others):
        rows = [row for row, other in enumerate(others) if other[1] == site[1]]
        rows = [row for row in rows if abs(others[row][0] - site[0]) <= 3]
        return min(rows, key=lambda row: (abs(others[row][0] - site[0]), others[row]), default=None)

    expected = {
        (i, j)
        for i, j in product(range(len(lost)), range(len(gained)))
        if nearest(lost[i], gained) == j and nearest(gained[j], lost) == i
    }
    a = pd.DataFrame(lost, columns=["start", "side"]).assign(chrom="chr1")
    b = pd.DataFrame(gained, columns=["start", "side"]).assign(chrom="chr1")
    assert set(zip(*boundary_shifts(a, b, 3))) == expected
    np.testing.assert_array_equal(boundary_shifts(a, b, 3), boundary_shifts(b, a, 3)[::-1])


def test_match_lists_every_row(cli, tmp_path):
    a = tmp_path / "a.bed"
    b = tmp_path / "b.bed"
    a.write_text("1\t900000\t990000\t007\n1\t0\t500000\t.\n")
    b.write_text("1\t200000\t510000\n1\t0\t200000\n")
    result = cli("match", a, b)
    assert [line.split("\t")[3:6] for line in result.stdout.splitlines()] == [
        ["name", "set", "event"],
        ["007", "a", "lost"],
        ["1:0-500000", "a", "split"],
        ["1:200000-510000", "b", "split"],
        ["1:0-200000", "b", "split"],
    ]
    assert "Domains in A: 2 (split: 1, lost: 1); in B: 2 (split: 2)" in result.stderr
    assert robustad.match_domains(a, b)["partners"][1] == "1:0-200000,1:200000-510000"
    assert "split" not in cli("match", a, b, "--tolerance", "0").stdout


def test_match_with_nothing_to_match():
    a = bed([(0, 50_000)])
    assert robustad.match_domains(a, bed([]))["event"].tolist() == ["untested"]
    assert robustad.match_domains(bed([]), bed([])).empty
    with pytest.warns(robustad.RobustadWarning, match="chr2, so all domains there are untested"):
        table = robustad.match_domains(a, pd.concat([a, bed([(0, 50_000)], "chr2")]))
    assert table["event"].tolist() == ["shared", "shared", "untested"]
    with pytest.warns(robustad.RobustadWarning, match="chr1"):
        assert set(robustad.match_domains(a, bed([(0, 50_000)], "1"))["event"]) == {"shared"}


@pytest.mark.parametrize(
    ("command", "column", "classes"),
    [("diff", "change", ["weaker", "untested"]), ("cohort", "trend", ["rising", "transient"])],
)
def test_export_colours_by_class(cli, tmp_path, command, column, classes):
    table = bed([(0, 100), (100, 300)]).assign(**{column: classes})
    table.to_csv(tmp_path / f"x.domains.{command}.tsv", sep="\t", index=False)
    colours = ["{},{},{}".format(*CHANGE_RGB[kind]) for kind in classes]
    cli("export", tmp_path / "x", "--format", "juicebox")
    pairs = pd.read_table(tmp_path / f"x.domains.{command}.bedpe")
    assert pairs["color"].tolist() == colours
    assert pairs[column].tolist() == classes
    pybigtools = pytest.importorskip("pybigtools")
    robustad.export_domains(table, tmp_path / "x.bb", "bigbed", {"chr1": 300})
    assert [row[-1] for row in pybigtools.open(str(tmp_path / "x.bb")).records("chr1")] == colours


def test_a_users_own_change_column_is_not_a_class(tmp_path):
    robustad.export_domains(bed([(0, 100)]).assign(change=1.5), tmp_path / "x.bedpe", "bedpe")
    assert pd.read_table(tmp_path / "x.bedpe").columns[-1] == "level"
