// Places in the genome: reading them, and fitting them to a chromosome.

import { CHROMSIZES, COVERED, INDEX, kindOf, overlaps } from "report/data.js";
import { placeName } from "report/words.js";

export const FEWEST_BINS = 20; // in a view
const MOST_NAMED = 5; // regions in a message
const UNITS = { "": 1, k: 1e3, m: 1e6, g: 1e9 };

/** The nearest view that lies within its chromosome and is not too short. */
export function fitted({ chrom, start, end }) {
  const size = CHROMSIZES.get(chrom);
  const span = Math.round(Math.min(Math.max(end - start, FEWEST_BINS * INDEX.binsize), size));
  const first = Math.round(Math.min(Math.max((start + end - span) / 2, 0), size - span));
  return { chrom, start: first, end: first + span };
}

export function widened({ chrom, start, end }, span) {
  return { chrom, start: (start + end - span) / 2, end: (start + end + span) / 2 };
}

function findChromosome(name) {
  if (CHROMSIZES.has(name)) return name;
  const bare = (text) => text.toLowerCase().replace(/^chr/, "");
  return [...CHROMSIZES.keys()].find((chrom) => bare(chrom) === bare(name));
}

/** A position's number, and the size of its unit if it has one. */
function parsePosition(text) {
  const match = /^(\d+\.?\d*(?:e\d+)?)([kmg]?)(bp?)?$/.exec(text.toLowerCase());
  if (!match) return { number: NaN, unit: null };
  return { number: Number(match[1]), unit: match[2] || match[3] ? UNITS[match[2]] : null };
}

const inBases = ({ number, unit }) => Math.round(number * (unit ?? 1));

/** A bare start takes the end's unit, if it is then still before the end. */
function parseSpan(first, last) {
  const from = parsePosition(first);
  const to = parsePosition(last);
  const end = last === "" ? Infinity : inBases(to);
  const borrowed = inBases({ number: from.number, unit: from.unit ?? to.unit });
  return { start: borrowed < end ? borrowed : inBases(from), end };
}

/** The place that text like chr1, chr1:5Mb, chr1:2-5Mb or chr1 2000 5000 names, or null.
 * It may lie past the chromosome's end. */
export function parsePlace(text) {
  const whole = findChromosome(text);
  if (whole !== undefined) return { chrom: whole, start: 0, end: CHROMSIZES.get(whole) };
  const written = text.replace(/^(\S*[^\s:])\s+(\d\S*)\s+(\d\S*)$/, "$1:$2-$3");
  const colon = written.lastIndexOf(":");
  const chrom = colon < 0 ? undefined : findChromosome(written.slice(0, colon));
  if (chrom === undefined) return null;
  const ends = written.slice(colon + 1).replace(/[,\s]/g, "").split(/[-–]/);
  if (ends.length === 1) {
    const start = inBases(parsePosition(ends[0]));
    return Number.isNaN(start) ? null : { chrom, start, end: start + 1 };
  }
  const { start, end } = parseSpan(ends[0], ends[1]);
  if (ends.length > 2 || !(start < end)) return null;
  const size = CHROMSIZES.get(chrom);
  return { chrom, start, end: Math.min(end, Math.max(size, start + 1)) };
}

export const hasData = (place) => COVERED.some((region) => overlaps(region, place));

/** That `what` has no data, and which places have: those on its chromosome, if any. */
export function noDataText(what, chrom) {
  const near = COVERED.filter((region) => region.chrom === chrom);
  const names = (near.length ? near : COVERED).map(placeName);
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more regions` : "";
  const where = near.length ? `On ${chrom}, the` : "The";
  return `${what} has no data. ${where} map covers ${names.slice(0, MOST_NAMED).join(", ")}${more}.`;
}

/** A view with room on both sides of a gene, a domain or a boundary. */
export function viewAround(site) {
  const length = site.end - site.start;
  if (kindOf(site) === "genes") return widened(site, Math.max(2 * length, usualSpan() / 2));
  return widened(site, Math.max(3 * length, usualSpan() / 4));
}

export const usualSpan = () => INDEX.first.end - INDEX.first.start;
