// The market: offers, and sending goods.

import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { command, game, RESOURCES } from "../../core/game.js";
import { number, title } from "../../core/words.js";
import {
  countField,
  countsIn,
  field,
  form,
  labelled,
  order,
  select,
  submitButton,
} from "../../ui/controls.js";
import { card, empty, entry, goods, named, note, pager, place, price } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { toast } from "../../ui/toast.js";
import { targetFields } from "../army/fields.js";

const PAGE = 20;

export function showMarket(stage) {
  const offset = Number(stage.query.offset ?? 0);
  present(stage, {
    async load() {
      const page = await view("/offers", { limit: PAGE, offset });
      return { ...page, atlas: await atlasNaming(page.offers.map((offer) => offer.player_id)) };
    },
    draw: (page) =>
      h("div.split", board(page, offset), h("div.stack", offering(), sending(stage.query))),
  });
}

function board({ offers, next_offset: next, atlas }, offset) {
  const { id: village, merchants, free_merchants } = game.village;
  const line = ({ id: offer, player_id, gives, wants, x, y }) =>
    entry(
      "trade",
      [goods(gives), h("span.note.for", "for"), price(wants)],
      [named(atlas.player(player_id)), " ", place({ x, y })],
      player_id === game.me.id
        ? order("Withdraw", "withdraw_offer", { offer }, { key: offer })
        : order(
            "Accept",
            "accept_offer",
            { village, offer },
            { key: offer, disabled: !free_merchants },
          ),
    );
  return card(
    ["Offers", h("small", `${free_merchants} of ${merchants} merchants free`)],
    note(
      merchants
        ? `A merchant carries ${number(game.rules.trade.merchant_carry)}.`
        : "Build a market to get merchants.",
    ),
    offers.length ? h("ul", offers.map(line)) : empty("scales", "The stalls are empty."),
    pager("market", {}, { offset, size: PAGE, next }),
  );
}

function offering() {
  const submit = async ({ gives, given, wants, wanted }, element) => {
    const lots = { gives: { [gives]: Number(given) }, wants: { [wants]: Number(wanted) } };
    await command("make_offer", { village: game.village.id, ...lots });
    element.reset();
  };
  const amount = { type: "number", min: 1 };
  return card(
    "Make an offer",
    form(
      { class: "stack", submit },
      h(
        "div.inline",
        field("I give", "given", amount),
        labelled("of", select("gives", RESOURCES, "wood")),
      ),
      h(
        "div.inline",
        field("I want", "wanted", amount),
        labelled("of", select("wants", RESOURCES, "clay")),
      ),
      submitButton("Offer"),
    ),
  );
}

function sending(query) {
  const submit = async (values, element) => {
    const target = { x: Number(values.x), y: Number(values.y) };
    await command("send_resources", {
      village: game.village.id,
      ...target,
      resources: countsIn(values, "load."),
    });
    element.reset();
    toast("The merchants set out.");
  };
  return card(
    "Send goods",
    form(
      { class: "stack", submit },
      h("div.inline", targetFields(query)),
      h(
        "div.inline",
        RESOURCES.map((kind) => countField(title(kind), `load.${kind}`)),
      ),
      submitButton("Send goods"),
    ),
  );
}
