"""Small decisions that leave usual results alone, each on an input where it matters."""

import json
import pickle
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor

import cooler
import h5py
import numpy as np
import pandas as pd
import pytest
from maps import blocks_cooler, intervals_table, write_cooler

import cooltools_robustad as robustad
from cooltools_robustad.evidence.overlaps import motif_pairs
from cooltools_robustad.io.staging import Unnamed, staged
from cooltools_robustad.record import RunRecord
from cooltools_robustad.runs import limits

pytestmark = pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning")
EDGES = list(range(30, 700, 40))
SITES = intervals_table(*zip(EDGES, EDGES[1:]), chrom="c", unit=10_000)


def sheet_of(folder, folds, depth=60, **columns):
    """One sample per mapping from a domain's number to its own fold."""
    paths = []
    for seed, changed in enumerate(folds):
        own = [changed.get(i, 2) for i in range(len(SITES))]
        paths.append(blocks_cooler(folder / f"s{seed}.cool", EDGES, seed, own, depth=depth))
    return pd.DataFrame({"sample": [f"s{i}" for i in range(len(paths))], "path": paths, **columns})


def test_a_batch_effect_is_no_change_in_an_unbalanced_design(tmp_path):
    """Domain 3 follows the condition, and 10 the batch."""
    conditions, batches = list("xxxxyyyy"), [1, 1, 1, 2, 1, 2, 2, 2]
    folds = [
        {3: 1.2 if condition == "x" else 3, 10: 1.2 if batch == 1 else 4}
        for condition, batch in zip(conditions, batches)
    ]
    sheet = sheet_of(tmp_path, folds, condition=conditions, batch=batches)
    domains = robustad.call_cohort(sheet, sites=SITES).domains
    assert domains.change[[3, 10]].tolist() == ["stronger", "unchanged"]
    assert abs(domains.effect[10]) < 0.2 * domains.effect[3]


def test_duplicated_reads_are_no_evidence_of_change(tmp_path):
    rng = np.random.default_rng(0)
    sheet = sheet_of(tmp_path, [{}, {}], depth=20, condition=["x", "y"])
    for row, path in enumerate(sheet.path):
        clr = cooler.Cooler(path)
        reads = clr.matrix(balance=False)[:]
        copies = {"c": reads + rng.poisson(9 * reads)}
        weight = clr.bins()["weight"][:].to_numpy()
        duplicated = write_cooler(tmp_path / f"pcr{row}.cool", copies, weight=weight)
        sheet.loc[row, "path"] = duplicated.filename
    cohort = robustad.call_cohort(sheet, sites=SITES, min_effect=0)
    assert cohort.samples.dispersion.min() > 5
    sites = pd.concat([cohort.boundaries, cohort.domains])
    assert (sites.change == "unchanged").mean() > 0.9
    assert sites.pvalue.median() > 0.2


def test_the_better_of_two_tests_over_time_pays_for_the_choice(tmp_path):
    """A peak has no trend, so the better test is that of any difference between the samples."""
    sheet = sheet_of(tmp_path, [{}, {5: 2.6}, {}])
    timed = robustad.call_cohort(sheet.assign(time=[0, 1, 2]), sites=SITES).domains
    unordered = robustad.call_cohort(sheet.assign(condition=list("xyz")), sites=SITES).domains
    assert 0 < unordered.pvalue[5] < 0.01
    assert timed.time_pvalue[5] / unordered.pvalue[5] == pytest.approx(2, rel=0.15)


@pytest.mark.parametrize("cis_only", [False, True])
def test_only_cis_weights_must_flatten_a_chromosome(cli, tmp_path, cis_only):
    path = tmp_path / "tilted.cool"
    robustad.simulate(path, "c:6Mb", resolution="20kb")
    with h5py.File(path, "r+") as file:
        weight = file["bins/weight"]
        weight[:] = weight[:] * np.linspace(0.8, 1.2, len(weight))
        weight.attrs.update(cis_only=cis_only, ignore_diags=2)
    cli("boundaries", path, "-o", tmp_path / "b.tsv")
    used = json.loads((tmp_path / "b.tsv.json").read_text())["regions"]["c"]["weights"]
    assert ("does not flatten" in used) == cis_only


