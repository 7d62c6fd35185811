// A question that must be answered before something is spent or destroyed.
import { element, fill, h } from "../core/dom.js";

/**
 * Shows `content` over the page, and gives the values of its fields if the player presses `agree`,
 * or else null. `heading` asks the question, and `content` says what follows.
 */
export function ask({ heading, content, agree, refuse = "Go back" }) {
  const dialog = element("dialog.card", { "aria-labelledby": "question" });
  let answer = null;
  const onsubmit = (event) => {
    event.preventDefault();
    answer = Object.fromEntries(new FormData(event.currentTarget));
    dialog.close();
  };
  // The second half of a double click was aimed at the button that asked.
  const onclick = (event) => event.detail > 1 && event.preventDefault();
  const paragraphs = [content]
    .flat()
    .map((part) => (typeof part === "string" ? h("p", part) : part));
  fill(
    dialog,
    h("h2", { id: "question" }, heading),
    h(
      "form.stack",
      { onsubmit },
      paragraphs,
      h(
        "div.actions",
        refuse && h("button", { type: "button", onclick: () => dialog.close() }, refuse),
        h("button.primary", { type: "submit", onclick }, agree),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(answer);
    };
  });
}
