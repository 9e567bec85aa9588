"""Every keyword of every public function has an effect.

A new function needs its usual arguments in `CALLS`. A new keyword needs one line: in `SHARED`,
which serves every function that has it, or in `OWN`, which goes first.
"""

import inspect
import pickle
import shutil
from concurrent.futures import Executor, Future
from functools import cached_property
from operator import attrgetter
from types import SimpleNamespace

import h5py
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from outcomes import message, picture, refusal, result, shows_a_bar, starts_workers

import cooltools_robustad as robustad

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::cooltools_robustad.RobustadWarning"),
]
PLACE = ["chrom", "start", "end"]
GENOME = "chr1:5Mb,chr2:3Mb"


class CountingExecutor(Executor):
    submitted = 0

    def submit(self, function, /, *args, **keywords):
        CountingExecutor.submitted += 1
        future = Future()
        future.set_result(function(*args, **keywords))
        return future


def submits(call):
    before = CountingExecutor.submitted
    call()
    return CountingExecutor.submitted > before


class Inputs:
    """Small inputs, made on first use. What a call may write to is made anew each time."""

    def __init__(self, folder, cli):
        self.folder = folder
        self.cli = cli
        self.outcomes = {}
        self.map = self.simulated("s0", depth="30M")
        self.other_map = self.simulated("s1", depth="200M", sample=1, drop=0.3, variation=0.4)
        self.boundaries, self.called = robustad.call_tads(self.map)
        self.domains = self.called[[*PLACE, "is_primary", "kind"]].copy()
        self.domains.attrs.clear()
        self.domains["inner"] = self.domains.start + 20_000  # another start, for `columns`
        self.few_domains = self.domains[::2]
        self.moved = self.domains.assign(start=self.domains.inner + 20_000)[PLACE]
        self.points = self.domains[PLACE].assign(end=self.domains.start + 1).drop_duplicates()
        self.points = self.points.assign(low=self.points.start + 60_000)
        self.points = self.points.assign(high=self.points.low + 1)
        self.unrecorded = self.boundaries.copy()
        self.unrecorded.attrs.clear()

        rng = np.random.default_rng(0)
        starts = np.sort(rng.integers(0, 4_900_000, 150))
        self.peaks = pd.DataFrame({"chrom": "chr1", "start": starts, "end": starts + 500})
        self.peaks = self.peaks.assign(name="p", score=1, strand=rng.choice(["+", "-"], 150))
        self.features = self.peaks.assign(inner=starts - starts % 100_000)
        self.factors = {"one": self.peaks[::2], "two": self.peaks[1::2]}
        ends = self.domains.end
        self.loops = self.domains[PLACE].assign(
            end=self.domains.start + 5000, chrom2=self.domains.chrom, start2=ends, end2=ends + 5000
        )
        self.loops.loc[::2, ["start2", "end2"]] += 60_000
        bins = self.unrecorded[PLACE]
        self.signal = bins.assign(value=rng.lognormal(size=len(bins)))
        self.other_signal = bins.assign(value=rng.lognormal(size=len(bins)))
        self.insulation = bins.assign(
            log2_insulation_score_100000=rng.normal(size=len(bins)),
            boundary_strength_100000=1.0,
            is_boundary_100000=rng.random(len(bins)) < 0.1,
        )

    def simulated(self, name, **keywords):
        path = self.folder / f"{name}.cool"
        return robustad.simulate(path, GENOME, resolution="20kb", **keywords)[0].filename

    @property
    def new_file(self):
        (self.folder / "new").unlink(missing_ok=True)
        return self.folder / "new"

    @property
    def precious(self):
        return shutil.copy(self.map, self.folder / "precious.cool")

    @property
    def panel_copy(self):
        return shutil.copy(self.panel.path, self.folder / "copy.h5")

    @property
    def first_axes(self):
        """Of two. The second are the current ones."""
        return plt.subplots(2)[1][0]

    @property
    def current_axes(self):
        return plt.subplots(2)[1][1]

    @property
    def sheet(self):
        paths = [self.map, self.other_map]
        return pd.DataFrame({"sample": ["a", "b"], "path": paths, "condition": ["x", "y"]})

    @cached_property
    def panel(self):
        """One sample is deep and unrelated, so that its weight decides where calls go."""
        samples = [self.other_map, self.simulated("unrelated", depth="900M", seed=1)]
        return robustad.build_panel(samples, self.folder / "panel.h5")

    @cached_property
    def pickled(self):
        path = self.folder / "theirs.pkl"
        path.write_bytes(pickle.dumps({"resol": 5000, "data": {"s": {"c": np.zeros((50, 4))}}}))
        return path

    @cached_property
    def prefix(self):
        self.cli("call", self.map, "-o", self.folder / "run")
        return self.folder / "run"

    @property
    def events(self):
        """Each is a stretch of the map as it is, so that the map supports its junction."""
        rows = [("chr1", 0, 2_400_000, "+", "v"), ("chr1", 2_400_000, 5_000_000, "+", "v")]
        rows += [("chr2", 1_400_000, 3_000_000, "-", "w"), ("chr2", 0, 1_400_000, "-", "w")]
        return pd.DataFrame(rows, columns=[*PLACE, "strand", "name"])

    @cached_property
    def masked_map(self):
        """Its weights mask bins that have contacts."""
        path = shutil.copy(self.map, self.folder / "masked.cool")
        with h5py.File(path, "r+") as file:
            file["bins/weight"][100:105] = np.nan
        return path

    @cached_property
    def rearranged(self):
        path = self.folder / "rearranged.cool"
        return robustad.call_rearranged(self.map, self.events, path, as_segments=True)

    @cached_property
    def ensemble(self):
        return robustad.call_multiscale(self.map)[1]

    @cached_property
    def cohort(self):
        return robustad.call_cohort(self.sheet)

    @cached_property
    def diff(self):
        boundaries, domains = robustad.diff_tads(self.map, self.other_map)
        return SimpleNamespace(boundaries=boundaries, domains=domains)

    @cached_property
    def scored_and_supported(self):
        return robustad.loop_support(robustad.score_domains(self.map, self.domains), self.loops)

    @cached_property
    def expected(self):
        sizes = {"chr1": 250, "chr2": 150}
        rows = [(c, c, d, n - d, 1 / (d + 1)) for c, n in sizes.items() for d in range(n)]
        return pd.DataFrame(rows, columns=["region1", "region2", "dist", "n_valid", "balanced.avg"])


