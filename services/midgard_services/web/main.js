// Starts the game, and shows the screen that the address names.

import { Problem } from "./core/api.js";
import { element, fill, filled, h } from "./core/dom.js";
import { game, on, start } from "./core/game.js";
import { every, pause } from "./core/pace.js";
import { startWitness } from "./core/witness.js";
import { title } from "./core/words.js";
import { showAlliance } from "./screens/alliance/screen.js";
import { showMarches } from "./screens/army/marches.js";
import { showSend } from "./screens/army/send.js";
import { showSimulator } from "./screens/army/simulator.js";
import { showJoin, showLogin } from "./screens/gate.js";
import { showHold } from "./screens/hold/screen.js";
import { showMap } from "./screens/map/screen.js";
import { showRankings } from "./screens/rankings.js";
import { heraldNews } from "./screens/reports/herald.js";
import { showReports } from "./screens/reports/screen.js";
import { showHealth } from "./screens/staff/health.js";
import { showSql } from "./screens/staff/sql.js";
import { showMarket } from "./screens/village/market.js";
import { showVillage } from "./screens/village/screen.js";
import { showTraining } from "./screens/village/training.js";
import { masthead } from "./ui/masthead.js";
import { empty, tabs } from "./ui/parts.js";

const MASTHEAD_MS = 250;
const RESTART_MS = 3000;

// A screen is a function of its `root`, its `query`, and a `signal` that aborts when it is left.
const SECTIONS = [
  { name: "Map", emblem: "map", open: true, screens: { map: showMap } },
  {
    name: "Village",
    emblem: "hall",
    screens: { village: showVillage, training: showTraining, market: showMarket },
  },
  {
    name: "Army",
    emblem: "swords",
    screens: { marches: showMarches, send: showSend, simulator: showSimulator },
  },
  { name: "Reports", emblem: "scroll", screens: { reports: showReports } },
  { name: "Alliance", emblem: "banner", needs: "alliances", screens: { alliance: showAlliance } },
  { name: "Hold", emblem: "tower", needs: "holds", screens: { hold: showHold } },
  { name: "Ranks", emblem: "crown", open: true, screens: { rankings: showRankings } },
  { name: "Staff", emblem: "rune", open: true, screens: { sql: showSql, health: showHealth } },
];
const GATE = { name: "Enter", open: true, screens: { join: showJoin, login: showLogin } };

const stage = document.getElementById("stage");
let visit = { leave: new AbortController() };

function reachable() {
  return SECTIONS.filter(({ open, needs }) => (open || game.me) && (!needs || game.rules[needs]));
}

function locate() {
  const [name, search] = location.hash.slice(1).split("?");
  const has = ({ screens }) => Object.hasOwn(screens, name);
  const query = Object.fromEntries(new URLSearchParams(search));
  const section = [...reachable(), ...(game.me ? [] : [GATE])].find(has);
  if (section) return { section, name, query };
  if (!game.me && SECTIONS.some(has)) return { section: GATE, name: "login", query };
  const home = SECTIONS[game.me && has(GATE) ? 1 : 0];
  return { section: home, name: Object.keys(home.screens)[0], query };
}

function navigate() {
  const { section, name, query } = locate();
  visit.leave.abort();
  visit = { section, village: game.village?.id, leave: new AbortController() };
  const root = element("div.screen", { id: `${name}-screen` });
  const siblings = Object.keys(section.screens).map((to) => [title(to), `#${to}`, to === name]);
  const hasTabs = siblings.length > 1 && section !== GATE;
  stage.replaceChildren(
    filled("header", h("h1.unseen", title(name)), hasTabs && tabs(section.name, siblings)),
    root,
  );
  stage.scrollTop = 0;
  document.title = `${title(name)} · Midgard`;
  drawMasthead();
  section.screens[name]({ root, query, signal: visit.leave.signal });
}

function drawMasthead() {
  fill(document.getElementById("masthead"), masthead(reachable(), visit.section));
}

async function boot() {
  try {
    await start();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    stage.replaceChildren(
      filled("div", empty("raven", `${error.message} This page keeps trying.`)),
    );
    await pause(RESTART_MS);
    await boot();
  }
}

await boot();
addEventListener("hashchange", () => {
  navigate();
  stage.focus();
});
// Logging in or out, or choosing another village, starts the screen afresh.
on("change", () => (visit.village === game.village?.id ? drawMasthead() : navigate()));
every(MASTHEAD_MS, drawMasthead);
heraldNews();
startWitness();
navigate();
