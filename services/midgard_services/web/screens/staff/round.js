// An operator's hand on the round: its clock, its door, its rules and its end.
import { link } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, HOUR_MS, isOver, now } from "../../core/game.js";
import { date, moment, title } from "../../core/words.js";
import {
  button,
  field,
  form,
  labelled,
  select,
  submitButton,
  textArea,
} from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { download } from "../../ui/download.js";
import { playerNamed } from "../../ui/lookup.js";
import { address, card, facts, note } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";
import { presentToStaff, staffCommand, staffOrder, staffPost, staffRequest } from "./token.js";

const REGISTRATIONS = [
  ["open", "Anyone"],
  ["invitation", "Those with an invitation code"],
  ["closed", "Nobody"],
];
const FIRST_DRAFT = 'extends = "current"\n\n[trade]\nmerchant_speed = 16\n';

export function showRound(stage) {
  presentToStaff(stage, [], {
    draw: () => h("div.halves", h("div.stack", clock(), door()), rules()),
  });
}

function clock() {
  const { paused, speed, starts_at, clock: mode } = game.world;
  const state = isOver()
    ? "Over"
    : starts_at
      ? `Starts on ${date(starts_at)}`
      : paused
        ? "Paused"
        : "Running";
  return card(
    "The round",
    facts(["State", state], ["Time", `${moment(now())}, at ×${speed}`]),
    !isOver() &&
      h(
        "div.actions",
        paused
          ? staffOrder("Resume", "resume_world", {})
          : staffOrder("Pause", "pause_world", {
              fields: ["The clock stops, and players' commands are refused."],
            }),
        staffOrder("Set the speed", "set_speed", {
          fields: [
            field("Times real time", "speed", {
              type: "number",
              min: 0.001,
              step: 0.001,
              value: speed,
            }),
          ],
          shape: (values) => ({ speed_thousandths: Math.round(values.speed * 1000) }),
        }),
        mode === "manual" &&
          staffOrder("Advance the clock", "advance_clock", {
            fields: [field("Game hours", "hours", { type: "number", min: 0.01, step: 0.01 })],
            shape: ({ hours }) => ({ ms: Math.round(hours * HOUR_MS) }),
          }),
        starts_at &&
          staffOrder("Move the start", "set_start", {
            fields: [field("Start, by your clock", "start", { type: "datetime-local" })],
            shape: ({ start }) => ({ starts_us: new Date(start).getTime() * 1000 }),
          }),
        button("End the round", endRound),
      ),
  );
}

function endRound() {
  return ask({
    heading: "End the round for good?",
    content: [
      "The world stands still, and can never be played again.",
      field("Winner's name, or empty for none", "winner", { required: false }),
      field("Reason, which is public", "reason", { maxlength: 500, required: false }),
    ],
    agree: "End the round",
    submit: async ({ winner, reason }) =>
      staffCommand("end_round", {
        winner: winner.trim() ? (await playerNamed(winner)).id : undefined,
        reason,
      }),
  });
}

function door() {
  const { registration } = game.world;
  const makeDefault = async () => {
    await staffRequest("PUT", "/v1/default-world", { body: { world: link.world } });
    toast("Visitors now see this world first.");
  };
  const count = (label, name, max) => field(label, name, { type: "number", min: 1, max, value: 1 });
  return card(
    "Joining",
    facts(["Registration", title(registration)]),
    h(
      "div.actions",
      staffOrder("Change who may join", "set_registration", {
        fields: [labelled("Who may join", select("registration", REGISTRATIONS, registration))],
      }),
      game.worlds.length > 1 && button("Make this the default world", makeDefault),
    ),
    form(
      { class: "inline", submit: invite },
      count("Codes", "count", 500),
      count("Uses of each", "uses", 1_000_000),
      submitButton("Make invitations"),
    ),
  );
}

async function invite({ count, uses }) {
  const { codes } = await staffPost("/invitations", { count: Number(count), uses: Number(uses) });
  const home = `${location.origin}/?${new URLSearchParams({ world: link.world })}`;
  const links = codes.map((invitation) => `${home}${address("join", { invitation })}\n`).join("");
  await ask({
    heading: "The invitation codes",
    content: [
      "They are never shown again.",
      h("pre.working", { tabindex: 0 }, codes.join("\n")),
      h(
        "div",
        button("Save them as links", () => download("invitations.txt", links)),
      ),
    ],
    agree: "I have kept them",
    refuse: null,
  });
}

function rules() {
  const submit = async (draft) => {
    const { changes, ruleset } = await staffPost("/ruleset-previews", draft);
    if (!changes.length) return toast("That would change nothing.");
    const done = await ask({
      heading: "Play on under these rules?",
      content: [
        h("pre.working", { tabindex: 0 }, changes.join("\n")),
        field("Reason, which is public", "reason", { maxlength: 500, required: false }),
      ],
      agree: "Activate",
      submit: ({ reason }) => staffCommand("activate_ruleset", { ruleset, reason }),
    });
    if (done) toast("The new rules are in force.");
  };
  return card(
    ["Rules", h("small", game.rules.name)],
    note(
      "Write the figures to change, as in a ruleset file. You see every difference before anything is changed.",
    ),
    form(
      { class: "stack", submit },
      textArea("Ruleset", "text", { rows: 12, spellcheck: false }, FIRST_DRAFT),
      submitButton("Show the changes"),
    ),
  );
}