the = attrgetter  # stands for one of the `Inputs` in the tables below


class Try:
    """A keyword's other value, how its effect is seen, and what both calls need for it."""

    def __init__(self, value, seen_by=None, **context):
        self.value = value
        self.seen_by = seen_by
        self.context = context


MAP = {"clr": the("map")}
PAIR = {"a": the("map"), "b": the("other_map")}


def deletions(_):
    starts = np.arange(5_000, 3_000_000, 50_000)
    return pd.DataFrame({"chrom": "chr1", "start": starts, "end": starts + 400_000, "type": "DEL"})


DOMAINS = {"domains": the("domains")}
REGION = {"region": "chr1:0-5Mb"}
DIFF = {"boundaries": the("diff.boundaries"), "domains": the("diff.domains")}
CALLS = {
    "add_to_panel": {"panel": the("panel_copy"), "samples": the("map")},
    "annotate_features": DOMAINS | {"features": the("features")},
    "as_map": {"matrix": lambda _: np.triu(np.ones((9, 9))), "region": "c", "binsize": 100},
    "build_panel": {"samples": the("map"), "path": the("new_file")},
    "call_boundaries": MAP,
    "call_cohort": {"samples": the("sheet")},
    "call_domains": MAP | {"boundaries": the("boundaries")},
    "call_multiscale": MAP,
    "call_rearranged": MAP
    | {"variants": the("events"), "path": the("new_file"), "as_segments": True},
    "call_tads": MAP,
    "cluster_domains": DOMAINS | {"peaks": the("factors")},
    "compare_domains": {"a": the("domains"), "b": the("moved")},
    "contact_frequency": MAP | DOMAINS,
    "describe_sites": {"sites": the("boundaries"), "genes": the("few_domains")},
    "diff_tads": PAIR,
    "draw_boundary_changes": REGION | {"boundaries": the("diff.boundaries")},
    "draw_domain_changes": REGION | {"domains": the("diff.domains")},
    "draw_domains": REGION | DOMAINS,
    "draw_genes": REGION | {"genes": the("peaks")},
    "draw_insulation": REGION | {"insulation": the("insulation")},
    "draw_log_ratio": REGION | PAIR,
    "draw_loops": REGION | {"loops": the("loops")},
    "draw_map": REGION | MAP,
    "draw_peaks": REGION | {"peaks": the("peaks")},
    "draw_scales": REGION | {"ensemble": the("ensemble")},
    "draw_scores": REGION | {"boundaries": the("boundaries")},
    "draw_signal": REGION | {"signal": the("signal")},
    "export_domains": DOMAINS | {"path": the("new_file"), "format": "higlass"},
    "histone_ratio": DOMAINS | {"h3k27me3": the("signal"), "h3k36me3": the("other_signal")},
    "import_panel": {"source": the("pickled"), "path": the("new_file")},
    "loop_support": DOMAINS | {"loops": the("loops")},
    "match_domains": {"a": the("domains"), "b": the("moved")},
    "peak_enrichment": DOMAINS | {"peaks": the("peaks"), "shuffles": 5},
    "pileup_domains": MAP | DOMAINS,
    "plot_boundary_heatmap": {"sites": the("domains"), "signal": the("signal")},
    "plot_conditions": REGION | DIFF | {"maps": lambda own: {"x": own.map, "y": own.other_map}},
    "plot_cells": {
        "boundaries": the("cohort.boundaries"),
        "samples": the("cohort.samples"),
        "similarity": the("cohort.similarity"),
        "cells": pd.DataFrame(
            {"condition": ["x", "y"], "contacts": 9, "strength": [1, 2], "strength_se": 0.1}
        ),
    },
    "plot_changes": DIFF,
    "plot_cohort": {
        "sites": the("cohort.boundaries"),
        "samples": the("cohort.samples"),
        "similarity": the("cohort.similarity"),
    },
    "plot_diff": REGION | PAIR | DIFF,
    "plot_rearranged": {"clr": the("rearranged.clr"), "segments": the("rearranged.segments")},
    "plot_region": REGION | MAP,
    "plot_result": {"table": the("scored_and_supported")},
    "plot_scales": {"ensemble": the("ensemble")},
    "read_table": {"table": the("domains")},
    "refine_boundaries": {"boundaries": the("boundaries"), "panel": the("panel")},
    "score_domains": MAP | DOMAINS,
    "simulate": {"path": the("new_file"), "chromsizes": "c:3Mb", "resolution": "20kb"},
    "write_report": MAP | {"prefix": the("prefix"), "output": the("new_file")},
}

