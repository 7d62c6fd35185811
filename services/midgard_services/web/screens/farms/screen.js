// Farm lists: saved raids that are sent in one step.
import { view } from "../../core/api.js";
import { currentAtlas } from "../../core/atlas.js";
import { each, h } from "../../core/dom.js";
import { game, isSameCell, villageOf } from "../../core/game.js";
import { protectionQuestion } from "../../core/protection.js";
import { inWords } from "../../core/refusals.js";
import {
  amounts,
  coordinates,
  countdown,
  counted,
  isolated,
  moment,
  villageName,
} from "../../core/words.js";
import {
  act,
  button,
  countsIn,
  field,
  form,
  labelled,
  order,
  refuse,
  select,
  submitButton,
} from "../../ui/controls.js";
import { cellIn, targetFields, unitFields } from "../../ui/fields.js";
import { army, card, empty, entry, goods, list, named, place } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showFarms(stage) {
  let chosen;
  const choose = ({ target }) => {
    chosen = target.value;
    redraw();
  };
  const { redraw } = present(stage, {
    async load() {
      const [{ lists }, atlas] = await Promise.all([view("/farm-lists"), currentAtlas()]);
      return { lists, atlas };
    },
    draw: ({ lists, atlas }) =>
      h(
        "div.split",
        h(
          "div.stack",
          each(lists, (saved) => listCard(saved, atlas)),
          !lists.length &&
            card(
              "Farm lists",
              empty(
                "raid",
                "Save the targets that you raid often, and send them all with one press.",
              ),
            ),
        ),
        adding(lists, stage.query, chosen, choose),
      ),
  });
}

function save({ id, village_id, name }, targets) {
  const saved = targets.map(({ x, y, units }) => ({ x, y, units }));
  return act("save_farm_list", { farm_list: id, village: village_id, name, targets: saved });
}

function lastResult({ last, skipped, next_raid_ms }) {
  const lost = last?.losses && Object.keys(last.losses).length > 0;
  return [
    last &&
      h(
        "div",
        h(
          "span",
          { class: last.outcome === "won" ? "good" : "bad" },
          { won: "Won", lost: "Lost", turned_back: "Turned back" }[last.outcome],
        ),
        ` on ${moment(last.at_ms)}${lost ? `, and ${amounts(last.losses)} fell` : ""}. `,
        last.loot && goods(last.loot),
        last.code && inWords(last),
      ),
    skipped && h("div.bad", `Skipped last time. ${inWords({ code: skipped })}`),
    next_raid_ms && h("div", `It may be raided again in ${countdown(next_raid_ms)}.`),
  ];
}

function ownerAt(atlas, cell) {
  return (atlas.villageAt(cell) ?? atlas.oases.find((oasis) => isSameCell(oasis, cell)))?.player;
}

function listCard(saved, atlas) {
  const { id: farm_list, name, targets } = saved;
  const line = (target) => {
    const owner = ownerAt(atlas, target);
    const rest = targets.filter((other) => other !== target);
    return entry(
      "raid",
      [place(target), owner && h("small", named(atlas.player(owner)))],
      [army(target.units), lastResult(target)],
      rest.length > 0 && button("Remove", () => save(saved, rest)),
    );
  };
  const hitsPlayer = () => targets.some((target) => ownerAt(atlas, target) && !target.protection);
  const deletion = () => ({
    heading: `Delete the list ${isolated(name)}?`,
    content: `It has ${counted(targets.length, "target")}, and is gone for good. Raids that have left go on.`,
    agree: "Delete",
  });
  return card(
    [named(name), h("small", `from ${villageName(villageOf(saved.village_id))}`)],
    list(targets, line, "", coordinates),
    h(
      "div.actions",
      order(
        "Send the raids",
        "send_farm_list",
        { farm_list },
        { class: "primary", question: () => hitsPlayer() && protectionQuestion("raid") },
      ),
      order("Delete", "delete_farm_list", { farm_list }, { question: deletion }),
    ),
  );
}

function adding(lists, query, chosen, oninput) {
  const own = lists.filter(({ village_id }) => village_id === game.village.id);
  const into = chosen === "" ? undefined : (own.find(({ id }) => id === Number(chosen)) ?? own[0]);
  const submit = (values) => {
    const target = { ...cellIn(values), units: countsIn(values, "own.") };
    if (!Object.keys(target.units).length) refuse("Choose the units that raid this target.");
    if (
      game.villages.some((village) =>
        [village, ...village.oases].some((each) => isSameCell(each, target)),
      )
    )
      refuse("That is your own, so it cannot be raided.");
    const others = into?.targets.filter((other) => !isSameCell(other, target)) ?? [];
    return save(into ?? { village_id: game.village.id, name: values.name }, [...others, target]);
  };
  const options = [...own.map(({ id, name }) => [id, name]), ["", "A new list"]];
  const raiders = Object.keys(game.rules.units).filter((kind) => game.rules.units[kind].carry);
  return card(
    "Add a target",
    form(
      { class: "stack", submit },
      labelled("To", select("list", options, into?.id ?? "", { key: into?.id, oninput })),
      !into && field("Name of the list", "name", { maxlength: 40, value: "Farms" }),
      h("div.inline", targetFields(query)),
      unitFields("own.", raiders, { first: query }),
      submitButton("Save the target"),
    ),
  );
}
