// Buttons and forms. Each runs once at a time, and tells the player what came of it.
import { onProblem, Problem } from "../core/api.js";
import { confirmation } from "../core/confirmations.js";
import { h } from "../core/dom.js";
import { command } from "../core/game.js";
import { inWords } from "../core/refusals.js";
import { title } from "../core/words.js";
import { coverSpot } from "./cover.js";
import { ask } from "./dialog.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

const busy = new WeakSet();
const lastClicks = new WeakMap();

/** Tells the player of a problem. For `catch`. */
export const complain = onProblem((problem) => toast(inWords(problem), "alarm"));

/** Stops an action before the server is asked, and tells the player why. */
export function refuse(detail) {
  throw new Problem({ code: "unasked", detail });
}

export async function attempt(control, work) {
  if (busy.has(control)) return;
  busy.add(control);
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    busy.delete(control);
    control.removeAttribute("aria-busy");
  }
}

export function button(label, work, attributes = {}) {
  const onclick = (event) => {
    const control = event.currentTarget;
    attempt(control, () => {
      const done = work(control);
      if (done instanceof Promise) coverSpot(event, done);
      return done;
    });
  };
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export function iconButton(kind, label, work) {
  return button(icon(kind), work, { class: "round", "aria-label": label, title: label });
}

/**
 * Sends a command, and says what it did and cost. A `question` is asked first: it is what `ask`
 * takes. Gives the receipt, or null if the player thought better of it.
 */
export async function act(type, fields, question) {
  if (question && !(await ask(question))) return null;
  const receipt = await command(type, fields);
  toast(confirmation(type, fields, receipt));
  return receipt;
}

/** A button for `act`. Its `question` is a function, so that it is worded when it is asked. */
export function order(label, type, fields, { question, ...attributes } = {}) {
  return button(label, () => act(type, fields, question?.()), attributes);
}

/**
 * `submit` gets the values by name, and the form. A form that `clears` is emptied as it is sent, so
 * that the player can type on, and gets its text back if it is refused.
 */
export function form({ submit, clears, ...attributes }, ...content) {
  const onclick = (event) => lastClicks.set(event.currentTarget, event);
  const onsubmit = (event) => {
    event.preventDefault();
    const sent = event.currentTarget;
    const done = attempt(sent, async () => {
      const values = valuesOf(sent);
      const typed = clears ? [...sent.querySelectorAll(TYPED)] : [];
      for (const input of typed) input.value = "";
      let isKept = false;
      try {
        isKept = (await submit(values, sent)) !== null;
      } finally {
        for (const input of isKept ? [] : typed) restore(input, values[input.name]);
      }
    });
    coverSpot(lastClicks.get(sent) ?? {}, done);
  };
  return h("form", { onclick, onsubmit, ...attributes }, content);
}

const TYPED = "textarea, input:not([type=checkbox], [type=hidden], [data-stays])";

function restore(input, text) {
  if (input.type === "number") input.value ||= text;
  else input.value = [text, input.value].filter(Boolean).join(" ");
}

export function valuesOf(filledIn) {
  return Object.fromEntries(new FormData(filledIn));
}

/** The counts above 0 among `values` whose names are `prefix` and then a kind. */
export function countsIn(values, prefix) {
  const given = Object.entries(values).filter(([name, n]) => name.startsWith(prefix) && n > 0);
  return Object.fromEntries(given.map(([name, n]) => [name.slice(prefix.length), Number(n)]));
}

export function submitButton(label, attributes = {}) {
  return h("button.primary", { type: "submit", ...attributes }, label);
}

export function labelled(label, control) {
  return h("label.field", h("span", label), control);
}

export function field(label, name, attributes = {}) {
  return labelled(label, h("input", { name, required: true, autocomplete: "off", ...attributes }));
}

export function countField(label, name, attributes = {}) {
  return field(label, name, {
    type: "number",
    min: 0,
    placeholder: 0,
    required: false,
    ...attributes,
  });
}

export function checkbox(label, name, attributes = {}) {
  return h("label.choice", h("input", { type: "checkbox", name, ...attributes }), label);
}

export function textArea(label, name, attributes = {}, text = "") {
  return labelled(
    label,
    h("textarea", { name, required: true, ...attributes, defaultValue: text }),
  );
}

/** Each option is a kind, or a pair of a value and its label. The choice outlasts a redraw. */
export function select(name, options, chosen, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, title(option)]));
  return h(
    "select",
    { name, ...attributes },
    pairs.map(([value, label]) =>
      h("option", { key: value, value, defaultSelected: value === chosen }, label),
    ),
  );
}
