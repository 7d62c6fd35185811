// A battle, worked out step by step.
import { h } from "../../core/dom.js";
import { title } from "../../core/words.js";
import { ask } from "../../ui/dialog.js";
import { note, warning } from "../../ui/parts.js";

export function showExplanation({ steps, as_recorded }) {
  const line = ({ step, working, result }) =>
    h("li", h("b", `${title(step)}: ${result}`), note(working));
  ask({
    heading: "How the battle was decided",
    content: [
      !as_recorded &&
        warning(
          "This working does not come to the recorded outcome. The rules may have changed since.",
        ),
      h("ol.working", { tabindex: 0 }, steps.map(line)),
    ],
    agree: "Close",
    refuse: null,
  });
}
