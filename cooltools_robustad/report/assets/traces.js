// The plotly traces of one view. A view is {chrom, start, end, width}, with its width in pixels.

import { INDEX, numberOf } from "report/data.js";
import { CHOSEN_COLOUR, COLOURS, INK, outcomeColour } from "report/style.js";
import { cellText, hoverText, placeName, plain } from "report/words.js";

const CONTACT_SCALE = [
  [0, "#ffffff"], [0.2, "#fff3c4"], [0.4, "#fdc56b"], [0.6, "#f2703a"], [0.8, "#c0182b"],
  [1, "#4a0012"],
];
// Changes are drawn in orange and blue, which stand out only on grey.
const MIRRORED_SCALE = [[0, "#ffffff"], [0.45, "#c3c8ce"], [1, "#10151b"]];
const CELL_PIXELS = 1.5; // on the screen, for each cell of the heatmap
export const MOST_DETAILED = 400; // domains or genes in a view
export const GENE_ROWS = 5;
const LETTER_PIXELS = 6.5;

/** The log2 value of the contact between two positions, from the finest layer that has it. */
function mapValue(map, finest, left, right, style) {
  if (left < map.start || right >= map.end) return NaN;
  let rank = Math.min(finest, map.layers.length - 1);
  let layer = map.layers[rank];
  let row = 0;
  let diagonal = 0;
  const locate = () => {
    layer = map.layers[rank];
    row = Math.floor((left - map.start) / layer.binsize);
    diagonal = Math.floor((right - map.start) / layer.binsize) - row;
  };
  for (locate(); diagonal >= (style.smooth ? layer.solid : layer.diagonals); locate()) {
    if (++rank === map.layers.length) return NaN;
  }
  // A coarse layer lacks the diagonals that hold an ignored pixel; a finer one may have the place.
  while (layer.expected[diagonal] === null && rank > 0) {
    rank--;
    locate();
  }
  const code = layer.codes[diagonal * layer.bins + row];
  if (!code) return NaN;
  const ratio = map.lowest + (code - 1) * map.step;
  return style.ratio ? ratio : ratio + layer.expected[diagonal];
}

function finestLayer(map, cellLength) {
  return Math.max(map.layers.findLastIndex((layer) => layer.binsize <= 1.5 * cellLength), 0);
}

/** The rotated map. `sides` holds the regions of the upper map and, if there is one, the lower. */
export function mapTrace(view, sides, reach, height, style) {
  const columns = Math.ceil(view.width / CELL_PIXELS);
  const rowsPerSide = Math.ceil(height / sides.length / CELL_PIXELS);
  const dx = (view.end - view.start) / columns;
  const dy = reach / rowsPerSide;
  const lowest = sides.length > 1 ? -rowsPerSide : 0;
  const z = [];
  for (let j = lowest; j < rowsPerSide; j++) {
    const half = Math.abs((j + 0.5) * dy) / 2;
    const values = Array.from({ length: columns }, () => null);
    for (const map of sides[j < 0 && !style.compared ? 1 : 0]) {
      const lower = sides.at(-1).find((own) => own.start === map.start);
      if (style.compared && !lower) continue;
      const finest = finestLayer(map, dx);
      for (let i = 0; i < columns; i++) {
        const middle = view.start + (i + 0.5) * dx;
        let value = mapValue(map, finest, middle - half, middle + half, style);
        if (style.compared) value -= mapValue(lower, finest, middle - half, middle + half, style);
        if (!Number.isNaN(value)) values[i] = value;
      }
    }
    z.push(values);
  }
  const [zmin, zmax] = style.ratio ? [-2, 2] : contactLimits(sides.flat()[0], reach);
  return {
    type: "heatmap", z, x0: view.start + dx / 2, dx, y0: (lowest + 0.5) * dy, dy, zmin, zmax,
    colorscale: style.ratio ? COLOURS.diverging : sides.length > 1 ? MIRRORED_SCALE : CONTACT_SCALE,
    zsmooth: "fast", hoverinfo: "skip",
  };
}

