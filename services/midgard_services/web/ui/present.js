// Keeps part of the page up to date.
import { onProblem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { on } from "../core/game.js";
import { coalesced, every } from "../core/pace.js";
import { inWords } from "../core/refusals.js";
import { button } from "./controls.js";
import { empty } from "./parts.js";

const REDRAW_MS = 1000;

/**
 * Shows in `root` what `draw` makes of what `load` gives, until `signal` aborts. It loads again
 * when the game changes, and draws each second for the countdowns. A failed load is shown above
 * the last good picture, so that nothing typed there is lost. If the `query` names a `part`, the
 * element with that `data-part` is opened and brought into view.
 */
export function present({ root, signal, query }, { load = () => ({}), draw }) {
  let data = null;
  let failure = null;

  function redraw() {
    if (signal.aborted) return;
    const retry = button("Try again", reload);
    if (data) fill(root, failure && stale(failure, retry), draw(data));
    else if (failure) fill(root, empty("raven", inWords(failure), retry));
    else fill(root, h("div.empty.loading", "The ravens are on their way…"));
  }

  const reload = coalesced(async () => {
    if (signal.aborted) return;
    const read = async () => {
      data = await load();
      return null;
    };
    failure = await read().catch(onProblem((problem) => problem));
    redraw();
  });

  on("change", (begun) => begun.push(reload()), signal);
  every(REDRAW_MS, redraw, signal);
  redraw();
  reload().then(() => query?.part && reveal(root, query.part));
  return { redraw, reload };
}

function reveal(root, part) {
  const found = root.querySelector(`[data-part="${CSS.escape(part)}"]`);
  if (found?.matches("details")) found.open = true;
  found?.scrollIntoView({ block: "nearest" });
}

function stale(failure, retry) {
  const words = `This could not be brought up to date. ${inWords(failure)}`;
  return h("p.warning.stale", { role: "alert" }, h("span", words), retry);
}
