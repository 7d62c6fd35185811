// A player's public page.
import { isSitting, view } from "../../core/api.js";
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { counted, moment, number } from "../../core/words.js";
import { reportToStaff } from "../../ui/complaint.js";
import { button, order } from "../../ui/controls.js";
import { allianceLink, card, facts, linkButton, named, place, row, table } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { isAtLeast } from "../alliance/roles.js";
import { hasRole } from "../staff/token.js";

export function showPlayer(stage) {
  present(stage, {
    async load() {
      const id = Number(stage.query.id ?? game.me?.id);
      const [player, membership] = await Promise.all([
        view(`/players/${id}`),
        game.me?.alliance_id && view("/membership"),
      ]);
      return { player, mayInvite: membership && isAtLeast(membership, "hirdman") };
    },
    draw: ({ player, mayInvite }) => h("div.halves", about(player, mayInvite), villages(player)),
  });
}

function about(player, mayInvite) {
  const { id, name, alliance_id, alliance_tag, banned, on_vacation } = player;
  return card(
    [named(name), h("small", `Joined on ${moment(player.joined_ms)}`)],
    facts(
      ["Alliance", alliance_id ? allianceLink({ id: alliance_id, name: alliance_tag }) : "None"],
      ["Population", number(player.population)],
      ["Attack points", number(player.attack)],
      ["Defence points", number(player.defence)],
      ["Plunder", number(player.plunder)],
      (banned || on_vacation) && ["Standing", banned ? "Banned" : "On vacation"],
    ),
    h(
      "div.actions",
      mayInvite && !alliance_id && order("Invite to the alliance", "invite_player", { player: id }),
      game.me &&
        game.me.id !== id &&
        !isSitting() && [
          linkButton("Write", "mail", { to: name }),
          button("Report to staff", () => reportToStaff(player)),
        ],
      hasRole("moderator") && linkButton("Moderate", "moderate", { id }),
    ),
  );
}

function villages(player) {
  const distance = ({ x, y }) => Math.hypot(x - game.village.x, y - game.village.y).toFixed(1);
  const line = (village) =>
    row([
      [named(village.name), village.capital && h("small", " (first)")],
      place(village),
      number(village.population),
      ...(game.village ? [distance(village)] : []),
    ]);
  const headings = ["Name", "Cell", "Population", ...(game.village ? ["Distance"] : [])];
  return card(
    counted(player.villages.length, "village"),
    table(headings, each(player.villages, line)),
  );
}
