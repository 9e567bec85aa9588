// Starting the page: the browser first, and then each fixed chart (see charts.py).

import { onSiteClick, startBrowser, visit } from "report/browser.js";
import { INDEX } from "report/data.js";
import { allOf, byId } from "report/dom.js";
import { startGestures } from "report/gestures.js";
import { savePicture } from "report/saving.js";
import { showPlace, startSearch } from "report/search.js";
import { startSelection } from "report/selection.js";
import { noteDefaults, readAddress, state, writeAddress } from "report/state.js";
import { FONT, PLOT_CONFIG } from "report/style.js";
import { fillFilters, showTable, startTable } from "report/table.js";

async function drawChart(element) {
  const { data, layout } = JSON.parse(element.previousElementSibling.textContent);
  const style = {
    font: FONT, margin: { l: 50, r: 10, t: 28, b: 40 }, bargap: 0.05, dragmode: false,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
  };
  await Plotly.newPlot(element, data, { ...style, ...layout }, PLOT_CONFIG);
  onSiteClick(element, visit);
}

async function followAddress() {
  const place = await readAddress();
  const fallback = state.place ?? INDEX.first;
  await showPlace(place ?? fallback, false, fallback);
  await showTable(0);
  byId(state.section)?.scrollIntoView();
}

/** A link to a section must not take the place out of the address. */
function startSectionLinks() {
  for (const link of allOf('a[href^="#"]:not([data-table])')) {
    link.onclick = (event) => {
      event.preventDefault();
      state.section = link.hash.slice(1);
      writeAddress(true);
      byId(state.section)?.scrollIntoView();
    };
  }
}

export async function startPage() {
  if (!globalThis.DecompressionStream || !Array.prototype.toSorted) {
    throw new Error("It needs a web browser from 2023 or later.");
  }
  await fillFilters();
  noteDefaults();
  startSelection();
  startTable();
  startSearch();
  await followAddress();
  startBrowser();
  startGestures();
  startSectionLinks();
  byId("save-picture").onclick = savePicture;
  addEventListener("hashchange", followAddress);
  byId("loading").remove();
  for (const element of allOf(".chart")) {
    await new Promise((resume) => setTimeout(resume, 20)); // the reader's clicks go first
    await drawChart(element);
  }
  document.body.dataset.ready = "yes";
}
