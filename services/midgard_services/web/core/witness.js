// A quiet witness: it has the server prove that the world's history has only grown, and that the
// player's orders are in it. `midgard witness` does the same without a browser.

import { link, onProblem, Problem, request, view, worldPath } from "./api.js";
import { canVerify, isHandedOver, openCheckpoint } from "./checkpoints.js";
import { game, on } from "./game.js";
import { isConsistent, isIncluded } from "./merkle.js";
import { coalesced, every } from "./pace.js";
import { keepReceipt, receiptsOf } from "./receipts.js";

const LOOK_MS = 120_000;
const MOST_CHECKPOINTS = 50;
const MOST_PAGES = 100;

let uncheckedReceipt = null;

/** `seen` are the accepted checkpoints. `disputed` are those that a warning was about. */
function remembered() {
  const blank = { seen: [], disputed: [], warning: null };
  return JSON.parse(localStorage.getItem(`witness ${link.world}`)) ?? blank;
}

function remember(changes) {
  localStorage.setItem(`witness ${link.world}`, JSON.stringify({ ...remembered(), ...changes }));
}

function owner() {
  return `${link.world} ${game.world.seed_commitment} ${game.me.id}`;
}

/** Null, or a `kind` of "history", "seed", "receipt", "key" or "restore", which has `restores`. */
export function warning() {
  return remembered().warning;
}

export function dismissWarning() {
  remember({ warning: null });
}

export function startWitness() {
  let player = null;
  const attend = () => {
    if (game.me && game.me.id !== player) look();
    player = game.me?.id;
  };
  attend();
  on("change", attend);
  on("record", ({ events }) => events.some(({ type }) => type === "epoch_begun") && look());
  on("receipt", (receipt) => {
    uncheckedReceipt = receipt;
    if (game.me) keepReceipt(owner(), receipt).catch(console.warn);
  });
  every(LOOK_MS, () => game.me && look());
}

/** Gives the latest checkpoint, or null if it cannot be had. A warning is left in `warning`. */
const look = coalesced(async () => {
  if (!(await canVerify())) return null;
  // Two tabs must not take each other's older checkpoint for a shorter log.
  return navigator.locks.request("witness", () => lookOnce().catch(onProblem(() => null)));
});

async function lookOnce() {
  const [{ seen, disputed, warning: standing }, receipt] = [remembered(), uncheckedReceipt];
  const now = await latestCheckpoint(seen.at(-1)?.key);
  const world = await view("", { min_position: now.size });
  // Once a round is over, its name is free for another.
  const earlier = seen.at(-1)?.round_over && seen.at(-1).name !== now.name ? [] : seen;
  const found = await trouble(earlier, now, world, receipt);
  const latest = { ...now, round_over: Boolean(world.winner) || world.ended_ms !== null };
  if (found) {
    // A declared restore must not hide a warning that the player has yet to see.
    const shown = standing && found.kind === "restore" ? standing : found;
    const all = [...disputed, ...earlier.slice(-1), latest];
    remember({ warning: shown, disputed: thinned(all), seen: [latest] });
  } else if (earlier.at(-1)?.checkpoint !== now.checkpoint) {
    remember({ seen: thinned([...earlier, latest]), disputed: earlier.length ? disputed : [] });
  }
  if (uncheckedReceipt === receipt) uncheckedReceipt = null;
  return now;
}

/** Every other one goes, so that some from each part of the round are left. */
function thinned(checkpoints) {
  const isKept = (_, index) => index % 2 === 0 || index === checkpoints.length - 1;
  return checkpoints.length > MOST_CHECKPOINTS ? checkpoints.filter(isKept) : checkpoints;
}

async function trouble(seen, now, world, receipt) {
  const last = seen.at(-1) ?? now;
  if (last.name !== now.name || !now.name.endsWith(`/${world.seed_commitment}`)) {
    return { kind: "seed" };
  }
  if (!(await continues(last, now))) return explain(seen, now);
  if (receipt?.epoch === now.epoch && !(await includes(receipt, now))) return { kind: "receipt" };
  if (last.key === now.key) return null;
  const { handovers } = await read("/log/handovers");
  return (await isHandedOver(last.key, now.key, handovers)) ? null : { kind: "key" };
}

/** A restore accounts for a change only if it is declared, and only after its cut. */
async function explain(seen, now) {
  const last = seen.at(-1);
  const restores = now.epoch > last.epoch ? await restoresSince(last.epoch, now) : [];
  const kept = Math.min(...restores.map(({ position }) => position - 1));
  const beforeCut = seen.findLast(({ size }) => size <= kept);
  const isExcused = !beforeCut || (await continues(beforeCut, now));
  return isExcused ? { kind: "restore", restores } : { kind: "history" };
}

async function restoresSince(epoch, now) {
  const restores = [];
  for (let [page, after] = [0, ""]; page < MOST_PAGES && after !== null; page++) {
    const query = { min_position: now.size, limit: 1000, after };
    const { actions, next } = await view("/staff-actions", query);
    const isSince = ({ type, details }) => type === "begin_epoch" && details.epoch > epoch;
    restores.push(...actions.filter(isSince));
    after = next;
  }
  return restores;
}

function read(path, query = {}, options = {}) {
  return request("GET", `${worldPath(path)}?${new URLSearchParams(query)}`, options);
}

async function latestCheckpoint(knownKey = "") {
  const note = await read("/log/checkpoint", {}, { isText: true });
  const opened =
    (await openCheckpoint(note, knownKey)) ??
    (await openCheckpoint(note, (await read("/log/key", {}, { isText: true })).trim()));
  if (!opened) throw new Problem({ code: "unsigned", detail: "The checkpoint is not signed." });
  return opened;
}

async function continues(old, now) {
  const hasGrown = old.size < now.size;
  const proof = hasGrown ? await read("/log/consistency", { from: old.size, to: now.size }) : {};
  return isConsistent(old, now, proof.hashes ?? []);
}

/** Gives the record's hash if it is proved to be in the tree, and is `hash` if that is given. */
async function includes({ position, hash }, now) {
  if (position > now.size) return null;
  const { hashes = [], record_hash } = await read("/log/proof", { position, size: now.size });
  return (await isIncluded(hash ?? record_hash, position, now, hashes)) ? record_hash : null;
}

/** Gives "proved", "refuted", "unavailable" or "unsupported". A proved report joins the receipts. */
export async function proveReport({ position, at_ms, event }) {
  if (!(await canVerify())) return "unsupported";
  const [player, shelf, now] = [game.me.id, owner(), await look()];
  const hash = now
    ? await includes({ position }, now).catch(onProblem(() => undefined))
    : undefined;
  if (!hash) return hash === null ? "refuted" : "unavailable";
  const report = { epoch: now.epoch, position, at_ms, hash, player, events: [event] };
  await keepReceipt(shelf, report).catch(console.warn);
  return "proved";
}

/** All that this browser holds, as `midgard verify --receipts` reads it. */
export async function evidence() {
  const receipts = game.me ? await receiptsOf(owner()) : [];
  await look();
  const { seen, disputed } = remembered();
  const saved = ({ key, checkpoint, round_over }) => ({ key, checkpoint, round_over });
  return [...[...disputed, ...seen].map(saved), ...receipts];
}
