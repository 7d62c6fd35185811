// The pieces that screens are made of.

import { each, h } from "../core/dom.js";
import { levelOf, RESOURCES, stock } from "../core/game.js";
import { coordinates, number, title, villageName } from "../core/words.js";
import { icon } from "./icons.js";

export function address(screen, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length ? `#${screen}?${new URLSearchParams(given)}` : `#${screen}`;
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

export function playerLink({ id, name }) {
  return h("a", { href: address("player", { id }) }, named(name));
}

export function allianceLink({ id, name }) {
  return h("a", { href: address("alliance", { id }) }, named(name));
}

/** One of the player's own villages. Following the link chooses it. */
export function villageLink(village, screen = "village") {
  return h("a", { href: address(screen, { village: village.id }) }, villageName(village));
}

/** A link that looks like a button. */
export function linkButton(label, screen, query) {
  return h("a.button", { href: address(screen, query) }, label);
}

export function warning(...content) {
  return h("p.warning", h("span", content));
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

/** What `draw` makes of each item, or a note if there are none. `keyOf` is as for `each`. */
export function list(items, draw, whenEmpty, keyOf) {
  return items.length ? h("ul", each(items, draw, keyOf)) : whenEmpty && note(whenEmpty);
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
  const link = (label, to) => linkButton(label, screen, { ...query, offset: to });
  return h(
    "div.actions.pager",
    offset > 0 && link("Previous", Math.max(0, offset - size)),
    next !== null && link("Next", next),
  );
}