/** From a little under the expected value at the top of the view, to that near the diagonal. */
function contactLimits(map, reach) {
  const expected = (map?.layers ?? []).flatMap((layer) =>
    layer.expected.slice(2, reach / layer.binsize).filter((value) => value !== null));
  if (!expected.length) return [-1, 1];
  return [Math.min(...expected) - 0.5, Math.max(...expected) + 0.3];
}

/** Each domain's outline, with points along it that the pointer can find. */
export function domainTraces(domains, halves, chosen) {
  const mirrored = halves.length > 1;
  const steps = domains.length > MOST_DETAILED ? 2 : 12;
  const traces = new Map();
  for (const domain of domains) {
    const level = Math.min(domain.level ?? 0, COLOURS.levels.length - 1);
    const changed = outcomeColour(domain);
    const color = mirrored ? (changed ?? "#57606a") : COLOURS.levels[level];
    const width = domain === chosen ? 4 : mirrored && !changed ? 0.8 : 1.7;
    const dash = domain.change === "untested" ? "dot" : "solid";
    const key = `${color} ${width} ${dash}`;
    if (!traces.has(key)) {
      traces.set(key, {
        x: [], y: [], text: [], customdata: [], mode: "lines", line: { color, width, dash },
      });
    }
    const trace = traces.get(key);
    const text = hoverText("domains", domain);
    const length = domain.end - domain.start;
    for (const [side, map] of halves.entries()) {
      if (domain.absent_in?.includes(map.condition)) continue;
      const sign = side ? -1 : 1;
      for (let step = 0; step <= steps; step++) {
        trace.x.push(domain.start + (length * step) / steps);
        trace.y.push(sign * length * (1 - Math.abs((2 * step) / steps - 1)));
        trace.text.push(text);
        trace.customdata.push(domain.id);
      }
      for (const values of [trace.x, trace.y, trace.text, trace.customdata]) values.push(null);
    }
  }
  return [...traces.values()].map((trace) => ({ ...trace, hoverinfo: "text" }));
}

export function loopTrace(loops) {
  return {
    x: loops.map((loop) => (loop.start + loop.end) / 2),
    y: loops.map((loop) => loop.end - loop.start),
    text: loops.map((loop) => plain(`Loop: ${placeName(loop)}`)),
    mode: "markers", hoverinfo: "text",
    marker: { symbol: "circle-open", size: 9, color: INK, line: { width: 1.3 } },
  };
}

/** One value per bin or, where bins are finer than the screen, the one farthest from zero. */
export function lineTrace(view, regions, tracks, color) {
  const group = Math.ceil((view.end - view.start) / INDEX.binsize / view.width);
  const x = [];
  const y = [];
  regions.forEach((region, i) => {
    const binAt = (position) => Math.floor((position - region.start) / INDEX.binsize);
    const last = Math.min(binAt(view.end) + 2, region.bins);
    for (let bin = Math.max(binAt(view.start) - 1, 0); bin < last; bin += group) {
      let extreme = null;
      for (const value of tracks[i].subarray(bin, bin + group)) {
        if (Math.abs(value) >= Math.abs(extreme)) extreme = value;
      }
      x.push(region.start + (bin + group / 2) * INDEX.binsize);
      y.push(extreme);
    }
    x.push(null);
    y.push(null);
  });
  return { x, y, mode: "lines", line: { color, width: 1.1 }, hoverinfo: "skip" };
}

/** The boundary calls, at the height of their `measure`. */
export function callTrace(calls, measure, isComparison) {
  const colour = (call) =>
    isComparison ? (outcomeColour(call) ?? COLOURS.changes.unchanged) : COLOURS.sides[call.side];
  return {
    x: calls.map((call) => (call.start + call.end) / 2),
    y: calls.map((call) => call[measure] ?? (call.change === "untested" ? 0 : null)),
    text: calls.map((call) => hoverText("boundaries", call)),
    mode: "markers", hoverinfo: "text",
    customdata: calls.map((call) => call.id),
    marker: {
      color: calls.map(colour), size: calls.length > MOST_DETAILED ? 3 : 7,
      symbol: calls.map((call) => (call.change === "untested" ? "circle-open" : "circle")),
    },
  };
}

