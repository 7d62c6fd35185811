// Reports, newest first.

import { link, view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { moment } from "../../core/words.js";
import { icon } from "../../ui/icons.js";
import { address, card, empty, goods, named, pager } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { proofNote, provingOnOpen, saveReceiptsButton } from "../../ui/proofs.js";
import { battleDetails, scoutDetails } from "./battle.js";
import { headline, verdict } from "./headlines.js";

const PAGE = 25;

function bookmark() {
  return `read ${link.world} ${game.me.id}`;
}

export function hasUnreadReports() {
  return game.lastReport > Number(localStorage.getItem(bookmark()));
}

export function showReports(stage) {
  const offset = Number(stage.query.offset ?? 0);
  present(stage, {
    async load() {
      if (!offset) localStorage.setItem(bookmark(), game.lastReport);
      const page = await view("/reports", { limit: PAGE, offset });
      const players = page.reports.flatMap(({ event }) => [
        event.player,
        event.attacker?.player,
        event.defender,
      ]);
      return { ...page, atlas: await atlasNaming(players) };
    },
    draw: ({ reports, next_offset: next, atlas }) =>
      h(
        "div.narrow",
        card(
          "Reports",
          reports.length
            ? h(
                "div",
                reports.map((each) => report(each, atlas)),
              )
            : empty(
                "scroll",
                "No tales yet. Battles, scouts and your alliance's news are told here.",
              ),
          pager("reports", {}, { offset, size: PAGE, next }),
          saveReceiptsButton(),
        ),
      ),
  });
}

function report({ position, at_ms, type, event }, atlas) {
  const { emblem, words } = headline(event, atlas);
  const outcome = type === "battle_fought" && verdict(event);
  return h(
    "details.report",
    { key: `${position} ${type}`, ontoggle: provingOnOpen({ position, at_ms, event }) },
    h(
      "summary.entry",
      h("span.emblem", icon(emblem)),
      h("span.words", h("span", words), h("span.note", moment(at_ms))),
      outcome && h("b", { class: outcome === "Victory" ? "good" : "bad" }, outcome),
    ),
    h("div.stack", details(event, atlas), whereabouts(event), proofNote({ position, event })),
  );
}

function details(event, atlas) {
  if (event.type === "battle_fought") return battleDetails(event, atlas);
  if (event.type === "village_scouted") return scoutDetails(event);
  if (event.resources) return goods(event.resources);
  return h("p", named(event.detail ?? event.description ?? ""));
}

function whereabouts({ x, y, mission, attacker }) {
  if (x === undefined) return null;
  return h(
    "div.actions",
    h("a.button", { href: address("map", { x, y }) }, "Show on the map"),
    attacker?.player === game.me.id &&
      h("a.button", { href: address("send", { mission, x, y }) }, "Send again"),
  );
}