INNER = "chrom,inner,end"
SHARED = {
    "aliases": Try("no such file", refusal("no such file")),
    "ax": Try(the("first_axes"), ax=the("current_axes")),
    "balance": Try(True),
    "below": Try(True),
    "boundaries": Try(the("boundaries")),
    "change_fdr": Try(0.9, min_effect=0),
    "clr_weight_name": Try(None),
    "cmap": Try("Greys"),
    "color": Try("green"),
    "colorbar": Try(False),
    "columns": Try(INNER),
    "depth_weighted": Try(True, panel=the("panel"), panel_radius="200kb"),
    "divisive_weights": Try(True),
    "exclude": Try("s1", panel=the("panel")),
    "executor": Try(CountingExecutor(), submits),
    "expected": Try(the("expected")),
    "fdr": Try(0.6),
    "force": Try(True, refusal("`force`"), path=the("precious")),
    "gamma": Try(3.0, scorer="ranksum"),
    "genes": Try(the("peaks")),
    "ignore_diags": Try(4),
    "highlight": Try("chr1:1-2Mb"),
    "insulation": Try(the("insulation")),
    "labels": Try(("wild", "mutant")),
    "loops": Try(the("loops")),
    "max_distance": Try("400kb"),
    "max_size": Try("300kb"),
    "max_window": Try("160kb"),
    "min_distance": Try("400kb"),
    "min_effect": Try(5),
    "min_score": Try(0.7),
    "min_size": Try("400kb"),
    "min_window": Try("240kb"),
    "name": Try("Mine"),
    "nproc": Try(2, starts_workers),
    "observed_over_expected": Try(True),
    "panel": Try(the("panel")),
    "panel_radius": Try("300kb", panel=the("panel")),
    "peaks": Try(the("peaks")),
    "preset": Try("reference"),
    "primary": Try(True, **DOMAINS),
    "progress": Try(True, shows_a_bar),
    "relative": Try(True),
    "resamples": Try(2),
    "rescue": Try(False, panel=the("panel")),
    "resolution": Try("40kb"),
    "scorer": Try("stripe"),
    "seed": Try(1),
    "shuffles": Try(3),
    "signal": Try(the("signal")),
    "sites": Try(the("few_domains")),
    "ties": Try("drop", scorer="ranksum"),
    "title": Try("Mine"),
    "tolerance": Try("100kb"),
    "view_df": Try("chr1"),
    "vmax": Try(0.5),
    "vmin": Try(0.002),
}

