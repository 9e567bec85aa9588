// The panel that describes the chosen gene, domain or boundary.

import { choose, visit } from "report/browser.js";
import { INDEX, inView, kindOf, loadTable, numberOf } from "report/data.js";
import { addElement, byId } from "report/dom.js";
import { state } from "report/state.js";
import { FONT, PLOT_CONFIG } from "report/style.js";
import { cellText, placeName, plain } from "report/words.js";

const TITLES = { genes: "Gene", domains: "Domain", boundaries: "Boundary" };
const STRENGTH_HEIGHT = 240;
const GROUP_WIDTH = 0.5; // of the room for a condition, over which its samples spread
let described = null;

function addLinks(parent, heading, sites, nameOf) {
  addElement(parent, "p", `${heading}: ${sites.length || "none"}`);
  const list = addElement(parent, "ul");
  for (const site of sites) {
    addElement(addElement(list, "li"), "button", nameOf(site)).onclick = () => visit(site);
  }
}

function domainName(domain) {
  const stability = "stability" in domain ? `, stability ${cellText("stability", domain)}` : "";
  return `${placeName(domain)} (${cellText("length", domain)}${stability})`;
}

/** The site's strength in each sample, with its standard error: over time, or by condition. */
function strengthChart(values) {
  const { samples } = INDEX.study;
  const isTimed = new Set(samples.map((sample) => sample.time)).size > 1;
  const groupOf = (sample) => sample.condition ?? (isTimed ? "" : sample.name);
  const groups = [...new Set(samples.map(groupOf))];
  const data = groups.map((group, rank) => {
    const own = samples.filter((sample) => groupOf(sample) === group);
    const beside = (i) => rank + GROUP_WIDTH * ((i + 0.5) / own.length - 0.5);
    return {
      name: plain(group), mode: "markers", hoverinfo: "text+y",
      x: own.map((sample, i) => (isTimed ? sample.time : beside(i))),
      y: own.map((sample) => values[`strength_${sample.name}`]),
      error_y: { array: own.map((sample) => values[`se_${sample.name}`]), thickness: 1 },
      text: own.map((sample) => plain(sample.name)),
    };
  });
  const byGroup = {
    tickvals: [...groups.keys()], ticktext: groups.map(plain), range: [-0.5, groups.length - 0.5],
  };
  const layout = {
    height: STRENGTH_HEIGHT, font: FONT, margin: { l: 50, r: 10, t: 10, b: 30 }, dragmode: false,
    showlegend: isTimed && groups.length > 1,
    xaxis: { automargin: true, zeroline: false, ...(isTimed ? { title: { text: "Time" } } : byGroup) },
    yaxis: { title: { text: "Strength ± standard error" }, rangemode: "tozero" },
  };
  return { data, layout, config: PLOT_CONFIG };
}

async function describe() {
  const site = state.chosen;
  if (site === described) return;
  described = site;
  byId("selection").hidden = !site;
  if (!site) return;
  const kind = kindOf(site);
  const [domains, genes, strengths] = await Promise.all([
    inView("domains", site), inView("genes", site), loadTable(`strengths-${kind}`),
  ]);
  if (site !== described) return; // the reader has chosen another

  byId("chosen").textContent = `${site.name ?? TITLES[kind]} ${placeName(site)}`;
  const facts = byId("facts");
  facts.replaceChildren();
  if (kind === "genes") {
    const holding = domains.filter((own) => own.start <= site.start && site.end <= own.end);
    addLinks(facts, "Domains that hold it", holding, domainName);
  } else {
    const cells = INDEX.columns[kind].slice(1).map(([key, label]) => `${label}: ${cellText(key, site)}`);
    addElement(facts, "p", cells.join(" · "));
    if (byId("packed-genes")) addLinks(facts, "Genes", genes, (gene) => gene.name);
  }
  const values = strengths[numberOf(site)];
  byId("strengths").hidden = !values;
  if (values) await Plotly.react(byId("strengths"), strengthChart(values));
}

export function startSelection() {
  byId("unselect").onclick = () => choose(null);
  addEventListener("moved", describe);
}
