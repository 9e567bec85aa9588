// The genome browser: which place is shown, and the stack of panels that shows it.

import { INDEX, loadSite, overlaps } from "report/data.js";
import { allOf, byId } from "report/dom.js";
import { allPanels } from "report/panels.js";
import { FEWEST_BINS, fitted, hasData, noDataText, parsePlace, viewAround } from "report/places.js";
import { state, writeAddress } from "report/state.js";
import { CHOSEN_COLOUR, FONT } from "report/style.js";
import { lengthName, placeName, plain } from "report/words.js";

const PANEL_GAP = 22; // pixels, with room for the panel's name
let latestTurn = 0;

/** Show a place. A jump is a step in the browser's history. Other parts listen for "moved". */
export function goTo(place, isJump = false) {
  state.place = fitted(place);
  writeAddress(isJump);
  const { chrom, start, end } = state.place;
  byId("chromosome").value = chrom;
  byId("place").textContent = `${placeName(state.place)} (${lengthName(end - start)})`;
  byId("message").textContent = hasData(state.place) ? "" : noDataText("This place", chrom);
  dispatchEvent(new Event("moved"));
  return draw();
}

/** Select a gene, a domain or a boundary, and bring it into view. One without data is refused. */
export function visit(site) {
  byId("browse").scrollIntoView();
  if (!hasData(site)) {
    const what = site.name ? `${site.name}, at ${placeName(site)},` : placeName(site);
    byId("message").textContent = noDataText(what, site.chrom);
    return;
  }
  state.chosen = site;
  state.section = null;
  goTo(viewAround(site), true);
}

/** Select a site, or nothing, where the view stands. */
export function choose(site) {
  state.chosen = site;
  return goTo(state.place);
}

/** Call `action` with the site whose point is clicked in a chart.
 * A point carries its site's id or, if its trace's `meta` names a table, its row. */
export function onSiteClick(chart, action) {
  chart.on("plotly_click", async ({ points }) => {
    const [{ customdata, data }] = points;
    const site = await loadSite(data.meta ? `${data.meta}:${customdata}` : String(customdata));
    if (site) action(site);
  });
}

/** A band through all panels at the selection. */
function chosenShapes(view) {
  const site = state.chosen;
  if (!site || !overlaps(site, view)) return [];
  return [{
    type: "rect", x0: site.start, x1: site.end, yref: "paper", y0: 0, y1: 1, opacity: 0.5,
    fillcolor: `${CHOSEN_COLOUR}22`, line: { color: CHOSEN_COLOUR, width: 1 },
  }];
}

async function draw() {
  const turn = ++latestTurn;
  const element = byId("tracks");
  const isNarrow = element.clientWidth < 600;
  const margin = { l: 52, r: isNarrow ? 6 : 64, t: 4, b: 28 };
  const view = { ...state.place, width: element.clientWidth - margin.l - margin.r };
  const panels = await allPanels(view);
  if (turn !== latestTurn) return; // the reader has moved on

  const gapAbove = (i) => PANEL_GAP * (panels[i - 1]?.footnote ? 2 : 1);
  const total = panels.reduce((sum, panel, i) => sum + panel.height + gapAbove(i), 0);
  const layout = {
    height: total + margin.t + margin.b, width: element.clientWidth, margin, font: FONT,
    showlegend: false, dragmode: "pan", hovermode: "closest", hoverdistance: 40,
    hoverlabel: { bgcolor: "white", font: FONT, align: "left" }, annotations: [],
    shapes: chosenShapes(view),
    xaxis: {
      range: [view.start, view.end], anchor: "free", position: 0, ticks: "outside",
      showgrid: false, zeroline: false, showline: true, tickangle: 0, nticks: isNarrow ? 4 : 9,
      exponentformat: "SI", ticksuffix: "b",
    },
  };
  const label = (text, y, yanchor) => layout.annotations.push({
    text: plain(text), x: 0, y, xref: "paper", yref: "paper", xanchor: "left", yanchor,
    showarrow: false,
  });
  const data = [];
  let top = 1;
  panels.forEach((panel, i) => {
    const suffix = i ? i + 1 : "";
    top -= gapAbove(i) / total;
    const bottom = Math.max(top - panel.height / total, 0);
    layout[`yaxis${suffix}`] = {
      domain: [bottom, top], fixedrange: true, showgrid: false, zeroline: false, nticks: 4,
      ticks: "outside", tickfont: { size: 10 }, ...panel.axis,
    };
    label(panel.name, top, "bottom");
    if (panel.footnote) label(panel.footnote, bottom, "top");
    if (panel.colourTitle) {
      panel.traces[0].showscale = !isNarrow;
      panel.traces[0].colorbar = {
        y: top, yanchor: "top", len: top - bottom, x: 1, thickness: 10, outlinewidth: 0, ypad: 0,
        title: { text: panel.colourTitle, side: "right" }, tickfont: { size: 10 },
      };
    }
    data.push(...panel.traces.map((trace) => ({ ...trace, yaxis: `y${suffix}` })));
    top = bottom;
  });
  await Plotly.react(element, data, layout, { displayModeBar: false, doubleClick: false });
  // A finger never leaves a label, so it would stay over whatever comes next.
  Plotly.Fx.unhover(element);
  element.dataset.place = placeName(view);
}

export function zoom(factor, about = 0.5) {
  const { chrom, start, end } = state.place;
  const span = Math.max((end - start) * factor, FEWEST_BINS * INDEX.binsize);
  const first = start + about * (end - start - span);
  return goTo({ chrom, start: first, end: first + span });
}

export function pan(share) {
  const { chrom, start, end } = state.place;
  const shift = share * (end - start);
  return goTo({ chrom, start: start + shift, end: end + shift });
}

/** Wire the controls. The tracks must have been drawn once. */
export function startBrowser() {
  const element = byId("tracks");
  element.on("plotly_relayout", (change) => {
    const start = change["xaxis.range[0]"];
    if (start !== undefined) goTo({ ...state.place, start, end: change["xaxis.range[1]"] });
  });
  onSiteClick(element, choose);
  byId("chromosome").onchange = (event) => goTo(parsePlace(event.target.value), true);
  byId("zoom-in").onclick = () => zoom(0.5);
  byId("zoom-out").onclick = () => zoom(2);
  byId("pan-left").onclick = () => pan(-0.5);
  byId("pan-right").onclick = () => pan(0.5);
  for (const control of allOf("#browse [data-setting]")) control.onchange = () => goTo(state.place);
  addEventListener("resize", () => element.clientWidth !== element.layout.width && draw());
}
