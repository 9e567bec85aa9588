// Saving the table and the picture.

import { INDEX } from "report/data.js";
import { allOf, byId } from "report/dom.js";
import { state } from "report/state.js";
import { placeName, plain } from "report/words.js";

const PICTURE_HEADING = 40; // pixels
const PICTURE_KEYS = 70;
const LEAST_PICTURE_WIDTH = 900;

/** A spreadsheet would run text that starts like a formula, unless an apostrophe leads it. */
function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveTable(name, keys, rows) {
  const lines = [keys, ...rows.map((row) => keys.map((key) => row[key]))];
  const text = lines.map((line) => `${line.map(csvField).join(",")}\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
}

/** The page's keys, as the entries of a legend. */
function keyTraces() {
  return allOf("#browse .key").map((key) => ({
    x: [null], y: [null], name: plain(key.textContent), mode: "lines", showlegend: true,
    line: {
      color: key.style.getPropertyValue("--colour").trim(), width: 3,
      dash: key.classList.contains("untested") ? "dot" : "solid",
    },
  }));
}

/** The tracks, with their place above and their keys below. */
export function savePicture() {
  const { data, layout } = byId("tracks");
  const tracks = data.map((trace) => ({ ...trace, showlegend: false, showscale: true }));
  const heading = [allOf("h1")[0].textContent, INDEX.assembly, placeName(state.place)];
  const { l, t, b } = layout.margin;
  const framed = {
    ...structuredClone(layout),
    title: { text: plain(heading.filter(Boolean).join(" · ")) },
    margin: { l, t: t + PICTURE_HEADING, b: b + PICTURE_KEYS },
    showlegend: true,
    legend: { orientation: "h", yref: "container", y: 0, yanchor: "bottom" },
  };
  const { chrom, start, end } = state.place;
  return Plotly.downloadImage({ data: [...tracks, ...keyTraces()], layout: framed }, {
    format: "png", scale: 2, filename: `${chrom}_${start}-${end}`,
    width: Math.max(layout.width, LEAST_PICTURE_WIDTH),
    height: layout.height + PICTURE_HEADING + PICTURE_KEYS,
  });
}
