// Builds and updates the page. A string only ever becomes a text node or an attribute's value.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "onchange", "oninput", "onkeydown", "onsubmit"];

/** An HTML element, as in `h("a.button.primary", { href }, "Go")`. */
export function h(name, ...content) {
  return build((tag) => document.createElement(tag), name, content);
}

/** The same for SVG. */
export function s(name, ...content) {
  return build((tag) => document.createElementNS(SVG, tag), name, content);
}

/**
 * Makes `parent` show `content`, and changes only what differs. So focus, scrolling and half-typed
 * text outlast a redraw. An element whose `data-key` differs is replaced, and so starts afresh.
 */
export function fill(parent, ...content) {
  const wanted = nodes(content);
  const present = [...parent.childNodes];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, place) => {
    if (place < present.length) update(present[place], node);
    else parent.append(node);
  });
}

function build(create, name, content) {
  const [tag, ...classes] = name.split(".");
  const element = create(tag);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (!isAbsent(value)) element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(content));
  return element;
}

function isAbsent(value) {
  return value === null || value === undefined || value === false;
}

// What is absent keeps its place, so that its neighbours are not rebuilt when it appears.
function nodes(content) {
  return content
    .flat(Infinity)
    .map((part) => (part instanceof Node ? part : new Text(isAbsent(part) ? "" : part)));
}

function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) {
    old.replaceWith(fresh);
  } else if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else {
    updateAttributes(old, fresh);
    fill(old, [...fresh.childNodes]);
  }
}

function updateAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = fresh[handler];
}
