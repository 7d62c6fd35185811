// Buttons and forms. Each runs once at a time, and tells the player if the server refuses.

import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { command } from "../core/game.js";
import { title } from "../core/words.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

const busy = new WeakSet();

export async function attempt(control, work) {
  if (busy.has(control)) return;
  busy.add(control);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    toast(error.message, "alarm");
  } finally {
    busy.delete(control);
  }
}

export function button(label, work, attributes = {}) {
  const onclick = ({ currentTarget }) => attempt(currentTarget, () => work(currentTarget));
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export function iconButton(kind, label, work) {
  return button(icon(kind), work, { class: "round", "aria-label": label, title: label });
}

/** A button that sends one command. It asks the `question` first, if there is one. */
export function order(label, type, fields, { question, ...attributes } = {}) {
  const work = () => (!question || confirm(question)) && command(type, fields);
  return button(label, work, attributes);
}

/** `submit` gets the values by name, and the form. */
export function form({ submit, ...attributes }, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    attempt(element, () => submit(valuesOf(element), element));
  };
  return h("form", { onsubmit, ...attributes }, content);
}

export function valuesOf(element) {
  return Object.fromEntries(new FormData(element));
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

/** Each option is a kind, or a pair of a value and its label. */
export function select(name, options, chosen, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, title(option)]));
  return h(
    "select",
    { name, ...attributes },
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}
