// The colours and the type that all charts share.

import { INDEX } from "report/data.js";

export const COLOURS = INDEX.colours;
export const INK = "#1d2733";
export const PLOT_CONFIG = { displaylogo: false, modeBarButtons: [["toImage"]], responsive: true };
export const FONT = { family: "system-ui, sans-serif", size: 12, color: INK };
export const CHOSEN_COLOUR = "#7b2d9b";

export function outcomeColour(site) {
  if (site.change === "stronger" || site.change === "weaker") return COLOURS.changes[site.change];
  return COLOURS.trends[site.trend];
}
