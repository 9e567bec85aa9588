"""Changes between two conditions."""

import bioframe
import cooler
import numpy as np
import pytest
import scipy.stats
from maps import blocks_cooler, random_counts, write_cooler
from pandas.testing import assert_frame_equal

import cooltools_robustad as robustad

pytestmark = pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conditions")

    def make(i, **options):
        path = folder / f"{i}.cool"
        return robustad.simulate(path, "chr1:45Mb,chr2:15Mb", sample=i, condition=1, **options)

    kinds = {"a": {}, "same": {}, "shallow": {"depth": "30M"}, "fewer": {"drop": 0.2}}
    return {
        name: [make(2 * i + r, **options) for r in (0, 1)]
        for i, (name, options) in enumerate(kinds.items())
    }


def maps(sample, name, n):
    return [clr for clr, _ in sample[name][:n]]


@pytest.mark.parametrize("n", [1, 2])
@pytest.mark.parametrize("other", ["same", "shallow"])
@pytest.mark.slow
def test_no_change(sample, other, n):
    for table in robustad.diff_tads(maps(sample, "a", n), maps(sample, other, n), min_effect=0):
        assert len(table) > 100 and table.change.isin(["weaker", "stronger"]).mean() <= 0.01
        assert scipy.stats.kstest(table.pvalue.dropna(), "uniform").statistic < 0.12
        assert abs(table.effect.mean()) < 0.04


@pytest.mark.parametrize("extra", [0, 1])
@pytest.mark.slow
def test_lost_boundaries_are_found_with_or_without_a_shallow_replicate(sample, extra):
    def ends(table, slack=(0,)):
        found = set()
        for side, at in (("left", "start"), ("right", "end")):
            rows = table[table.side == side] if "side" in table else table
            found |= {(side, c, x + d) for c, x in zip(rows.chrom, rows[at]) for d in slack}
        return found

    a = maps(sample, "a", 1) + maps(sample, "shallow", extra)
    boundaries, domains = robustad.diff_tads(a, maps(sample, "fewer", 1))
    before, after, near = sample["a"][0][1], sample["fewer"][0][1], (-5000, 0, 5000)
    lost, deleted = ends(before) - ends(after), before[~before.name.isin(after.name)]
    flagged = boundaries[boundaries.change.isin(["weaker", "stronger"])]
    assert len(lost & ends(flagged[flagged.change == "weaker"], near)) >= 0.8 * len(lost)
    assert len(ends(flagged) - ends(deleted, near)) <= 0.1 * len(flagged)
    assert domains[domains.change == "weaker"].name.isin(deleted.name).mean() > 0.6


@pytest.mark.slow
def test_swapping_mirrors_the_result_and_seeds_agree(sample):
    a, b = maps(sample, "a", 2), maps(sample, "fewer", 1)
    opposite = {"weaker": "stronger", "lost": "gained", "split": "merged"}
    opposite |= {value: key for key, value in opposite.items()}
    forth = robustad.diff_tads(a, b)
    for ours, back in zip(forth, robustad.diff_tads(b, a)):
        back = back.assign(effect=-back.effect).replace({"change": opposite, "event": opposite})
        columns = ["chrom", "start", "end", "effect", "pvalue", "qvalue", "change", "event"]
        assert_frame_equal(ours[columns], back[columns], check_exact=True)
    tables = forth[0], robustad.diff_tads(a, b, seed=1)[0]
    first, second = (set(t.query("change == 'weaker'").start) for t in tables)
    assert len(first & second) >= 0.95 * len(first | second)


def test_splits_merges_and_shifts(tmp_path):
    before, after, expected = [30], [30], {}
    for i in range(12):
        at, kind = before[-1], ("split", "merged", "shifted")[i % 3]
        inner = {"split": ([], [35]), "merged": ([35], []), "shifted": ([28], [38])}[kind]
        for edges, own in zip((before, after), inner):
            edges += [at + edge for edge in (*own, 70, 100)]
        expected[f"c:{at * 10_000}-{(at + (inner[0] or [70])[0]) * 10_000}"] = kind
    a, b = (blocks_cooler(tmp_path / f"{i}.cool", e, i) for i, e in enumerate((before, after)))
    boundaries, domains = robustad.diff_tads(a, b)
    events = domains.set_index("name").event.reindex(list(expected))
    assert np.mean(events == list(expected.values())) >= 0.85
    assert boundaries.event.value_counts().to_dict() == {"shifted": 16, "lost": 8, "gained": 8}
    assert boundaries.event[boundaries.change == "unchanged"].isna().all()


