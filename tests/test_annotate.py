"""The domains and boundaries around features."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooltools_robustad as robustad
from cooltools_robustad.annotation.domains import _strengths_in

pytestmark = pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")

BED = ["chrom", "start", "end"]
BEDPE = [*BED, "chrom2", "start2", "end2"]
STEP = 10_000


def intervals(chroms, least, step):
    return st.builds(
        lambda chrom, start, length: (chrom, start * step, (start + length) * step),
        st.sampled_from(chroms),
        st.integers(0, 12 * STEP // step),
        st.integers(least, 9),
    )


anchors = intervals(["chr1", "chr1", "chr2", "chr3"], 0, STEP // 2)
domain_rows = st.lists(
    st.tuples(
        intervals(["chr1", "chr1", "chr2"], 3, STEP),
        st.sampled_from([1.0, 2.0, 3.0, np.nan]),
        st.sampled_from(["weaker", "stronger", "unchanged", "untested"]),
        st.booleans(),
    ).map(lambda row: (*row[0], *row[1:])),
    max_size=12,
)
tolerances = st.sampled_from([0, STEP])


def domain_table(rows):
    rows = [("chr1", 0, 5 * STEP, 1.0, "weaker", True), *rows, *rows[:1]]
    return pd.DataFrame(rows, columns=[*BED, "strength", "change", "is_primary"])


def naive(domains, chrom, start, end, tolerance):
    own = [d for d in domains.itertuples() if d.chrom == chrom]
    around = [d for d in own if d.start <= start and end <= d.end]
    around.sort(key=lambda d: (d.end - d.start, d.start))
    changed = [d for d in around if d.change in ("weaker", "stronger")]

    def first(found):
        return f"{chrom}:{found[0].start}-{found[0].end}" if found else None

    ends = sorted({at for d in own for at in (d.start, d.end)})
    gap, nearest = min(((max(start - at, at - end, 0), at) for at in ends), default=(None, None))
    within = [at for at in ends if start < at < end]
    joined = sum(b - a <= tolerance for a, b in zip(within, within[1:]))
    strengths = [
        (d.strength, at) for at in within for d in own if at in (d.start, d.end) and d.strength > 0
    ]
    strength, strongest = max(strengths, key=lambda pair: pair[0], default=(None, None))
    return {
        "innermost_domain": first(around),
        "shared_domain": first(around),
        "primary_domain": first([d for d in around if d.is_primary]),
        "outermost_domain": first(sorted(around, key=lambda d: (d.start - d.end, d.start))),
        "nearest_boundary": nearest,
        "boundary_distance": gap,
        "boundaries_spanned": len(within) - joined if own else None,
        "boundaries_crossed": len(within) - joined if own else None,
        "strongest_boundary": strongest,
        "strongest_strength": strength,
        "changed_domain": first(changed),
        "domain_change": changed[0].change if changed else None,
    }


def records(table):
    return table.astype(object).where(table.notna(), None).to_dict("records")


@given(domain_rows, st.lists(anchors, max_size=15), tolerances)
def test_features_equal_a_loop(domains, rows, tolerance):
    domains = domain_table(domains)
    rows = [("chr1", 0, 10), *rows]
    found = robustad.annotate_features(
        domains, pd.DataFrame(rows, columns=BED), tolerance=tolerance
    )
    assert found.shape == (len(rows), 13)
    for (chrom, start, end), row in zip(rows, records(found.drop(columns=BED))):
        assert row.items() <= naive(domains, chrom, start, max(end, start + 1), tolerance).items()


@given(domain_rows, st.lists(st.tuples(anchors, anchors), max_size=15), tolerances)
def test_pairs_equal_a_loop(domains, rows, tolerance):
    domains = domain_table(domains)
    rows = [(("chr1", 0, 10), ("chr1", 50, 60)), *rows]
    pairs = pd.DataFrame([a + b for a, b in rows], columns=BEDPE)
    found = robustad.annotate_features(domains, pairs, tolerance=tolerance)
    assert found.shape == (len(rows), 14)
    for (a, b), row in zip(rows, records(found.drop(columns=BEDPE))):
        low, high = sorted((start + end) // 2 for _, start, end in (a, b))
        if a[0] == b[0]:
            assert row.items() <= naive(domains, a[0], low, high + 1, tolerance).items()
        else:
            assert set(row.values()) == {None}


@given(domain_rows)
def test_a_derived_primary_set_is_flat(rows):
    domains = domain_table(rows).drop(columns="is_primary")
    names = robustad.annotate_features(domains, domains[BED])["primary_domain"].dropna()
    chosen = domains[BED].drop_duplicates()
    chosen = chosen[[f"{c}:{s}-{e}" in set(names) for c, s, e in chosen.to_numpy()]]
    assert set(chosen.chrom) == set(domains.chrom)
    for _, own in chosen.sort_values("start").groupby("chrom"):
        assert (own.start.to_numpy()[1:] >= own.end.to_numpy()[:-1]).all()


def test_a_derived_primary_set_is_that_of_call(calls):
    domains = calls[1]
    found = robustad.annotate_features(domains.drop(columns="is_primary"), domains[BED])
    assert set(found.primary_domain.dropna()) == set(domains.name[domains.is_primary])


def test_a_prefix_gives_the_boundaries_own_strength(cli, prefix, calls, tmp_path):
    boundaries, domains = calls
    (tmp_path / "f.bed").write_text("chr1\t0\t12000000\n")
    own = boundaries[boundaries.chrom == "chr1"]
    ends = domains[domains.chrom == "chr1"]
    left = own.left_strength[own.start.isin(ends.start)].max()
    right = own.right_strength[own.end.isin(ends.end)].max()

    def run(*words):
        text = cli("annotate", words[0], tmp_path / "f.bed", *words[1:]).stdout
        return pd.read_table(io.StringIO(text)).iloc[0]

    for source in (prefix, f"{prefix}.domains.tsv", f"{prefix}.domains.bed"):
        assert run(source).strongest_strength == pytest.approx(max(left, right))
    listed = run(prefix, "--boundaries", f"{prefix}.boundaries.tsv")
    physical = pd.read_table(f"{prefix}.boundaries.bed", header=None)
    assert listed.boundaries_spanned == (physical[0] == "chr1").sum()
    assert listed.strongest_strength == pytest.approx(
        own[["left_strength", "right_strength"]].max().max()
    )


def test_changed_features_and_taken_names(cli, prefix, tmp_path):
    (tmp_path / "x.domains.cohort.tsv").write_text(
        "chrom\tstart\tend\ttrend\nchr1\t0\t500000\trising\nchr1\t0\t200000\tunchanged\n"
    )
    genes = tmp_path / "genes.tsv"
    genes.write_text(
        "chrom\tstart\tend\tname\tchanged_domain\tentrez\n"
        "chr1\t499000\t501000\tNA\tmine\t\nchr1\t100\t900\t007\tmine\t7157\n"
    )
    header, row = cli("annotate", tmp_path / "x", genes, "--changed").stdout.splitlines()
    row = dict(zip(header.split("\t"), row.split("\t")))
    assert (row["name"], row["changed_domain"], row["domain_trend"]) == ("007", "mine", "rising")
    assert (row["innermost_domain"], row["changed_domain_"]) == ("chr1:0-200000", "chr1:0-500000")
    assert (row["entrez"], row["nearest_boundary"]) == ("7157", "0")
    cli("annotate", prefix, genes, "--changed", refusal="--changed needs tested domains")
    cli("annotate", tmp_path / "y", genes, refusal="neither a file nor the prefix")
    cli("annotate", prefix, genes, "-o", genes, refusal="--force")


def test_an_end_takes_the_strength_of_a_boundary_near_it(tmp_path):
    (tmp_path / "x.domains.diff.tsv").write_text("chrom\tstart\tend\nchr1\t100000\t500000\n")
    (tmp_path / "x.boundaries.diff.tsv").write_text(
        "chrom\tstart\tend\tside\tstrength\n"
        "chr1\t110000\t120000\tleft\t0.5\nchr1\t100000\t110000\tright\t0.9\n"
        "chr1\t490000\t500000\tright\t0.2\n"
    )
    gene = pd.DataFrame([("chr1", 90_000, 110_000)], columns=BED)
    found = robustad.annotate_features(tmp_path / "x", gene, tolerance="10kb")
    assert found.strongest_strength.tolist() == [0.5]


def test_a_diff_gives_mean_strengths_and_names_stay_the_users():
    domains = pd.DataFrame([("chr1", 0, 500_000, 0.25, 0.75)], columns=[*BED, "mean_a", "mean_b"])
    genes = pd.DataFrame([("1", 499_000, 501_000), ("1", 10, 20)], columns=BED)
    found = robustad.annotate_features(domains, genes)
    assert found.chrom.tolist() == ["1", "1"]
    assert found.strongest_strength[0] == 0.5
    assert found.innermost_domain[1] == "chr1:0-500000"


def test_empty_tables_are_valid(cli, prefix, tmp_path):
    (tmp_path / "none.bed").write_text("")
    (tmp_path / "one.bed").write_text("chr1\t5\t9\n")
    row = cli("annotate", tmp_path / "none.bed", tmp_path / "one.bed").stdout.splitlines()[1]
    assert row.split("\t") == ["chr1", "5", "9", *["nan"] * 8]
    assert len(cli("annotate", prefix, tmp_path / "none.bed").stdout.splitlines()) == 1


PLACES = st.tuples(st.sampled_from(["a", "b", "c"]), st.integers(0, 12))


@given(
    st.lists(st.tuples(PLACES, st.integers(0, 6), st.integers(1, 5)), min_size=1),
    st.lists(st.tuples(PLACES, st.sampled_from(["left", "right"])), min_size=1),
    st.integers(0, 20),
)
def test_an_end_has_the_highest_strength_within_reach(rows, ends, reach):
    rows = [(chrom, start, start + length, value) for (chrom, start), length, value in rows]
    ends = [(*place, side) for place, side in ends]
    expected = []
    for own, position, side in ends:
        base = position - (side == "right")
        near = [
            value
            for chrom, start, end, value in rows
            if chrom == own and start - reach <= base < max(end, start + 1) + reach
        ]
        expected.append(max(near, default=np.nan))
    table = pd.DataFrame(rows, columns=[*BED, "strength"])
    found = _strengths_in(table, pd.DataFrame(ends, columns=["chrom", "position", "side"]), reach)
    np.testing.assert_array_equal(found, expected)
