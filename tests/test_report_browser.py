"""The report in Chromium, with the network off."""

import shutil

import numpy as np
import pandas as pd
import pytest
from test_cohort import sheet_of
from test_rearranged import false_reference, junction

import cooltools_robustad as robustad

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]
ODD = "</script><b>"


@pytest.fixture
def tab():
    """A browser tab, which must log no error and ask for nothing but its file."""
    faults = []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        tab = browser.new_context(offline=True, has_touch=True).new_page()
        tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
        tab.on("pageerror", faults.append)
        tab.on("request", lambda asked: asked.url.startswith("http") and faults.append(asked.url))
        yield tab
    assert faults == []


def load(tab, page):
    tab.goto(page.as_uri())
    tab.wait_for_selector("body[data-ready]")


def shows(tab, place):
    playwright.expect(tab.locator("#tracks")).to_have_attribute("data-place", place)


def search(tab, text):
    tab.fill("#query", text)
    tab.press("#query", "Enter")


def test_browsing(tab, clr, prefix, calls, tmp_path):
    genes = pd.DataFrame({"chrom": ["chr2"], "start": [3_900_000], "end": [4_100_000], "name": ODD})
    signal = genes.drop(columns="name").assign(value=2.0)
    page = tmp_path / "page.html"
    load(tab, robustad.write_report(clr, prefix, page, genes=genes, signal={ODD: signal}))
    search(tab, "chr2 1000000 3000000")
    shows(tab, "chr2:1,000,000-3,000,000")
    search(tab, "1:2-6Mb")
    shows(tab, "chr1:2,000,000-6,000,000")
    search(tab, "chr2:120-125Mb")
    playwright.expect(tab.locator("#message")).to_contain_text("no data. On chr2, the map covers")
    shows(tab, "chr1:2,000,000-6,000,000")
    tab.click("#zoom-in")
    shows(tab, "chr1:3,000,000-5,000,000")
    search(tab, ODD)
    shows(tab, "chr2:2,750,000-5,250,000")
    assert tab.locator("#tracks .textpoint").all_text_contents() == [ODD]
    assert ODD in tab.locator("#tracks .annotation-text").all_text_contents()
    holding = calls[1].query("chrom == 'chr2' and start <= 3_900_000 and end >= 4_100_000")
    playwright.expect(tab.locator("#facts li")).to_have_count(len(holding))
    search(tab, "nothing")
    playwright.expect(tab.locator("#message")).to_contain_text("No gene or place")

    tab.click("#sites th >> text=Score")
    playwright.expect(tab.locator("#sites th[aria-sort=descending] button")).to_be_focused()
    best = calls[1].loc[calls[1]["score"].idxmax()]
    row = tab.locator("#sites tbody tr").first
    playwright.expect(row).to_contain_text(f"{best['chrom']}:{best['start']:,}-{best['end']:,}")
    row.click()
    chrom, span = tab.url.partition("#")[2].partition("&")[0].split(":")
    start, end = map(int, span.split("-"))
    assert chrom == best["chrom"] and start <= best["start"] < best["end"] <= end
    tab.reload()
    shows(tab, f"{chrom}:{start:,}-{end:,}")
    playwright.expect(tab.locator("#chosen")).to_contain_text(f"{best['start']:,}-{best['end']:,}")
    assert "Permission is hereby granted" in tab.text_content("#licence")
    assert tab.evaluate("typeof INDEX") == "undefined"

    tab.wait_for_selector("body[data-ready]")
    tab.locator("#tracks .nsewdrag").first.scroll_into_view_if_needed()
    box = tab.locator("#tracks .nsewdrag").first.bounding_box()
    x = box["x"] + box["width"] * ((best["start"] + best["end"]) / 2 - start) / (end - start)
    y = box["y"] + box["height"] - box["width"] * (best["end"] - best["start"]) / (end - start) / 2
    tab.mouse.move(x, y)
    playwright.expect(tab.locator("#tracks .hovertext")).to_contain_text("Level")
    before = tab.url
    tab.mouse.down()
    tab.mouse.move(x + (100 if start else -100), y, steps=3)
    tab.mouse.up()
    playwright.expect(tab).not_to_have_url(before)


