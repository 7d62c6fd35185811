// Keeps part of the page up to date.

import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { on } from "../core/game.js";
import { coalesced, every } from "../core/pace.js";
import { button } from "./controls.js";
import { empty } from "./parts.js";

const REDRAW_MS = 1000;

/**
 * Shows in `root` what `draw` makes of what `load` gives, until `signal` aborts. It loads again
 * when the game changes, and draws each second for the countdowns. A failed load leaves the last
 * good picture, if there is one.
 */
export function present({ root, signal }, { load = () => ({}), draw }) {
  let data = null;
  let failure = null;

  function redraw() {
    if (signal.aborted) return;
    if (data) fill(root, draw(data));
    else if (failure) fill(root, empty("raven", failure.message, button("Try again", reload)));
    else fill(root, h("div.empty.loading", "The ravens are on their way…"));
  }

  const reload = coalesced(async () => {
    if (signal.aborted) return;
    try {
      data = await load();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      failure = error;
    }
    redraw();
  });

  on("change", reload, signal);
  every(REDRAW_MS, redraw, signal);
  redraw();
  reload();
  return { redraw, reload };
}