@pytest.mark.parametrize(
    ("rows", "edited", "is_described"),
    [
        (slice(5), None, True),
        (slice(5), "score", False),
        (slice(5), "start", False),
        (slice(None), "start", False),
    ],
)
def test_a_record_survives_filtering_but_no_edit(prefix, tmp_path, rows, edited, is_described):
    table = pd.read_csv(f"{prefix}.domains.tsv", sep="\t")[rows].copy()
    if edited:
        table.loc[2, edited] += {"score": 0.01, "start": 10_000}[edited]
    table.to_csv(tmp_path / "x.domains.tsv", sep="\t", index=False)
    shutil.copy(f"{prefix}.json", tmp_path / "x.json")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        read = robustad.read_table(tmp_path / "x.domains.tsv")
    assert bool(read.attrs) == is_described
    assert any("does not describe" in str(own.message) for own in caught) != is_described


@pytest.mark.parametrize(("second_start", "is_split"), [(65, True), (66, False)])
def test_pieces_must_cover_three_quarters(second_start, is_split):
    whole = intervals_table((0, 100), chrom="c", unit=10_000)
    pieces = intervals_table((0, 40), (second_start, 100), chrom="c", unit=10_000)
    assert (robustad.match_domains(whole, pieces, tolerance=0).event[0] == "split") == is_split


@pytest.mark.parametrize(("name", "start"), [("x.txt", b"HIC\0"), ("x.pkl", pickle.dumps({}))])
def test_a_juicer_map_or_a_pickled_panel_is_not_replaced(tmp_path, name, start):
    (tmp_path / name).write_bytes(start)
    with pytest.raises(robustad.InputError, match="`force`"):
        robustad.export_domains(SITES, tmp_path / name, "bedpe")
    assert (tmp_path / name).read_bytes() == start


def test_an_empty_file_holds_no_map(tmp_path):
    (tmp_path / "x.cool").touch()
    assert robustad.simulate(tmp_path / "x.cool", "c:3Mb", resolution="20kb")[0].info["nnz"]


@pytest.mark.parametrize("is_input", [False, True])
def test_an_obsolete_file_goes_unless_it_is_an_input(tmp_path, is_input):
    old = tmp_path / "old.bed"
    old.write_text("c\t0\t1\n")
    with staged(
        tmp_path / "new.bed",
        inputs=[old] if is_input else [],
        obsolete=[Unnamed(old, lambda _: True)],
    ) as (path,):
        path.touch()
    assert old.exists() == is_input


def test_memory_is_needed_for_each_local_process_that_has_work(clr, monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 450e6)  # enough for one
    with pytest.raises(robustad.InputError, match=r"memory.*`nproc`"):
        robustad.call_boundaries(clr, nproc=2)
    robustad.call_boundaries(clr, "chr2", nproc=2)
    with ThreadPoolExecutor(1) as executor:
        robustad.call_boundaries(clr, nproc=2, executor=executor)


def test_a_loop_between_chromosomes_supports_no_domain():
    loops = SITES[:2].assign(
        end=SITES.start + 1000, chrom2=["c", "d"], start2=SITES.end, end2=SITES.end + 1000
    )
    supported = robustad.loop_support(SITES[:2], loops, tolerance="10kb", shuffles=0)
    assert supported.n_loops.tolist() == [1, 0]


def test_the_nearest_motif_orients_an_end():
    motifs = intervals_table((292, 293), (301, 302), chrom="c", unit=1000, strand=["-", "+"])
    assert motif_pairs(SITES[:1], motifs, 10_000, "motifs").motif_left.tolist() == ["+"]


