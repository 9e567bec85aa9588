// Places and values, as people read them.

import { INDEX } from "report/data.js";

/** Plotly reads labels as HTML. */
export const plain = (text) =>
  String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function hoverText(kind, row) {
  const lines = INDEX.columns[kind].map(([key, label]) => `${label}: ${cellText(key, row)}`);
  return lines.map(plain).join("<br>");
}

export const withCommas = (number) => number.toLocaleString("en-US");
export const placeName = ({ chrom, start, end }) => `${chrom}:${withCommas(start)}-${withCommas(end)}`;

export function lengthName(bp) {
  const [unit, size] = bp >= 1e6 ? ["Mb", 1e6] : ["kb", 1e3];
  return `${Number((bp / size).toPrecision(4))} ${unit}`;
}

/** A change, with the condition that it is in and the one that it is measured against. */
function changeText({ change, changed_in: condition }) {
  if (!condition || (change !== "stronger" && change !== "weaker")) return change;
  return `${change} in ${condition} than in ${INDEX.study.reference ?? "the others"}`;
}

/** A value of a table as people read it. */
export function cellText(key, row) {
  if (key === "place") return placeName(row);
  if (key === "length") return lengthName(row.end - row.start);
  const value = row[key];
  if (value === null || value === undefined) return "–";
  if (key === "change") return changeText(row);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number" || key === "level" || key === "support") return String(value);
  if (!key.endsWith("qvalue")) return value.toFixed(2);
  return value < 0.001 ? value.toExponential(1) : value.toPrecision(2);
}
