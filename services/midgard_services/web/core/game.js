// What every screen knows: the world, its rules, and the player. The stream only says when to
// read the views again, so a missed frame can never leave the page wrong.

import { keepToken, link, notePosition, Problem, postOnce, request, view } from "./api.js";
import { coalesced, every } from "./pace.js";
import { follow } from "./socket.js";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const RESOURCES = ["wood", "clay", "iron", "wheat"];

const POLL_MS = 10_000;
const REST_MS = 300;
// Everyone is told of these. Were all to read again at each, a large world would be swamped.
const GOSSIP = new Set([
  "alliance_dissolved",
  "alliance_founded",
  "oasis_claimed",
  "oasis_released",
  "offer_ended",
  "offer_made",
  "player_joined",
  "player_retired",
  "village_founded",
  "village_renamed",
]);
const NOBODY = { me: null, village: null, marches: [], lastReport: 0 };

export const game = { worlds: [], world: null, rules: null, online: true, ...NOBODY };

const news = new EventTarget();
let readAt = 0;
let chosenVillage = Number(sessionStorage.getItem("village"));
let listening = new AbortController();

/** `topic` is "change", or the type of a frame on the stream. */
export function on(topic, handle, signal) {
  news.addEventListener(topic, ({ detail }) => handle(detail), { signal });
}

function announce(topic, detail) {
  news.dispatchEvent(new CustomEvent(topic, { detail }));
}

export async function start() {
  game.worlds = (await request("GET", "/v1/worlds")).worlds.map(({ name }) => name);
  link.world = new URLSearchParams(location.search).get("world") ?? game.worlds[0];
  if (!link.world) throw new Problem({ status: 404, detail: "This server has no world yet." });
  await read();
  listen();
  every(POLL_MS, refresh);
  every(1_000, () => isUnitReady() && refresh());
}

export const refresh = coalesced(async () => {
  try {
    await read();
    game.online = true;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    game.online = false;
  }
  announce("change");
}, REST_MS);

/** The stream tells of trained units only later, in groups. */
function isUnitReady() {
  return game.online && game.village?.training_queue.some(({ next_ms }) => next_ms < now());
}

async function read() {
  try {
    const [world, own] = await Promise.all([view(""), link.token ? readOwn() : NOBODY]);
    const rules = game.world?.epoch === world.epoch ? game.rules : (await view("/ruleset")).ruleset;
    Object.assign(game, { world, rules }, link.token ? own : NOBODY);
    readAt = performance.now();
  } catch (error) {
    // After a restore, the position that we wait for may never come.
    if (error.status === 503) link.position = 0;
    if (error.status !== 401 || !link.token) throw error;
    forget();
    await read();
  }
}

async function readOwn() {
  const me = await view("/me").catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!me?.villages.length) return NOBODY;
  const { id } = me.villages.find((each) => each.id === chosenVillage) ?? me.villages[0];
  const [village, { marches }, { reports }] = await Promise.all([
    view(`/villages/${id}`),
    view("/marches", { limit: 1000 }),
    view("/reports", { limit: 1 }),
  ]);
  return { me, village, marches, lastReport: reports[0]?.position ?? 0 };
}

function listen() {
  if (!link.token) return;
  listening.abort();
  listening = new AbortController();
  let broken = true;
  const onFrame = (frame) => {
    notePosition(frame);
    announce(frame.type, frame);
    if (broken || frame.events?.some(concernsPlayer)) refresh();
    broken = false;
  };
  const onBreak = () => {
    broken = true;
    refresh();
  };
  follow("/stream", { signal: listening.signal, onFrame, onBreak });
}

function concernsPlayer({ type, player }) {
  return !GOSSIP.has(type) || player === game.me?.id;
}

function forget() {
  listening.abort();
  keepToken(null);
}

export async function signUp(name, password) {
  keepToken((await request("POST", "/v1/accounts", { body: { name, password } })).token);
  await command("join_world").finally(listen);
}

export async function logIn(name, password) {
  keepToken((await request("POST", "/v1/tokens", { body: { name, password } })).token);
  listen();
  await refresh();
}

export async function logOut() {
  const { token } = link;
  forget();
  await Promise.all([request("DELETE", "/v1/tokens", { token }), refresh()]);
}

/** Gives the receipt, once `game` shows its effects. */
export async function command(type, fields) {
  const receipt = await postOnce("/commands", { type, ...fields });
  notePosition(receipt);
  await refresh();
  return receipt;
}

export function chooseVillage(id) {
  chosenVillage = id;
  sessionStorage.setItem("village", id);
  return refresh();
}

/** The game's time. */
export function now() {
  const { now_ms, speed, paused, clock, winner } = game.world;
  const stands = paused || winner || clock === "manual";
  return stands ? now_ms : now_ms + Math.floor((performance.now() - readAt) * speed);
}

export function hourly(resource) {
  const { production, upkeep } = game.village;
  return production[resource] - (resource === "wheat" ? upkeep : 0);
}

export function stock(resource) {
  const { stock: held, capacity, as_of_ms } = game.village;
  const grown = held[resource] + (hourly(resource) * Math.max(0, now() - as_of_ms)) / HOUR_MS;
  return Math.max(0, Math.floor(Math.min(grown, Math.max(capacity[resource], held[resource]))));
}

export function levelOf(building) {
  return Math.max(0, ...(game.village.buildings[building] ?? []));
}

export function isHostile({ mission, returning }) {
  return !returning && ["attack", "raid", "siege", "intercept", "claim_oasis"].includes(mission);
}

/** The attacks on the player's own villages and on the chosen village's oases. */
export function threats() {
  const targets = [...(game.me?.villages ?? []), ...(game.village?.oases ?? [])];
  return game.marches.filter(
    (march) => isHostile(march) && targets.some(({ x, y }) => x === march.x && y === march.y),
  );
}
