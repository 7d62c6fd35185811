// The player's account.
import { isSitting, link, request, view } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { logOut } from "../../core/session.js";
import { date } from "../../core/words.js";
import { terms } from "../../ui/banners.js";
import { button } from "../../ui/controls.js";
import { card, entry, linkButton, list, named, note, warning } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { dataCard, ME, passwordCard, sessionsCard } from "./security.js";
import { sittersCard } from "./sitters.js";
import { vacationCard } from "./vacation.js";

export function showAccount(stage) {
  const { reload } = present(stage, { load, draw });

  function draw({ account, sessions, complaints }) {
    if (!account) return h("div.narrow", sitting());
    return h(
      "div.halves",
      h(
        "div.stack",
        summary(account),
        vacationCard(),
        passwordCard(account, reload),
        complaints?.length > 0 && complaintsCard(complaints),
      ),
      h(
        "div.stack",
        sittersCard(account, reload),
        sessionsCard(sessions, account, reload),
        dataCard(account, reload),
      ),
    );
  }
}

async function load() {
  if (isSitting() || !link.token) return {};
  const [account, { sessions }, { complaints }] = await Promise.all([
    request("GET", ME),
    request("GET", `${ME}/sessions`),
    view("/complaints", { status: "all", limit: 1000 }),
  ]);
  return { account, sessions, complaints };
}

function sitting() {
  return card(
    "Sitting",
    note("Only its owner can look after this account."),
    h("div.actions", button("Back to my own account", logOut)),
  );
}

function summary({ id, name }) {
  return card(
    named(name),
    game.me &&
      game.me.name !== name &&
      warning(
        "Staff have renamed you ",
        named(game.me.name),
        " in this world. You still log in as ",
        named(name),
        ". ",
        h("a", { href: "#record" }, "Their record"),
        " has the reason.",
      ),
    game.me?.mute && warning(`You are muted${terms(game.me.mute)}`),
    h(
      "div.actions",
      game.me
        ? linkButton("My public page", "player", { id })
        : linkButton("Join this world", "join"),
      linkButton("Staff pages", "complaints"),
      button("Log out", logOut),
    ),
  );
}

function complaintsCard(complaints) {
  const line = ({ player_name, sent_at, closed_by, resolution }) =>
    entry(
      "gavel",
      [named(player_name), h("small", date(sent_at))],
      closed_by ? ["Closed. ", named(resolution ?? "")] : "Staff have not answered yet.",
    );
  return card("Your reports to staff", list(complaints.toReversed(), line));
}
