// Which reports, chat and other news this browser has not shown yet. Later items have higher ids.
import { link } from "./api.js";
import { game } from "./game.js";

const latest = new Map();

function bookmark(topic) {
  // An announcement is the same for all who use this browser.
  return `read ${topic} ${link.world} ${topic === "announcements" ? "" : game.me?.id}`;
}

export function noteLatest(topic, id) {
  latest.set(bookmark(topic), id);
}

export function markRead(topic, id) {
  localStorage.setItem(bookmark(topic), id);
}

export function isUnread(topic) {
  return latest.get(bookmark(topic)) > Number(localStorage.getItem(bookmark(topic)));
}
