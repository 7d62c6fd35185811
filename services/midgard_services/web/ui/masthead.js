// The top of every screen: the way around, the clock, the stock, and any alarm.

import { link } from "../core/api.js";
import { h } from "../core/dom.js";
import { chooseVillage, game, hourly, now, RESOURCES, stock } from "../core/game.js";
import { isUnread } from "../core/unread.js";
import { coordinates, moment, number, title } from "../core/words.js";
import { banners } from "./banners.js";
import { select } from "./controls.js";
import { icon } from "./icons.js";
import { named, tabs } from "./parts.js";
import { witnessBanner } from "./proofs.js";

/** `sections` are the parts of the game that this visitor can go to. */
export function masthead(sections, current) {
  return [
    h(
      "div.bar",
      h("a.brand", { href: "#map" }, icon("tree"), h("span", "Midgard")),
      h(
        "nav.ways",
        { "aria-label": "Main" },
        sections.map((each) => way(each, each === current)),
      ),
      h("div.standing", worlds(), clock(), account()),
    ),
    game.village && h("div.stores", villages(), RESOURCES.map(store)),
    h("div.banners", witnessBanner(), banners()),
  ];
}

function way({ name, emblem, screens }, isCurrent) {
  const [first] = Object.keys(screens);
  return h(
    "a",
    { href: `#${first}`, "aria-current": isCurrent && "page" },
    icon(emblem),
    h("span", name),
    dot(Object.values(screens)),
  );
}

function dot(screens) {
  const unread = screens.find(({ news }) => news && isUnread(news));
  return unread && h("span.dot", h("span.unseen", `New ${unread.news}`));
}

export function sectionTabs({ name, screens }, current) {
  const links = Object.entries(screens)
    .filter(([, { label, admits }]) => label && (!admits || admits({})))
    .map(([to, screen]) => [[screen.label, dot([screen])], `#${to}`, to === current]);
  return links.length > 1 && tabs(name, links);
}

function worlds() {
  return (
    game.worlds.length > 1 && h("a.world", { href: "#rounds", title: "Other worlds" }, link.world)
  );
}

function clock() {
  if (!game.online) return h("span.clock.loading", "Reconnecting…");
  const { paused, speed } = game.world;
  return h("span.clock", moment(now()), paused ? " · paused" : speed !== 1 && ` · ×${speed}`);
}

function account() {
  if (!link.token) return h("a.button", { href: "#login" }, "Log in");
  return h(
    "a.account",
    { href: "#account", "aria-label": "Account" },
    game.me && h("span.player", named(game.me.name)),
    h("span.button.round", icon("person")),
  );
}

function villages() {
  const options = game.me.villages.map((each) => [each.id, `${each.name} ${coordinates(each)}`]);
  const onchange = ({ target }) => chooseVillage(Number(target.value));
  return select("village", options, game.village.id, {
    key: game.village.id,
    onchange,
    "aria-label": "Village",
  });
}

function store(resource) {
  const [held, room, rate] = [stock(resource), game.village.capacity[resource], hourly(resource)];
  const isFull = held >= room && rate >= 0;
  const growth = `${rate < 0 ? "" : "+"}${number(rate)}/h`;
  return h(
    "div.store",
    { "data-kind": resource, title: `${title(resource)}: ${number(held)} of ${number(room)}` },
    icon(resource),
    h("b", { class: isFull && "bad" }, number(held)),
    h("small", { class: (rate < 0 || isFull) && "bad" }, isFull ? "full" : growth),
    h("progress", { value: held, max: room, "aria-label": title(resource) }),
  );
}
