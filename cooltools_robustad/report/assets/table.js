// The sortable table of domains or boundaries.

import { visit } from "report/browser.js";
import { INDEX, loadTable, overlaps } from "report/data.js";
import { addElement, allOf, byId } from "report/dom.js";
import { saveTable } from "report/saving.js";
import { state, writeAddress } from "report/state.js";
import { outcomeColour } from "report/style.js";
import { cellText, placeName, withCommas } from "report/words.js";

const PAGE_ROWS = 10;
const FILTERS = ["change", "event", "trend"];
const table = { key: "place", direction: 1, page: 0 };

function sortValue(key, row) {
  return key === "length" ? row.end - row.start : row[key];
}

/** The rows in the chosen order. They come in the genome's, and missing values go last. */
function sortedRows(rows) {
  const { key, direction } = table;
  if (key === "place") return direction > 0 ? rows : rows.toReversed();
  return rows.toSorted((first, second) => {
    const one = sortValue(key, first);
    const other = sortValue(key, second);
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    return direction * (Number(one > other) - Number(one < other));
  });
}

/** Numbers go largest first, but q-values surest first. */
function firstDirection(key, rows) {
  if (key.endsWith("qvalue")) return 1;
  return rows.some((row) => ["number", "boolean"].includes(typeof sortValue(key, row))) ? -1 : 1;
}

function fillHead(columns, rows) {
  const head = byId("sites").tHead.rows[0];
  const focused = [...head.cells].findIndex((cell) => cell.contains(document.activeElement));
  head.replaceChildren();
  for (const [key, label] of columns) {
    const cell = addElement(head, "th");
    if (key === table.key) cell.ariaSort = table.direction > 0 ? "ascending" : "descending";
    addElement(cell, "button", label).onclick = () => {
      table.direction = key === table.key ? -table.direction : firstDirection(key, rows);
      table.key = key;
      showTable(0);
    };
  }
  head.cells[focused]?.firstChild.focus();
}

async function filteredRows() {
  let rows = await loadTable(byId("kind").value);
  if (byId("only-in-view").checked) rows = rows.filter((row) => overlaps(row, state.place));
  const active = FILTERS.filter((key) => byId(`filter-${key}`).value);
  for (const key of active) rows = rows.filter((row) => row[key] === byId(`filter-${key}`).value);
  const onlyChanged = byId("only-changed");
  if (!onlyChanged) return rows;
  onlyChanged.disabled = active.length > 0;
  return onlyChanged.checked && !active.length ? rows.filter(outcomeColour) : rows;
}

/** Offer each value that either table has. */
export async function fillFilters() {
  const rows = (await Promise.all(["domains", "boundaries"].map(loadTable))).flat();
  for (const key of FILTERS) {
    const values = [...new Set(rows.map((row) => row[key]))].filter(Boolean).toSorted();
    byId(`filter-${key}`).append(...values.map((value) => new Option(value)));
    byId(`filter-${key}`).hidden = !values.length;
  }
}

function cueColumns() {
  const frame = byId("sites").parentElement;
  byId("more-columns").hidden = frame.scrollWidth <= frame.clientWidth;
}

export async function showTable(page) {
  const columns = INDEX.columns[byId("kind").value];
  const rows = await filteredRows();
  if (!columns.some(([key]) => key === table.key)) Object.assign(table, { key: "place", direction: 1 });
  table.page = page;
  fillHead(columns, rows);

  const first = page * PAGE_ROWS;
  const shown = sortedRows(rows).slice(first, first + PAGE_ROWS);
  const body = byId("sites").tBodies[0];
  body.replaceChildren();
  for (const row of shown) {
    const line = addElement(body, "tr");
    addElement(addElement(line, "td"), "button", placeName(row));
    for (const [key] of columns.slice(1)) addElement(line, "td", cellText(key, row));
    line.onclick = () => visit(row);
  }
  byId("rows").textContent = rows.length
    ? `${withCommas(first + 1)}–${withCommas(first + shown.length)} of ${withCommas(rows.length)}`
    : "None";
  byId("previous").disabled = page === 0;
  byId("next").disabled = first + PAGE_ROWS >= rows.length;
  cueColumns();
}

async function download() {
  const kind = byId("kind").value;
  const shown = INDEX.columns[kind].map(([key]) => key).filter((key) => !["place", "length"].includes(key));
  if (shown.includes("change")) shown.push("changed_in");
  saveTable(kind, [...new Set(["chrom", "start", "end", ...shown])], sortedRows(await filteredRows()));
}

/** List the sites that a count in the summary counts. */
function listCounted({ table: kind, filter, value }) {
  byId("kind").value = kind;
  byId("only-in-view").checked = false;
  for (const key of FILTERS) byId(`filter-${key}`).value = key === filter ? value : "";
  state.section = "list";
  writeAddress(true);
  byId("list").scrollIntoView();
  showTable(0);
}

export function startTable() {
  for (const control of allOf("#filters [data-setting]")) {
    control.onchange = () => {
      writeAddress();
      showTable(0);
    };
  }
  for (const link of allOf("a[data-table]")) {
    link.onclick = (event) => {
      event.preventDefault();
      listCounted(link.dataset);
    };
  }
  byId("previous").onclick = () => showTable(table.page - 1);
  byId("next").onclick = () => showTable(table.page + 1);
  byId("download").onclick = download;
  addEventListener("moved", () => byId("only-in-view").checked && showTable(0));
  addEventListener("resize", cueColumns);
}