def swipe(tab, *paths):
    """Move one finger along each path, given as (x, y, end x, end y)."""
    device = tab.context.new_cdp_session(tab)
    for step in range(6):
        points = [
            {"id": i, "x": x + (to_x - x) * step / 5, "y": y + (to_y - y) * step / 5}
            for i, (x, y, to_x, to_y) in enumerate(paths)
        ]
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_touch(tab, clr, prefix, tmp_path):
    tab.set_viewport_size({"width": 390, "height": 800})
    load(tab, robustad.write_report(clr, prefix, tmp_path / "page.html"))
    search(tab, "chr1:2-6Mb")
    shows(tab, "chr1:2,000,000-6,000,000")
    dot = tab.locator("#tracks .xy2 .point").nth(2).bounding_box()
    tab.touchscreen.tap(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
    playwright.expect(tab.locator("#chosen")).to_contain_text("Boundary chr1")
    box = tab.locator("#tracks .nsewdrag").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    swipe(tab, (x - 40, y, x - 80, y), (x + 40, y, x + 80, y))
    shows(tab, "chr1:3,000,000-5,000,000")
    assert tab.locator("#tracks .hovertext").count() == 0
    swipe(tab, (x, y, x, y - 150))
    playwright.expect(tab.locator("h1")).not_to_be_in_viewport()
    shows(tab, "chr1:3,000,000-5,000,000")


def test_the_drawn_pixels_follow_the_map(tab, clr, prefix, tmp_path):
    load(tab, robustad.write_report(clr, prefix, tmp_path / "page.html"))
    tab.uncheck("#smooth")
    search(tab, "chr1:2-3Mb")
    shows(tab, "chr1:2,000,000-3,000,000")
    drawn = tab.evaluate("document.getElementById('tracks').data[0]")
    values = np.array(drawn["z"], float)
    rows, columns = np.nonzero(np.isfinite(values))
    middle = drawn["x0"] + columns * drawn["dx"]
    half = (drawn["y0"] + rows * drawn["dy"]) / 2
    left, right = (((middle + sign * half) // clr.binsize).astype(int) for sign in (-1, 1))
    contacts = clr.matrix(balance="weight" in clr.bins().columns).fetch("chr1")[left, right]
    seen = contacts > 0
    assert np.corrcoef(values[rows, columns][seen], np.log2(contacts[seen]))[0, 1] > 0.95


def test_a_failure_shows_its_cause(tab, clr, prefix, tmp_path):
    page = robustad.write_report(clr, prefix, tmp_path / "page.html")
    page.write_text(page.read_text("utf-8").replace('{"binsize"', "{binsize"), "utf-8")
    other = tab.context.new_page()
    other.goto(page.as_uri())
    playwright.expect(other.locator("#message")).to_contain_text("could not start. SyntaxError")


@pytest.mark.parametrize("command", ["diff", "cohort"])
def test_several_maps_on_a_phone(tab, cli, clr, tmp_path, command):
    other = tmp_path / "other.cool"
    robustad.simulate(other, "chr1:12Mb,chr2:8003kb", resolution="10kb", sample=1, drop=0.3)
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(f"sample,path,condition\n{ODD},{clr.filename},x\nlast,{other},=y\n")
    sources = ["-a", clr.filename, "-b", other] if command == "diff" else [sheet]
    cli(command, *sources, "-o", tmp_path / "run")
    cli("report", other, tmp_path / "run", "-o", tmp_path / "page.html")
    tab.set_viewport_size({"width": 390, "height": 800})
    load(tab, tmp_path / "page.html")
    labels = tab.locator("#tracks .annotation-text")
    upper, lower = (tab.inner_text(f"#{half} option:checked") for half in ("upper", "lower"))
    assert labels.all_text_contents()[:2] == [f"▲ {upper}", f"▼ {lower}"]
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    playwright.expect(tab.locator("#more-columns")).to_be_visible()

    sites = pd.read_csv(tmp_path / f"run.boundaries.{command}.tsv", sep="\t")
    weaker = sites[sites["change"] == "weaker"]
    tab.click("a[data-table=boundaries][data-value=weaker]")
    playwright.expect(tab.locator("#rows")).to_contain_text(f"of {len(weaker)}")
    first, second = ("a", "b") if command == "diff" else ("x", "=y")
    assert f"weaker in {second} than in {first}" in tab.inner_text("#sites")
    with tab.expect_download() as saved:
        tab.click("#download")
    rows = pd.read_csv(saved.value.path())
    assert rows["start"].tolist() == weaker["start"].tolist()
    assert set(rows["changed_in"]) == {second.replace("=", "'=")}

    tab.locator("#sites tbody button").first.click()
    tab.wait_for_selector("#strengths .point")
    drawn = tab.evaluate("document.getElementById('strengths').data.flatMap((own) => own.y)")
    names = ["a1", "b1"] if command == "diff" else [ODD, "last"]
    assert drawn == pytest.approx([weaker.iloc[0][f"strength_{n}"] for n in names], rel=1e-3)

    before = tab.url
    tab.locator("#changes .chart .point").first.click(force=True)
    playwright.expect(tab).not_to_have_url(before)

    tab.select_option("#lower", label=upper)
    tab.select_option("#colouring", "compared")
    tab.reload()
    tab.wait_for_selector("body[data-ready]")
    assert labels.all_text_contents()[1] == f"▼ {upper}"
    assert set(tab.evaluate("document.getElementById('tracks').data[0].z.flat()")) - {None} == {0}
    with tab.expect_download() as saved:
        tab.click("#save-picture")
    assert saved.value.suggested_filename.startswith(tab.input_value("#chromosome"))


def test_a_rearranged_map_shows_its_segments_and_genes(tab, cli, tmp_path):
    junction("++").to_csv(tmp_path / "t.bedpe", sep="\t", index=False)
    sample = false_reference(tmp_path, "++", 1)
    prefix = tmp_path / "x"
    cli("rearrange", sample, tmp_path / "t.bedpe", "--max-size", "1.5Mb", "-o", prefix)
    genes = pd.DataFrame({"chrom": ["t"], "start": 1_600_000, "end": 1_610_000, "name": "Alpha"})
    page = robustad.write_report(f"{prefix}.cool", prefix, tmp_path / "page.html", genes=genes)
    tab.set_viewport_size({"width": 1200, "height": 900})
    load(tab, page)
    search(tab, "t:0-3Mb")
    shows(tab, "t:0-3,000,000")
    for row in pd.read_csv(f"{prefix}.segments.tsv", sep="\t").itertuples():
        place = f"{row.ref_chrom}:{row.ref_start:,}-{row.ref_end:,}"
        playwright.expect(tab.locator("#tracks")).to_contain_text(place)
    tab.locator("#query").fill("Alp")
    playwright.expect(tab.locator("#names option")).to_have_text("Alpha")
    tab.locator("#sites tbody tr", has_text="t:1,300,000-1,750,000").click()
    playwright.expect(tab.locator("#facts")).to_contain_text("Alpha")


def test_a_time_course_plots_each_site_over_time(tab, cli, tmp_path):
    times = [0, 20, 60]
    sheet = sheet_of(tmp_path, [{2: fold} for fold in (1, 2, 3)], time=times)
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    cli("cohort", tmp_path / "sheet.csv", "-o", tmp_path / "x")
    load(tab, robustad.write_report(sheet.path[0], tmp_path / "x", tmp_path / "page.html"))
    [row] = robustad.read_table(tmp_path / "x.domains.cohort.tsv").query("trend == 'rising'").index
    site = robustad.read_table(tmp_path / "x.domains.cohort.tsv").loc[row]
    tab.locator("#sites tbody tr", has_text=f"{site.start:,}-{site.end:,}").click()
    tab.wait_for_selector("#strengths .point")
    drawn = tab.evaluate("document.querySelector('#strengths').data")
    assert [x for trace in drawn for x in trace["x"]] == times
    strengths = site[[f"strength_{name}" for name in sheet["sample"]]].astype(float)
    np.testing.assert_allclose([y for trace in drawn for y in trace["y"]], strengths, atol=1e-3)
