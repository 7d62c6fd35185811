// What every screen knows: the world, its rules, and the player. The stream only says when to
// read the views again, so a missed frame can never leave the page wrong.

import {
  keepToken,
  link,
  notePosition,
  Problem,
  postOnce,
  request,
  takeOwnToken,
  view,
} from "./api.js";
import { coalesced, every } from "./pace.js";
import { follow } from "./socket.js";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const RESOURCES = ["wood", "clay", "iron", "wheat"];

const POLL_MS = 10_000;
const REST_MS = 100;
// The public events that change every player's screen. The stream leaves out the others, unless
// they concern the player, and the next poll shows them.
const WORLD_NEWS = [
  "clock_set",
  "epoch_begun",
  "round_ended",
  "round_won",
  "ruleset_announced",
  "start_set",
  "yggdrasil_abandoned",
  "yggdrasil_held",
];
const NOBODY = { me: null, villages: [], village: null, marches: [], lastReport: 0 };

export const game = { worlds: [], world: null, rules: null, online: true, ...NOBODY };

const news = new EventTarget();
let readAt = 0;
let areRulesStale = true;
let chosenVillage = Number(sessionStorage.getItem("village"));
let listening = new AbortController();

/** `topic` is "change", "receipt", or the type of a frame on the stream. */
export function on(topic, handle, signal) {
  news.addEventListener(topic, ({ detail }) => handle(detail), { signal });
}

function announce(topic, detail) {
  news.dispatchEvent(new CustomEvent(topic, { detail }));
}

export async function start() {
  const server = await request("GET", "/v1/worlds");
  game.worlds = server.worlds.map(({ name }) => name);
  link.world =
    new URLSearchParams(location.search).get("world") ?? server.default ?? game.worlds[0];
  if (!link.world) throw new Problem({ status: 404, detail: "This server has no world yet." });
  await read();
  listen();
  every(POLL_MS, refresh);
  every(1_000, () => game.online && (isUnitReady() || isStartDue()) && refresh());
}

export const refresh = coalesced(async () => {
  try {
    await read();
    game.online = true;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    game.online = false;
  }
  return announceChange();
}, REST_MS);

/** Gives what the listeners have begun, which is mostly to load their screens again. */
function announceChange() {
  const begun = [];
  announce("change", begun);
  return begun;
}

/** The stream tells of trained units only later, in groups. */
function isUnitReady() {
  return game.village?.training_queue.some(({ next_ms }) => next_ms < now());
}

function isStartDue() {
  return game.world.starts_at && !untilStart();
}

async function read() {
  const { token } = link;
  try {
    const [world, own] = await Promise.all([view(""), token ? readOwn() : NOBODY]);
    const isKnown = !areRulesStale && game.world.epoch === world.epoch;
    const rules = isKnown ? game.rules : (await view("/ruleset")).ruleset;
    areRulesStale &&= isKnown;
    Object.assign(game, { world, rules }, link.token === token ? own : NOBODY);
    settleChoice();
    readAt = performance.now();
  } catch (error) {
    // After a restore, the position that we wait for may never come.
    if (error.status === 503) link.position = 0;
    if (error.status !== 401 || !token) throw error;
    if (link.token === token) keepToken(takeOwnToken());
    listen();
    await read();
  }
}

async function readOwn() {
  const me = await view("/me").catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!me?.villages.length) return NOBODY;
  const [{ villages }, { marches }, { reports }] = await Promise.all([
    view("/villages", { limit: 1000 }),
    view("/marches", { limit: 1000 }),
    view("/reports", { limit: 1 }),
  ]);
  return villages.length
    ? { me, villages, marches, lastReport: reports[0]?.position ?? 0 }
    : NOBODY;
}

function settleChoice() {
  game.village = villageOf(chosenVillage) ?? game.villages[0] ?? null;
}

function listen() {
  listening.abort();
  if (!link.token) return;
  listening = new AbortController();
  let broken = true;
  const onFrame = (frame) => {
    notePosition(frame);
    announce(frame.type, frame);
    const events = frame.events ?? [];
    if (events.some(({ type }) => type === "ruleset_announced")) areRulesStale = true;
    if (broken || events.length) refresh();
    broken = false;
  };
  const onBreak = () => {
    broken = true;
    areRulesStale = true;
    refresh();
  };
  follow("/stream", { query: { public: WORLD_NEWS }, signal: listening.signal, onFrame, onBreak });
}

/** Plays on with another token, or as a visitor with none. */
export function adoptToken(token) {
  keepToken(token);
  listen();
  return refresh();
}

/** Gives the receipt, once `game` and the screen show its effects. */
export async function command(type, fields) {
  const receipt = await postOnce("/commands", { type, ...fields });
  notePosition(receipt);
  announce("receipt", receipt);
  await Promise.all(await refresh());
  return receipt;
}

export function villageOf(id) {
  return game.villages.find((each) => each.id === id);
}

export function chooseVillage(id) {
  chosenVillage = id;
  sessionStorage.setItem("village", id);
  settleChoice();
  announceChange();
}

/** Real milliseconds until the round starts, or 0 once it has. */
export function untilStart() {
  const { starts_at, server_time } = game.world;
  if (!starts_at) return 0;
  return Math.max(0, Date.parse(starts_at) - Date.parse(server_time) - performance.now() + readAt);
}

export function isOver() {
  return Boolean(game.world.winner) || game.world.ended_ms !== null;
}

/** The game's time. */
export function now() {
  const { now_ms, speed, paused, clock, starts_at } = game.world;
  const stands = paused || isOver() || starts_at || clock === "manual";
  return stands ? now_ms : now_ms + Math.floor((performance.now() - readAt) * speed);
}

export function hourly(resource, { production, upkeep } = game.village) {
  return production[resource] - (resource === "wheat" ? upkeep : 0);
}

export function stock(resource, village = game.village) {
  const { stock: held, capacity, as_of_ms } = village;
  const hours = Math.max(0, now() - as_of_ms) / HOUR_MS;
  const grown = held[resource] + hourly(resource, village) * hours;
  return Math.max(0, Math.floor(Math.min(grown, Math.max(capacity[resource], held[resource]))));
}

/** The part of `goods` that a village's stores have no room for now. */
export function overflow(goods, village = game.village) {
  const excess = (kind) => (goods[kind] ?? 0) + stock(kind, village) - village.capacity[kind];
  const kinds = RESOURCES.filter((kind) => goods[kind] && excess(kind) > 0);
  return kinds.length ? Object.fromEntries(kinds.map((kind) => [kind, excess(kind)])) : null;
}

export function levelOf(building, village = game.village) {
  return Math.max(0, ...(village.buildings[building] ?? []));
}

export function isSameCell(one, other) {
  return one.x === other.x && one.y === other.y;
}