LOST_RECORD = refusal("no record")
INSULATING = {"boundaries": the("insulation")}  # scores choose an edge of each of these bins
OWN = {
    "add_to_panel": {
        "resolution": Try("40kb", refusal("40")),
        "preset": Try("default", LOST_RECORD, samples=lambda own: {"t": own.unrecorded}),
        "scorer": Try("combined", LOST_RECORD, samples=lambda own: {"t": own.unrecorded}),
        "seed": Try(1, fdr=0.6),
    },
    "annotate_features": {
        "genes": Try(the("peaks"), features=deletions),
        "all_levels": Try(True, features=deletions),
        "changed": Try(True, domains=the("diff.domains")),
        "flank": Try(
            "5Mb", domains=the("diff.domains"), boundaries=the("diff.boundaries"), changed=True
        ),
        "tolerance": Try("1Mb", features=the("moved")),
    },
    "as_map": {"values": Try("oe")},
    "build_panel": {"seed": Try(1, fdr=0.6)},
    "call_cohort": {
        "cells": Try(pd.DataFrame({"condition": ["x"]}), refusal("scool")),
        "columns": Try(INNER, sites=the("domains")),
        "condition": Try("sample"),
        "reference": Try("nobody", refusal("nobody")),
        "seed": Try(1, fdr=0.6),
        "subject": Try("sample"),
        "time": Try("sample", refusal("not a number")),
    },
    "call_domains": {
        "columns": Try("chrom,low,high", boundaries=the("points")),
        "max_window": Try("100kb", **INSULATING),
        "min_distance": Try("400kb", **INSULATING),
        "min_window": Try("400kb", **INSULATING),
        "preset": Try("paper"),
        "scorer": Try("stripe", **INSULATING),
        "resolution": Try("40kb", boundaries=the("points")),
    },
    "call_multiscale": {
        "gamma": Try(0.3),
        "gamma_max": Try(0.2),
        "gamma_step": Try(0.25),
        "min_samples": Try(200),
        "top_k": Try(2),
        "transform": Try("log"),
    },
    "call_rearranged": {
        "clr_weight_name": Try(None, clr=the("masked_map")),
        "as_segments": Try(False, refusal("")),
        "columns": Try("chrom,nowhere,end", refusal("nowhere")),
        "seed": Try(1, fdr=0.6),
    },
    "cluster_domains": {"motifs": Try(the("peaks")), "n_clusters": Try(1)},
    "compare_domains": {
        "b": Try(the("few_domains")),
        "by_gamma": Try(True, a=lambda own: own.ensemble.query("gamma == 0")),
    },
    "describe_sites": {
        "columns": Try(INNER, sites=the("domains")),
        "flank": Try("2Mb"),
        "of_boundaries": Try(True, sites=the("prefix")),
        "tolerance": Try("1Mb", peaks=the("peaks")),
    },
    "diff_tads": {"columns": Try(INNER, sites=the("domains")), "seed": Try(1, fdr=0.6)},
    "draw_domains": {"linestyle": Try(":"), "name": Try("Mine", color="black")},
    "draw_log_ratio": {"vmin": Try(-0.1)},
    "draw_map": {
        "mirror": Try(the("other_map")),
        "view_df": Try("chr2", refusal("no region"), expected=the("expected")),
    },
    "draw_scores": {"side": Try("left")},
    "export_domains": {
        "boundaries": Try(the("boundaries"), format="pygenometracks"),
        "chromsizes": Try({"chr1": 6_000_000, "chr2": 4_000_000}),
    },
    "histone_ratio": {"fdr": Try(1.0)},
    "import_panel": {"assembly": Try("hg38")},
    "peak_enrichment": {"by": Try("gaps")},
    "pileup_domains": {
        "by": Try("kind"),
        "by_level": Try(True),
        "flank": Try("200kb"),
        "size": Try(21),
    },
    "plot_boundary_heatmap": {"by": Try("kind"), "flank": Try("100kb")},
    "plot_conditions": {"log_ratio": Try(True)},
    "plot_diff": {"log_ratio": Try(True)},
    "plot_rearranged": {
        "domains": Try(the("rearranged.domains")),
        "primary": Try(True, domains=the("rearranged.domains")),
        "variant": Try("w"),
    },
    "plot_region": {
        "segments": Try(lambda own: own.rearranged.segments.assign(chrom="chr1")[:2]),
        "compare": Try(the("moved")),
        "domains": Try(the("domains")),
        "ensemble": Try(the("ensemble")),
    },
    "plot_result": {"kind": Try("score")},
    "plot_scales": {"region": Try("chr1:1Mb-3Mb")},
    "read_table": {"role": Try("Mine", message, table=pd.DataFrame({"x": [1]}))},
    "refine_boundaries": {
        "preset": Try("default", LOST_RECORD, boundaries=the("unrecorded")),
        "scorer": Try("combined", LOST_RECORD, boundaries=the("unrecorded")),
    },
    "score_domains": {"gamma": Try(3.0), "preset": Try("paper"), "ties": Try("drop")},
    "simulate": {
        "bias": Try(0.1),
        "cells": Try(2, refusal("`cells`")),
        "chromsizes": Try("c:2Mb"),
        "condition": Try(5, drop=0.5),
        "depth": Try("50M"),
        "dots": Try(1.0),
        "drop": Try(0.5),
        "masked": Try(0.2),
        "sample": Try(1),
        "stripes": Try(1.0),
        "trans": Try(0.5),
        "variation": Try(0.5),
    },
    "write_report": {"force": Try(True, refusal("`force`"), output=the("precious"))},
}
EXTRAS = {"cluster_domains": "umap", "pileup_domains": "coolpuppy"}
SLOW = {
    *EXTRAS,
    "add_to_panel",
    "build_panel",
    "call_cohort",
    "diff_tads",
    "draw_genes",
    "plot_cells",
    "plot_changes",
    "draw_log_ratio",
    "draw_map",
    "plot_conditions",
    "plot_diff",
    "plot_rearranged",
    "plot_region",
    "write_report",
}

