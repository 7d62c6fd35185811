// The pieces that screens are made of.

import { h } from "../core/dom.js";
import { levelOf, RESOURCES, stock } from "../core/game.js";
import { coordinates, number, title } from "../core/words.js";
import { icon } from "./icons.js";

export function address(screen, query = {}) {
  return `#${screen}?${new URLSearchParams(query)}`;
}

export function card(heading, ...content) {
  return h("section.card", h("h2", heading), content);
}

export function empty(kind, text, ...actions) {
  return h("div.empty", icon(kind), h("p", text), actions);
}

export function note(...content) {
  return h("p.note", content);
}

/** A player's words, kept from reordering the text around them. */
export function named(text) {
  return h("bdi", text);
}

export function place({ x, y }) {
  return h("a.place", { href: address("map", { x, y }) }, coordinates({ x, y }));
}

export function table(headings, rows) {
  return h(
    "div.scroll",
    { tabindex: 0 },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          headings.map((heading) => h("th", heading)),
        ),
      ),
      h("tbody", rows),
    ),
  );
}

export function row(cells, attributes = {}) {
  return h(
    "tr",
    attributes,
    cells.map((cell) => h("td", cell)),
  );
}

/** Pairs of a term and its value. Those that are absent are left out. */
export function facts(...pairs) {
  return h(
    "dl.facts",
    pairs.filter(Boolean).map(([term, value]) => [h("dt", term), h("dd", value)]),
  );
}

/** A line of a list: its emblem, what it is, what there is to add, and what can be done. */
export function entry(kind, heading, detail, ...actions) {
  return h(
    "li.entry",
    h("span.emblem", icon(kind)),
    h("div.words", h("div", heading), h("div.note", detail)),
    h("div.actions", actions),
  );
}

export function list(entries, whenEmpty) {
  return entries.length ? h("ul", entries) : note(whenEmpty);
}

export function chip(kind, text, attributes = {}) {
  return h("span.chip", { title: title(kind), ...attributes }, icon(kind), text);
}

export function goods(resources, isShort = () => false) {
  const chips = RESOURCES.filter((kind) => resources[kind]).map((kind) =>
    chip(kind, [number(resources[kind]), h("span.unseen", ` ${kind}`)], {
      class: isShort(kind) && "bad",
    }),
  );
  return h("span.chips", chips.length ? chips : "Nothing");
}

/** Goods, marked where the village has too few. */
export function price(cost) {
  return goods(cost, (kind) => stock(kind) < cost[kind]);
}

export function army(units) {
  const chips = Object.entries(units).map(([kind, n]) => chip(kind, `${number(n)} ${title(kind)}`));
  return h("span.chips", chips.length ? chips : "No units");
}

/** The buildings that the village lacks, in words, or else "". */
export function lacking(needs = {}) {
  const missing = Object.entries(needs).filter(([kind, level]) => levelOf(kind) < level);
  return missing.map(([kind, level]) => `${title(kind)} ${level}`).join(", ");
}

/** Each of the `links` is a label, an address, and whether it is the current one. */
export function tabs(label, links) {
  return h(
    "nav.tabs",
    { "aria-label": label },
    links.map(([text, href, current]) => h("a", { href, "aria-current": current && "page" }, text)),
  );
}

/** Links to the pages on either side of the one at `offset`. */
export function pager(screen, query, { offset, size, next }) {
  const link = (label, to) =>
    h("a.button", { href: address(screen, { ...query, offset: to }) }, label);
  return h(
    "div.actions.pager",
    offset > 0 && link("Previous", Math.max(0, offset - size)),
    next !== null && link("Next", next),
  );
}
