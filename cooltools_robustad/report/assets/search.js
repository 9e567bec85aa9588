// The search box: places, genes, and suggestions of names.

import { goTo, visit } from "report/browser.js";
import { INDEX, loadTable } from "report/data.js";
import { byId } from "report/dom.js";
import { fitted, hasData, noDataText, parsePlace, usualSpan, widened } from "report/places.js";
import { placeName } from "report/words.js";

const MOST_SUGGESTED = 8;

/** Of genes that share a name, one that has data. */
async function findGene(text) {
  const genes = await loadTable("genes");
  const alike = genes.filter((gene) => gene.name.toLowerCase() === text.toLowerCase());
  const exact = alike.filter((gene) => gene.name === text);
  const found = exact.length ? exact : alike;
  return found.find(hasData) ?? found[0];
}

async function namesFrom(text) {
  const start = text.toLowerCase();
  const genes = await loadTable("genes");
  const found = genes.filter((gene) => gene.name.toLowerCase().startsWith(start) && hasData(gene));
  return [...new Set(found.map((gene) => gene.name))].toSorted().slice(0, MOST_SUGGESTED);
}

const examplePlace = () => placeName(fitted(INDEX.first));

/** Go to a place, or say that it has no data and show `fallback`, if there is one. */
export async function showPlace(place, isJump, fallback = null) {
  if (hasData(place)) {
    const isPoint = place.end - place.start === 1;
    await goTo(isPoint ? widened(place, usualSpan()) : place, isJump);
    return;
  }
  if (fallback) await goTo(fallback);
  byId("message").textContent = noDataText(placeName(place), place.chrom);
}

async function search(text) {
  const place = parsePlace(text);
  if (place) return showPlace(place, true);
  const gene = await findGene(text);
  if (gene) return visit(gene);
  const what = byId("packed-genes") ? "gene or place" : "place";
  const names = await namesFrom(text);
  const hint = names.length ? `Try ${names.join(", ")}.` : `Write a place like ${examplePlace()}.`;
  byId("message").textContent = `No ${what} “${text}” in this report. ${hint}`;
}

export function startSearch() {
  const query = byId("query");
  query.placeholder = [INDEX.geneExample, examplePlace()].filter(Boolean).join(" or ");
  query.oninput = async () => {
    const names = await namesFrom(query.value.trim());
    byId("names").replaceChildren(...names.map((name) => new Option(name)));
  };
  byId("search").onsubmit = (event) => {
    event.preventDefault();
    search(query.value.trim());
  };
}
