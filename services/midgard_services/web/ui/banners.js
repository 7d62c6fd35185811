// What a player must know on every screen. Each function gives a banner, or nothing.
import { isSitting } from "../core/api.js";
import { knownAtlas } from "../core/atlas.js";
import { ruleChanges } from "../core/changes.js";
import { famines, threats } from "../core/dangers.js";
import { h } from "../core/dom.js";
import { game, isOver, untilStart } from "../core/game.js";
import { isUnread } from "../core/unread.js";
import { countdown, counted, isolated, moment, realDuration, villageName } from "../core/words.js";
import { icon } from "./icons.js";
import { address } from "./parts.js";

export function banners() {
  if (isOver()) return [round(), news() || null];
  return [round, yggdrasil, news, sitting, ban, vacation, attacks, famine].map(
    (each) => each() || null,
  );
}

/** With `href`, it leads to where the player can act on it. */
export function banner(emblem, text, { href, isAlarm } = {}) {
  const attributes = { href, class: isAlarm && "alarm" };
  return h(href ? "a.banner" : "p.banner", attributes, icon(emblem), h("span", text));
}

function round() {
  const { winner, starts_at, paused } = game.world;
  if (isOver()) {
    const words = winner ? `${isolated(winner.name)} has won the round.` : "The round is over.";
    return banner("crown", words, { href: "#rounds" });
  }
  if (starts_at) return banner("hourglass", `The round starts in ${realDuration(untilStart())}.`);
  return paused && banner("pause", "Staff have paused the world. Nothing moves until it resumes.");
}

function news() {
  if (ruleChanges().length)
    return banner("scroll", "The rules have changed. See how.", { href: "#news" });
  return (
    isUnread("announcements") &&
    banner("horn", "Staff have made an announcement.", { href: "#news" })
  );
}

function sitting() {
  return (
    game.me &&
    isSitting() &&
    banner("people", `You are sitting for ${isolated(game.me.name)}.`, { href: "#account" })
  );
}

function yggdrasil() {
  const held = game.world.yggdrasil;
  if (!held || isOver()) return null;
  const atlas = knownAtlas();
  const holder = atlas.alliances.get(held.alliance_id) ?? atlas.players.get(held.player_id);
  const words = `${isolated(holder?.name ?? "Someone")} holds Yggdrasil, and wins in ${countdown(held.wins_at_ms)}.`;
  return banner("tree", words, { href: address("map", { x: 0, y: 0 }) });
}

/** The terms of a ban or a mute, to follow "You are banned". */
export function terms({ reason, until_ms }) {
  const end = until_ms ? ` until ${moment(until_ms)}` : "";
  return `${end}.${reason ? ` The reason: ${isolated(reason)}` : ""}`;
}

function ban() {
  return game.me?.ban && banner("gavel", `You are banned${terms(game.me.ban)}`, { isAlarm: true });
}

function vacation() {
  if (!game.me?.vacation) return null;
  const { away, until_ms } = game.me.vacation;
  const words = away ? "You are on vacation for another" : "Your vacation begins in";
  return banner("ship", `${words} ${countdown(until_ms)}.`, { href: "#account" });
}

function attacks() {
  const coming = threats();
  if (!coming.length) return null;
  const words = `${counted(coming.length, "attack")} incoming, ${coming.length > 1 ? "the first " : ""}in ${countdown(coming[0].arrives_ms)}`;
  return banner("horn", words, { href: "#marches", isAlarm: true });
}

function famine() {
  const [first, ...others] = famines();
  if (!first) return null;
  const more = others.length ? `, and in ${counted(others.length, "other village")}` : "";
  const words = `Units starve in ${countdown(first.famine_ms)} in ${villageName(first)}${more}`;
  return banner("wheat", words, { href: address("village", { village: first.id }), isAlarm: true });
}