def test_duplicates_and_another_decay_are_no_change(tmp_path):
    edges = list(range(30, 900, 40))
    plain = blocks_cooler(tmp_path / "a.cool", edges, 0)
    other = cooler.Cooler(blocks_cooler(tmp_path / "b.cool", edges, 1, depth=30))
    rng, counts = np.random.default_rng(0), other.matrix(balance=False)[:]
    steeper = rng.binomial(counts, (1 + abs(np.subtract(*np.indices(counts.shape)))) ** -0.3)
    copied = counts + rng.negative_binomial(np.maximum(counts, 1), 0.2) * (counts > 0)
    for name, own in {"steeper": steeper, "copied": copied}.items():
        clr = write_cooler(tmp_path / name, {"c": own}, weight=other.bins()["weight"][:])
        for table in robustad.diff_tads(plain, clr):
            assert len(table) > 15 and set(table.change) == {"unchanged"}


def test_a_deletion_is_reported(cli, tmp_path):
    edges = list(range(30, 600, 40))
    a = blocks_cooler(tmp_path / "a.cool", edges, 0)
    counts = cooler.Cooler(blocks_cooler(tmp_path / "full.cool", edges, 1)).matrix(balance=False)[:]
    counts[200:340] = counts[:, 200:340] = 0
    b = write_cooler(tmp_path / "b.cool", {"c": counts}, other=0).filename
    messages = cli("diff", "-a", a, "-b", b, "-o", tmp_path / "x").stderr
    assert "b1 has no usable reads in c:2000000-3400000" in messages
    domains = robustad.read_table(tmp_path / "x.domains.diff.tsv").set_index("name")
    assert domains.change[["c:2300000-2700000", "c:2700000-3100000"]].eq("untested").all()


def test_command_and_plot(cli, sample, tmp_path):
    a, b = ([clr.filename for clr in maps(sample, name, n)] for name, n in (("a", 2), ("fewer", 1)))
    cli("diff", "-a", *a, "-b", *b, "-o", tmp_path / "x", "-p", 2)
    for name, table in zip(("boundaries", "domains"), robustad.diff_tads(a, b)):
        saved = robustad.read_table(tmp_path / f"x.{name}.diff.tsv")
        assert bioframe.is_bedframe(table)
        assert_frame_equal(saved.select_dtypes("number"), table.select_dtypes("number"))
        assert (
            " strength_a1 strength_a2 strength_b1 effect pvalue qvalue change region "
            in " ".join(saved)
        )
    cli("plot", a[0], tmp_path / "x", "chr1:2Mb-8Mb", "-o", tmp_path / "x.svg")
    assert "weaker in" in (tmp_path / "x.svg").read_text()
    assert "counting noise" in cli("diff", "-a", a[0], "-b", a[0], "-o", tmp_path / "y").stderr
    assert set(robustad.read_table(tmp_path / "y.boundaries.diff.tsv").change) == {"unchanged"}


def test_given_sites_keep_their_rows(sample):
    (a, truth), (b, kept) = sample["a"][0], sample["fewer"][0]
    sites = truth.sample(frac=1, random_state=0).reset_index(drop=True)
    domains = robustad.diff_tads(a, b, "chr1", sites=sites)[1]
    assert domains.name.tolist() == sites.name.tolist()
    assert (domains.change[sites.chrom == "chr2"] == "untested").all()
    is_deleted = ~sites.name.isin(kept.name) & (sites.chrom == "chr1")
    assert (domains.change[is_deleted] == "weaker").mean() > 0.8
    boundaries, none = robustad.diff_tads(a, b, sites=robustad.call_boundaries(a))
    assert none.empty and (boundaries.change == "weaker").sum() > 10


def test_what_cannot_be_compared(sample, clr, tmp_path):
    first = sample["a"][0][0]
    flat = write_cooler(
        tmp_path / "x", {"c": random_counts(np.random.default_rng(0), 200, blocks=0)}
    )
    with pytest.raises(ValueError, match="own replicate"):
        robustad.diff_tads([first, cooler.Cooler(first.uri)], first)
    with pytest.raises(ValueError, match="one assembly"):
        robustad.diff_tads(first, clr)
    assert all(table.empty for table in robustad.diff_tads(flat, flat))
