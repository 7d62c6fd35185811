// Starts the game, and shows the screen that the address names.
import { link, onProblem } from "./core/api.js";
import { currentAtlas } from "./core/atlas.js";
import { element, fill, filled, h } from "./core/dom.js";
import { chooseVillage, game, on, start, villageOf } from "./core/game.js";
import { every, pause } from "./core/pace.js";
import { startWitness } from "./core/witness.js";
import { title } from "./core/words.js";
import { SECTIONS } from "./screens/directory.js";
import { heraldNews } from "./screens/reports/herald.js";
import { masthead, sectionTabs } from "./ui/masthead.js";
import { address, empty } from "./ui/parts.js";

const MASTHEAD_MS = 250;
const RESTART_MS = 3000;

const stage = document.getElementById("stage");
let visit = { leave: new AbortController() };

function sectionOf(name) {
  return SECTIONS.find(({ screens }) => Object.hasOwn(screens, name));
}

/** The screen that the address names, or else the one that this visitor should see in its place. */
function nameToShow(name, query) {
  const section = sectionOf(name);
  if (!section) return game.me && !name ? "village" : "map";
  if ((section.screens[name].admits ?? section.admits)(query)) return name;
  return game.me ? "village" : "login";
}

function navigate() {
  const [asked, search] = location.hash.slice(1).split("?");
  const { village, ...query } = Object.fromEntries(new URLSearchParams(search));
  visit.leave.abort();
  if (village && game.me) {
    // The address chooses a village once. After that, the masthead's list does.
    history.replaceState(null, "", address(asked, query));
    visit.village = villageOf(Number(village))?.id ?? game.village.id;
    chooseVillage(visit.village);
  }
  const name = nameToShow(asked, query);
  const section = sectionOf(name);
  const [head, root] = [element("div"), element("div.screen", { id: `${name}-screen` })];
  visit = {
    token: link.token,
    section,
    name,
    head,
    village: game.village?.id,
    leave: new AbortController(),
  };
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  stage.replaceChildren(head, root);
  stage.scrollTop = 0;
  document.title = `${section.screens[name].label ?? title(name)} · Midgard`;
  drawFrame();
  section.screens[name].show({ root, query, signal: visit.leave.signal });
}

function drawFrame() {
  const { section, name, head } = visit;
  if (!section) return;
  const listed = SECTIONS.filter((each) => (each.isListed ?? each.admits)({}));
  fill(document.getElementById("masthead"), masthead(listed, section));
  fill(head, h("h1.unseen", title(name)), sectionTabs(section, name));
}

async function boot() {
  await start().catch(
    onProblem(async (problem) => {
      stage.replaceChildren(
        filled("div", empty("raven", `${problem.message} This page keeps trying.`)),
      );
      await pause(RESTART_MS);
      await boot();
    }),
  );
}

/** Banners and messages name players and alliances from the last atlas, on any screen. */
function learnNames() {
  return currentAtlas().catch(onProblem(() => null));
}

await boot();
addEventListener("hashchange", () => {
  navigate();
  stage.focus();
});
// Logging in or out, or choosing another village, starts the screen afresh.
on("change", () =>
  visit.village === game.village?.id && visit.token === link.token ? drawFrame() : navigate(),
);
on("change", () => game.world.yggdrasil && learnNames());
every(MASTHEAD_MS, drawFrame);
heraldNews();
startWitness();
navigate();
learnNames();
