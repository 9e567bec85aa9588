import configparser
import itertools
import shutil
import subprocess

import cooler
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad

REGION = "chr1:2Mb-5Mb"


def outlines(ax):
    """The apex and the opacity of each domain drawn."""
    rows = [
        [*path[1], colour[3]]
        for lines in ax.collections
        for path, colour in zip(lines.get_segments(), lines.get_colors())
    ]
    return np.array(sorted(rows))


def pixels(image):
    return image.get_array().filled(np.nan)


@pytest.fixture(scope="module")
def pair(cli, tmp_path_factory):
    """A folder with two unlike maps, and their diff and cohort."""
    folder = tmp_path_factory.mktemp("pair")
    for seed, name in enumerate(("wt", "ko")):
        robustad.simulate(
            folder / f"{name}.cool", "chr1:6Mb,chr2:4Mb", resolution="20kb", seed=seed
        )
    cli("diff", "-a", folder / "wt.cool", "-b", folder / "ko.cool", "-o", folder / "d")
    (folder / "s.tsv").write_text("sample\tpath\tcondition\nx\twt.cool\tfed\ny\tko.cool\tfasted\n")
    cli("cohort", folder / "s.tsv", "-o", folder / "c")
    return folder


@pytest.fixture
def drawn(cli, tmp_path):
    """Run `plot`, and return the figure."""

    def run(*words):
        cli("plot", *words, "-o", tmp_path / "x.svg")
        return plt.gcf()

    return run


@pytest.mark.parametrize("primary", [False, True])
def test_region_shows_every_domain_in_view(clr, calls, primary):
    domains = calls[1].assign(stability=np.linspace(0, 1, len(calls[1])))
    top, left, _ = robustad.plot_region(clr, REGION, calls[0], domains, primary=primary).axes
    shown = domains.query("chrom == 'chr1' and end > 2e6 and start < 5e6")
    shown = shown[shown.is_primary] if primary else shown
    apexes = np.c_[(shown.start + shown.end) / 2, shown.end - shown.start]
    expected = np.c_[apexes, 0.15 + 0.85 * shown.stability]
    np.testing.assert_allclose(outlines(top), sorted(expected.tolist()))
    assert left.get_xlim() == (2e6, 5e6)


