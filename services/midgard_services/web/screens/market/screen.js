// The market: offers, and sending goods.
import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game, HOUR_MS, isSameCell, overflow, RESOURCES, villageOf } from "../../core/game.js";
import { amounts, counted, duration, number, title, villageName } from "../../core/words.js";
import {
  act,
  countField,
  countsIn,
  field,
  form,
  labelled,
  order,
  refuse,
  select,
  submitButton,
  valuesOf,
} from "../../ui/controls.js";
import { cellIn, enter, targetFields } from "../../ui/fields.js";
import {
  card,
  empty,
  entry,
  goods,
  list,
  note,
  pager,
  place,
  playerLink,
  price,
  warning,
} from "../../ui/parts.js";
import { present } from "../../ui/present.js";

const PAGE = 20;

export function showMarket(stage) {
  const offset = Number(stage.query.offset ?? 0);
  let shipment = stage.query;
  const oninput = ({ currentTarget }) => {
    shipment = valuesOf(currentTarget);
    redraw();
  };
  const { redraw } = present(stage, {
    async load() {
      const page = await view("/offers", { limit: PAGE, offset });
      return { ...page, atlas: await atlasNaming(page.offers.map((offer) => offer.player_id)) };
    },
    draw: (page) =>
      h(
        "div.split",
        board(page, offset),
        h("div.stack", offering(), sending(stage.query, shipment, page.atlas, oninput)),
      ),
  });
}

function travelTime({ x, y }) {
  const fields = Math.hypot(x - game.village.x, y - game.village.y);
  return duration((fields * HOUR_MS) / game.rules.trade.merchant_speed);
}

/** A question if `village` has no room for all of `load`, and else null. */
function roomQuestion(load, village, agree) {
  const lost = village && overflow(load, village);
  if (!lost) return null;
  const words = `As its stores are now, ${villageName(village)} has no room for ${amounts(lost)}. What does not fit is lost.`;
  return { heading: "The goods will not all fit", content: warning(words), agree };
}

function answer({ id: offer, player_id, village_id, gives }) {
  const { village } = game;
  if (player_id === game.me.id) {
    const question = () => roomQuestion(gives, villageOf(village_id), "Withdraw anyway");
    return order("Withdraw", "withdraw_offer", { offer }, { question });
  }
  const question = () => roomQuestion(gives, game.village, "Accept anyway");
  return order(
    "Accept",
    "accept_offer",
    { village: village.id, offer },
    { question, disabled: !village.free_merchants },
  );
}

function board({ offers, next_offset: next, atlas }, offset) {
  const { merchants, free_merchants } = game.village;
  const line = (offer) => {
    const { player_id: id, gives, wants } = offer;
    const isOwn = id === game.me.id;
    return entry(
      "trade",
      [goods(gives), h("span.note.for", "for"), isOwn ? goods(wants) : price(wants)],
      [
        playerLink({ id, name: atlas.player(id) }),
        " ",
        place(offer),
        !isOwn && ` · arrives in ${travelTime(offer)}`,
      ],
      answer(offer),
    );
  };
  return card(
    ["Offers", h("small", `${free_merchants} of ${merchants} merchants free`)],
    note(
      merchants
        ? `A merchant carries ${number(game.rules.trade.merchant_carry)}.`
        : "Build a market to get merchants.",
    ),
    offers.length ? list(offers, line) : empty("scales", "The stalls are empty."),
    pager("market", {}, { offset, size: PAGE, next }),
  );
}

function offering() {
  const submit = ({ gives, given, wants, wanted }) =>
    act("make_offer", {
      village: game.village.id,
      gives: { [gives]: Number(given) },
      wants: { [wants]: Number(wanted) },
    });
  const amount = { type: "number", min: 1 };
  const kinds = (name, first) => labelled("of", select(name, RESOURCES, first));
  return card(
    "Make an offer",
    form(
      { class: "stack", clears: true, submit },
      h("div.inline", field("I give", "given", amount), kinds("gives", "wood")),
      h("div.inline", field("I want", "wanted", amount), kinds("wants", "clay")),
      submitButton("Offer"),
    ),
  );
}

async function ship(values, sent) {
  const [target, resources] = [cellIn(values), countsIn(values, "load.")];
  if (!Object.keys(resources).length) refuse("Say how much to send.");
  const own = game.villages.find((village) => isSameCell(village, target));
  const fields = { village: game.village.id, ...target, resources };
  if (!(await act("send_resources", fields, roomQuestion(resources, own, "Send anyway")))) return;
  for (const kind of RESOURCES) enter(sent.elements[`load.${kind}`], "");
}

function ownVillages() {
  const others = game.villages.filter((village) => village !== game.village);
  const oninput = ({ target }) => {
    const village = villageOf(Number(target.value));
    for (const axis of village ? ["x", "y"] : []) enter(target.form.elements[axis], village[axis]);
  };
  const options = [["", "Choose…"], ...others.map((village) => [village.id, villageName(village)])];
  return (
    others.length > 0 && labelled("To a village of yours", select("own", options, "", { oninput }))
  );
}

function destination(values, atlas) {
  const target = cellIn(values);
  const village = target && atlas.villageAt(target);
  if (!village) return target && note("No player's village stands there.");
  const load = Object.values(countsIn(values, "load.")).reduce((sum, amount) => sum + amount, 0);
  const merchants = counted(Math.ceil(load / game.rules.trade.merchant_carry), "merchant");
  return note(
    `To ${villageName(village)} of `,
    playerLink(atlas.players.get(village.player)),
    `, in ${travelTime(village)}${load ? `, with ${merchants}` : ""}. What its stores cannot hold is lost.`,
  );
}

function sending(query, values, atlas, oninput) {
  return card(
    "Send goods",
    form(
      { class: "stack", submit: ship, oninput, "data-part": "send" },
      ownVillages(),
      h("div.inline", targetFields(query)),
      h(
        "div.inline",
        RESOURCES.map((kind) => countField(title(kind), `load.${kind}`)),
      ),
      destination(values, atlas),
      submitButton("Send goods"),
    ),
  );
}
