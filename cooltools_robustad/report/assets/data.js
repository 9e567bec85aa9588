// The packed data (see packing.py).

import { byId } from "report/dom.js";

export const INDEX = JSON.parse(byId("index").textContent);
export const CHROMSIZES = new Map(INDEX.chromosomes);
const unpacked = new Map();

/** A packed item as `convert` makes it from its bytes, or null if the page has none. */
function unpack(name, convert) {
  const element = byId(`packed-${name}`);
  if (!element) return Promise.resolve(null);
  if (!unpacked.has(name)) {
    const text = atob(element.textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(name, new Response(stream).arrayBuffer().then(convert));
  }
  return unpacked.get(name);
}

export function loadTrack(name) {
  return unpack(name, (buffer) => {
    const halves = new Uint16Array(buffer);
    return new Float32Array(new Uint32Array(halves).map((half) => half << 16).buffer);
  });
}

/** A table's rows, as objects. Each has an `id` like domains:12. */
export async function loadTable(name) {
  const rows = await unpack(name, (buffer) => {
    const columns = Object.entries(JSON.parse(new TextDecoder().decode(buffer)));
    return columns[0][1].map((_, i) => {
      const row = { id: `${name}:${i}` };
      for (const [key, values] of columns) row[key] = values[i];
      return row;
    });
  });
  return rows ?? [];
}

/** The layers of one map in one region, each with its codes (see pyramid.py). */
export function loadMap(side, region) {
  return unpack(`map-${side}-${region.number}`, (buffer) => {
    const pyramid = region.pyramids[side];
    let offset = 0;
    const layers = pyramid.layers.map((layer) => {
      const codes = new Uint8Array(buffer, offset, layer.diagonals * layer.bins);
      offset += codes.length;
      return { ...layer, codes, binsize: layer.factor * INDEX.binsize };
    });
    return { ...pyramid, layers, start: region.start, end: endOf(region) };
  });
}

const endOf = (region) => region.start + region.bins * INDEX.binsize;
export const overlaps = (row, view) =>
  row.chrom === view.chrom && row.end > view.start && row.start < view.end;

export const kindOf = (row) => row.id.split(":")[0];
export const numberOf = (row) => Number(row.id.split(":")[1]);

/** The gene, domain or boundary that has an id, or null. */
export async function loadSite(id) {
  const [kind, number] = id.split(":");
  if (!["genes", "domains", "boundaries"].includes(kind)) return null;
  return (await loadTable(kind))[Number(number)] ?? null;
}

/** The rows of a table that a place touches. */
export async function inView(name, view) {
  return (await loadTable(name)).filter((row) => overlaps(row, view));
}

/** The stretches that have data. */
export const COVERED = INDEX.regions.map((region) => ({
  ...region, end: Math.min(endOf(region), CHROMSIZES.get(region.chrom)),
}));
