// What the reader is looking at, and its copy in the address bar.

import { loadSite } from "report/data.js";
import { allOf, byId } from "report/dom.js";
import { parsePlace } from "report/places.js";

export const state = { place: null, chosen: null, section: null };
const SETTINGS = allOf("[data-setting]");
const valueOf = (control) => String(control.type === "checkbox" ? control.checked : control.value);
const defaults = new Map();

/** Note the settings as they stand, so that the address holds only those that differ. */
export function noteDefaults() {
  for (const control of SETTINGS) defaults.set(control, valueOf(control));
}

export function writeAddress(isJump = false) {
  const { chrom, start, end } = state.place;
  const extras = new URLSearchParams();
  if (state.chosen) extras.set("chosen", state.chosen.id);
  if (state.section) extras.set("section", state.section);
  for (const control of SETTINGS) {
    if (valueOf(control) !== defaults.get(control)) extras.set(control.id, valueOf(control));
  }
  const hash = [`#${encodeURIComponent(chrom)}:${start}-${end}`, String(extras)].filter(Boolean).join("&");
  if (hash === location.hash) return;
  history[isJump ? "pushState" : "replaceState"](null, "", hash);
}

function restore(control, value) {
  if (control.type === "checkbox") control.checked = value === "true";
  else if ([...control.options].some((option) => option.value === value)) control.value = value;
}

/** Take the settings, the selection and the section from the address, and return its place. */
export async function readAddress() {
  const extras = new URLSearchParams(location.hash.slice(1));
  const [first = ""] = extras.keys();
  for (const control of SETTINGS) restore(control, extras.get(control.id) ?? defaults.get(control));
  state.chosen = await loadSite(extras.get("chosen") ?? "");
  state.section = byId(extras.get("section") ?? first)?.id ?? null;
  return parsePlace(first);
}
