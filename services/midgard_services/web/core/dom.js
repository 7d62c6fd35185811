// Describes and updates the page, with Preact. A string only ever becomes text or an attribute.
import { cloneElement, createElement, render } from "../vendor/preact.js";

/**
 * A description of an HTML or SVG element, as in `h("a.button.primary", { href }, "Go")`.
 * An input's `value` is only its first: a redraw never overwrites what the player has typed.
 */
export function h(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const given = content[0]?.constructor === Object ? content.shift() : {};
  const attributes = Object.fromEntries(
    Object.entries(given)
      .filter(([key, value]) => value !== false || !key.includes("-"))
      .map(([key, value]) => [tag === "input" ? (FIRST_VALUES[key] ?? key) : key, value]),
  );
  attributes.class = [...classes, given.class].filter(Boolean).join(" ") || undefined;
  return createElement(tag, attributes, ...content);
}

const FIRST_VALUES = { value: "defaultValue", checked: "defaultChecked" };

/**
 * What `draw` makes of each item. An item keeps its elements while others come and go, and with
 * them its focus, its open details and whatever was typed or chosen in it.
 */
export function each(items, draw, keyOf = (item) => item.id ?? item) {
  return items.map((item) => {
    const drawn = draw(item);
    return drawn && cloneElement(drawn, { key: keyOf(item) });
  });
}

/** Makes the real element `parent` show `content`, and changes only what differs. */
export function fill(parent, ...content) {
  render(content, parent);
}

/** A real element, such as a canvas, or a part of a screen that is filled by itself. */
export function element(name, attributes = {}) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

/** A real element that shows `content`. */
export function filled(name, ...content) {
  const made = element(name);
  fill(made, content);
  return made;
}