def histone_marks(ratios, **keywords):
    """The test of `SITES`, which are 10 steps each, given the ratio of the marks in each step."""
    steps = [(start, start + 4) for start in range(EDGES[0], EDGES[-1], 4)]
    track = intervals_table(*steps, chrom="c", unit=10_000)
    return robustad.histone_ratio(
        SITES, track.assign(value=ratios), track.assign(value=1.0), **keywords
    )


def test_the_histone_test_is_two_sided_and_its_marks_follow_the_qvalues():
    ratios = np.random.default_rng(0).lognormal(size=10 * len(SITES))
    table = histone_marks(ratios, fdr=0.3)
    assert table.pvalue.max() > 0.75
    assert ((table.pvalue <= 0.3) & (table.qvalue > 0.3)).any()
    assert ((table.mark == "neither") == (table.qvalue > 0.3)).all()


def test_a_domain_with_one_histone_mark_alone_is_tested():
    ratios = np.ones(10 * len(SITES))
    ratios[25:65] = 0
    assert histone_marks(ratios).mark[4] == "H3K36me3"


@pytest.mark.parametrize(("spare_bins", "is_called"), [(0, True), (-1, False)])
def test_armatus_takes_a_region_with_just_enough_windows(clr, spare_bins, is_called):
    view = [("chr1", 0, (100 + 5 - 1 + spare_bins) * clr.binsize)]
    _, ensemble = robustad.call_multiscale(
        clr, view, gamma=0.2, min_samples=100, min_size=5 * clr.binsize
    )
    assert bool(RunRecord.of(ensemble).regions) == is_called


def test_a_view_with_an_empty_region_is_refused(clr):
    view = intervals_table((0, 300), (400, 400), chrom="chr1", unit=10_000)
    with pytest.raises(robustad.InputError, match="empty region"):
        robustad.call_boundaries(clr, view)


def test_a_far_coarser_stored_resolution_is_not_preferred(tmp_path):
    fine, _ = robustad.simulate(tmp_path / "fine.cool", "c:4Mb", resolution="5kb", depth="100M")
    path = f"{tmp_path}/map.mcool"
    cooler.fileops.cp(fine.filename, f"{path}::/resolutions/5000")
    cooler.coarsen_cooler(fine.filename, f"{path}::/resolutions/100000", 20, chunksize=10**7)
    assert 5000 < robustad.call_boundaries(path).end[0] <= 25_000


def test_a_wide_boundary_lies_at_its_middle(tmp_path):
    path = blocks_cooler(tmp_path / "map.cool", EDGES, 0)
    wide = intervals_table(*((edge - 3, edge + 3) for edge in EDGES), chrom="c", unit=10_000)
    starts = robustad.call_domains(path, wide).start
    assert starts.isin(SITES.start).sum() > 0.8 * len(SITES)


def test_a_moved_call_takes_its_strength_along(calls, tmp_path):
    boundaries = calls[0]
    moved = boundaries.copy()
    moved.attrs.clear()
    for column in moved.filter(regex="left|right"):
        moved[column] = np.roll(moved[column], 1)
    panel = robustad.build_panel({"moved": moved}, tmp_path / "panel.h5", scorer="combined")
    refined = robustad.refine_boundaries(boundaries, panel)
    assert (refined.left_shift.abs() > 0).any()
    before, after = (own.left_strength[own.is_left_boundary] for own in (boundaries, refined))
    assert set(after.dropna()) <= set(before) and after.count() > 0.9 * before.count()


@pytest.mark.parametrize(("given", "recorded"), [(None, "hg38"), ("T2T", "T2T")])
def test_a_given_assembly_goes_before_the_name_of_a_pickle(tmp_path, given, recorded):
    source = tmp_path / "hg38_5kb.pkl"
    source.write_bytes(pickle.dumps({"resol": 5000, "data": {"s": {"c": np.zeros((50, 4))}}}))
    assert robustad.import_panel(source, tmp_path / "p.h5", given).layout.assembly == recorded
