// The slider that plays the round's history.

import { h } from "../../core/dom.js";
import { now } from "../../core/game.js";
import { pause } from "../../core/pace.js";
import { moment } from "../../core/words.js";
import { button, iconButton } from "../../ui/controls.js";

const STEPS = 60;
const STEP_MS = 200;

/** A function that draws it. `travel` shows the map at a game time, or for null the present. */
export function timeline(scene, travel, signal) {
  let playing = null;

  function go(slider, step) {
    slider.value = step;
    return travel(step < STEPS ? Math.floor((now() * step) / STEPS) : null);
  }

  async function play(slider) {
    const run = Symbol("run");
    playing = run;
    for (let step = slider.value % STEPS; step <= STEPS; step++) {
      await Promise.all([go(slider, step), pause(STEP_MS)]);
      if (playing !== run || signal.aborted) return;
    }
    playing = null;
  }

  function stopAt(slider, step) {
    playing = null;
    go(slider, step);
  }

  const sliderBy = (control) => control.parentNode.querySelector("input");
  const toggle = (control) => {
    const slider = sliderBy(control);
    if (playing) stopAt(slider, slider.valueAsNumber);
    else play(slider);
  };

  return () => {
    const shown = scene.pastMs === null ? "Now" : moment(scene.pastMs);
    return [
      iconButton(
        playing ? "pause" : "play",
        playing ? "Pause" : "Play the round's history",
        toggle,
      ),
      h("input", {
        type: "range",
        max: STEPS,
        value: STEPS,
        "aria-label": "History",
        "aria-valuetext": shown,
        oninput: ({ target }) => stopAt(target, target.valueAsNumber),
      }),
      h("span.when", shown),
      scene.pastMs !== null && button("Now", (control) => stopAt(sliderBy(control), STEPS)),
    ];
  };
}
