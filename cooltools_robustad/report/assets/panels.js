// The stack of panels for one view: the map, the boundaries, the signals and the genes.

import { COVERED, INDEX, inView, loadMap, loadTable, loadTrack, overlaps } from "report/data.js";
import { byId } from "report/dom.js";
import { state } from "report/state.js";
import { COLOURS, outcomeColour } from "report/style.js";
import {
  GENE_ROWS, MOST_DETAILED, callTrace, domainTraces, geneTraces, junctionTrace, lineTrace, loopTrace, mapTrace, segmentTrace,
} from "report/traces.js";
import { lengthName } from "report/words.js";

/** The numbers of the maps above and, in a study, below the baseline. */
function chosenHalves() {
  return byId("upper") ? ["upper", "lower"].map((id) => Number(byId(id).value)) : INDEX.halves;
}

function mapNames([upper, lower], style) {
  if (!lower) return { name: upper.label };
  const ratio = style.compared ? ` (colour: ${upper.label} over ${lower.label})` : "";
  return { name: `▲ ${upper.label}${ratio}`, footnote: `▼ ${lower.label}` };
}

function colourTitle(style) {
  if (style.compared) return "log2 upper / lower";
  return style.ratio ? "log2 observed / expected" : "log2 relative contacts";
}

async function mapPanel(view, regions) {
  const numbers = chosenHalves();
  const halves = numbers.map((number) => INDEX.maps[number]);
  const mirrored = halves.length > 1;
  const loaded = numbers.map((number) => Promise.all(regions.map((r) => loadMap(number, r))));
  const sides = (await Promise.all(loaded)).map((maps) => maps.filter(Boolean));
  const sideHeight = Math.max(Math.round(view.width * (mirrored ? 0.2 : 0.27)), 130);
  const height = sideHeight * sides.length;
  const stored = sides.flat().map((map) => map.layers.at(-1).diagonals * map.layers.at(-1).binsize);
  const unstretched = (2 * (view.end - view.start) * sideHeight) / view.width;
  const reach = Math.min(unstretched, Math.max(...stored, INDEX.binsize));
  const colouring = byId("colouring").value;
  const style = {
    ratio: colouring !== "contacts", compared: colouring === "compared", smooth: byId("smooth").checked,
  };
  const shown = byId("outlines").value;
  const domains = (await inView("domains", view)).filter(
    (domain) =>
      shown === "all" ||
      (shown === "primary" && domain.is_primary) ||
      (shown === "changed" && outcomeColour(domain)),
  );
  const tick = 10 ** Math.floor(Math.log10(reach / 2));
  const spacing = tick * [1, 2, 5, 10].find((factor) => reach / (tick * factor) <= 4);
  const tickvals = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((count) => count * spacing);
  return {
    ...mapNames(halves, style),
    height,
    axis: {
      range: [mirrored ? -reach : 0, reach],
      tickvals,
      ticktext: tickvals.map((bp) => (bp ? lengthName(Math.abs(bp)) : "0")),
    },
    traces: [
      mapTrace(view, sides, reach, height, style),
      ...domainTraces(domains, halves, state.chosen),
      loopTrace(await inView("loops", view)),
    ],
    colourTitle: colourTitle(style),
  };
}

async function trackTrace(name, view, regions, colour) {
  const tracks = await Promise.all(regions.map((region) => loadTrack(`${name}-${region.number}`)));
  return lineTrace(view, regions, tracks, colour);
}

async function boundaryPanel(view, regions) {
  const calls = await inView("boundaries", view);
  const keys = INDEX.columns.boundaries.map(([key]) => key);
  if (byId("packed-left-0")) {
    const lines = ["left", "right"].map((s) => trackTrace(s, view, regions, COLOURS.sides[s]));
    const traces = [...(await Promise.all(lines)), callTrace(calls, "score", false)];
    return { name: "Boundary scores", height: 85, traces };
  }
  const measure = ["effect", "time_effect", "strength"].find((key) => keys.includes(key));
  return {
    name: measure === "strength" ? "Mean boundary strength" : "Change of boundary strength (log2)",
    height: 95,
    axis: { zeroline: true, rangemode: "tozero" },
    traces: [callTrace(calls, measure, true)],
  };
}

/** The pieces of the reference that a rearranged chromosome is made of, and their joins. */
async function segmentPanel(view) {
  const segments = await inView("segments", view);
  const junctions = (await loadTable("junctions")).filter((own) => own.chrom === view.chrom);
  return {
    name: "Segments and junctions",
    height: 44,
    axis: { range: [-1, 2], visible: false },
    traces: [...segments.map((segment) => segmentTrace(view, segment)), junctionTrace(junctions)],
  };
}

export async function allPanels(view) {
  const regions = COVERED.filter((region) => overlaps(region, view));
  /** @type {object[]} */
  const panels = await Promise.all([mapPanel(view, regions), boundaryPanel(view, regions)]);
  if (byId("packed-segments")) panels.push(await segmentPanel(view));
  for (const [number, name] of INDEX.signals.entries()) {
    const trace = await trackTrace(`signal-${number}`, view, regions, "#2a7f62");
    const filled = { ...trace, y: trace.y.map((value) => value ?? 0), fill: "tozeroy" };
    panels.push({ name, height: 48, traces: [filled], axis: { nticks: 3 } });
  }
  if (byId("packed-genes")) {
    const genes = await inView("genes", view);
    panels.push({
      name: genes.length > MOST_DETAILED ? "Genes (zoom in for their names)" : "Genes",
      height: 26 * (GENE_ROWS + 0.6),
      axis: { range: [-GENE_ROWS - 0.3, 0.3], visible: false },
      traces: geneTraces(view, genes, state.chosen),
    });
  }
  return panels;
}
