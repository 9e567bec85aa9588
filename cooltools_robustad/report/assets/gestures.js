// Zooming and moving with the wheel and with fingers.

import { pan, zoom } from "report/browser.js";
import { byId } from "report/dom.js";

const WHEEL_PAUSE = 60; // ms, over which turns of the wheel add up
const WHEEL_DOUBLING = 150; // the turn that doubles the view
const LEAST_SWIPE = 12; // pixels; less is a tap

const plotBox = () => byId("tracks").querySelector(".nsewdrag").getBoundingClientRect();

function shareAcross(x) {
  const box = plotBox();
  return (x - box.left) / box.width;
}

/** The wheel alone scrolls the page. A pinch on a touchpad comes as the wheel with Ctrl. */
function watchWheel(element) {
  let pending = 0;
  element.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (!pending) {
      setTimeout(() => {
        zoom(2 ** Math.max(Math.min(pending / WHEEL_DOUBLING, 1), -1), shareAcross(event.clientX));
        pending = 0;
      }, WHEEL_PAUSE);
    }
    pending += event.deltaY;
  }, { passive: false });
}

/** The fingers' number, their middle, and how far apart they are. */
function gripOf(touches) {
  const [one, other = one] = touches;
  return {
    fingers: touches.length,
    x: (one.clientX + other.clientX) / 2,
    y: (one.clientY + other.clientY) / 2,
    spread: Math.max(Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY), 1),
  };
}

function applyGesture(first, last) {
  const across = Math.abs(first.x - last.x);
  if (first.fingers > 1) zoom(first.spread / last.spread, shareAcross(first.x));
  else if (across > Math.max(LEAST_SWIPE, Math.abs(first.y - last.y))) {
    pan((first.x - last.x) / plotBox().width);
  }
}

/** Plotly would take every touch for a drag, so it gets none. A tap reaches it as a click. */
function watchTouches(element) {
  let first = null;
  let last = null;
  element.addEventListener("touchstart", (event) => {
    event.stopPropagation();
    first = last = gripOf(event.touches);
  }, { capture: true, passive: true });
  element.addEventListener("touchmove", (event) => {
    if (event.touches.length === first?.fingers) last = gripOf(event.touches);
  }, { capture: true, passive: true });
  element.addEventListener("touchend", () => {
    if (first) applyGesture(first, last);
    first = null;
  }, { capture: true });
}

export function startGestures() {
  watchWheel(byId("tracks"));
  watchTouches(byId("tracks"));
}