def test_a_pixel_lies_at_its_midpoint_and_distance_under_its_loop(clr):
    _, ax = plt.subplots()
    image = robustad.draw_map(clr, REGION, ax=ax, vmin=1e-9, vmax=0.5, cmap="Greys")
    loop = pd.DataFrame([["1", 3_000_000, 3_010_000, "1", 3_200_000, 3_210_000]])
    robustad.draw_loops(
        loop.set_axis(["chrom", "start", "end", "chrom2", "start2", "end2"], axis=1), REGION, ax=ax
    )
    [point] = ax.lines[0].get_xydata()
    assert point.tolist() == [3_105_000, 200_000]
    loci = image.get_transform().inverted().transform(ax.transData.transform(point))
    column, row = ((loci - image.get_extent()[0]) // 10_000).astype(int)
    assert pixels(image)[row, column] == pytest.approx(clr.matrix()[300, 320].item())
    assert (image.get_clim(), image.get_cmap().name) == ((1e-9, 0.5), "Greys")


@pytest.mark.slow
def test_observed_over_expected_is_flat_with_distance(clr):
    image = robustad.draw_map(clr, REGION, observed_over_expected=True, vmax=20)
    means = [np.nanmean(2 ** pixels(image).diagonal(k)) for k in (1, 5, 20)]
    np.testing.assert_allclose(means, 1, atol=0.01)


def test_log_ratio_ignores_depth_and_has_the_sign_of_b(clr, tmp_path):
    table = clr.pixels()[:]
    is_raised = table.bin1_id.between(300, 304) & table.bin2_id.between(310, 314)
    table["count"] *= np.where(is_raised, 12, 3)
    cooler.create_cooler(str(tmp_path / "b.cool"), clr.bins()[:], table)
    ratio = pixels(robustad.draw_log_ratio(clr, tmp_path / "b.cool", "chr1:0-5Mb"))
    assert np.nanmedian(abs(ratio)) < 0.02
    assert 1 < np.nanmedian(ratio[300:305, 310:315]) < 2


def test_crowded_genes_are_named_without_overlap_or_counted(clr):
    starts = np.random.default_rng(0).integers(1_990_000, 4_990_000, 200)
    names = [f"$Gene{i}$" for i in range(200)]
    genes = pd.DataFrame({"chrom": "chr1", "start": starts, "end": starts + 20_000, "name": names})
    *texts, rest = robustad.plot_region(clr, REGION, genes=genes).axes[-1].texts
    assert rest.get_text() == f"{200 - len(texts)} more"
    boxes = [text.get_window_extent() for text in texts]
    assert len(boxes) > 40
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_tracks_from_files(drawn, clr, prefix, tmp_path):
    (tmp_path / "a.bedgraph").write_text("chr1\t2000000\t3500000\t-2.5\n")
    (tmp_path / "g.bed").write_text("chr2\t7900000\t8900000\tFar\t0\t-\n")
    signal = ["--signal", tmp_path / "a.bedgraph", "--signal", f"RNA={tmp_path / 'a.bedgraph'}"]
    *_, first, second, genes = drawn(
        clr.filename, prefix, REGION, *signal, "--genes", tmp_path / "g.bed"
    ).axes
    assert [ax.get_title("left") for ax in (first, second)] == ["a", "RNA"]
    np.testing.assert_allclose(first.patches[0].get_data().values, [-2.5] * 400 + [0] * 400)
    assert not genes.texts


@pytest.mark.parametrize(("run", "names"), [("d", ["wt", "ko"]), ("c", ["fed", "fasted"])])
@pytest.mark.slow
def test_either_map_draws_a_above_b(drawn, pair, run, names):
    a = pixels(robustad.draw_map(pair / "wt.cool", REGION, max_distance="1Mb", vmin=1e-9))
    for maps in (["wt"], ["ko"], ["ko", "wt"]):
        words = [pair / f"{maps[0]}.cool", pair / run, REGION, "--max-distance", "1Mb"]
        words += [f"--mirror={pair / name}.cool" for name in maps[1:]]
        top = drawn(*words, "--vmin", 1e-9).axes[0]
        above, below = map(pixels, top.images)
        np.testing.assert_array_equal(above, a)
        assert not np.allclose(below, a, equal_nan=True)
        assert [text.get_text() for text in top.texts] == names
        entry = f"weaker in {names[1]} against {names[0]}"
        assert entry in [text.get_text() for text in top.get_legend().texts]


def test_a_moved_map_is_named(cli, drawn, pair, tmp_path):
    for path in pair.glob("d.*"):
        text = path.read_text().replace("wt.cool", "gone.cool")
        (tmp_path / path.name).write_text(text)
    words = [pair / "ko.cool", tmp_path / "d", REGION]
    cli("plot", *words, "-o", tmp_path / "x.svg", refusal=f"no longer at {pair / 'gone.cool'}")
    top = drawn(*words, "--mirror", pair / "wt.cool", "--labels", "A,B", "--log-ratio").axes[0]
    assert [text.get_text() for text in top.texts] == ["A", "B"]


def test_the_summary_has_every_tested_boundary(drawn, pair):
    figure = drawn(pair / "wt.cool", pair / "d")
    effects = np.concatenate([dots.get_offsets()[:, 1] for dots in figure.axes[0].collections])
    sites = robustad.read_table(pair / "d.boundaries.diff.tsv").query("change != 'untested'")
    np.testing.assert_allclose(sorted(effects), sorted(sites.effect))
    assert figure.texts[0].get_text() == "ko against wt"


def test_scales_take_region_strings(clr):
    ensemble = robustad.call_multiscale(clr, "chr2")[1]
    for text, interval in {"chr2:1Mb-4Mb": (1e6, 4e6), "chr2": (0, 8_003_000)}.items():
        figures = [robustad.plot_scales(ensemble, own) for own in (text, ("chr2", *interval))]
        np.testing.assert_array_equal(*(pixels(own.axes[0].images[0]) for own in figures))


def test_pygenometracks_settings(cli, clr, calls, prefix, tmp_path):
    cli("export", prefix, "--format", "pygenometracks", "-o", tmp_path / "x.ini")
    settings = configparser.ConfigParser()
    settings.read(tmp_path / "x.ini")
    assert cooler.Cooler(settings["map"]["file"]).info == clr.info
    assert len(robustad.read_table(tmp_path / settings["domains"]["file"])) == len(calls[1])
    program = shutil.which("pyGenomeTracks")
    if program is None:
        pytest.skip("pyGenomeTracks is not installed")
    words = ["--tracks", tmp_path / "x.ini", "--region", "chr1:2000000-5000000"]
    subprocess.run([program, *words, "-o", tmp_path / "x.svg"], check=True, capture_output=True)
    inside = calls[1].query("chrom == 'chr1' and start > 2e6 and end < 5e6 and level == 0")
    assert (tmp_path / "x.svg").read_text().count("stroke: #0072b2") >= len(inside) > 3


@pytest.mark.parametrize(
    ("region", "name", "message"),
    [
        ("one:0-1Mb", "x.png", "chr1, chr2"),
        ("chr2:7Mb-9Mb", "x.png", "0-8003000"),
        ("chr2", "x.tsv", "pdf"),
    ],
)
def test_plot_refusals(cli, clr, prefix, tmp_path, region, name, message):
    cli("plot", clr.filename, prefix, region, "-o", tmp_path / name, refusal=message)
    assert not list(tmp_path.iterdir())


def test_a_title_is_plain_text(cli, clr, prefix, tmp_path):
    cli("plot", clr.filename, prefix, "chr2", "-o", tmp_path / "x.svg", "--title", r"$\nosuch$ <1>")
    assert r"$\nosuch$ &lt;1&gt;" in (tmp_path / "x.svg").read_text()


@pytest.mark.parametrize(
    ("words", "limits"),
    [
        (["chr1:2-5Mb"], (2e6, 5e6)),
        (["chr1:500-2Mb"], (500, 2e6)),
        (["chr1", "2,000,000", "5000000"], (2e6, 5e6)),
    ],
)
def test_ways_to_write_a_region(drawn, clr, prefix, words, limits):
    assert drawn(clr.filename, prefix, *words).axes[0].get_xlim() == limits


def test_a_gene_is_a_region_and_is_marked_through_every_track(clr):
    genes = pd.DataFrame({"chrom": "chr1", "start": [3_000_000, 10**9], "name": ["Abc", "Far"]})
    genes.insert(2, "end", genes.start + 50_000)
    figure = robustad.plot_region(clr, "abc", genes=genes, highlight=("chr1", 2_500_000, 2_600_000))
    for ax in figure.axes:
        assert ax.get_xlim() == (2e6, 4.05e6)
        assert len(ax.patches) == 2
    with pytest.raises(ValueError, match="It covers chr1:0-"):
        robustad.plot_region(clr, "Far", genes=genes)


def test_conditions_are_summed_and_stacked_on_one_scale(cli, drawn, pair):
    rows = ["x\twt.cool\tp", "y\tko.cool\tq", "z\tz.cool\tr", "w\tw.cool\tp"]
    for seed, name in enumerate("zw", 2):
        robustad.simulate(pair / f"{name}.cool", "chr1:6Mb,chr2:4Mb", resolution="20kb", seed=seed)
    (pair / "m.tsv").write_text("\n".join(["sample\tpath\tcondition", *rows, ""]))
    cli("cohort", pair / "m.tsv", "-o", pair / "m")
    axes = drawn(pair / "ko.cool", pair / "m", REGION, "--max-distance", "1Mb").axes[:3]
    assert [ax.texts[-1].get_text() for ax in axes] == ["p", "q", "r"]
    assert len({ax.images[0].get_clim() for ax in axes}) == 1
    summed = robustad.plot_region([pair / "wt.cool", pair / "w.cool"], REGION, max_distance="1Mb")
    np.testing.assert_allclose(pixels(axes[0].images[0]), pixels(summed.axes[0].images[0]))


def test_heatmap_rows_hold_the_signal_around_each_boundary():
    sites = pd.DataFrame({"chrom": "c", "start": [10**6, 3 * 10**6], "kind": ["x", "y"]})
    sites.insert(2, "end", sites.start + 10**6)
    signal = pd.DataFrame({"chrom": ["c"], "start": 995_000, "end": 1_005_000, "value": 3.0})
    figure = robustad.plot_boundary_heatmap(sites, signal, by="kind", flank="205kb")
    x, y = (pixels(ax.images[0]) for ax in figure.axes[1:3])
    np.testing.assert_allclose(x[0], 3 * (np.arange(41) == 20))
    assert not y.any()