FUNCTIONS = [name for name in robustad.__all__ if inspect.isfunction(getattr(robustad, name))]


def keywords_of(name):
    parameters = inspect.signature(getattr(robustad, name)).parameters.values()
    return [own.name for own in parameters if own.default is not own.empty]


def trial_of(name, keyword):
    return OWN.get(name, {}).get(keyword) or SHARED.get(keyword)


def case(name, *keyword):
    marks = [pytest.mark.slow] if name in SLOW else []
    return pytest.param(name, *keyword, marks=marks)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, cli):
    return Inputs(tmp_path_factory.mktemp("keywords"), cli)


def observe(inputs, name, seen_by, changes):
    if name in EXTRAS:
        pytest.importorskip(EXTRAS[name])
    seen_by = seen_by or (picture if name.startswith(("draw_", "plot_")) else result)
    arguments = {
        keyword: value(inputs) if callable(value) else value
        for keyword, value in (CALLS[name] | changes).items()
    }
    return seen_by(lambda: getattr(robustad, name)(**arguments))


def usual(inputs, name, seen_by, context):
    key = name, seen_by, repr(context)
    if key not in inputs.outcomes:
        inputs.outcomes[key] = observe(inputs, name, seen_by, context)
    return inputs.outcomes[key]


def test_every_function_and_keyword_has_a_case():
    assert set(CALLS) == set(FUNCTIONS)
    pairs = {(name, keyword) for name in FUNCTIONS for keyword in keywords_of(name)}
    assert [pair for pair in sorted(pairs) if not trial_of(*pair)] == []
    assert {(name, keyword) for name, own in OWN.items() for keyword in own} <= pairs
    assert set(SHARED) <= {keyword for _, keyword in pairs}


@pytest.mark.parametrize("name", [case(name) for name in CALLS])
def test_the_same_call_has_the_same_outcome(inputs, name):
    """Or else any keyword would seem to have an effect."""
    is_same = observe(inputs, name, None, {}) == usual(inputs, name, None, {})
    assert is_same  # apart from the comparison, since explaining one of large outcomes is slow


@pytest.mark.parametrize(
    ("name", "keyword"),
    [case(name, own) for name in CALLS for own in keywords_of(name) if trial_of(name, own)],
)
def test_a_keyword_has_an_effect(inputs, name, keyword):
    trial = trial_of(name, keyword)
    changed = observe(inputs, name, trial.seen_by, trial.context | {keyword: trial.value})
    has_effect = changed != usual(inputs, name, trial.seen_by, trial.context)
    assert has_effect
