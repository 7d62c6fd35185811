// A question that must be answered before something is spent or destroyed.
import { onProblem } from "../core/api.js";
import { element, fill, h } from "../core/dom.js";
import { inWords } from "../core/refusals.js";
import { coverSpot } from "./cover.js";

/**
 * Shows `content` over the page. `heading` asks the question, and `content` says what follows, or
 * has fields. Gives null if the player goes back, and else the fields' values. With `submit`, it
 * gives what that makes of them, and stays open with the reason if the server refuses.
 */
export function ask({ heading, content, agree, refuse = "Go back", submit = (values) => values }) {
  const dialog = element("dialog.card", { "aria-labelledby": "question" });
  const paragraphs = [content]
    .flat()
    .map((part) => (typeof part === "string" ? h("p", part) : part));
  let answer = null;
  let isSending = false;

  async function send(values) {
    answer = (await submit(values)) ?? values;
    dialog.close();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    await send(Object.fromEntries(new FormData(event.currentTarget))).catch(onProblem(draw));
    isSending = false;
  }

  function draw(problem) {
    // The second half of a double click was aimed at the button that asked.
    const onclick = (event) => (event.detail > 1 ? event.preventDefault() : coverSpot(event));
    fill(
      dialog,
      h("h2", { id: "question" }, heading),
      h(
        "form.stack",
        { onsubmit },
        paragraphs,
        problem && h("p.warning", { role: "alert" }, inWords(problem)),
        h(
          "div.actions",
          refuse && h("button", { type: "button", onclick: () => dialog.close() }, refuse),
          h("button.primary", { type: "submit", onclick }, agree),
        ),
      ),
    );
  }

  draw();
  document.body.append(dialog);
  dialog.showModal();
  // The focus may have gone to something far down.
  dialog.scrollTop = 0;
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(answer);
    };
  });
}