/** Genes in rows. The chosen one and the long ones go first; the rest share a row, unnamed. */
export function geneTraces(view, genes, chosen) {
  const bpPerPixel = (view.end - view.start) / view.width;
  const isDetailed = genes.length <= MOST_DETAILED;
  const rows = Array.from({ length: GENE_ROWS }, () => []);
  const line = (width) => ({ x: [], y: [], mode: "lines", line: { color: "#3d4f66", width } });
  const bodies = line(1.5);
  const exons = line(7);
  const unnamed = line(5);
  const names = {
    x: [], y: [], text: [], customdata: [], mode: "text", textfont: { size: 11, color: [] },
  };
  const ends = {
    x: [], y: [], text: [], customdata: [], mode: "markers",
    marker: { symbol: [], size: 7, color: "#3d4f66" },
  };
  const addSpan = (trace, start, end, y) => {
    trace.x.push(start, Math.max(end, start + bpPerPixel), null);
    trace.y.push(y, y, null);
  };
  const priority = (gene) => (gene === chosen ? Number.MAX_VALUE : gene.end - gene.start);
  for (const gene of genes.toSorted((one, other) => priority(other) - priority(one))) {
    const half = ((gene.name.length * LETTER_PIXELS) / 2 + 5) * bpPerPixel;
    const centre = (Math.max(gene.start, view.start) + Math.min(gene.end, view.end)) / 2;
    const middle = Math.min(Math.max(centre, view.start + half), view.end - half);
    const low = Math.min(gene.start - 5 * bpPerPixel, middle - half);
    const high = Math.max(gene.end + 5 * bpPerPixel, middle + half);
    const isFree = (taken) => taken.every(([start, end]) => end < low || start > high);
    const row = isDetailed || gene === chosen ? rows.findIndex(isFree) : -1;
    if (row < 0) {
      addSpan(unnamed, gene.start, gene.end, -GENE_ROWS);
      continue;
    }
    rows[row].push([low, high]);
    addSpan(bodies, gene.start, gene.end, -row);
    for (const [from, to] of gene.exons) addSpan(exons, gene.start + from, gene.start + to, -row);
    names.x.push(middle);
    names.y.push(-row - 0.45);
    names.text.push(plain(gene.name));
    names.textfont.color.push(gene === chosen ? CHOSEN_COLOUR : INK);
    ends.x.push(gene.strand === "-" ? gene.start : gene.end);
    ends.y.push(-row);
    ends.customdata.push(gene.id);
    names.customdata.push(gene.id);
    ends.text.push(plain(`${gene.name} ${placeName(gene)}`));
    ends.marker.symbol.push({ "+": "triangle-right", "-": "triangle-left" }[gene.strand] ?? "line-ns");
  }
  const silent = [bodies, exons, unnamed].map((trace) => ({ ...trace, hoverinfo: "skip" }));
  return [...silent, { ...names, hoverinfo: "none" }, { ...ends, hoverinfo: "text" }];
}

/** A segment's visible part, named after its place in the reference. */
export function segmentTrace(view, segment) {
  const start = Math.max(segment.start, view.start);
  const end = Math.min(segment.end, view.end);
  const source = { chrom: segment.ref_chrom, start: segment.ref_start, end: segment.ref_end };
  const name = `${placeName(source)} ${segment.strand === "-" ? "←" : "→"}`;
  const fits = (view.width * (end - start)) / (view.end - view.start) > name.length * LETTER_PIXELS;
  return {
    x: [start, (start + end) / 2, end], y: [0, 0, 0], text: ["", fits ? plain(name) : "", ""],
    mode: "lines+text", textposition: "top center", hovertext: plain(name), hoverinfo: "text",
    line: { width: 6, color: numberOf(segment) % 2 ? "#8fb8a8" : "#2a7f62" },
  };
}

export function junctionTrace(junctions) {
  return {
    x: junctions.map((junction) => junction.start),
    y: junctions.map(() => 0),
    text: junctions.map((own) => plain(`Junction: ${own.status}, share ${cellText("share", own)}`)),
    mode: "markers", hoverinfo: "text", marker: { symbol: "diamond", size: 11, color: INK },
  };
}
